//! The exact judge.

use answerkey::grade::testing::names;

use crate::commands::filter_for;
use crate::support::{Workspace, fixture, is_tried, listing, name_of, run, sample};
use crate::{only, verdicts};

#[test]
fn every_filter_passes_its_own_assignment() {
    for assignment in names() {
        run(&format!("grade run {assignment} --compare bytes --cases 25 --seed 3 -- {}", filter_for(assignment)), "")
            .code(0);
    }
}

/// The folder is the assertion.
#[test]
fn every_fixture_gets_its_folders_verdict() {
    for assignment in names() {
        for folder in listing(&fixture(&format!("submissions/{assignment}"))) {
            let verdict = name_of(&folder).replace('_', "-");
            for path in sample(listing(&folder).into_iter().filter(|path| is_tried(name_of(path))), 2) {
                let limit = if ["time-limit", "skipped"].contains(&verdict.as_str()) { "--time-limit 0.2" } else { "" };
                let ran = run(&format!("grade run {assignment} '{}' --format json {limit}", path.display()), "")
                    .code(i32::from(verdict != "accepted"));
                let graded = only(&ran);
                assert!(
                    verdicts(&graded).contains(&verdict.as_str()) || graded["status"] == verdict,
                    "{}: {graded}",
                    path.display()
                );
                assert_eq!(graded["score"].is_null(), verdict == "needs-review");
            }
        }
    }
}

#[test]
fn each_comparison_forgives_what_it_says_and_spells_out_the_rest() {
    let outputs: [(&[u8], &str, &str); 19] = [
        (b"*1\r\n11\r\n", "lines", "accepted"),
        (b"*1  \n11", "lines", "accepted"),
        (b"*1\n11\n\n \n", "lines", "accepted"),
        (b"\n*1\n11\n", "lines", "row 1: expected \"*1\", got a blank line"),
        (b"*1 11\n", "lines", "row 1, column 3: expected the end of the line, got a space"),
        (b" *1\n11\n", "lines", "got a space"),
        (b"*1\t\n11\n", "lines", "accepted"),
        (b"*\t1\n11\n", "lines", "got a tab"),
        (b"*1\n12\n", "lines", "row 2, column 2: expected 1, got 2"),
        (b"*1\n", "lines", "row 2: expected \"11\", got the end of the output"),
        (b"*1\n11\n11\n", "lines", "row 3: expected the end of the output"),
        (b"*\xFF\n11\n", "lines", "got \\xff, a byte that is not UTF-8"),
        (b"\xEF\xBB\xBF*1\n11\n", "lines", "got a byte-order mark"),
        (b"", "lines", "printed nothing"),
        (b"*1\r\n11\r\n", "bytes", "expected a newline, got a carriage return"),
        (b"*1 \n11\n", "bytes", "got a space"),
        (b"*1\n11", "bytes", "expected a newline"),
        (b"\n *1\t11 ", "tokens", "accepted"),
        (b"* 1\n11\n", "tokens", "expected \"*1\", got \"*\""),
    ];
    for (output, compare, message) in outputs {
        run(&format!("grade check sweep <(printf '*.\\n..\\n') --compare {compare}"), output)
            .code(i32::from(message != "accepted"))
            .says(message);
    }
}

#[test]
#[ignore = "slow: make test-long"]
fn an_error_check_is_passed_by_stopping_or_by_asking_again() {
    let (start, field) = ("r, c, m = (int(input()) for _ in range(3))\n", "print(sys.argv[1].replace('/', chr(10)))");
    let again = run("mkfield", "3 3 3 3").ok().replace('\n', "/");
    let programs = [
        ("print('Too many mines')".to_owned(), "accepted"),
        ("sys.exit('No room')".to_owned(), "accepted"),
        ("raise ValueError('more mines than squares')".to_owned(), "accepted"),
        (format!("input('Again? ')\n{field}"), "accepted"),
        ("pass".to_owned(), "wrong-answer"),
        ("print('Too many, so here is a full one\\nXXX\\nXXX\\nXXX')".to_owned(), "wrong-answer"),
        ("import random\nrandom.sample(range(r * c), m)".to_owned(), "runtime-error"),
        ("print(mines)".to_owned(), "runtime-error"),
    ];
    let workspace = Workspace::new();
    for (program, verdict) in programs {
        let graded = only(
            &workspace
                .write("p.py", format!("import sys\n{start}{program}\n"))
                .run(&format!("grade run mkfield --cases 0 --format json -- python3 p.py '{again}'")),
        );
        assert_eq!(verdicts(&graded).last(), Some(&verdict), "{program}");
    }
}

#[test]
fn a_near_miss_is_never_rounded_up_to_a_full_mark() {
    let workspace = Workspace::new();
    workspace.write("a/x.in", "x\n").write("a/x.ans", "x\n").write("a/y.in", "y\n").write("a/y.ans", "z\n");
    let graded = only(
        &workspace
            .write("a/assignment.toml", "version = 1\n[weights]\nx = 1000000\n")
            .run("grade run a --format json -- cat"),
    );
    assert_eq!(graded["score"], 99.99);
}
