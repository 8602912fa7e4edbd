//! Classroom 50's `result.json`. Scores are whole numbers, and the totals must be the sums of the tests.

use std::io::Write;

use anyhow::Result;
use chrono::{SecondsFormat, Utc};
use serde_json::{Value, json};

use super::formatting::safe_line;
use super::options::Reader;
use super::student_summary;
use crate::grade::marks::disk::write_json;
use crate::grade::model::results::{CaseResult, Graded, Verdict};

#[derive(Clone, Copy, Default, PartialEq)]
struct WholePoints {
    score: u64,
    max_score: u64,
}

impl WholePoints {
    fn of_case(case: &CaseResult) -> Self {
        Self { score: case.score as u64, max_score: case.max_score as u64 }
    }

    /// The mark in whole numbers, or 0 of 0 if there is none.
    fn of_submission(graded: &Graded) -> Self {
        let Some(score) = graded.score else { return Self::default() };
        let maximum = graded.max_score.round().max(1.0);
        let scaled = if score >= graded.max_score {
            maximum
        } else {
            // Rounding must not turn a near miss into full marks.
            (score * maximum / graded.max_score).round().min(maximum - 1.0)
        };
        Self { score: scaled as u64, max_score: maximum as u64 }
    }
}

pub fn write(graded: &Graded, out: &mut dyn Write) -> Result<()> {
    let total = WholePoints::of_submission(graded);
    let mut review_url = from_environment("REVIEW_URL");
    if review_url.is_empty() {
        review_url = from_environment("COMMIT_URL");
    }
    let mut tests = tests(graded, total);
    if let Some(hint) = graded.hint()
        && let Some(failed) = tests.iter_mut().find(|test| test["passed"] == false)
    {
        failed["message"] =
            format!("{} Hint: {}", failed["message"].as_str().unwrap_or_default(), safe_line(&hint.text)).into();
    }
    let report = json!({
        "schema": "classroom50/result/v1",
        "classroom": from_environment("CLASSROOM"),
        "assignment": from_environment("ASSIGNMENT"),
        "submission": from_environment("SUBMISSION_TAG"),
        "commit": from_environment("COMMIT_URL"),
        "release": from_environment("RELEASE_URL"),
        "review": review_url,
        "datetime": Utc::now().to_rfc3339_opts(SecondsFormat::Secs, true),
        "score": total.score,
        "max-score": total.max_score,
        "tests": tests,
    });
    write_json(&report, out)
}

fn from_environment(name: &str) -> String {
    std::env::var(name).unwrap_or_default()
}

/// A test for each case. Unless the cases' points add up to the mark, an extra test carries all of it.
fn tests(graded: &Graded, total: WholePoints) -> Vec<Value> {
    if graded.score.is_none() {
        return vec![whole_mark_test(graded, total)];
    }
    if graded.decisions().is_empty() && cases_add_up_to(graded, total) {
        return graded.cases.iter().map(|case| case_test(case, WholePoints::of_case(case))).collect();
    }
    let mut tests = vec![whole_mark_test(graded, total)];
    tests.extend(graded.cases.iter().map(|case| case_test(case, WholePoints::default())));
    tests
}

fn cases_add_up_to(graded: &Graded, total: WholePoints) -> bool {
    // The sums are of signed numbers, since a case may forfeit points.
    let score: f64 = graded.cases.iter().map(|case| case.score.trunc()).sum();
    let max_score: f64 = graded.cases.iter().map(|case| case.max_score.trunc()).sum();
    score == total.score as f64 && max_score == total.max_score as f64
}

fn whole_mark_test(graded: &Graded, total: WholePoints) -> Value {
    let remarks = student_summary::remarks(graded, Reader::Student).join(" ");
    let name = if remarks.is_empty() { "Mark" } else { &remarks };
    test(name, graded.has_full_marks(), total, "")
}

fn case_test(case: &CaseResult, points: WholePoints) -> Value {
    test(&case.name, case.verdict == Verdict::Accepted, points, &case.message)
}

fn test(name: &str, passed: bool, points: WholePoints, message: &str) -> Value {
    json!({
        "test-name": safe_line(name),
        "passed": passed,
        "score": points.score,
        "max-score": points.max_score,
        "message": safe_line(message),
    })
}
