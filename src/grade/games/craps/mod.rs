//! Craps for two players.

pub mod candidates;
mod lone;
mod page;
mod reader;
mod referee;
mod rules;
mod talk;

use serde::{Deserialize, Serialize};

use super::game::Game;
use super::mistake::{Hint, Mistake};
use super::setting_candidates::SettingCandidates;
use crate::dice::Dice;
use crate::grade::games::{
    inputs::draw_seed, inputs::first_seed, inputs::one_a_line, inputs::seed_and_rest, inputs::with_fewer_moves,
    setting_checks::check_asks, setting_checks::check_range as within,
};
use crate::grade::judge::rules::Rules;
use crate::grade::model::case::Answer;
use crate::grade::reading::transcript::Transcript;
use crate::puzzle::craps::{self, GOAL, STAKE, ending, outcome};
use crate::text::Result;

#[derive(Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Craps {
    casino: bool,
    players: usize,
    money: bool,
    /// With 0 there is no bank: a win pays twice the bet, and a loss nothing.
    bankroll: i64,
    /// 0 for none.
    goal: i64,
    /// The most turns; 0 for no limit.
    rounds: usize,
    /// Whether a bet is made before every roll, and not once a turn. The last one stands.
    bet_each_roll: bool,
    asks: Vec<String>,
}

impl Default for Craps {
    fn default() -> Self {
        Self {
            casino: false,
            players: 2,
            money: true,
            bankroll: STAKE as i64,
            goal: GOAL as i64,
            rounds: 0,
            bet_each_roll: false,
            asks: Vec::new(),
        }
    }
}

/// A game whose rules may be wrong.
#[derive(Clone, Copy)]
struct House {
    casino: bool,
    eleven_always_wins: bool,
    allows: fn(i64, i64) -> bool,
}

impl House {
    fn play(self, input: &str) -> Option<String> {
        let (seed, bets) = seed_and_rest(input).ok()?;
        let (mut dice, mut balances, mut player, mut text) = (Dice::new(seed), [STAKE as i64; 2], 0, String::new());
        for bet in bets {
            let (bet, name) = (i64::from(bet.to_string().parse::<i32>().ok()?), player + 1);
            if balances.iter().any(|balance| !(1..GOAL as i64).contains(balance)) {
                break;
            } else if !(self.allows)(bet, balances[player]) {
                text += &format!("Player {name} cannot bet {bet} with {}\n", balances[player]);
                continue;
            }
            text += &format!("Player {name} bets {bet}\n");
            let mut point = None;
            let won = loop {
                let (first, second) = (dice.die(), dice.die());
                let sum = first + second;
                text += &format!("Roll: {first} + {second} = {sum}\n");
                match outcome(point, sum, self.casino).or((self.eleven_always_wins && sum == 11).then_some(true)) {
                    Some(won) => break won,
                    None if point.is_none() => text += &format!("Point is {}\n", point.insert(sum)),
                    None => {}
                }
            };
            balances[player] += if won { bet } else { -bet };
            text +=
                &format!("Player {name} {} {bet} and has {}\n\n", if won { "wins" } else { "loses" }, balances[player]);
            player = 1 - player;
        }
        Some(text + &ending(balances))
    }
}

impl Craps {
    fn has_bank(&self) -> bool {
        self.money && self.bankroll > 0
    }

    fn transcript(&self, seed: u64, bets: impl IntoIterator<Item = String>) -> String {
        let (mut game, mut text) = (craps::Game::new(seed, self.casino), String::new());
        for bet in bets {
            if !game.is_over() {
                text += &game.bet(&bet);
            }
        }
        text + &game.ending()
    }
}

impl Game for Craps {
    fn summary(&self) -> &'static str {
        "play craps for two players"
    }

    fn stems(&self) -> &'static [&'static str] {
        &["craps", "crapsgame"]
    }

    fn handout(&self) -> (&'static str, minijinja::Value) {
        (include_str!("handout.md"), minijinja::Value::from_serialize(self))
    }

    fn default_settings(&self) -> &'static str {
        "casino = false\nplayers = 2\nmoney = true\nbankroll = 100\ngoal = 300\nrounds = 0\nbet_each_roll = false\nasks = []\n"
    }

    fn check_settings(&self) -> std::result::Result<(), (&'static str, String)> {
        within("players", self.players, 1..=6)?;
        within("rounds", self.rounds, 0..=100_000)?;
        if self.bankroll != 0 {
            within("bankroll", self.bankroll.max(0) as usize, 10..=1_000_000)?;
        }
        if self.has_bank() && self.goal != 0 && self.goal <= self.bankroll {
            return Err(("goal", format!("goal must be above the bankroll of {}, or 0 for none", self.bankroll)));
        }
        check_asks(&self.asks, &talk::ASKED)
    }

    fn needs_rules(&self) -> Option<&'static str> {
        let usual = Self::default();
        let unfixed = [
            (self.players != usual.players, "players"),
            (!self.money, "money"),
            (self.bankroll != usual.bankroll, "bankroll"),
            (self.goal != usual.goal, "goal"),
            (self.rounds > 0, "rounds"),
            (self.bet_each_roll, "bet_each_roll"),
            (!self.asks.is_empty(), "asks"),
        ];
        unfixed.into_iter().find(|(is_so, _)| *is_so).map(|(_, setting)| setting)
    }

    fn named(&self) -> Vec<(&'static str, String)> {
        // Each case is the first game with these bets whose text holds all these parts.
        let cases: [(&str, &[i64], &[&str]); 16] = [
            ("example", &[10, 500, 50], &["Point is", "wins", "loses"]),
            ("first-roll-7", &[10], &["bets 10\nRoll: 3 + 4"]),
            ("first-roll-11", &[10], &["bets 10\nRoll: 5 + 6"]),
            ("first-roll-2", &[10], &["bets 10\nRoll: 1 + 1"]),
            ("first-roll-12", &[10], &["bets 10\nRoll: 6 + 6"]),
            ("first-roll-3", &[10], &["bets 10\nRoll: 1 + 2"]),
            ("point-made", &[10], &["Point is", "wins"]),
            ("eleven-after-the-point", &[10], &["= 11\nRoll", "loses"]),
            ("two-and-twelve-after-the-point", &[10], &["= 2\nRoll", "= 12\nRoll"]),
            ("bet-too-large", &[101, 10], &[]),
            ("bet-of-zero-or-less", &[0, -5, 1], &[]),
            ("bet-over-the-new-balance", &[60, 10, 50, 40], &["cannot bet 50 with 40"]),
            ("player-1-goes-broke", &[100, 10, 10], &["Player 1 is out"]),
            ("player-2-goes-broke", &[10, 100], &["Player 2 is out"]),
            ("exactly-300", &[100, 10, 100, 10], &["wins with 300"]),
            ("over-300", &[10, 100, 10, 150], &["Player 2 wins with 350"]),
        ];
        let case = |(name, bets, parts): (&'static str, &[i64], &[&str])| {
            let has_parts = |text: String| parts.iter().all(|part| text.contains(part));
            let seed = first_seed(|seed| has_parts(self.transcript(seed, bets.iter().map(i64::to_string))))?;
            Some((name, one_a_line([seed as i64].iter().chain(bets))))
        };
        cases.into_iter().filter_map(case).collect()
    }

    fn generate(&self, dice: &mut Dice) -> String {
        let (seed, turns) = (draw_seed(dice), 4 + dice.index(16));
        one_a_line([seed].into_iter().chain((0..turns).map(|_| u64::from(1 + dice.below(90)))))
    }

    fn answer(&self, input: &str) -> Result<Answer> {
        seed_and_rest(input)
            .map(|(seed, bets)| Answer::Text(self.transcript(seed, bets.iter().map(ToString::to_string))))
    }

    fn smaller(&self, input: &str) -> Vec<String> {
        with_fewer_moves(input)
    }

    fn mistakes(&self) -> Vec<Mistake<'_>> {
        let right = House {
            casino: self.casino,
            eleven_always_wins: false,
            allows: |bet, balance| (1..=balance).contains(&bet),
        };
        let wrong = [
            (if self.casino { "three-is-point" } else { "three-loses" }, House { casino: !self.casino, ..right }),
            ("eleven-wins-on-point", House { eleven_always_wins: true, ..right }),
            ("overdraft", House { allows: |bet, _| bet > 0, ..right }),
            ("overdraft", House { allows: |_, _| true, ..right }),
            ("overdraft", House { allows: |bet, _| (1..=STAKE as i64).contains(&bet), ..right }),
        ];
        wrong.into_iter().map(|(id, house)| Mistake::printing(id, move |input| house.play(input))).collect()
    }

    fn setting_candidates(&self, seen: &[Transcript]) -> Vec<SettingCandidates> {
        candidates::of(self, seen)
    }

    fn hints(&self) -> &'static [Hint] {
        HINTS
    }

    fn rules(&self) -> &dyn Rules {
        self
    }
}

const HINTS: &[Hint] = &[
    ("three-loses", "a first roll of 3 loses. In this game it does not."),
    ("three-is-point", "a first roll of 3 becomes the point. In this game it does not."),
    ("eleven-wins-on-point", "an 11 wins while there is a point. It wins only on the first roll."),
    ("overdraft", "a player bets more than they have."),
    ("craps-loses-on-point", "a 2, 3 or 12 loses while there is a point. It loses only on the first roll."),
    ("one-roll-for-point", "the turn ends after one try for the point. It goes on until the point or a 7 comes."),
    ("bet-each-roll", "a bet is asked for before every roll. One bet stands until the turn is won or lost."),
    ("die-shows-zero", "a die can show 0. Which values can your random call really give?"),
];
