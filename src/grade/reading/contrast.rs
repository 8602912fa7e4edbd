//! Reading by contrast: a program's own runs show which of its numbers are wording, and which are values.
//!
//! A number stands in a slot, which is named by the words around it. A slot that holds the same in every run is
//! wording, like the 3 of `Lab 3`. One that varies holds a value, and which value is told by what it follows.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;
use std::sync::LazyLock;

use regex::{Match, Regex};

use super::english;
use super::words::blank;
use super::words_or_cells::{has_word, span_in, with_plain_cells};
use crate::grade::regex;

/// Fewer different runs than this cannot tell wording from a value that came up again.
const LEAST_RUNS: usize = 3;
/// A line with more numbers than this is data, such as a row of a board.
const MOST_IN_A_SENTENCE: usize = 6;

/// The [`wording`] before a number and after it, as far as the next number or the end of the line.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Slot {
    pub before: String,
    pub after: String,
}

impl Slot {
    fn has_words(&self) -> bool {
        self.before.contains(char::is_alphabetic) || self.after.contains(char::is_alphabetic)
    }
}

/// A whole number in its slot.
#[derive(Clone, Debug)]
pub struct Token {
    pub slot: Slot,
    /// A number that is too large to hold is `i64::MAX`.
    pub value: i64,
    /// The bytes of the number.
    pub span: Range<usize>,
    /// The bytes of its line.
    pub line: Range<usize>,
}

/// The stems of the words of `text` and its marks, without its numbers.
pub fn wording(text: &str) -> String {
    static WORD_OR_MARK: LazyLock<Regex> = LazyLock::new(|| regex(r"\pL+|[^\pL\s0-9]"));
    let stems: Vec<String> = WORD_OR_MARK.find_iter(text).map(|found| english::stem(found.as_str())).collect();
    stems.join(" ")
}

/// Each line of `text`, with the bytes that it takes up.
pub fn lines(text: &str) -> impl Iterator<Item = (Range<usize>, &str)> {
    text.split('\n').map(move |line| (span_in(text, line), line))
}

/// The whole numbers in `text`. With `spelt`, those from "one" to "twelve" count too.
pub fn tokens(text: &str, spelt: bool) -> Vec<Token> {
    static DIGITS: LazyLock<Regex> = LazyLock::new(|| regex("[0-9]+"));
    static DIGITS_OR_NAME: LazyLock<Regex> =
        LazyLock::new(|| regex(&format!(r"(?i-u)[0-9]+|\b(?:{})\b", english::NUMBER_NAMES.join("|"))));
    let pattern = if spelt { &DIGITS_OR_NAME } else { &DIGITS };
    let mut tokens = Vec::new();
    for (line_span, line) in lines(text) {
        let numbers: Vec<Match<'_>> = pattern.find_iter(line).collect();
        let Some(first) = numbers.first() else { continue };
        let mut before = wording(&line[..first.start()]);
        for (index, number) in numbers.iter().enumerate() {
            let next_start = numbers.get(index + 1).map_or(line.len(), Match::start);
            let after = wording(&line[number.end()..next_start]);
            let number = number.as_str();
            tokens.push(Token {
                slot: Slot { before, after: after.clone() },
                value: number.parse().ok().or_else(|| english::spelt_number(number)).unwrap_or(i64::MAX),
                span: span_in(text, number),
                line: line_span.clone(),
            });
            before = after;
        }
    }
    tokens
}

/// The slots in the sentences of `text`, each with the values that it holds.
fn values_by_slot(text: &str) -> BTreeMap<Slot, BTreeSet<i64>> {
    let mut values = BTreeMap::<Slot, BTreeSet<i64>>::new();
    for line in tokens(text, false).chunk_by(|one, next| one.line == next.line) {
        if line.len() > MOST_IN_A_SENTENCE {
            continue;
        }
        for token in line.iter().filter(|token| token.slot.has_words()) {
            values.entry(token.slot.clone()).or_default().insert(token.value);
        }
    }
    values
}

/// What is the same in every run of one program.
#[derive(Debug, Default)]
pub struct Wording {
    /// The slots that always hold the same number.
    slots: BTreeSet<Slot>,
    /// The lines of words that every run has.
    lines: BTreeSet<String>,
}

impl Wording {
    /// Learns from what a program printed in several runs.
    pub fn learn(runs: impl IntoIterator<Item = String>) -> Self {
        let mut runs: BTreeSet<String> = runs.into_iter().collect();
        if runs.len() < LEAST_RUNS {
            return Self::default();
        }
        let first = runs.pop_first().unwrap_or_default();
        let mut slots = values_by_slot(&first);
        slots.retain(|_, values| values.len() == 1);
        let mut lines: BTreeSet<&str> = first.lines().collect();
        for run in &runs {
            let slots_of_run = values_by_slot(run);
            slots.retain(|slot, values| slots_of_run.get(slot) == Some(values));
            let lines_of_run: BTreeSet<&str> = run.lines().collect();
            lines.retain(|line| lines_of_run.contains(line));
        }
        lines.retain(|line| has_word(&with_plain_cells(line)));
        Self { slots: slots.into_keys().collect(), lines: lines.into_iter().map(str::to_owned).collect() }
    }

    /// `text` with the numbers that are only wording blanked. All else keeps its place.
    pub fn mask(&self, text: &str) -> String {
        let mut masked = text.to_owned();
        for token in tokens(text, false) {
            // The 0 of `0x1F` is part of a value.
            let is_prefix = &text[token.span.clone()] == "0" && text[token.span.end..].starts_with(char::is_alphabetic);
            if !is_prefix && (self.slots.contains(&token.slot) || self.lines.contains(&text[token.line])) {
                blank(&mut masked, token.span);
            }
        }
        masked
    }
}

/// The keys whose values follow some part, such as the input, in at least `share` of the times that they are seen. Each
/// sighting is a key, and whether its value followed that part.
pub fn following<K: Ord>(sightings: impl IntoIterator<Item = (K, bool)>, share: f64) -> BTreeSet<K> {
    #[derive(Default)]
    struct Tally {
        followed: u32,
        seen: u32,
    }
    let mut tallies = BTreeMap::<K, Tally>::new();
    for (key, follows) in sightings {
        let tally = tallies.entry(key).or_default();
        tally.followed += u32::from(follows);
        tally.seen += 1;
    }
    tallies.retain(|_, tally| f64::from(tally.followed) >= share * f64::from(tally.seen));
    tallies.into_keys().collect()
}
