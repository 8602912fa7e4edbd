//! The rules judge on whole programs that have their own randomness and their own layouts.

use serde_json::Value;

use crate::support::{Workspace, fixture, half, is_tried, listing, name_of, read_fixture, sample};
use crate::{Fault, by_name, gist, only, verdicts};

/// Whether a program loses the rule of its `fault`, with the mistake named and a transcript to show it.
fn is_marked_for(fault: &Fault, graded: &Value) -> bool {
    let loses_its_rule = graded["rules"].as_array().into_iter().flatten().any(|rule| {
        rule["rule"].as_str() == fault.rule.as_deref() && rule["score"].as_f64() < rule["max_score"].as_f64()
    });
    let mut cases = graded["cases"].as_array().unwrap().iter();
    graded["status"] == "graded"
        && loses_its_rule
        && cases.all(|case| case["verdict"] != "wrong-answer" || case["evidence"]["actual"].is_string())
        && graded["diagnosis"]["mistake"].as_str() == fault.mistake.as_deref()
}

/// Grades the right programs and the faulty ones as a class. The quick run has one of each.
fn judge_all(assignment: &str) {
    let workspace = Workspace::new();
    let mut faults = Fault::all("freeform");
    faults.retain(|fault| fault.assignment() == assignment && is_tried(fault.file_name()));
    // The programs in C are the quickest to play.
    faults.sort_by_key(|fault| !fault.file_name().ends_with(".c"));
    let is_slow_to_play = ["craps", "life", "mastermind"].contains(&assignment);
    let faults = sample(if is_slow_to_play { half(faults) } else { faults }, usize::MAX);
    for (number, fault) in faults.iter().enumerate() {
        workspace.write(&format!("class/{number}/{}", fault.file_name()), fault.source());
    }
    let mut right_programs = listing(&fixture(&format!("freeform/{assignment}")));
    right_programs.retain(|path| is_tried(name_of(path)));
    for path in sample(right_programs, usize::MAX) {
        workspace.write(&format!("class/{}", name_of(&path)), std::fs::read(&path).unwrap());
    }
    let command = format!("grade class {assignment} class --judge rules --jobs 2 --cases 2 --format json");
    let results = by_name(&workspace.run(&command).code(0));
    assert!(
        results.len() == listing(&workspace.path("class")).len() && !faults.is_empty() && results.len() > faults.len()
    );
    let mut complaints = Vec::new();
    for (name, graded) in results {
        match name.parse().map(|number: usize| &faults[number]) {
            Ok(fault) if !is_marked_for(fault, &graded) => {
                complaints.push(format!("{} {:?}: {}", fault.program, fault.edits, gist(&graded)));
            }
            Err(_) if graded["score"] != 100.0 => complaints.push(format!("{name}: {}", gist(&graded))),
            _ => {}
        }
    }
    assert!(complaints.is_empty(), "{}", complaints.join("\n"));
}

macro_rules! right_programs_pass_and_wrong_ones_lose_their_rule {
    ($($assignment:ident)*) => {$(
        #[test]
        fn $assignment() {
            judge_all(&stringify!($assignment).replace('_', "-"));
        }
    )*};
}
right_programs_pass_and_wrong_ones_lose_their_rule!(sweep mkfield ant pennypitch life life_infinite tobin tobin_hex craps mastermind);

#[test]
fn a_right_board_with_a_wrong_total_keeps_most_of_its_points() {
    let program = read_fixture("freeform/pennypitch/final_only.py").replace("score = 0", "score = 1");
    assert_eq!(
        only(
            &Workspace::new()
                .write("p.py", program)
                .run("grade run pennypitch p.py --judge rules --format json")
                .code(1)
        )["score"],
        75.0
    );
}

#[test]
fn doubt_needs_review_but_silence_and_crashes_fail() {
    let workspace = Workspace::new();
    for (script, verdict) in [
        ("echo The pennies fell well", "unreadable"),
        ("true", "wrong-answer"),
        ("echo Welcome; echo Error: oops >&2; exit 1", "runtime-error"),
    ] {
        let graded = only(
            &workspace.write("p.sh", script).run("grade run pennypitch --judge rules --format json -- sh p.sh").code(1),
        );
        assert_eq!(
            (verdicts(&graded)[0], graded["score"].as_f64()),
            (verdict, (verdict != "unreadable").then_some(0.0))
        );
    }
}
