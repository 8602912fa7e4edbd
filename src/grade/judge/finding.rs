//! What can earn points, and what was found about it.

use super::recorded::RecordedRun;
use crate::grade::model::case::{Case, Secrecy};
use crate::grade::model::outcome::Outcome;
use crate::grade::model::results::{Evidence, OpenQuestion, Verdict};

/// How many failing cases keep their evidence in the results, and how many bytes of it. The diagnosis keeps more.
const SHOWN_FAILURES: usize = 2;
pub const SHOWN_BYTES: usize = 1500;

/// Something that can earn points: a case, a trial, a call, a test or a source rule. Results call each a case.
#[derive(Clone)]
pub struct Item {
    pub name: String,
    /// Whether it is secret or generated.
    pub is_hidden: bool,
    pub parts: Vec<Part>,
}

/// A part of an item that is earned by itself.
#[derive(Clone)]
pub struct Part {
    /// The rule under which its points are added up.
    pub rule: Option<&'static str>,
    /// What it is worth beside all other parts of the exercise.
    pub worth: f64,
}

impl Item {
    /// Whether passing it earns anything.
    pub fn earns_points(&self) -> bool {
        self.parts.iter().any(|part| part.worth > 0.0)
    }

    /// An item with a single part.
    pub fn whole(name: &str, is_hidden: bool, worth: f64) -> Self {
        Self { name: name.to_owned(), is_hidden, parts: vec![Part { rule: None, worth }] }
    }

    pub fn secrecy(&self) -> Secrecy {
        Secrecy::of_name(&self.name, self.is_hidden)
    }

    /// One item for each of `cases`.
    pub fn of_cases(cases: &[Case]) -> Vec<Self> {
        cases.iter().map(|case| Self::whole(&case.name, case.secrecy.is_hidden(), case.weight)).collect()
    }
}

/// The outcome of one item, with the points that it earns and what a student may be told.
#[derive(Clone)]
pub struct Finding {
    pub outcome: Outcome,
    /// How much of each part is earned, from 0 to 1. Parts past the end of this list earn nothing.
    pub earned: Vec<f64>,
    /// The share of the item that is taken away because a run gave a right answer and then did not end well.
    pub forfeit: f64,
    /// The share of the whole exercise's points that it costs, besides the item's own.
    pub penalty: f64,
    /// Whether the item has turned out to be no test here, and so counts for nothing.
    pub is_void: bool,
    /// The part of the run that a report shows.
    pub evidence: Option<Evidence>,
    /// The id of the known mistake that explains the fault.
    pub mistake: Option<&'static str>,
    /// The setting that would explain the fault, if it did not fit the handout.
    pub setting: Option<&'static str>,
    /// What to fix, in a sentence or two, where the judge knows best.
    pub advice: Option<String>,
    /// The questions whose answers would settle it.
    pub open_questions: Vec<OpenQuestion>,
    /// The run behind it. Of many runs, it is the one in the evidence, or else the first.
    pub run: Option<RecordedRun>,
}

impl Finding {
    /// The finding of an item with a single part, which is earned if `outcome` is right.
    pub fn of(outcome: Outcome) -> Self {
        Self {
            earned: vec![f64::from(outcome.is_right())],
            outcome,
            forfeit: 0.0,
            penalty: 0.0,
            is_void: false,
            evidence: None,
            mistake: None,
            setting: None,
            advice: None,
            open_questions: Vec::new(),
            run: None,
        }
    }

    pub fn right() -> Self {
        Self::of(Outcome::Right)
    }

    pub fn wrong(verdict: Verdict, message: impl Into<String>) -> Self {
        Self::of(Outcome::wrong(verdict, message))
    }

    pub fn is_right(&self) -> bool {
        self.outcome.is_right()
    }

    pub fn verdict(&self) -> Verdict {
        self.outcome.verdict()
    }

    pub fn message(&self) -> &str {
        self.outcome.message()
    }
}

/// Drops the evidence of all but the first few failures, so that results stay small.
pub fn keep_little_evidence(findings: &mut [Finding]) {
    let with_evidence = findings.iter_mut().filter(|finding| finding.evidence.is_some());
    for finding in with_evidence.skip(SHOWN_FAILURES) {
        finding.evidence = None;
    }
}
