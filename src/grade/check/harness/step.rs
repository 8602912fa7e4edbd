//! One call or test, as a harness has reported it.

use std::collections::BTreeMap;

use crate::grade::model::outcome::Fault;
use crate::grade::model::results::Verdict;

/// It stands between the fields of an order or a report, and between an error and the place where it was raised.
pub const SEPARATOR: &str = "\x1f";

#[derive(Clone, Debug, Default)]
pub struct Step {
    /// What the harness reported, by its kind.
    pub reports: BTreeMap<String, String>,
    /// What the student's code printed, once it was loaded.
    pub printed: String,
    /// How it failed to come to its end.
    pub failure: Option<Fault>,
    pub stderr: String,
}

impl Step {
    /// A step that the compiler has refused, in these words.
    pub fn unbuilt(message: impl Into<String>) -> Self {
        Self { failure: Some(Fault::new(Verdict::BuildError, message)), ..Self::default() }
    }

    pub fn is_unbuilt(&self) -> bool {
        self.failure.as_ref().is_some_and(|fault| fault.verdict == Verdict::BuildError)
    }

    pub fn report(&self, kind: &str) -> Option<&str> {
        self.reports.get(kind).map(String::as_str)
    }

    /// Whether the framework has left the test out.
    pub fn is_skipped(&self) -> bool {
        self.report("skipped").or(self.report("disabled")).is_some()
    }

    /// The score that the test has given.
    pub fn score(&self) -> Option<f64> {
        self.report("score")?.parse().ok().filter(|score: &f64| score.is_finite())
    }

    /// The tests that JUnit has found and was not told of, with commas between them.
    pub fn unlisted_tests(&self) -> Option<&str> {
        self.report("unlisted").filter(|names| !names.is_empty())
    }

    /// The error that the student's code raised, and its place if that is known.
    pub fn raised(&self) -> Option<&str> {
        self.report("raised")
    }
}

/// The steps that a harness has begun, in order. It is `None` if the harness never started.
pub fn read_steps(stdout: &str, secret: &str) -> Option<Vec<Step>> {
    let report_start = format!("\n{secret} ");
    let mut pieces = stdout.split(&report_start).skip(1);
    if !pieces.next()?.starts_with("ready") {
        return None;
    }
    let mut steps: Vec<Step> = Vec::new();
    for piece in pieces {
        let (report, printed_after) = piece.split_once('\n').unwrap_or((piece, ""));
        let (kind, text) = report.split_once(' ').unwrap_or((report, ""));
        if kind == "begin" {
            steps.push(Step::default());
        }
        let Some(step) = steps.last_mut() else { continue };
        step.reports.insert(kind.to_owned(), text.to_owned());
        if kind == "loaded" {
            step.printed += printed_after;
        }
    }
    Some(steps)
}
