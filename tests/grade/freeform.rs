//! The rules judge on whole programs that have their own randomness and their own layouts.

use crate::support::{Desk, fixture, is_tried, listing, name_of, read_fixture, sample};
use crate::{Fault, by_name, gist, only, verdicts};

fn judge_all(assignment: &str) {
    let desk = Desk::new();
    let is_own = |fault: &Fault| fault.assignment() == assignment && is_tried(fault.file_name());
    let faults = sample(Fault::all("freeform").into_iter().filter(is_own), 4);
    for (number, fault) in faults.iter().enumerate() {
        desk.write(&format!("class/{number}/{}", fault.file_name()), fault.source());
    }
    for path in listing(&fixture(&format!("freeform/{assignment}"))).into_iter().filter(|path| is_tried(name_of(path)))
    {
        desk.write(&format!("class/{}", name_of(&path)), std::fs::read(&path).unwrap());
    }
    let mut complaints = Vec::new();
    let results =
        by_name(&desk.run(&format!("grade class {assignment} class --judge rules --jobs 2 --format json")).code(0));
    assert!(results.len() == listing(&desk.path("class")).len() && !faults.is_empty() && results.len() > faults.len());
    for (name, graded) in results {
        let is_as_expected = name.parse::<usize>().map_or(graded["score"] == 100.0, |number| {
            let loses = |rule: &serde_json::Value| {
                rule["rule"].as_str() == faults[number].rule.as_deref()
                    && rule["score"].as_f64() < rule["max_score"].as_f64()
            };
            let has_transcript = graded["cases"]
                .as_array()
                .unwrap()
                .iter()
                .all(|case| case["verdict"] != "wrong-answer" || case["evidence"]["actual"].is_string());
            graded["status"] == "graded"
                && graded["rules"].as_array().unwrap().iter().any(loses)
                && has_transcript
                && graded["diagnosis"]["mistake"].as_str() == faults[number].mistake.as_deref()
        });
        if !is_as_expected {
            let edits = name.parse::<usize>().map(|number| (&faults[number].program, &faults[number].edits));
            complaints.push(format!("{name} {edits:?}: {}", gist(&graded)));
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
        only(&Desk::new().write("p.py", program).run("grade run pennypitch p.py --judge rules --format json").code(1))
            ["score"],
        75.0
    );
}

#[test]
fn doubt_needs_review_but_silence_and_crashes_fail() {
    let desk = Desk::new();
    for (script, verdict) in [
        ("echo The pennies fell well", "unreadable"),
        ("true", "wrong-answer"),
        ("echo Welcome; echo Error: oops >&2; exit 1", "runtime-error"),
    ] {
        let graded = only(
            &desk.write("p.sh", script).run("grade run pennypitch --judge rules --format json -- sh p.sh").code(1),
        );
        assert_eq!(
            (verdicts(&graded)[0], graded["score"].as_f64()),
            (verdict, (verdict != "unreadable").then_some(0.0))
        );
    }
}
