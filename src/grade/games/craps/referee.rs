//! Finds the rolls of a game of craps, and has the game replayed from them.

use std::collections::BTreeSet;

use super::game_state::{GameState, Halt};
use super::game_text::GameText;
use super::roll_reader::RollReader;
use super::script::script;
use super::settings::Craps;
use super::turn_score::TurnScore;
use super::{replay, roll_learning, rolls_by_words};
use crate::grade::dialogue::{Fit, Script};
use crate::grade::judge::rules::{Referee, Sample};
use crate::grade::model::rules::{Ruling, Trial};
use crate::grade::reading::transcript::Transcript;

/// A faulty rule gives turns the wrong length on a few sums. Rolls that were missed do so on any.
const MOST_SUMS_ENDING_EARLY: usize = 4;
const MOST_SUMS_ROLLING_ON: usize = 3;
/// Where a bet comes before every roll, at least this share of the rolls follow a bet of their own.
const SHARE_AFTER_A_BET: f64 = 0.95;

/// Judges the output of a program that was given all its `bets` at the start.
pub fn check_saved_output(game: &Craps, bets: &[i64], output: &str) -> Ruling {
    let text = GameText::of_saved_output(output, bets);
    // The replay asks about any number that it cannot explain, so no roll is missed in silence.
    replay::judge(game, &text, &rolls_by_words::find(&text), true)
}

/// The share of the rolls that have a bet between them and the roll before.
fn share_after_a_bet(reader: &RollReader, texts: &[GameText]) -> f64 {
    let mut after_a_bet = 0;
    let mut all = 0;
    for text in texts {
        for pair in reader.rolls(text).windows(2) {
            let between = pair[0].words_start..=pair[1].words_start;
            after_a_bet += usize::from(text.bets().any(|bet| between.contains(&bet.at)));
            all += 1;
        }
    }
    after_a_bet as f64 / all.max(1) as f64
}

/// Whether the turns of the wrong length look like a faulty rule, and not like rolls that `reader` has missed.
fn finds_all_rolls(game: &Craps, reader: &RollReader, texts: &[GameText]) -> bool {
    let mut sums_ending_early = BTreeSet::new();
    let mut sums_rolling_on = BTreeSet::new();
    // One try for the point ends turns on any sum, but rolls that were missed would also end them at any length.
    let mut ends_only_second_rolls = true;
    for text in texts {
        let Err(Halt::WrongLength(turn)) = replay::follow(&mut GameState::new(game, text, &reader.rolls(text))) else {
            continue;
        };
        if turn.ends_early {
            sums_ending_early.insert(turn.sum);
            ends_only_second_rolls &= turn.roll_number == 2 || turn.sum == 3;
        } else {
            sums_rolling_on.insert(turn.sum);
        }
    }
    (sums_ending_early.len() <= MOST_SUMS_ENDING_EARLY || ends_only_second_rolls)
        && sums_rolling_on.len() <= MOST_SUMS_ROLLING_ON
}

pub struct CrapsReferee<'a> {
    game: &'a Craps,
    reader: RollReader,
    /// How well the samples' turns come out under this reader.
    score: i64,
    finds_all_rolls: bool,
    bets_each_roll: bool,
}

impl<'a> CrapsReferee<'a> {
    pub fn learn(game: &'a Craps, samples: &[Sample<'_>]) -> Self {
        // One run shows whether the dialogue works, but not how it is to be read.
        let samples = if samples.len() > 1 { samples } else { &[] };
        let usual = Self::supposing(game, samples, false);
        let is_settled = usual.finds_all_rolls && usual.score > 0 && !game.bet_each_roll;
        if is_settled || !game.money {
            return usual;
        }
        let other = Self::supposing(game, samples, true);
        if other.score > usual.score { other } else { usual }
    }

    /// What the samples show, if a bet does or does not come before every roll.
    fn supposing(game: &'a Craps, samples: &[Sample<'_>], bets_each_roll: bool) -> Self {
        let texts: Vec<GameText> =
            samples.iter().map(|(_, run)| GameText::of_conversation(run, bets_each_roll)).collect();
        let reader = roll_learning::learn(&texts);
        let is_refuted = bets_each_roll && share_after_a_bet(&reader, &texts) < SHARE_AFTER_A_BET;
        let score = if is_refuted { i64::MIN } else { TurnScore::of(&reader, &texts).weighted() };
        Self { game, score, finds_all_rolls: finds_all_rolls(game, &reader, &texts), reader, bets_each_roll }
    }
}

impl Referee for CrapsReferee<'_> {
    fn script(&self, trial: &Trial, run: usize) -> Box<dyn Script + '_> {
        Box::new(script(self.game, trial, run))
    }

    fn examine(&self, _trial: &Trial, transcript: &Transcript) -> Ruling {
        let text = GameText::of_conversation(transcript, self.bets_each_roll);
        replay::judge(self.game, &text, &self.reader.rolls(&text), self.finds_all_rolls)
    }

    /// What is said after the first bet must hold numbers that could be dice.
    fn gauge(&self, _trial: &Trial, transcript: &Transcript) -> Fit {
        let text = GameText::of_conversation(transcript, false);
        let first_bet = text.replies.iter().find(|reply| reply.is_move()).map_or(0, |reply| reply.at);
        let later_numbers = &text.numbers[text.first_number_from(first_bet)..];
        let has_dice = later_numbers.iter().any(|number| (2..=12).contains(&number.value));
        let has_played = self.game.money || !text.claims.is_empty() || text.replies.len() > 3;
        if has_dice && has_played { Fit::Right } else { Fit::Nothing }
    }
}
