//! Reading by contrast: a program's own runs show which of its numbers are wording, and which are values.
//!
//! A number stands in a slot, which is named by the words around it. A slot that holds the same in every run is
//! wording, like the 3 of `Lab 3`. One that varies holds a value, and which value is told by what it follows.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;
use std::sync::LazyLock;

use regex::Regex;

use super::english;
use super::words::blank;
use crate::grade::regex;

/// Fewer different runs than this cannot tell wording from a value that came up again.
const LEAST_RUNS: usize = 3;
/// A line with more numbers than this is data, such as a row of a board.
const MOST_IN_A_SENTENCE: usize = 6;

/// The words before a number and after it, as far as the next number or the end of the line.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Slot {
    pub before: String,
    pub after: String,
}

/// A number in its place.
#[derive(Clone, Debug)]
pub struct Token {
    pub slot: Slot,
    pub value: i64,
    pub span: Range<usize>,
    /// The bytes of its line.
    pub line: Range<usize>,
}

/// `text` without what grammar changes from one value to the next: letter case, plurals, "a" and "an", "is" and "are".
pub fn wording(text: &str) -> String {
    static PIECE: LazyLock<Regex> = LazyLock::new(|| regex(r"\pL+|[^\pL\s0-9]"));
    PIECE.find_iter(text).map(|piece| english::stem(piece.as_str())).collect::<Vec<_>>().join(" ")
}

/// Each line of `text`, with where it lies.
pub fn lines(text: &str) -> impl Iterator<Item = (Range<usize>, &str)> {
    text.split('\n').scan(0, |start, line| {
        let range = *start..*start + line.len();
        *start = range.end + 1;
        Some((range, line))
    })
}

/// The whole numbers in `text`. With `spelt`, those from "one" to "twelve" count too.
pub fn tokens(text: &str, spelt: bool) -> Vec<Token> {
    static DIGITS: LazyLock<Regex> = LazyLock::new(|| regex("[0-9]+"));
    static EITHER: LazyLock<Regex> =
        LazyLock::new(|| regex(&format!(r"(?i-u)[0-9]+|\b(?:{})\b", english::NUMBER_NAMES.join("|"))));
    let value = |word: &str| word.parse().ok().or_else(|| english::spelt_number(word)).unwrap_or(i64::MAX);
    let mut tokens = Vec::new();
    for (range, line) in lines(text) {
        let found: Vec<_> = if spelt { &EITHER } else { &DIGITS }.find_iter(line).collect();
        let gap = |at: usize| {
            let from = at.checked_sub(1).map_or(0, |last| found[last].end());
            wording(&line[from..found.get(at).map_or(line.len(), |next| next.start())])
        };
        let gaps: Vec<String> = (0..=found.len()).take_while(|_| !found.is_empty()).map(gap).collect();
        tokens.extend(found.iter().enumerate().map(|(at, number)| Token {
            slot: Slot { before: gaps[at].clone(), after: gaps[at + 1].clone() },
            value: value(number.as_str()),
            span: range.start + number.start()..range.start + number.end(),
            line: range.clone(),
        }));
    }
    tokens
}

/// What is the same in every run of one program.
#[derive(Debug, Default)]
pub struct Wording {
    slots: BTreeSet<Slot>,
    lines: BTreeSet<String>,
}

/// The numbers that stand in sentences.
fn in_sentences(text: &str) -> Vec<Token> {
    let all = tokens(text, false);
    let is_labelled = |token: &&Token| {
        token.slot.before.contains(char::is_alphabetic) || token.slot.after.contains(char::is_alphabetic)
    };
    let sentences = all.chunk_by(|a, b| a.line == b.line).filter(|line| line.len() <= MOST_IN_A_SENTENCE);
    sentences.flatten().filter(is_labelled).cloned().collect()
}

impl Wording {
    /// Learns from what a program printed in several runs.
    pub fn learn(runs: impl IntoIterator<Item = String>) -> Self {
        let runs: BTreeSet<String> = runs.into_iter().collect();
        if runs.len() < LEAST_RUNS {
            return Self::default();
        }
        // For each slot, what it holds in each run that has it.
        let (mut slots, mut lines) = (BTreeMap::<Slot, Vec<Vec<i64>>>::new(), BTreeMap::<&str, usize>::new());
        for run in &runs {
            let mut own = BTreeMap::<Slot, Vec<i64>>::new();
            in_sentences(run).into_iter().for_each(|token| own.entry(token.slot).or_default().push(token.value));
            own.into_iter().for_each(|(slot, values)| slots.entry(slot).or_default().push(values));
            run.lines().collect::<BTreeSet<_>>().into_iter().for_each(|line| *lines.entry(line).or_default() += 1);
        }
        slots.retain(|_, held| held.len() == runs.len() && held.iter().flatten().all(|value| *value == held[0][0]));
        lines.retain(|line, count| {
            *count == runs.len()
                && crate::grade::reading::pieces::has_word(&crate::grade::reading::pieces::with_plain_cells(line))
        });
        Self { slots: slots.into_keys().collect(), lines: lines.into_keys().map(str::to_owned).collect() }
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

/// The keys whose values follow some part, such as the input, in at least `share` of the times that they are seen.
pub fn following<K: Ord>(seen: impl IntoIterator<Item = (K, bool)>, share: f64) -> BTreeSet<K> {
    let mut counts = BTreeMap::<K, (usize, usize)>::new();
    for (key, follows) in seen {
        let (hits, all) = counts.entry(key).or_default();
        (*hits, *all) = (*hits + usize::from(follows), *all + 1);
    }
    counts.into_iter().filter(|&(_, (hits, all))| hits as f64 >= share * all as f64).map(|(key, _)| key).collect()
}
