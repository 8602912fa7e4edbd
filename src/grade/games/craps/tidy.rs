//! Rewrites a game's text so that its numbers are easier to read.

use std::sync::LazyLock;

use regex::{Captures, Regex};

use crate::grade::reading::words;
use crate::grade::regex;

/// These stand for the two players, so that their numbers are not taken for dice.
pub const PLAYER_MARKS: [char; 2] = ['①', '②'];

/// `text` in lower case, with each picture of a die as a number in brackets.
pub fn plain(text: &str) -> String {
    let mut with_numbers = String::with_capacity(text.len());
    for c in text.chars() {
        match c {
            '⚀'..='⚅' => with_numbers += &format!("[{}]", c as u32 - '⚀' as u32 + 1),
            _ => with_numbers.push(c),
        }
    }
    words::plain(&with_numbers)
}

/// `text` with 1,000 as one number. All else keeps its place.
pub fn without_thousands_separators(text: &str) -> String {
    static THOUSANDS: LazyLock<Regex> = LazyLock::new(|| regex(r"\b[0-9]{1,3}(?:,[0-9]{3})+\b"));
    let joined = THOUSANDS.replace_all(text, |number: &Captures<'_>| {
        format!("{:>width$}", number[0].replace(',', ""), width = number[0].len())
    });
    joined.into_owned()
}

/// A pattern for one die that is labelled, as in "die 1: 3" or "the first die is 3".
fn labelled_die(number: &str, ordinal: &str) -> String {
    format!(
        r"\b(?:(?:die|dice|d) ?#?(?:{number})\b|{ordinal} (?:die|dice|one)\b) *(?:[:=]|is|was|rolled|shows|rolls)[ :=\[a]*([0-9]+)\]?"
    )
}

/// The [`plain`] text with the players as [`PLAYER_MARKS`], and without the numbers that report nothing.
pub fn for_reading_by_words(text: &str) -> String {
    static PLAYER: LazyLock<Regex> =
        LazyLock::new(|| regex(r"\b(?:player|p) ?#?(?:(1|one)|2|two)\b|\bplayer (?:(a)|b)\b"));
    static TWO_DICE: LazyLock<Regex> = LazyLock::new(|| {
        let first = labelled_die("1|one|a", "(?:first|1st)");
        let second = labelled_die("2|two|b", "(?:second|2nd)");
        regex(&format!(r"{first}[^0-9]{{1,20}}?{second}"))
    });
    /// The numbers of rolls and turns, the ranges of bets, and what must still be rolled.
    static NOISE: LazyLock<Regex> = LazyLock::new(|| {
        regex(concat!(
            r"\b(?:roll|throw|toss) ?(#[0-9]+)|\b(?:turn|round|game) ?:? ?#?([0-9]+)|\b(?:roll|throw|toss) ([0-9]+) ?[:)][^0-9\n]{0,12}[0-9]|[0-9]+(?:st|nd|rd|th)\b",
            r"|\$?\b[01] ?(?:-|to|and|\.\.) ?\$?[0-9]{2,}|\broll (?:an? |another )?[0-9]+ (?:again|to|before)\b[^.!?:\n]*",
            r"|\b(?:needs?|must|until|before|try|trying|keep|ha(?:ve|s) to|to win|to lose|looking for|aiming|avoid|no win|not a win\w*|neither|wins? so far)\b[^.!?:\n]*",
        ))
    });
    static HOUSE: LazyLock<Regex> = LazyLock::new(|| regex(r"\b(?:house|casino|dealer|bank) (?:wins|won|takes)"));

    let text = plain(text);
    let text = PLAYER.replace_all(&text, |player: &Captures<'_>| {
        let is_first = player.get(1).is_some() || player.get(2).is_some();
        PLAYER_MARKS[usize::from(!is_first)].to_string()
    });
    let text = TWO_DICE.replace_all(&text, "rolled $1 + $2");
    let text = HOUSE.replace_all(&text, "lost");
    words::without(&NOISE, &words::without_instructions(&text))
}
