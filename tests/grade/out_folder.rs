//! The `--out` folder: what it remembers, what it refuses, and what it mends.

use crate::support::Workspace;

const DOUBLES: &str = "print(2 * int(input()))\n";
const GRADE: &str = "grade class hw class --out marks";

/// The assignment `hw`, which doubles a number. Ann is right, Bob passes one of two cases, and Zed comes late.
fn graded_class(flags: &str) -> Workspace {
    let workspace = Workspace::new();
    for number in [1, 2] {
        workspace
            .write(&format!("hw/cases/{number}.in"), format!("{number}\n"))
            .write(&format!("hw/cases/{number}.ans"), format!("{}\n", 2 * number));
    }
    workspace.write("class/ann.py", DOUBLES).write("class/bob.py", "print(2)\n").write("late/zed.py", DOUBLES);
    workspace.run(&format!("{GRADE} {flags}")).code(0);
    workspace
}

fn marks(workspace: &Workspace) -> String {
    workspace.run("tail -n +2 marks/marks.csv | cut -d, -f1,3,4 | xargs").ok().trim().to_owned()
}

#[test]
fn a_late_student_is_graded_with_the_flags_of_the_class() {
    let workspace = graded_class("--points 10 --hide --seed 987654321");
    let page = workspace.read("marks/students/bob.html");
    let ran = workspace.run("grade run hw late/zed.py --out marks").code(0).says("--hide, --points 10, --seed;");
    assert!(!ran.err.contains("987654321") && !ran.err.contains("again"), "{}", ran.err);
    assert_eq!(
        (marks(&workspace), workspace.read("marks/students/bob.html")),
        ("ann,10,10 bob,5,10 zed,10,10".to_owned(), page)
    );
    // A folder that does not list its flags has them in its settings.
    let unlist =
        "import json; p = 'marks/results.json'; r = json.load(open(p)); del r['flags']; json.dump(r, open(p, 'w'))";
    workspace
        .run(&format!("python3 -c \"{unlist}\"; grade class hw late --out marks"))
        .says("--hide, --points 10, --seed;");
    workspace.run("grade class hw late --out marks --forget-flags").code(0);
    assert_eq!(marks(&workspace), "ann,100,100 bob,50,100 zed,100,100");
    // What came from no flag follows the assignment.
    workspace.write("hw/assignment.toml", "version = 1\npoints = 20\n").run(GRADE).code(0);
    assert_eq!(marks(&workspace), "ann,20,20 bob,10,20 zed,20,20");
}

#[test]
fn another_assignment_of_the_same_name_is_refused() {
    let workspace = graded_class("");
    let before = workspace.read("marks/results.json");
    workspace.run("mkdir week2; cp -r hw week2/; echo 8 > week2/hw/cases/2.ans").code(0);
    workspace.run("grade class week2/hw late --out marks").code(2).says("which is another assignment");
    workspace
        .run("grade class week2/hw late --out other; grade report other --out marks")
        .code(2)
        .says("another assignment");
    workspace.run("rm -r hw; echo 1 > week2/hw/cases/1.ans; grade run week2/hw late/zed.py --out marks").code(2);
    assert_eq!(workspace.read("marks/results.json"), before);
    workspace.run("grade class week2/hw late --out marks --same-assignment").code(0);
}

#[test]
fn an_assignment_that_was_edited_copied_or_moved_is_accepted() {
    let workspace = graded_class("");
    workspace.run(&format!("echo 7 | tee hw/cases/*.in; echo 14 | tee hw/cases/*.ans; {GRADE}")).code(0);
    workspace.run("mkdir new; cp -r hw new/; grade class new/hw class --out marks").code(0);
    workspace.run("mv new/hw renamed; echo 1 > renamed/cases/3.in; echo 2 > renamed/cases/3.ans").code(0);
    workspace.run("grade class renamed late --out marks").code(0);
    assert_eq!(marks(&workspace), "ann,100,100 bob,33.33,100 zed,100,100");
}

#[test]
fn a_result_from_older_cases_is_graded_again_or_has_no_mark() {
    let workspace = graded_class("");
    workspace.run("rm -r class hw/cases/2.*; grade class hw late --out marks").code(0).says("graded 2 of them again");
    assert_eq!(marks(&workspace), "ann,100,100 bob,100,100 zed,100,100");
    workspace
        .run("grade mark marks ann 70; rm -r marks/.finished; echo 3 > hw/cases/3.in; echo 6 > hw/cases/3.ans")
        .code(0);
    workspace.run("grade class hw late --out marks").code(0).says("bob was graded with other cases");
    assert_eq!(marks(&workspace), "ann,70,100 bob,,100 zed,100,100");
    workspace.run("grade class hw late --out marks; grade review marks --list").says("! outdated (1)").says("bob");
    workspace.write("bob.py", "print(2)\n").run("grade run hw bob.py --out marks").code(1);
    assert_eq!(marks(&workspace), "ann,70,100 bob,50,100 zed,100,100");
}

#[test]
fn no_file_of_somebody_elses_is_replaced() {
    let workspace = graded_class("");
    for file in ["marks.csv", "report.html", "results.json", "marks.json", "decisions.jsonl", "students/ann.html"] {
        workspace.run("rm -rf own").code(0);
        workspace.write(&format!("own/{file}"), "MINE").run("grade class hw class --out own").code(2).says(file);
        workspace.run("grade report marks --out own").code(2).says(file);
        assert_eq!(workspace.read(&format!("own/{file}")), "MINE");
    }
}

#[test]
fn what_the_teacher_has_changed_or_added_in_the_folder_is_kept() {
    let workspace = graded_class("");
    workspace.run("sed -i s/,50,/,55,/ marks/marks.csv; grade mark marks ann 90").code(2).says("marks.csv was changed");
    assert_eq!(marks(&workspace), "ann,100,100 bob,55,100");
    workspace
        .run("mv marks/marks.csv mine.csv; echo MINE | tee -a marks/{students/bob.html,sources/{ann/notes,bob/bob.py}}")
        .code(0);
    workspace.run(&format!("rm class/bob.py; echo '# new' >> class/ann.py; {GRADE} --prune")).code(0);
    assert_eq!(marks(&workspace), "ann,90,100");
    assert_eq!(workspace.run("grep -rl MINE marks | wc -l").ok(), "3\n");
    assert!(workspace.read("marks/sources/ann/ann.py").contains("# new"));
}

#[test]
fn damaged_marks_are_rebuilt_from_the_journal() {
    let workspace = graded_class("");
    workspace.run("grade mark marks bob 80").code(0);
    for (damage, score) in [("", 1), ("{\"version\": 1, \"mar", 2), ("[]", 3), ("\0\0\0", 4)] {
        workspace
            .write("marks/marks.json", damage)
            .run("rm marks/.finished/marks.json; grade report marks")
            .code(0)
            .says("Marked 80");
        workspace.run(&format!("grade mark marks ann {score}")).code(0);
        assert_eq!(marks(&workspace), format!("ann,{score},100 bob,80,100"));
        assert!(workspace.read("marks/marks.json").contains("80.0"));
    }
    assert_eq!(workspace.run("ls marks/marks-damaged-* | wc -l").ok(), "3\n");
    // Marks that came from another folder are in no journal.
    workspace
        .run("grade report marks --out merged; : > merged/marks.json; grade class hw class --out merged > table")
        .code(0);
    assert!(workspace.read("table").contains("Marked 80"));
}
