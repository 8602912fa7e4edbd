//! Two markers, each with a copy of one class.

use crate::support::Workspace;
use crate::{HALF_RIGHT, NO_MARK, assert_scores, by_name, doubling};

/// A graded class in the folder `one`, after the commands in `before`, and its copy in `two`.
fn two_copies(workspace: &Workspace, before: &str) {
    workspace.run(&format!("grade class a class --out one && {before} && cp -r one two")).code(0);
}

#[test]
fn copies_are_merged_and_a_disagreement_keeps_both_decisions() {
    let workspace = doubling("");
    for name in ["agreed", "apart", "changed", "differs", "set-aside", "withdrawn"] {
        workspace.write(&format!("class/{name}.py"), HALF_RIGHT);
    }
    two_copies(&workspace, "grade mark one changed 10 && grade mark one withdrawn 10");
    let first = ["agreed 70 --note Fine", "apart --bonus 5", "changed 20", "differs 60", "set-aside 99"];
    let second =
        ["agreed 70 --note Good", "apart --note Neat", "differs 80", "set-aside --rule 2=10", "withdrawn --clear"];
    for (folder, marker, decisions) in [("one", "Ada", first), ("two", "Bo", second)] {
        workspace
            .run(&decisions.map(|decision| format!("grade mark {folder} {decision} --by {marker}")).join(" && "))
            .code(0);
    }
    let mut wanted = [
        ("agreed", 70.0),
        ("apart", 55.0),
        ("changed", 20.0),
        ("differs", NO_MARK),
        ("set-aside", NO_MARK),
        ("withdrawn", 50.0),
    ];
    let merged = workspace.run("grade report one two --out all --format json").says("disagree on differs, set-aside");
    assert_scores(&merged, &wanted);
    let changed = &by_name(&merged)["changed"]["teacher"];
    assert!(changed["by"] == "Ada" && changed["at"].as_str().unwrap().starts_with("20"), "{changed}");
    workspace.run("grade report all --student agreed").says("Fine").says("Good");
    workspace
        .run("grade review all --list")
        .says("! disagree (2)")
        .says("Marked 60")
        .says("(Ada, ")
        .says("Marked 80")
        .says("(Bo, ");
    assert!(!workspace.read("all/students/differs.html").contains("Marked"));
    assert_scores(&workspace.run("cp -r one into; grade report two --out into --format json"), &wanted);

    workspace.run("grade mark all differs 75 && grade mark all set-aside --remove total").code(0);
    (wanted[3].1, wanted[4].1) = (75.0, 60.0);
    assert_scores(&workspace.run("grade report one two --out all --format json"), &wanted);
    assert_scores(&workspace.run("grade class a class --out all --format json"), &wanted);
}

#[test]
fn answers_to_questions_are_shared_and_opposite_ones_open_the_question_again() {
    let workspace = Workspace::new();
    workspace.write("a/assignment.toml", "version = 1\njudge = 'values'\nreference = 'solution.py'\n");
    workspace.write("a/solution.py", "print('odd' if int(input()) % 2 else 'even')");
    workspace.write("a/cases/1.in", "1\n").write("a/cases/2.in", "2\n");
    workspace.write("class/ann.py", "print('ungerade' if int(input()) % 2 else 'even')");
    two_copies(&workspace, "true");
    let open = crate::only(&workspace.run("grade report one --format json"));
    let id = open["open_questions"][0]["id"].as_str().unwrap();
    let shared = format!("grade mark two --question {id}=yes; grade report one two --out first --format json");
    assert_scores(&workspace.run(&shared), &[("ann", 100.0)]);
    let opposite = format!("grade mark one --question {id}=no; grade report one two --out second --format json");
    assert_scores(&workspace.run(&opposite).says("neither holds"), &[("ann", NO_MARK)]);
    workspace.run("grade review second --list").says(&format!("! {id} (1)")).says("take yes").says("take no");
}

#[test]
fn a_file_that_one_marker_has_chosen_counts_in_either_order_of_the_copies() {
    let workspace = doubling("");
    workspace
        .write("class/ann/main.py", HALF_RIGHT)
        .write("class/ann/other.py", crate::TWICE)
        .write("class/bo.py", crate::TWICE);
    two_copies(&workspace, "true");
    workspace.run("grade mark two ann --file other.py").code(0);
    for (copies, out) in [("one two", "first"), ("two one", "second")] {
        let merged = workspace.run(&format!("grade report {copies} --out {out} --format json"));
        assert_scores(&merged, &[("ann", 100.0), ("bo", 100.0)]);
        assert!(!merged.err.contains("no mark"), "{}", merged.err);
    }
}
