//! A case that the exact judge has marked, with its run.

use crate::grade::judge::finding::Finding;
use crate::grade::judge::recorded::RecordedRun;
use crate::grade::model::case::Case;
use crate::grade::model::outcome::Outcome;
use crate::grade::model::results::Verdict;
use crate::grade::model::run::RunOutput;

#[derive(Clone)]
pub struct JudgedCase {
    pub case: Case,
    pub run: RecordedRun,
    pub outcome: Outcome,
}

impl JudgedCase {
    /// It is `None` if the case was skipped.
    pub fn new(case: &Case, finding: &Finding) -> Option<Self> {
        if finding.verdict() == Verdict::Skipped {
            return None;
        }
        Some(Self { case: case.clone(), run: finding.run.clone()?, outcome: finding.outcome.clone() })
    }

    pub fn output(&self) -> &RunOutput {
        &self.run.output
    }

    pub fn verdict(&self) -> Verdict {
        self.outcome.verdict()
    }
}
