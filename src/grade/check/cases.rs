//! Takes a program through a list of cases, and gives up on one that keeps running out of time.

use super::context::Stop;
use crate::grade::judge::finding::{Finding, keep_little_evidence};
use crate::grade::model::case::Case;
use crate::grade::model::problem::Problem;
use crate::grade::model::results::Verdict;

const MOST_TIME_OUTS: usize = 3;
/// A program that has passed a case is only slow on some inputs, so it gets more tries.
const MOST_TIME_OUTS_AFTER_A_PASS: usize = 6;

/// Decides when the cases that are left are skipped.
pub struct Skipper {
    stop: Stop,
    time_outs_in_a_row: usize,
    has_passed: bool,
    has_failed: bool,
}

impl Skipper {
    pub fn new(stop: Stop) -> Self {
        Self { stop, time_outs_in_a_row: 0, has_passed: false, has_failed: false }
    }

    pub fn record(&mut self, verdict: Verdict) {
        self.time_outs_in_a_row = if verdict == Verdict::TimeLimit { self.time_outs_in_a_row + 1 } else { 0 };
        self.has_passed |= verdict == Verdict::Accepted;
        self.has_failed |= verdict != Verdict::Accepted;
    }

    /// Why the next case is skipped, if it is.
    pub fn reason_to_skip(&self) -> Option<String> {
        let most = if self.has_passed { MOST_TIME_OUTS_AFTER_A_PASS } else { MOST_TIME_OUTS };
        if self.has_failed && self.stop == Stop::AtFirstFailure {
            Some("not run, after an earlier case failed".to_owned())
        } else if self.time_outs_in_a_row >= most {
            Some(format!("not run, after {} time-outs in a row", self.time_outs_in_a_row))
        } else {
            None
        }
    }
}

/// One finding for each of `cases`.
pub fn try_each(
    cases: &[Case],
    stop: Stop,
    mut try_one: impl FnMut(&Case) -> Result<Finding, Problem>,
) -> Result<Vec<Finding>, Problem> {
    let mut findings = Vec::new();
    let mut skipper = Skipper::new(stop);
    for case in cases {
        if let Some(reason) = skipper.reason_to_skip() {
            findings.push(Finding::wrong(Verdict::Skipped, reason));
        } else {
            let finding = try_one(case)?;
            skipper.record(finding.verdict());
            findings.push(finding);
        }
    }
    keep_little_evidence(&mut findings);
    Ok(findings)
}
