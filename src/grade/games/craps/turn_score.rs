//! Scores a way of reading the rolls by how many more turns end where they should than do not.

use super::game_text::GameText;
use super::roll::Roll;
use super::roll_reader::RollReader;
use crate::puzzle::craps::outcome;

#[derive(Default)]
pub struct TurnScore {
    right: i64,
    wrong: i64,
    /// The right turns of more than two rolls.
    long: i64,
}

/// The bytes at which the program ends its turns: at each bet, or else after each line that claims an outcome.
fn turn_ends(game: &GameText) -> Vec<usize> {
    let text = &game.text;
    if game.each_bet_starts_a_turn() {
        return game.bets().map(|bet| bet.at).chain([text.len()]).collect();
    }
    game.claims.iter().map(|claim| text[claim.at..].find('\n').map_or(text.len(), |rest| claim.at + rest)).collect()
}

/// The rolls of one turn, and what is said after the last of them.
struct Turn<'a> {
    rolls: &'a [Roll],
    claims: Vec<bool>,
}

impl Turn<'_> {
    fn words_allow(&self, is_won: bool) -> bool {
        self.claims.is_empty() || self.claims.contains(&is_won)
    }

    fn is_right(&self, casino: bool) -> bool {
        let mut point = None;
        for (number, roll) in (1..).zip(self.rolls) {
            if let Some(is_won) = outcome(point, roll.sum as u8, casino) {
                return number == self.rolls.len() && self.words_allow(is_won);
            }
            point.get_or_insert(roll.sum as u8);
        }
        false
    }

    fn is_one_try_for_the_point(&self) -> bool {
        let [first, second] = self.rolls else { return false };
        outcome(None, first.sum as u8, true).is_none() && first.sum != second.sum && self.words_allow(false)
    }
}

impl TurnScore {
    pub fn of(reader: &RollReader, games: &[GameText]) -> Self {
        let mut score = Self::default();
        for game in games {
            let rolls = reader.first_rolls(game);
            let mut rest = &rolls[..];
            for end in turn_ends(game) {
                let (rolls, later) = rest.split_at(rest.partition_point(|roll| roll.span.start <= end));
                rest = later;
                let Some(last) = rolls.last() else { continue };
                let later_claims = &game.claims[game.claims.partition_point(|claim| claim.at < last.words_start)..];
                let claims = later_claims.iter().take_while(|claim| claim.at <= end).map(|claim| claim.is_won);
                score.add(&Turn { rolls, claims: claims.collect() });
            }
        }
        score
    }

    fn add(&mut self, turn: &Turn<'_>) {
        // A first 3 may go either way here.
        if turn.is_right(true) || turn.is_right(false) {
            self.right += 1;
            self.long += i64::from(turn.rolls.len() > 2);
        } else if !turn.is_one_try_for_the_point() {
            // One try for the point is a known mistake. It costs nothing, so that its second roll does not go unread.
            self.wrong += 1;
        }
    }

    pub fn plain(&self) -> i64 {
        self.right - self.wrong
    }

    /// Long turns count double, so that a slot that shows only the deciding roll cannot pass for all.
    pub fn weighted(&self) -> i64 {
        self.plain() + self.long
    }
}
