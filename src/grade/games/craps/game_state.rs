//! A game of craps, as far as it has been followed.

use std::collections::{BTreeSet, VecDeque};

use super::game_text::{Bet, GameText};
use super::roll::Roll;
use super::settings::Craps;
use crate::grade::line_at;
use crate::grade::model::rules::Breach;

/// A turn that ends, or goes on, where it should not. A roll that was missed would look the same.
pub struct WrongLength {
    pub breach: Breach,
    pub sum: i64,
    pub ends_early: bool,
    /// Which roll of its turn it was, from 1.
    pub roll_number: usize,
}

/// Why the game cannot be followed further.
pub enum Halt {
    Breach(Breach),
    WrongLength(WrongLength),
    Question(String),
}

pub struct GameState<'a> {
    pub game: &'a Craps,
    pub text: &'a GameText,
    pub rolls: &'a [Roll],
    pub rolls_played: usize,
    pub turns_played: usize,
    /// The bets that no turn has come to yet.
    pub waiting_bets: VecDeque<Bet>,
    /// The bet in play; 0 before the first.
    pub bet: i64,
    /// The bets that had to be refused just before it.
    pub refused_bets: Vec<i64>,
    pub point: Option<u8>,
    pub balances: Vec<i64>,
    /// Whether the balances can be followed, which they cannot once they are not shown.
    pub follows_money: bool,
    /// The breaches after which the game could still be followed.
    pub faults: Vec<Breach>,
    /// The rules that have been put to the test.
    pub tested_rules: BTreeSet<&'static str>,
}

impl<'a> GameState<'a> {
    pub fn new(game: &'a Craps, text: &'a GameText, rolls: &'a [Roll]) -> Self {
        Self {
            game,
            text,
            rolls,
            rolls_played: 0,
            turns_played: 0,
            waiting_bets: text.bets().collect(),
            bet: 0,
            refused_bets: Vec::new(),
            point: None,
            balances: vec![game.bankroll; game.players],
            follows_money: game.money,
            faults: Vec::new(),
            tested_rules: BTreeSet::new(),
        }
    }

    /// The player whose turn it is, from 0.
    pub fn player(&self) -> usize {
        self.turns_played % self.game.players
    }

    pub fn balance(&self) -> i64 {
        self.balances[self.player()]
    }

    /// The roll that was played last. There must be one.
    pub fn last_roll(&self) -> &'a Roll {
        &self.rolls[self.rolls_played - 1]
    }

    pub fn next_roll(&self) -> Option<&'a Roll> {
        self.rolls.get(self.rolls_played)
    }

    /// Where the words of the roll that was played last start. Before any is played, that is the first roll's place.
    pub fn current_place(&self) -> usize {
        self.rolls.get(self.rolls_played.saturating_sub(1)).map_or(self.text.text.len(), |roll| roll.words_start)
    }

    pub fn can_bet(&self, amount: i64) -> bool {
        amount > 0 && (amount <= self.balance() || !self.game.has_bank())
    }

    pub fn is_over(&self) -> bool {
        let goal = self.game.goal;
        self.game.has_bank()
            && self.follows_money
            && self.balances.iter().any(|&balance| balance <= 0 || goal > 0 && balance >= goal)
    }

    /// A breach of `rule` in the present turn.
    pub fn breach(&self, rule: &'static str, message: &str, mistake: Option<&'static str>) -> Breach {
        let whose = if self.game.players > 1 { format!(" (Player {})", self.player() + 1) } else { String::new() };
        let line = line_at(&self.text.text, self.current_place());
        Breach {
            rule,
            message: format!("turn {}{whose}: {message}", self.turns_played + 1),
            mistakes: mistake.into_iter().collect(),
            // Tidying the text for reading by words can join its lines.
            place: if self.text.is_read_by_words { None } else { Some((line, 1)) },
        }
    }

    /// Records a breach after which the game can still be followed.
    pub fn add_fault(&mut self, rule: &'static str, message: &str, mistake: Option<&'static str>) {
        self.faults.push(self.breach(rule, message, mistake));
    }

    /// Stops at a breach.
    pub fn fail<T>(&self, rule: &'static str, message: &str, mistake: Option<&'static str>) -> Result<T, Halt> {
        Err(Halt::Breach(self.breach(rule, message, mistake)))
    }

    /// Stops at something in the present turn that cannot be told.
    pub fn ask<T>(&self, reason: &str) -> Result<T, Halt> {
        Err(Halt::Question(format!("turn {}: {reason}", self.turns_played + 1)))
    }
}
