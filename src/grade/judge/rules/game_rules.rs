//! What a game tells the rules judge.

use super::referee::{Referee, Sample};
use crate::dice::Dice;
use crate::grade::dialogue::{DialogueSpec, Fixed, Moves, Script};
use crate::grade::judge::fairness::Series;
use crate::grade::model::rules::{Rule, Ruling, Trial};
use crate::grade::model::run::RunOutput;
use crate::grade::reading::Screen;
use crate::grade::reading::transcript::Transcript;

/// An assignment, as the rules judge sees it.
pub trait Rules: Sync {
    /// The rules and their shares.
    fn rubric(&self) -> Vec<Rule>;

    /// The inputs. Assignments with no randomness add `generated` more from `dice`.
    fn trials(&self, dice: &mut Dice, generated: usize) -> Vec<Trial>;

    /// Reads one output and checks it.
    fn check(&self, input: &str, screen: &Screen) -> Ruling;

    /// Who talks with one program and reads its runs, having studied `samples` of them. There may be none yet.
    fn referee(&self, _samples: &[Sample<'_>]) -> Box<dyn Referee + '_> {
        Box::new(PlainReferee { rules: self, script: line_by_line })
    }

    /// An output that was cut short, without any part of an answer that the cut has spoilt.
    fn whole_part<'t>(&self, printed: &'t str) -> &'t str {
        printed
    }

    /// Whether the draws of a program that breaks this rule, in no known way, can no longer be read off its games.
    fn hides_draws(&self, _rule: &str) -> bool {
        false
    }

    /// The number of the trial from which a program's dialogue is best learnt: one whose values all differ.
    fn probe(&self) -> usize {
        0
    }

    /// The setting that, if it did not fit the handout, would make a right program break `rule` by `mistake`.
    fn setting_behind(&self, _rule: &str, _mistake: Option<&str>) -> Option<&'static str> {
        None
    }

    /// The kinds of draw, if the assignment is random.
    fn series(&self) -> Vec<Series> {
        Vec::new()
    }

    /// An input of the exact judge, without its seed.
    fn unseeded(&self, input: &str) -> String {
        input.to_owned()
    }

    /// If the right answer to `input` is to refuse it, on either stream and with any exit code: the id of the
    /// mistake of not doing so.
    fn refusal(&self, _input: &str) -> Option<&'static str> {
        None
    }

    /// Whether a run that ended with an error meant to, as a way to refuse its input.
    fn means_to_stop(&self, _run: &RunOutput) -> bool {
        false
    }

    /// The mistakes that strike only in some games. A program that is always out by the same amount has another.
    fn by_chance(&self) -> &[&str] {
        &[]
    }

    /// Why an input file cannot be judged against, if it cannot.
    fn validate(&self, _input: &str) -> crate::text::Result<()> {
        Ok(())
    }
}

/// A referee that needs no samples: a conversation is checked as any output is.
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
