//! The settings of Mastermind.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};

use crate::grade::games::setting_checks::{SettingError, check_range};
use crate::puzzle::mastermind::GUESSES;
use crate::puzzle::pegs::Counting;

pub const DEFAULTS: &str = r#"pegs = 4
symbols = ["1", "2", "3", "4", "5", "6"]
repeats = true
guesses = 12
points = true
gray = "once"
"#;

/// Every code is tried against every game, so there can be no more than this.
const MOST_CODES: usize = 300_000;
/// Where there is no limit, a game that is not to be won is left after this many guesses.
const GUESSES_WITHOUT_LIMIT: usize = 14;

#[derive(Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Mastermind {
    pub pegs: usize,
    pub symbols: Vec<String>,
    /// Whether a code may hold a symbol twice.
    pub repeats: bool,
    /// 0 for no limit.
    pub guesses: usize,
    pub points: bool,
    pub gray: Counting,
}

impl Default for Mastermind {
    fn default() -> Self {
        Self {
            pegs: 4,
            symbols: (1..=6).map(|digit| digit.to_string()).collect(),
            repeats: true,
            guesses: GUESSES as usize,
            points: true,
            gray: Counting::Once,
        }
    }
}

impl Mastermind {
    pub fn check_ranges(&self) -> Result<(), SettingError> {
        check_range("pegs", self.pegs, 3..=8)?;
        check_range("guesses", self.guesses, 0..=30)?;
        let fewest = if self.repeats { 3 } else { self.pegs + 1 };
        let are_words = self.symbols.iter().all(|symbol| !symbol.is_empty() && !symbol.contains(char::is_whitespace));
        let are_different = BTreeSet::from_iter(&self.symbols).len() == self.symbols.len();
        if !(fewest..=26).contains(&self.symbols.len()) || !are_words || !are_different {
            return Err(("symbols", format!("symbols must be {fewest} to 26 different digits, letters or words")));
        }
        let codes = self.symbols.len().pow(self.pegs as u32);
        if codes > MOST_CODES {
            return Err(("pegs", format!("these pegs and symbols make {codes} codes, and the most is {MOST_CODES}")));
        }
        Ok(())
    }

    pub fn setting_without_canonical_text(&self) -> Option<&'static str> {
        let usual = Self::default();
        let changes = [
            ("pegs", self.pegs != usual.pegs),
            ("symbols", self.symbols != usual.symbols),
            ("repeats", !self.repeats),
            ("guesses", self.guesses != usual.guesses),
            ("points", !self.points),
            ("gray", self.gray != usual.gray),
        ];
        changes.into_iter().find(|(_, is_changed)| *is_changed).map(|(setting, _)| setting)
    }

    /// The number of the last guess that a game is played to.
    pub fn last_guess(&self) -> usize {
        if self.guesses == 0 { GUESSES_WITHOUT_LIMIT } else { self.guesses }
    }

    pub fn symbols_of(&self, pegs: &[u8]) -> Vec<&str> {
        pegs.iter().map(|&peg| self.symbols[usize::from(peg)].as_str()).collect()
    }

    /// A code or a guess, as a message shows it.
    pub fn written(&self, pegs: &[u8]) -> String {
        let has_long_symbols = self.symbols.iter().any(|symbol| symbol.len() > 1);
        self.symbols_of(pegs).join(if has_long_symbols { " " } else { "" })
    }
}
