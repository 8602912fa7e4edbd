//! Craps under the rules judge.

use super::cases::read_bets;
use super::referee::{self, CrapsReferee};
use super::settings::Craps;
use crate::dice::Dice;
use crate::grade::games::inputs::{one_a_line, without_seed};
use crate::grade::judge::fairness::Series;
use crate::grade::judge::rules::{Referee, Rules, Sample};
use crate::grade::model::outcome::ask_teacher;
use crate::grade::model::rules::{RANDOM, Rule, Ruling, Trial};
use crate::grade::reading::Screen;
use crate::text;

/// A list of bets is long enough that a game all but surely ends first.
const BETS_IN_A_LIST: usize = 2000;

/// A list of bets that repeats these percentages of the bankroll.
fn list_of_bets(game: &Craps, percentages: &[i64]) -> String {
    let bankroll = if game.has_bank() { game.bankroll } else { 100 };
    one_a_line(percentages.iter().map(|percentage| percentage * bankroll / 100).cycle().take(BETS_IN_A_LIST))
}

impl Rules for Craps {
    fn rubric(&self) -> Vec<Rule> {
        let mut rubric = vec![
            Rule::new("dice", 10, "Each die shows 1 to 6, and they add up."),
            Rule::new("outcomes", 30, "Each turn is won and lost as the rules say."),
        ];
        if self.money {
            rubric.push(Rule::new("balances", 20, "Each new balance is right."));
        }
        if self.has_bank() {
            rubric.push(Rule::new("bets", 10, "A bet outside 1 to the balance is refused."));
        }
        if self.has_bank() && self.rounds != 1 {
            rubric.push(Rule::new("ending", 15, "The game ends when it should, with the right winner."));
        }
        rubric.push(Rule::new(RANDOM, 15, "The dice are fair, and runs differ."));
        rubric
    }

    fn trials(&self, _dice: &mut Dice, _generated: usize) -> Vec<Trial> {
        let rules_of_play = ["dice", "outcomes", "balances", "ending"];
        // A run of one turn shows little, so there are more of them.
        let sampled_runs = if self.rounds == 1 { 150 } else { 25 };
        if !self.has_bank() {
            return vec![Trial::new("turns", list_of_bets(self, &[25]), sampled_runs, &rules_of_play).sampled()];
        }
        let with_bad_bets = list_of_bets(self, &[500, 80, 0, 20, -40, 140, 20]);
        vec![
            Trial::new("small-bets", list_of_bets(self, &[25]), sampled_runs, &rules_of_play).sampled(),
            Trial::new("large-bets", list_of_bets(self, &[100]), 25, &rules_of_play),
            Trial::new("refused-bets", with_bad_bets, 10, &["dice", "outcomes", "balances", "bets", "ending"]),
        ]
    }

    fn check(&self, input: &str, screen: &Screen) -> Ruling {
        if let Some(setting) = self.setting_without_canonical_text() {
            return ask_teacher(format!(
                "with this value of {setting}, one output cannot be read alone; use `grade run`"
            ));
        }
        let Ok(bets) = read_bets(input) else { return ask_teacher("the input is not a list of bets") };
        referee::check_saved_output(self, &bets, screen.as_printed())
    }

    fn referee(&self, samples: &[Sample<'_>]) -> Box<dyn Referee + '_> {
        Box::new(CrapsReferee::learn(self, samples))
    }

    fn series(&self) -> Vec<Series> {
        let faces = (1..7).map(|face| format!("the face {face}"));
        let sums = (2..=12).map(|sum: u32| (format!("the sum {sum}"), f64::from(6 - sum.abs_diff(7)) / 36.0));
        vec![Series::even(faces, false), Series { outcomes: sums.collect(), is_place: false }]
    }

    fn setting_behind(&self, rule: &str, mistake: Option<&str>) -> Option<&'static str> {
        match (rule, mistake) {
            (_, Some("three-loses" | "three-is-point")) => Some("casino"),
            (_, Some("bet-each-roll")) => Some("bet_each_roll"),
            ("ending", _) => Some("goal"),
            ("balances", _) => Some(if self.players > 1 { "players" } else { "bankroll" }),
            _ => None,
        }
    }

    fn unseeded(&self, input: &str) -> String {
        without_seed(input)
    }

    fn validate(&self, input: &str) -> text::Result<()> {
        read_bets(input).map(drop)
    }
}
