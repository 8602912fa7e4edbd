//! Penny Pitch under the rules judge.

use std::collections::BTreeSet;

use super::referee::{self, PennypitchReferee};
use super::settings::Pennypitch;
use crate::dice::Dice;
use crate::grade::judge::fairness::Series;
use crate::grade::judge::rules::{Referee, Rules, Sample};
use crate::grade::model::rules::{RANDOM, Rule, Ruling, Trial};
use crate::grade::reading::Screen;
use crate::puzzle::pennypitch::Repeats;

fn board_rule(game: &Pennypitch) -> Rule {
    if game.has_named_prizes() {
        Rule::new("board", 25, format!("Each prize is on {} squares.", game.squares))
    } else {
        Rule::new("board", 25, "The rest of the board is untouched.")
    }
}

fn pennies_rule(game: &Pennypitch) -> Rule {
    if game.repeats == Repeats::Again {
        Rule::new("pennies", 35, format!("The pennies lie on {} different squares.", game.pennies))
    } else {
        Rule::new("pennies", 35, format!("{} pennies are tossed.", game.pennies))
    }
}

fn result_rule(game: &Pennypitch) -> Rule {
    if game.has_named_prizes() {
        Rule::new("prizes", 25, "The prizes that are won are those whose squares are all covered.")
    } else if game.repeats == Repeats::Again {
        Rule::new("total", 25, "The total is the sum of those squares.")
    } else {
        Rule::new("total", 25, "The total is what they score.")
    }
}

impl Rules for Pennypitch {
    fn rubric(&self) -> Vec<Rule> {
        let random = Rule::new(RANDOM, 15, "Every square is as likely as any other, and runs differ.");
        vec![board_rule(self), pennies_rule(self), result_rule(self), random]
    }

    fn trials(&self, _dice: &mut Dice, _generated: usize) -> Vec<Trial> {
        let presses_of_enter = "\n".repeat(2 * self.pennies + 4);
        // On the usual board, pennies that may share a square do so in only one game of nine, so it takes many games.
        vec![Trial::new("games", presses_of_enter, 120, &["board", "pennies", result_rule(self).id]).sampled()]
    }

    fn check(&self, _input: &str, screen: &Screen) -> Ruling {
        referee::check_output(self, screen, &BTreeSet::new())
    }

    fn referee(&self, samples: &[Sample<'_>]) -> Box<dyn Referee + '_> {
        Box::new(PennypitchReferee::learn(self, samples))
    }

    fn setting_behind(&self, rule: &str, mistake: Option<&str>) -> Option<&'static str> {
        match (rule, mistake) {
            (_, Some("same-square-twice")) => Some("repeats"),
            ("pennies", _) => Some("pennies"),
            ("board", _) => Some("board"),
            _ => None,
        }
    }

    fn by_chance(&self) -> &[&str] {
        &["same-square-twice"]
    }

    fn series(&self) -> Vec<Series> {
        let (rows, cols) = self.shape();
        Series::squares(rows, cols)
    }
}
