//! An assignment's side of the conversations with one program.

use crate::grade::dialogue::{Fit, Script};
use crate::grade::model::rules::{Ruling, Trial};
use crate::grade::reading::transcript::Transcript;

/// One of a program's first runs, from which its wording is learnt.
pub type Sample<'a> = (&'a Trial, &'a Transcript);

pub trait Referee {
    /// What to type in the run of this number, from 0.
    fn script(&self, trial: &Trial, run: usize) -> Box<dyn Script + '_>;

    /// Reads one conversation and checks it.
    fn examine(&self, trial: &Trial, transcript: &Transcript) -> Ruling;

    /// How well a conversation was understood, when it is the only sample.
    fn gauge(&self, trial: &Trial, transcript: &Transcript) -> Fit {
        match self.examine(trial, transcript) {
            Ok(shown) if shown.breaches.is_empty() => Fit::Right,
            Ok(shown) if !shown.is_void => Fit::Wrong,
            _ => Fit::Nothing,
        }
    }
}
