//! What one game of Mastermind shows, however that was read.

use super::codes::Reply;
use crate::puzzle::pegs::Pegs;

#[derive(Clone, Copy, PartialEq)]
pub enum GameEnd {
    Won,
    /// The code is found, but the program plays on or says that the game is lost.
    FoundButNotWon,
    /// The program says that the game is won, but its pegs do not.
    WonButNotFound,
    /// The program ends the game before the code is found.
    Stopped,
    /// The guesses ran out, or the program failed.
    Interrupted,
}

pub struct ShownGame {
    /// All the guesses that the program was given.
    pub guesses: Vec<Pegs>,
    /// What it says before the first guess.
    pub opening: String,
    /// What it says to each guess that belongs to the game.
    pub answers: Vec<String>,
    /// The pegs of those answers, as far as they can be trusted.
    pub replies: Vec<Reply>,
    pub end: GameEnd,
    /// The code, if the closing words are known to give it away.
    pub revealed_code: Option<String>,
    /// Whether the pegs in the right place are plainly called gray, and the others black.
    pub has_swapped_names: bool,
    /// Whether no other game of the program will be judged.
    pub is_the_only_game: bool,
}

impl ShownGame {
    pub fn is_code_found(&self) -> bool {
        matches!(self.end, GameEnd::Won | GameEnd::FoundButNotWon)
    }

    /// Each guess whose pegs are known, with them.
    pub fn answered_guesses(&self) -> impl Iterator<Item = (&Pegs, Reply)> {
        self.guesses.iter().zip(self.replies.iter().copied())
    }
}
