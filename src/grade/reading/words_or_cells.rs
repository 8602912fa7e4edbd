//! Tells the words of a sentence from the letters and words that stand for a board's cells.

use std::ops::Range;
use std::sync::LazyLock;

use regex::{Captures, Regex};

use super::english::{CELL_WORDS, ROW_LABELS, WORDS_LIKE_CELLS};
use crate::grade::regex;

/// Whether a run of letters is a word. Letters are cells when few kinds of them repeat, as in `XXO` or `PP`.
fn is_word(letters: &str) -> bool {
    let mut chars = letters.chars();
    let Some(first) = chars.next() else { return false };
    let Some(second) = chars.find(|&c| c != first) else { return false };
    let has_third_kind = chars.any(|c| c != first && c != second);
    if has_third_kind || WORDS_LIKE_CELLS.contains(&letters) {
        return true;
    }
    let is_noughts_and_crosses = "XxOo".contains(first) && "XxOo".contains(second);
    letters.chars().count() == 2 && !is_noughts_and_crosses
}

/// The bytes of `text` that `part`, which is a slice of it, takes up.
pub fn span_in(text: &str, part: &str) -> Range<usize> {
    let start = part.as_ptr().addr() - text.as_ptr().addr();
    start..start + part.len()
}

fn words(text: &str) -> impl DoubleEndedIterator<Item = &str> {
    text.split(|c: char| !c.is_alphabetic()).filter(|letters| is_word(letters))
}

pub fn has_word(text: &str) -> bool {
    words(text).next().is_some()
}

/// The bytes of `text` from the start of its first word to the end of its last.
pub fn worded_part(text: &str) -> Option<Range<usize>> {
    let mut words = words(text);
    let first = words.next()?;
    let last = words.next_back().unwrap_or(first);
    Some(span_in(text, first).start..span_in(text, last).end)
}

/// The initial of `word` as a capital, padded to the word's width.
fn padded_initial(word: &str) -> String {
    let initial: String = word.chars().take(1).flat_map(char::to_uppercase).collect();
    format!("{initial:<width$}", width = word.len())
}

/// `line` with a letter for each word that stands for a cell, such as `True`, and without a `Row 3:` label. A line that
/// is a sentence is left as it is.
pub fn with_plain_cells(line: &str) -> String {
    /// Fewer cells than this are a remark, such as "alive 12".
    const LEAST_CELLS: usize = 3;
    static CELL: LazyLock<Regex> = LazyLock::new(|| regex(&format!(r"(?i)\b(?:{CELL_WORDS})\b")));
    static LABEL: LazyLock<Regex> = LazyLock::new(|| regex(&format!(r"(?i)^\s*(?:{ROW_LABELS}) ?[0-9]+ ?[:|)]?")));
    // Most lines are rows that have nothing to replace. The only label that is not a word is that of `R3`.
    if !has_word(line) && !line.starts_with(['r', 'R']) {
        return line.to_owned();
    }
    let unlabelled = LABEL.replace(line, |label: &Captures<'_>| " ".repeat(label[0].len()));
    let plain = CELL.replace_all(&unlabelled, |word: &Captures<'_>| padded_initial(&word[0]));
    let cell_count = plain.split([' ', ',', '\t', '|']).filter(|cell| !cell.is_empty()).count();
    let is_remark = plain != unlabelled && (plain.contains([':', '=']) || cell_count < LEAST_CELLS);
    if has_word(&plain) || is_remark { line.to_owned() } else { plain.into_owned() }
}
