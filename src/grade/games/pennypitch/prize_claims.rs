//! Reads which of the named prizes are said to be won.

use std::sync::LazyLock;

use regex::Regex;

use crate::grade::reading::{named, words};
use crate::grade::regex;

/// What the words after the board say of one prize. Of several claims, the later variant counts.
#[derive(Clone, Copy, PartialEq, PartialOrd, Eq, Ord)]
pub enum Claim {
    NotWon,
    /// It is named, as in a tally, but not plainly as won or not.
    Unclear,
    Won,
}

/// What a sentence says of the prizes in it, given its other words. A bare list of names says nothing by itself.
fn claim_in(other_words: &str) -> Option<Claim> {
    static WON: LazyLock<Regex> =
        LazyLock::new(|| regex(r"\b(?:won|wins?|winnings|winner|congrat\w*|prizes?|get|receive\w*|earn\w*)\b"));
    static DENIED: LazyLock<Regex> = LazyLock::new(|| regex(r"\b(?:no|not|nothing|none|lost|false|0)\b|n't"));

    let is_list = other_words.split(|c: char| !c.is_alphanumeric()).all(|word| ["", "a", "an", "and"].contains(&word));
    if is_list {
        None
    } else if DENIED.is_match(other_words) {
        Some(Claim::NotWon)
    } else if WON.is_match(other_words) {
        Some(Claim::Won)
    } else {
        Some(Claim::Unclear)
    }
}

/// What `closing` says of each of the `prizes`. A list of names belongs to the sentence before it.
pub fn read(closing: &str, prizes: &[String]) -> Vec<Claim> {
    let mut claims = vec![Claim::NotWon; prizes.len()];
    let mut current = Claim::Unclear;
    for sentence in words::without_instructions(&closing.to_lowercase()).split(['\n', '.', '!']) {
        let mentioned: Vec<usize> =
            (0..prizes.len()).filter(|&prize| named::mentions(sentence, &prizes[prize])).collect();
        let mut other_words = sentence.to_owned();
        for &prize in &mentioned {
            other_words = other_words.replace(&prizes[prize].to_lowercase(), "");
        }
        current = claim_in(&other_words).unwrap_or(current);
        for prize in mentioned {
            claims[prize] = claims[prize].max(current);
        }
    }
    claims
}
