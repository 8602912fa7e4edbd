//! What Linux can show of the other systems. The tests in `tests/systems` run on those systems too.

use crate::support::{Workspace, binaries, can_run};
use crate::{TWICE, one_case, only};

/// Runs those of the tests in `tests/systems` whose names hold one of `parts`.
fn run_tests_of_every_system(without: &str, parts: &[&str]) {
    if ["a.py", "a.java", "a.c", "a.cpp"].into_iter().all(can_run) {
        let script = format!("{}/tests/systems/run.py", env!("CARGO_MANIFEST_DIR"));
        let chosen: String = parts.iter().map(|part| format!(" -k {part}")).collect();
        let command = format!("ANSWERKEY_WITHOUT={without} python3 -B '{script}' '{}'{chosen}", binaries().display());
        assert!(!Workspace::new().run(&command).code(0).err.contains("Ran 0 tests"));
    }
}

#[test]
#[ignore = "slow: make test-long"]
fn the_runner_of_macos_gives_the_marks_of_linux() {
    run_tests_of_every_system("linux", &["test_marks"]);
}

#[test]
#[ignore = "slow: make test-long"]
fn the_runner_of_macos_talks_and_keeps_its_limits() {
    run_tests_of_every_system("linux", &["test_runs", "test_a_lab"]);
}

#[test]
#[ignore = "slow: make test-long"]
fn a_class_is_confined_by_the_landlock_of_wsl2() {
    run_tests_of_every_system("landlock-4", &["Sandbox"]);
}

#[test]
fn a_failure_of_node_that_may_come_from_a_pause_is_no_mark() {
    let workspace = Workspace::new();
    workspace.write("a/assignment.toml", "version = 1\nreference = 'twice.py'\njudge = 'values'\n");
    workspace.write("a/twice.py", TWICE).write("a/cases/1.in", "21\n");
    let wrong = "process.stdin.once('data', n => { console.log(2 * n + 1); process.exit(); });";
    for (pause, status) in [("", "graded"), ("setTimeout(() => {}, 50);", "needs-review")] {
        if can_run("p.js") {
            let grade = "ANSWERKEY_WITHOUT=linux grade run a p.js --format json";
            assert_eq!(only(&workspace.write("p.js", format!("{pause}{wrong}")).run(grade))["status"], status);
        }
    }
}

#[test]
fn a_protection_that_is_asked_for_and_does_not_hold_does_not_count() {
    // This runner is asked for every protection that the kernel has, and applies none.
    let workspace = one_case();
    workspace.write("class/a.py", "print('ok')");
    workspace
        .run("ANSWERKEY_WITHOUT=linux grade class one class")
        .code(2)
        .says("lacks these protections: files, network, signals, detach, system (");
    let ran = workspace.run("ANSWERKEY_WITHOUT=linux grade run one class/a.py --format json");
    assert_eq!((only(&ran)["score"].as_f64(), &ran.json()["confinement"]), (Some(100.0), &serde_json::json!([])));
}
