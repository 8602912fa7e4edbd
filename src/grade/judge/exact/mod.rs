//! The exact judge: each output is compared with its answer.

pub mod compare;
pub mod kattis;

use crate::grade::model::run::RunOutput;

/// What a program did with an input that it should refuse.
pub enum Refusal {
    Made,
    /// It did not, as this says.
    Missing(&'static str),
    /// It crashed without meaning to.
    Accident,
}

/// Judges a run that should have refused its input, given the answers that are right after asking again.
pub type RefusalJudge = fn(&[String], &RunOutput) -> Refusal;
