//! Telling a student what to fix.

use std::collections::BTreeSet;

use answerkey::grade::testing::hint;
use answerkey::grade::testing::{Assignment, names};

use crate::support::{Workspace, read_fixture, run};
use crate::{Fault, RIGHT, WRONG, by_name, only};

#[test]
#[ignore = "slow: make test-long"]
fn each_mistake_is_caught_by_the_named_cases_and_gets_its_id() {
    let (workspace, faults) = (Workspace::new(), Fault::all("submissions"));
    for assignment in names() {
        let own: Vec<&Fault> = faults.iter().filter(|fault| fault.assignment() == assignment).collect();
        for (number, fault) in own.iter().enumerate() {
            workspace.write(&format!("{assignment}/{number}.py"), fault.source());
        }
        let built_in = Assignment::built_in(assignment).unwrap();
        let catalogue: BTreeSet<&str> =
            built_in.exercises[0].game().unwrap().mistakes().iter().map(|mistake| mistake.id).collect();
        assert!(
            catalogue
                .iter()
                .all(|id| !hint(id).is_empty() && own.iter().any(|fault| fault.mistake.as_deref() == Some(id))),
            "{catalogue:?}"
        );
        for generated in [0, 10] {
            let class = by_name(
                &workspace
                    .run(&format!("grade class {assignment} {assignment} --cases {generated} --format json"))
                    .code(0),
            );
            for (number, fault) in own.iter().enumerate() {
                let diagnosis = &class[&number.to_string()]["diagnosis"];
                assert_eq!(
                    diagnosis["mistake"].as_str(),
                    fault.mistake.as_deref(),
                    "{assignment} {:?}: {diagnosis}",
                    fault.edits
                );
                let input =
                    diagnosis["input"].as_str().unwrap_or_else(|| panic!("{assignment} {:?} passes", fault.edits));
                assert!(
                    !input.is_empty() && (assignment != "sweep" || input.replace('\n', "").len() <= 9),
                    "{:?}: {input}",
                    fault.edits
                );
            }
        }
    }
}

#[test]
fn the_report_matches_its_snapshot_and_its_command_repeats_the_run() {
    let workspace = Workspace::new();
    insta::assert_snapshot!(
        "feedback",
        workspace.write("my sweep.py", read_fixture(WRONG)).run("grade run sweep 'my sweep.py' --cases 0").code(1).out
    );
    let diagnosis = only(&workspace.run("grade run sweep 'my sweep.py' --format json"))["diagnosis"].clone();
    assert_eq!(workspace.run(diagnosis["command"].as_str().unwrap()).ok(), diagnosis["actual"]);
    assert_eq!(run("sweep", diagnosis["input"].as_str().unwrap()).ok(), diagnosis["expected"]);
}

#[test]
fn shrinking_keeps_the_kind_of_failure() {
    // It crashes on three rows or more, and is merely wrong on fewer.
    let workspace = Workspace::new();
    let graded = only(
        &workspace
            .write("p.py", format!("{}assert rows < 3 or cols < 4\n", read_fixture(RIGHT)))
            .run("grade run sweep p.py --format json"),
    );
    assert_eq!(graded["diagnosis"]["input"].as_str().unwrap().replace('*', "."), "....\n....\n....\n");
    assert!(
        graded["diagnosis"]["stderr"].as_str().unwrap().contains("AssertionError")
            && graded["diagnosis"]["mistake"].is_null()
    );
}

#[test]
fn diagnosis_costs_nothing_when_right_and_at_most_the_cases_again_when_wrong() {
    let workspace = Workspace::new();
    for (assignment, program, cases, most) in [
        ("sweep", "sweep", 25, 25),
        ("sweep", "sweep | sed 's/[5-8]/4/'", 25, 50),
        ("craps", "craps | sed 6d", 26, 52),
        ("ant", "cat", 19, 38),
    ] {
        workspace
            .write("p.sh", format!("echo >> runs; PATH='{}':$PATH; {program}", crate::support::binaries().display()));
        let runs: usize = workspace
            .run(&format!(
                "rm -f runs; ANSWERKEY_WITHOUT=files grade run {assignment} -- sh p.sh > /dev/null; wc -l < runs"
            ))
            .out
            .trim()
            .parse()
            .unwrap();
        assert!((cases..=most).contains(&runs), "{program}: {runs}");
    }
}

#[test]
#[ignore = "slow: make test-long"]
fn a_program_that_only_the_exact_judge_fails_is_pointed_out() {
    let workspace = Workspace::new();
    workspace
        .write("class/typo.py", read_fixture("freeform/tobin/prompt_and_typo.py"))
        .write("class/wrong.py", "print('00000000 is 0')");
    workspace.run("grade class tobin class").says("The exact judge fails 1 whose outputs the rules judge accepts");
    workspace.run("grade class tobin class --out marks; grade report marks --student typo").says("(--judge rules)");
    for program in [
        "sweep/labelled.c",
        "ant/ring_of_dots.py",
        "craps/chatty.py",
        "life/enter_and_blanks.py",
        "mkfield/list_of_lists.py",
        "mastermind/prompts.py",
    ] {
        let assignment = program.split('/').next().unwrap();
        let report = workspace.run(&format!("grade run {assignment} $FIXTURES/freeform/{program}"));
        report.code(1).says("The answers are right, but they are not printed exactly as the assignment asks.");
    }
}

#[test]
fn a_seeded_failure_says_whether_a_rule_broke_or_only_the_draws_differ() {
    let (workspace, right) = (Workspace::new(), read_fixture("submissions/pennypitch/accepted/pennypitch.py"));
    workspace
        .write("p.py", right.replace("r, c = dice", "c, r = dice"))
        .run("grade run pennypitch p.py")
        .says("the order of the random numbers differs");
    workspace
        .write("p.py", right.replace("[1, 2, 3, 2, 1]", "[1, 2, 5, 2, 1]"))
        .run("grade run pennypitch p.py")
        .says("It breaks a rule: frame");
}

/// The text report of `source` on `assignment`.
fn report(workspace: &Workspace, assignment: &str, file: &str, source: &str) -> crate::support::Ran {
    workspace.write(file, source).run(&format!("grade run {assignment} {file} --cases 0")).code(1)
}

#[test]
fn what_to_fix_says_what_went_wrong_and_where() {
    let workspace = crate::one_case();
    let blank = format!("print()\n{}", crate::support::read_fixture(crate::RIGHT));
    report(&workspace, "sweep", "p.py", &blank).says("a blank line is printed before it");
    report(&workspace, "one", "p.py", "n = input()\nprint(n / 2)")
        .says("On line 2 of p.py, text is used as a number")
        .says("| error messages");
    report(&workspace, "one", "p.py", "print('no')")
        .says("It fails on case only. The output is wrong: line 1, column 1: expected \"ok\", got \"no\".");
    report(&workspace, "one", "p.c", "int f(void);\nint main(void) { return f(); }")
        .says("undefined reference to `f'")
        .says("the compiler says");
    let crash = workspace
        .write("p.py", "1 / 0")
        .run("grade run pennypitch p.py --judge rules")
        .says("On line 1 of p.py, it divides by zero");
    assert!(!crash.out.contains("the compiler says"));
}

#[test]
fn a_long_line_is_shown_where_it_differs() {
    let workspace = Workspace::new();
    workspace.write("long/a.in", "").write("long/a.ans", format!("{}right\n", "é ".repeat(9000)));
    let shown = report(&workspace, "long", "p.py", "print('é ' * 9000 + 'wrong')").out;
    assert!(shown.matches("é right").count() == 2 && shown.matches("é wrong").count() == 2, "{shown}");
    assert!(shown.lines().any(|line| line.starts_with('|') && line.contains("é wrong")), "{shown}");
}
