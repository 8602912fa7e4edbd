//! Reads the key pegs of an answer from the numbers that are known to count them.

use std::sync::LazyLock;

use regex::Regex;

use super::codes::Reply;
use super::features::Features;
use super::peg_counter::PegCounter;
use crate::grade::regex;

/// Words under which a number may rightly count the black pegs too.
pub static TOTAL_WORDS: LazyLock<Regex> = LazyLock::new(|| {
    regex(r"\b(?:match|total|correct|right|good|colo|digit|number|common|contain|present|appear|guess)")
});

#[derive(Clone, Debug)]
pub struct PegReader {
    pub black: PegCounter,
    /// There is none where the course has no gray pegs.
    pub gray: Option<PegCounter>,
    /// Whether the second number counts the black pegs too.
    pub is_total: bool,
}

impl PegReader {
    pub fn read(&self, answer: &Features) -> Reply {
        let black = self.black.read(answer);
        let second = self.gray.as_ref().map_or(0, |gray| gray.read(answer));
        Reply { black, gray: if self.is_total { second.saturating_sub(black) } else { second } }
    }

    /// Whether the second number counts the black pegs too, under no words that say it is meant to.
    pub fn has_unexplained_total(&self) -> bool {
        self.is_total && !self.gray.as_ref().is_some_and(|gray| gray.is_called(&TOTAL_WORDS))
    }

    /// Whether the pegs in the right place are plainly called gray, and the others black.
    pub fn has_swapped_names(&self) -> bool {
        static BLACK: LazyLock<Regex> = LazyLock::new(|| regex(r"\bblack"));
        static GRAY: LazyLock<Regex> = LazyLock::new(|| regex(r"\b(?:gr[ae]y|whit)"));
        let Some(gray) = &self.gray else { return false };
        let have_wrong_names = self.black.is_called(&GRAY) && gray.is_called(&BLACK);
        let have_right_names = self.black.is_called(&BLACK) && gray.is_called(&GRAY);
        have_wrong_names && !have_right_names
    }
}
