//! An assignment's side of the conversations with one program.

use super::Rules;
use crate::grade::dialogue::{DialogueSpec, Fit, Fixed, Moves, Script};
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
            Ok(finding) if finding.breaches.is_empty() => Fit::Right,
            Ok(finding) if !finding.is_void => Fit::Wrong,
            _ => Fit::Nothing,
        }
    }
}

/// An examiner that needs no samples: a conversation is checked as any output is.
pub struct PlainReferee<'a, R: ?Sized> {
    pub rules: &'a R,
    pub script: fn(&'a R, &Trial) -> Fixed<'a>,
}

impl<R: Rules + ?Sized> Referee for PlainReferee<'_, R> {
    fn script(&self, trial: &Trial, _run: usize) -> Box<dyn Script + '_> {
        Box::new((self.script)(self.rules, trial))
    }

    fn examine(&self, trial: &Trial, transcript: &Transcript) -> Ruling {
        self.rules.check(&trial.input, &transcript.screen())
    }
}

/// Types the trial's input as it stands.
pub fn line_by_line<'a, R: ?Sized>(_rules: &'a R, trial: &Trial) -> Fixed<'a> {
    let moves = vec![trial.input.lines().map(str::to_owned).collect()];
    Fixed { moves, ..Fixed::of(DialogueSpec { moves: Moves::List(None), ..DialogueSpec::default() }) }
}
