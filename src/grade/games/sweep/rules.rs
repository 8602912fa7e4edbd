//! Minesweeper under the rules judge.

use super::script::script;
use super::settings::Sweep;
use super::{cases, referee};
use crate::dice::Dice;
use crate::grade::games::inputs::single_trials;
use crate::grade::judge::rules::{PlainReferee, Referee, Rules, Sample};
use crate::grade::model::outcome::ask_teacher;
use crate::grade::model::rules::{Rule, Ruling, Trial};
use crate::grade::reading::Screen;
use crate::text;

impl Rules for Sweep {
    fn rubric(&self) -> Vec<Rule> {
        vec![
            Rule::new("size", 10, "The board has the input's rows and columns."),
            Rule::new("mines", 10, "The mines are where they were."),
            Rule::new("counts", 80, "Every count is right."),
        ]
    }

    fn trials(&self, dice: &mut Dice, generated: usize) -> Vec<Trial> {
        let mut named = cases::named(self);
        // With a free choice of symbols, a board of one kind of square would show nothing.
        named.retain(|(_, input)| {
            cases::read_one_field(self, input).is_ok() && input.contains(self.mine) && input.contains('.')
        });
        let random = (0..generated).map(|_| cases::write_input(self, &[cases::random_field(dice, 3..=9)]));
        single_trials(named, random, &["size", "mines", "counts"])
    }

    fn check(&self, input: &str, screen: &Screen) -> Ruling {
        let Ok(field) = cases::read_one_field(self, input) else { return ask_teacher("the input is not a board") };
        referee::check_output(&field, screen)
    }

    fn referee(&self, _samples: &[Sample<'_>]) -> Box<dyn Referee + '_> {
        Box::new(PlainReferee { rules: self, script })
    }

    fn validate(&self, input: &str) -> text::Result<()> {
        cases::read_one_field(self, input).map(drop)
    }
}
