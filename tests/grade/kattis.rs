//! Packages in the Kattis format, and interactive validators. The packages are our own.

use crate::support::Workspace;
use crate::{assert_mark, graded, verdicts};

fn package(yaml: &str, cases: &[(&str, &str, &str)]) -> Workspace {
    let workspace = Workspace::new();
    workspace.write("a/problem.yaml", yaml);
    for (name, input, answer) in cases {
        workspace.write(&format!("a/data/{name}.in"), input).write(&format!("a/data/{name}.ans"), answer);
    }
    workspace
}

#[test]
fn the_default_validator_follows_its_flags() {
    let outputs = ["Half 0.5", "HALF 0.5", "Half  0.5", "Half 0.504", "Half 0.6"];
    let flags = [
        ("", [true, true, true, false, false]),
        ("case_sensitive", [true, false, true, false, false]),
        ("space_change_sensitive", [true, true, false, false, false]),
        ("float_absolute_tolerance 0.005", [true, true, true, true, false]),
        ("float_relative_tolerance 0.005", [true, true, true, false, false]),
    ];
    for (flags, passes) in flags {
        let workspace = package(&format!("name: x\nvalidator_flags: {flags}"), &[("secret/1", "", "Half 0.5\n")]);
        assert_eq!(
            outputs.map(|output| workspace.run(&format!("grade run a -- echo '{output}'")).code == 0),
            passes,
            "{flags}"
        );
    }
}

#[test]
fn a_key_that_is_not_understood_is_an_error() {
    let faults = [
        ("validator_flags: ignore_commas", "no flag ignore_commas"),
        ("type: multi-pass", "type: multi-pass would change the verdicts"),
        ("validation: custom score", "validation: score"),
        ("validation: custom", "the package has none"),
        ("limits: {stack: 8}", "the key stack"),
        ("grading: {objective: min}", "objective: min"),
        ("name: [", "problem.yaml: "),
    ];
    for (yaml, complaint) in faults {
        package(yaml, &[("secret/1", "", "")]).run("grade run a -- true").code(2).says(complaint);
    }
    let workspace = package("type: scoring", &[("secret/1", "", "")]);
    workspace
        .write("a/data/secret/testdata.yaml", "grader_flags: max")
        .run("grade run a -- true")
        .code(2)
        .says("testdata.yaml: grader_flags: max");
}

#[test]
fn a_group_earns_all_or_nothing_and_secrets_stay_hidden() {
    let cases = [
        ("sample/1", "1", "1"),
        ("secret/small/1", "2", "2"),
        ("secret/large/1", "3", "3"),
        ("secret/large/2", "40404", "0"),
    ];
    let legacy = ["accept_score: 30\ngrader_flags: min", "accept_score: 70\ngrader_flags: min"];
    for (file, [small, large]) in [("testdata.yaml", legacy), ("test_group.yaml", ["max_score: 30", "max_score: 70"])] {
        let workspace = package("type: scoring", &cases);
        workspace
            .write(&format!("a/data/secret/small/{file}"), small)
            .write(&format!("a/data/secret/large/{file}"), large);
        // Otherwise the group `small` is not reached, since `large` comes before it.
        workspace.write("a/data/testdata.yaml", "on_reject: continue");
        workspace.write("a/submissions/partially_accepted/p.py", "print(input())");
        assert_mark(
            &crate::only(&workspace.run("grade run a a/submissions/*/p.py --reveal --format json")),
            30.0,
            "another case of its group fails",
        );
        workspace
            .write("a/submissions/accepted/p.kt", "")
            .run("grade verify a")
            .code(0)
            .says("skipped p.kt")
            .says("ok      p.py is partially_accepted");
        assert!(!workspace.run("grade run a a/submissions/*/p.py --hide --format json").out.contains("40404"));
        workspace.run("grade setup gradescope a --out g.zip --git URL && python3 -m zipfile -e g.zip g").code(0);
        workspace.run("grade run g/answerkey/assignment a/submissions/*/p.py").says("30 / 100");
    }
}

const VALIDATOR: &str = "import sys\nsecret = open(sys.argv[1]).read().strip()\nprint(secret, sys.argv[4])\nsaid = sys.stdin.readline().strip()\nopen(sys.argv[3] + 'judgemessage.txt', 'w').write(f'it said {said!r}')\nsys.exit(42 if said == secret + 'flag' else 43)";

#[test]
fn whoever_ends_first_decides_an_interactive_verdict() {
    let workspace = package(
        "validation: custom interactive\nvalidator_flags: flag\nlimits: {time_limit: 0.4}",
        &[("secret/1", "7", "")],
    );
    workspace.write("a/output_validators/v.py", VALIDATOR);
    let right = "print(input().replace(' ', ''), flush=True)\n";
    let spin = "for _ in range(10 ** 9): pass";
    let programs = [
        (right.to_owned(), "accepted"),
        ("pass".to_owned(), "wrong-answer"),
        ("exit(3)".to_owned(), "runtime-error"),
        (format!("{right}exit(3)"), "runtime-error"),
        (format!("{right}{spin}"), "time-limit"),
        (format!("print('no', flush=True)\n{spin}"), "wrong-answer"),
        ("print('no', flush=True)\ninput()\ninput()".to_owned(), "wrong-answer"),
    ];
    for (source, verdict) in programs {
        assert_eq!(verdicts(&graded(&workspace, "p.py", &source)), [verdict], "{source}");
    }
    workspace.write("p.py", "input()\nprint('no')");
    assert_mark(&crate::only(&workspace.run("grade run a p.py --reveal --format json")), 0.0, "‹7 flag›");
    workspace
        .write("b/assignment.toml", "version = 1\ninteractor = 'v.py'")
        .write("b/v.py", "print('hi')\nexit(42 if input() == 'hi' else 43)");
    workspace.run("grade run b -- head -n 1").code(0);
    workspace
        .write("b/v.py", "import time\nprint('h', end='', flush=True)\ntime.sleep(0.2)\nprint('i')\ninput()\nexit(43)");
    workspace.run("grade run b -- head -n 1").code(1).says("‹hi›");
}

#[test]
fn a_legacy_package_stops_at_a_rejected_group_unless_it_says_otherwise() {
    let workspace = package("type: scoring", &[("sample/1", "1", "2"), ("secret/1", "2", "4"), ("secret/2", "3", "6")]);
    let fails_the_sample = "n = int(input()); print(0 if n == 1 else 2 * n)";
    assert_mark(&graded(&workspace, "s.py", fails_the_sample), 0.0, "");
    workspace.write("a/data/testdata.yaml", "on_reject: continue");
    assert_mark(&graded(&workspace, "s.py", fails_the_sample), 100.0, "");
}

#[test]
fn the_output_limit_and_flags_in_a_map_are_followed() {
    let two_megabytes = "print(4, ' ' * 2_000_000)";
    for (limit, verdict) in [(1, "output-limit"), (3, "accepted")] {
        let workspace = package(&format!("limits: {{output: {limit}}}"), &[("secret/1", "", "4.0")]);
        workspace.write(
            "a/data/secret/testdata.yaml",
            "output_validator_flags: {name: default, flags: float_tolerance 1e-6}",
        );
        assert_eq!(verdicts(&graded(&workspace, "s.py", two_megabytes)), [verdict]);
    }
}
