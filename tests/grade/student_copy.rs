//! `grade cases`: the copy with which students check their work gives the teacher's verdicts.

use crate::support::{Workspace, is_long};
use crate::{TWICE, doubling, only, verdicts};

#[test]
fn a_copy_keeps_the_judge_and_the_flags_and_loses_the_solution() {
    let workspace = Workspace::new();
    workspace.write("tip.py", "bill = float(input('Bill: '))\nprint(f'Leave {bill * 0.15:.2f}')  # THE SOLUTION\n");
    workspace.run("for bill in 10 33 80; do echo $bill | grade init lab/1-gratuity --from tip.py; done").code(0);
    workspace
        .run("grade init lab/sweep --base sweep; grade cases lab --points 20 --hide --seed 77123 --out mine/lab.zip")
        .code(0);
    workspace.run("python3 -m zipfile -e mine/lab.zip open; grep -rE 'THE SOLUTION|77123|generated-' open").code(1);
    assert!(workspace.read("open/handout.md").contains("| 1-gratuity | 10 |"));
    assert_eq!(workspace.run("grade show mine/lab.zip").ok(), workspace.read("open/handout.md"));

    workspace.write("mine/tip.py", "print('The tip is', round(float(input()) * 0.15, 2), 'dollars')");
    workspace.run("cd mine; grade run lab.zip .").code(1).says("10 / 20").says("sweep: 0 / 10, not handed in");
    workspace.run("grade class mine/lab.zip mine").code(2).says("lacks the hidden cases");
}

fn verdicts_by_case(graded: &serde_json::Value) -> std::collections::BTreeMap<String, &str> {
    let names = graded["cases"].as_array().unwrap().iter().map(|case| case["name"].as_str().unwrap().to_owned());
    names.zip(verdicts(graded)).collect()
}

#[test]
fn each_template_gives_the_same_verdicts_as_its_copy() {
    let quick = [("function", "submissions/wrong_answer/prints.py"), ("suite", "words.py")];
    let slow = [
        ("program", "submissions/wrong_answer/whole_division.py"),
        ("game", "submissions/wrong_answer/always_42.py"),
        ("files", "solution.py"),
        ("project", "solution"),
        ("source", "submissions/wrong_answer/built_in.py"),
    ];
    for (template, program) in quick.into_iter().chain(slow.into_iter().filter(|_| is_long())) {
        let workspace = Workspace::new();
        workspace
            .run(&format!("grade init a --template {template}; rm -rf a/cases/secret; grade cases a --out copy"))
            .code(0);
        let [teachers, students] =
            ["a", "copy"].map(|folder| only(&workspace.run(&format!("grade run {folder} a/{program} --format json"))));
        assert_eq!(verdicts_by_case(&teachers), verdicts_by_case(&students), "{template}");
        assert_eq!(teachers["score"], students["score"], "{template}");
    }
}

#[test]
fn an_export_says_what_needs_the_teachers_code_and_never_holds_the_solution() {
    let workspace = doubling("reference = 'solution.py'\nchecker = 'check'\n");
    workspace.write("a/solution.py", TWICE).write("a/check/main.py", "import sys\nsys.exit(42)\n");
    workspace.run("grade cases a --out mine").code(0).says("cannot be checked without your checker");
    workspace.write("mine/work.py", TWICE).run("cd mine; grade run . .").code(0);
    workspace.run("cp a/solution.py a/check; grade cases a --out other").code(2).says("checker/solution.py");
    assert!(!workspace.path("other").exists());
}

#[test]
fn an_export_replaces_only_what_an_export_wrote() {
    let workspace = doubling("");
    workspace
        .run("grade cases a --out copy; mv a/cases/2.* .; echo mine > copy/notes; grade cases a --out copy")
        .code(0);
    assert_eq!(workspace.run("ls copy").ok(), "1.ans\n1.in\nassignment.toml\nhandout.md\nnotes\n");
    workspace
        .run("echo edited >> copy/handout.md; grade cases a --out copy")
        .code(2)
        .says("handout.md was not written");
    workspace.run("grade cases a --out a/cases; grade cases a --out a; ls a/cases; cat a/assignment.toml").code(0);
    assert!(
        workspace.read("a/assignment.toml") == "version = 1\n" && !workspace.path("a/cases/assignment.toml").exists()
    );
    workspace.write("class.zip", crate::zip(&[("ann.py", b"")])).run("grade cases a --out class.zip").code(2);
}
