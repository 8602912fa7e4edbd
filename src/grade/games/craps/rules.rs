//! The rules of a game of craps that the program rolled itself.

use super::Craps;
use super::lone::replay;
use super::lone::rolls::{self, Roll};
use super::talk::Talk;
use crate::dice::Dice;
use crate::grade::games::Game;
use crate::grade::games::{inputs::one_a_line, inputs::read_numbers as numbers};
use crate::grade::judge::fairness::Series;
use crate::grade::judge::rules::{Referee, Rules, Sample};
use crate::grade::model::outcome::ask_teacher;
use crate::grade::model::rules::{Observations, RANDOM, Rule, Ruling, Trial};
use crate::grade::reading::Screen;

fn bets(input: &str) -> crate::text::Result<Vec<i64>> {
    Ok(numbers(input)?.iter().map(|bet| bet.to_string().parse::<i32>().unwrap_or(i32::MAX).into()).collect())
}

impl Rules for Craps {
    fn rubric(&self) -> Vec<Rule> {
        vec![
            Rule::new("dice", 10, "Each die shows 1 to 6, and they add up."),
            Rule::new("outcomes", 30, "Each turn is won and lost as the rules say."),
            Rule::new("balances", 20, "Each new balance is right."),
            Rule::new("bets", 10, "A bet outside 1 to the balance is refused."),
            Rule::new("ending", 15, "The game ends when it should, with the right winner."),
            Rule::new(RANDOM, 15, "The dice are fair, and runs differ."),
        ]
        .into_iter()
        .filter(|rule| match rule.id {
            "balances" => self.money,
            "bets" => self.has_bank(),
            "ending" => self.has_bank() && self.rounds != 1,
            _ => true,
        })
        .collect()
    }

    fn trials(&self, _dice: &mut Dice, _generated: usize) -> Vec<Trial> {
        let bankroll = if self.has_bank() { self.bankroll } else { 100 };
        // Each list is long enough that a game all but surely ends first.
        let game = |name, bets: &[i64], runs, rules: &[&'static str]| {
            Trial::new(name, one_a_line(bets.iter().map(|bet| bet * bankroll / 100).cycle().take(2000)), runs, rules)
        };
        let playing = ["dice", "outcomes", "balances", "ending"];
        // A run of one turn shows little, so there are more of them.
        let runs = if self.rounds == 1 { 150 } else { 25 };
        if !self.has_bank() {
            return vec![game("turns", &[25], runs, &playing).sampled()];
        }
        vec![
            game("small-bets", &[25], runs, &playing).sampled(),
            game("large-bets", &[100], 25, &playing),
            game(
                "refused-bets",
                &[500, 80, 0, 20, -40, 140, 20],
                10,
                &["dice", "outcomes", "balances", "bets", "ending"],
            ),
        ]
    }

    fn check(&self, input: &str, screen: &Screen) -> Ruling {
        if let Some(setting) = self.needs_rules() {
            return ask_teacher(format!(
                "with this value of {setting}, one output cannot be read alone; use `grade run`"
            ));
        }
        let Ok(bets) = bets(input) else { return ask_teacher("the input is not a list of bets") };
        let text = rolls::tidied(screen.as_printed());
        let rolls = rolls::find(&text);
        let broken = replay::first_breach(&text, &rolls, &bets, self.casino)?.into_iter().collect();
        let draws = |roll: &Roll| {
            roll.dice
                .into_iter()
                .flat_map(|(a, b)| [(0, (a - 1) as usize), (0, (b - 1) as usize)])
                .chain([(1, (roll.sum - 2) as usize)])
        };
        Ok(Observations { breaches: broken, draws: rolls.iter().flat_map(draws).collect(), ..Observations::default() })
    }

    fn series(&self) -> Vec<Series> {
        let sums = (2..=12).map(|sum: u32| (format!("the sum {sum}"), f64::from(6 - sum.abs_diff(7)) / 36.0));
        vec![
            Series::even((1..7).map(|face| format!("the face {face}")), false),
            Series { outcomes: sums.collect(), is_place: false },
        ]
    }

    fn referee(&self, samples: &[Sample<'_>]) -> Box<dyn Referee + '_> {
        Box::new(Talk::learn(self, samples))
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
        one_a_line(input.lines().skip(1))
    }

    fn validate(&self, input: &str) -> crate::text::Result<()> {
        bets(input).map(drop)
    }
}
