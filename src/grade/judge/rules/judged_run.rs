//! What the rules judge makes of one run.

use crate::grade::model::outcome::{Fault, Outcome};
use crate::grade::model::results::Verdict;
use crate::grade::model::rules::Observations;

#[derive(Debug)]
pub struct JudgedRun {
    /// Whether the run ended well and could be read. It says nothing of the rules.
    pub completion: Outcome,
    /// What it showed of the rules. After a crash, that is what came before the crash.
    pub observations: Option<Observations>,
    /// Something that was forgiven, for the teacher to know.
    pub note: Option<&'static str>,
}

impl JudgedRun {
    /// What it showed of the rules, if it ended well and could be read.
    pub fn completed(&self) -> Option<&Observations> {
        if self.completion.is_right() { self.observations.as_ref() } else { None }
    }

    /// The outcome of the run as a whole: its failure, or else the first rule that it breaks.
    pub fn outcome(&self) -> Outcome {
        match self.completed().and_then(|observations| observations.breaches.first()) {
            Some(breach) => Outcome::Wrong(Fault {
                verdict: Verdict::WrongAnswer,
                message: breach.message.clone(),
                place: breach.place,
            }),
            None => self.completion.clone(),
        }
    }
}
