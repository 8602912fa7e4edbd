//! Parts the screen into prose and marks. A prompt and a row often share a line, since a pipe has no echo.

use std::sync::LazyLock;

use regex::{Captures, Regex};

use super::Screen;
use super::cells::is_separator;
use super::english::{CELL_WORDS, ROW_LABELS, WORDS_LIKE_CELLS};
use super::strokes::with_strokes_as_cells;
use crate::grade::regex;

/// No row of a board takes more bytes than this. A longer line comes from a loop gone astray, and is slow to search.
const LONGEST_ROW: usize = 4000;
/// The same for blank lines in a row. This many still hold an empty board between two cleared screens.
const MOST_BLANK_LINES: usize = 400;

/// A line, or a part of one.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Piece {
    pub text: String,
    /// Its line on the screen, from 1.
    pub line: usize,
    /// How many characters stand before it on that line.
    pub indent: usize,
    pub is_prose: bool,
}

impl Piece {
    /// Whether it is what followed a prompt, which may be a row or may be a mere number.
    pub fn is_tail(&self) -> bool {
        self.indent > 0
    }

    /// What follows its last word; all of it, if it has none.
    pub fn after_words(&self) -> &str {
        &self.text[words(&self.text).last().map_or(0, |(_, end)| end)..]
    }
}

/// Letters are cells when few kinds of them repeat, as in `XXO` or `PP`.
fn is_word(letters: &str) -> bool {
    let mut kinds: Vec<char> = letters.chars().collect();
    let length = kinds.len();
    kinds.sort_unstable();
    kinds.dedup();
    let is_english = WORDS_LIKE_CELLS.contains(&letters);
    is_english || kinds.len() > 2 || kinds.len() == 2 && length == 2 && !kinds.iter().all(|&kind| "XxOo".contains(kind))
}

/// Where each word starts and ends.
fn words(text: &str) -> impl Iterator<Item = (usize, usize)> {
    let runs = text.split(|c: char| !c.is_alphabetic()).filter(|run| run.len() > 1 && is_word(run));
    runs.map(|run| {
        let start = run.as_ptr().addr() - text.as_ptr().addr();
        (start, start + run.len())
    })
}

pub fn has_word(text: &str) -> bool {
    words(text).next().is_some()
}

/// Makes cells of the words that languages print for them, and drops a `Row 3:` label.
pub fn with_plain_cells(line: &str) -> String {
    static CELL: LazyLock<Regex> = LazyLock::new(|| regex(&format!(r"(?i)\b(?:{CELL_WORDS})\b")));
    static LABEL: LazyLock<Regex> = LazyLock::new(|| regex(&format!(r"(?i)^\s*(?:{ROW_LABELS}) ?[0-9]+ ?[:|)]?")));
    if !has_word(line) && !line.starts_with(['r', 'R']) {
        return line.to_owned();
    }
    let unlabelled = LABEL.replace(line, |label: &Captures<'_>| " ".repeat(label[0].len()));
    let plain = CELL
        .replace_all(&unlabelled, |word: &Captures<'_>| format!("{:<1$}", word[0][..1].to_uppercase(), word[0].len()));
    let is_sentence = plain != unlabelled
        && (plain.contains([':', '='])
            || plain.split([' ', ',', '\t', '|']).filter(|cell| !cell.is_empty()).count() < 3);
    if has_word(&plain) || is_sentence { line.to_owned() } else { plain.into_owned() }
}

/// Where a row would start that follows the prompts on this line.
fn after_prompt(line: &str) -> Option<usize> {
    static END: LazyLock<Regex> = LazyLock::new(|| regex(r"[:?>=]+(?: [>?]+)* ?"));
    static BARE: LazyLock<Regex> = LazyLock::new(|| regex(r"^(?:(?:>+|\?) )+"));
    match words(line).last() {
        Some((_, end)) => END.find_at(line, end).map(|prompt| prompt.end()),
        None => BARE.find(line).map(|prompt| prompt.end()),
    }
}

/// The byte at which character `count` starts.
fn byte_at(line: &str, count: usize) -> Option<usize> {
    line.char_indices().nth(count).map(|(at, _)| at)
}

/// The start of the shortest end of `line` that has as many spaced cells as `row`.
fn same_cell_count(line: &str, row: &str) -> Option<usize> {
    let count = row.split(is_separator).filter(|cell| !cell.is_empty()).count();
    let first =
        line.rsplit(is_separator).filter(|cell| !cell.is_empty()).nth(count.checked_sub(1).filter(|&at| at > 1)?)?;
    // The first cell may be glued to the prompt's last dots.
    let own = row.split(is_separator).find(|cell| !cell.is_empty())?.chars().count();
    Some(first.as_ptr().addr() - line.as_ptr().addr() + byte_at(first, first.chars().count().saturating_sub(own))?)
}

/// How the start of a row is found on a prompt's line.
#[derive(Clone, Copy, PartialEq)]
enum Cut {
    Punctuation,
    Length,
    CellCount,
}

fn split(lines: &[String], cut: Cut) -> Vec<Piece> {
    static HEADING: LazyLock<Regex> =
        LazyLock::new(|| regex(r"^\s*(?:[-=]{2,}\s*[0-9]+\s*[-=]{2,}|#[0-9]+:?|[0-9]+:)\s*$"));
    let row_length = |at: usize| {
        lines.get(at).filter(|line| !has_word(line)).map(|line| line.chars().count()).filter(|&length| length > 1)
    };
    let (mut pieces, mut blanks) = (Vec::new(), 0);
    for (at, line) in lines.iter().enumerate() {
        blanks = if line.trim().is_empty() { blanks + 1 } else { 0 };
        if blanks > MOST_BLANK_LINES {
            continue;
        }
        let mut put = |from: usize, to: usize, is_prose: bool| {
            let indent = line[..from].chars().count();
            pieces.extend((from < to || line.is_empty()).then(|| Piece {
                text: line[from..to].to_owned(),
                line: at + 1,
                indent,
                is_prose,
            }));
        };
        if line.len() > LONGEST_ROW {
            put(0, line.len(), true);
            continue;
        }
        let (first, last) = (words(line).next(), words(line).last());
        let (mut start, mut end) = (0, after_prompt(line).unwrap_or(line.len()));
        if let Some(((first, _), (_, last))) = first.zip(last).filter(|_| cut != Cut::Punctuation) {
            // A row has the length of its neighbours, whatever stands beside it.
            let head = at.checked_sub(1).and_then(row_length).and_then(|length| byte_at(line, length));
            start =
                head.filter(|&head| head == first || head < first && line[head..first].trim().is_empty()).unwrap_or(0);
            let tail = row_length(at + 1).and_then(|length| byte_at(line, line.chars().count().checked_sub(length)?));
            let tail = if cut == Cut::Length {
                tail
            } else {
                row_length(at + 1).and_then(|_| same_cell_count(line, &lines[at + 1]))
            };
            end = tail.filter(|&tail| tail >= last).unwrap_or(end);
        }
        if first.is_none() && end == line.len() {
            // `#12` is a heading or a row, so one variant takes it each way.
            put(0, end, cut != Cut::Punctuation && HEADING.is_match(line));
        } else {
            put(0, start, false);
            put(start, end, true);
            put(end, line.len(), false);
        }
    }
    pieces
}

/// The ways to part the screen: at the prompts' punctuation, and by the length or the cells of the next row.
pub fn variants(screen: &Screen) -> Vec<Vec<Piece>> {
    let lines = with_strokes_as_cells(screen.text().lines().map(with_plain_cells).collect());
    let mut variants = Vec::from([Cut::Punctuation, Cut::Length, Cut::CellCount].map(|cut| split(&lines, cut)));
    variants.dedup();
    variants
}
