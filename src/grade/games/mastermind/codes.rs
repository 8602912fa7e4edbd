//! Every code, and the reply that a code gives to a guess.

use super::settings::Mastermind;
use crate::puzzle::pegs::{Counting, Pegs, black};

/// The key pegs that answer a guess.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub struct Reply {
    pub black: usize,
    pub gray: usize,
}

impl Reply {
    pub const NO_PEGS: Self = Self { black: 0, gray: 0 };

    pub fn of(code: &[u8], guess: &[u8], counting: Counting) -> Self {
        Self { black: black(code, guess), gray: counting.count(code, guess) }
    }

    pub fn winning(game: &Mastermind) -> Self {
        Self { black: game.pegs, gray: 0 }
    }

    /// Whether it is what `code` gives to `guess`. Most codes fail on black, which is the quicker to count.
    pub fn fits(self, code: &[u8], guess: &[u8], counting: Counting) -> bool {
        black(code, guess) == self.black && counting.count(code, guess) == self.gray
    }
}

pub fn has_repeat(pegs: &[u8]) -> bool {
    (1..pegs.len()).any(|place| pegs[..place].contains(&pegs[place]))
}

/// Every code that the settings allow.
pub fn all(game: &Mastermind) -> Vec<Pegs> {
    let symbols = game.symbols.len();
    let mut codes = Vec::new();
    for number in 0..symbols.pow(game.pegs as u32) {
        let code: Pegs = (0..game.pegs as u32).map(|place| (number / symbols.pow(place) % symbols) as u8).collect();
        if game.repeats || !has_repeat(&code) {
            codes.push(code);
        }
    }
    codes
}
