//! The words with which a program says that a game is won or lost. The text must be in lower case.

use std::sync::LazyLock;

use regex::Regex;

use crate::grade::reading::words;
use crate::grade::regex;

pub fn mentions_winning(text: &str) -> bool {
    static WON: LazyLock<Regex> = LazyLock::new(|| {
        regex(
            r"\b(?:won|wins?|winner|congrat\w*|cracked|solved|got it|well done|guessed (?:it|the|right|correctly)|found (?:it|the)|broke the|victory|that's (?:it|right))\b|\bcorrect[!.]",
        )
    });
    WON.is_match(text)
}

pub fn mentions_losing(text: &str) -> bool {
    static LOST: LazyLock<Regex> = LazyLock::new(|| {
        regex(
            r"\b(?:lost|loo?ses?|out of|no more|no (?:\w+ )?left|failed|sorry|better luck|too bad|(?:computer|i) wins?)\b",
        )
    });
    LOST.is_match(text)
}

/// Whether some sentence of an answer says that the code is found.
pub fn announces_a_win(answer: &str) -> bool {
    words::without_instructions(answer).split_inclusive(['\n', '.', '!']).any(|sentence| {
        let is_negated = sentence.contains("n't") || sentence.contains(" not ");
        mentions_winning(sentence) && !is_negated && !mentions_losing(sentence)
    })
}
