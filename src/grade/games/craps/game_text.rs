//! One game of craps as plain text, with its numbers, its replies and its words of winning and losing in place.

use super::outcome_words::{Claim, claims_in};
use super::tidy;
use crate::grade::reading::contrast::{self, Token};
use crate::grade::reading::escapes;
use crate::grade::reading::transcript::{END_OF_INPUT, End, Role, Transcript};

/// Something that was typed.
pub struct Reply {
    /// The byte of the text at which it was typed.
    pub at: usize,
    pub role: Role,
    pub typed: String,
}

impl Reply {
    pub fn is_move(&self) -> bool {
        matches!(self.role, Role::Move(_))
    }
}

#[derive(Clone, Copy)]
pub struct Bet {
    /// The byte of the text at which it was typed.
    pub at: usize,
    pub amount: i64,
}

pub struct GameText {
    pub text: String,
    pub numbers: Vec<Token>,
    pub replies: Vec<Reply>,
    pub claims: Vec<Claim>,
    pub end: End,
    /// Whether each bet was typed just before its turn, and not all at the start.
    pub takes_bets_in_turn: bool,
    /// Whether a bet comes before every roll, so that a bet does not tell where a turn starts.
    pub bets_each_roll: bool,
    /// Whether no other game shows what its numbers mean, so that they are read by their words.
    pub is_read_by_words: bool,
}

fn takes_bets_in_turn(text: &str, replies: &[Reply]) -> bool {
    let places: Vec<usize> = replies.iter().filter(|reply| reply.is_move()).map(|reply| reply.at).collect();
    places.len() == 1 || places.windows(2).any(|pair| text[pair[0]..pair[1]].contains(|c: char| c.is_ascii_digit()))
}

impl GameText {
    /// The game of a conversation, as far as the point at which the grader tried to leave.
    pub fn of_conversation(transcript: &Transcript, bets_each_roll: bool) -> Self {
        let before_leaving = transcript.before_leaving();
        let transcript = before_leaving.as_ref().unwrap_or(transcript);
        let mut text = String::new();
        let mut replies = Vec::new();
        for turn in &transcript.turns {
            text += &tidy::plain(&escapes::without(&turn.said));
            replies.push(Reply { at: text.len(), role: turn.role, typed: turn.typed.clone() });
            text.push('\n');
        }
        text += &tidy::plain(&escapes::without(&transcript.tail));
        let text = tidy::without_thousands_separators(&text);
        Self {
            numbers: contrast::tokens(&text, true),
            claims: claims_in(&text),
            end: transcript.end,
            takes_bets_in_turn: takes_bets_in_turn(&text, &replies),
            bets_each_roll,
            is_read_by_words: false,
            text,
            replies,
        }
    }

    /// The game of a program that was given all its `bets` at the start.
    pub fn of_saved_output(output: &str, bets: &[i64]) -> Self {
        let text = tidy::for_reading_by_words(output);
        let lines = bets.iter().map(i64::to_string).chain([END_OF_INPUT.to_owned()]);
        Self {
            numbers: contrast::tokens(&text, false),
            replies: lines
                .enumerate()
                .map(|(number, typed)| Reply { at: 0, role: Role::Move(number), typed })
                .collect(),
            claims: Vec::new(),
            end: End::Own,
            takes_bets_in_turn: false,
            bets_each_roll: false,
            is_read_by_words: true,
            text,
        }
    }

    pub fn each_bet_starts_a_turn(&self) -> bool {
        self.takes_bets_in_turn && !self.bets_each_roll
    }

    pub fn bets(&self) -> impl Iterator<Item = Bet> {
        let moves = self.replies.iter().filter(|reply| reply.is_move());
        moves.filter_map(|reply| Some(Bet { at: reply.at, amount: reply.typed.parse().ok()? }))
    }

    /// The index of the first number that starts at or after the byte `at`.
    pub fn first_number_from(&self, at: usize) -> usize {
        self.numbers.partition_point(|number| number.span.start < at)
    }
}
