//! Finds the numbers that a game's words give as a total or a score.

use std::sync::LazyLock;

use regex::Regex;

use crate::grade::reading::words::{self, Figure, LINK};
use crate::grade::regex;

/// The numbers in some words.
pub struct Claims {
    /// Those that are called a total.
    pub totals: Vec<i64>,
    /// Those that are called a score, which may be one penny's or the whole game's.
    pub scores: Vec<i64>,
    pub all: Vec<i64>,
}

fn values(figures: &[Figure]) -> Vec<i64> {
    figures.iter().map(|figure| figure.value).collect()
}

impl Claims {
    pub fn read(text: &str) -> Self {
        /// The working of a sum, places, the numbers of tosses, and records.
        static NOISE: LazyLock<Regex> = LazyLock::new(|| {
            regex(concat!(
                r"(?:[0-9]+ *\+ *)+[0-9]+ *=|= *(?:[0-9]+ *\+ *)+[0-9]+|\( *[0-9]+(?: *[+,] *[0-9]+)+ *\)|\[ *[0-9]+(?: *, *[0-9]+)+ *\]|(?:out of|/) *(?:a possible )?[0-9]+",
                r"|(?:(?:after|with|for|from|of|all) (?:all |your |the )?)?[0-9]+ (?:pennies|tosses|throws|pitches|coins)|(?:after )?\b(?:toss|throw|penny|pitch|round|row|column|col) *#?[0-9]+",
                r"|\b(?:max\w*|best|high\w*)\b[^\n0-9]*[0-9]+",
            ))
        });
        static TOTAL: LazyLock<Regex> = LazyLock::new(|| {
            regex(&format!(
                r"\b(?:total|sum|final|overall|altogether)\b(?: (?:winnings|prize|result|won|earned))?{LINK}(?:\n *)?(-?[0-9]+)|([0-9]+) (?:\w+ )?(?:in total|in all|altogether|overall)"
            ))
        });
        static SCORE: LazyLock<Regex> = LazyLock::new(|| {
            regex(&format!(
                r"\b(?:scores?|scored|points|won|win|winnings|earned|got|get|prize|result)\b{LINK}(?:\n *)?(-?[0-9]+)|([0-9]+) (?:points?|pts|cents?)\b"
            ))
        });
        let text = words::without(&NOISE, &words::plain(text));
        let totals = words::figures(&TOTAL, &text);
        let mut scores = words::figures(&SCORE, &text);
        scores.retain(|score| !totals.contains(score));
        Self { totals: values(&totals), scores: values(&scores), all: values(&words::all_figures(&text)) }
    }
}
