//! Parts each line of the screen into prose and marks. A prompt and a row often share a line, since a pipe has no echo.

use std::ops::Range;
use std::sync::LazyLock;

use regex::Regex;

use super::characters::separated;
use super::stroke_cells::with_strokes_as_cells;
use crate::grade::reading::screen::Screen;
use crate::grade::reading::words_or_cells::{has_word, span_in, with_plain_cells, worded_part};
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
        &self.text[worded_part(&self.text).map_or(0, |words| words.end)..]
    }
}

/// How the start of a row is found on a prompt's line.
#[derive(Clone, Copy, PartialEq)]
enum Cut {
    /// It follows the prompt's last punctuation.
    Punctuation,
    /// It is as long as the next line.
    Length,
    /// It has as many cells as the next line.
    CellCount,
}

/// Where a row would start that follows the prompts on this line.
fn after_prompt(line: &str, words: Option<&Range<usize>>) -> Option<usize> {
    static PUNCTUATION: LazyLock<Regex> = LazyLock::new(|| regex(r"[:?>=]+(?: [>?]+)* ?"));
    static BARE_PROMPT: LazyLock<Regex> = LazyLock::new(|| regex(r"^(?:(?:>+|\?) )+"));
    let prompt = match words {
        Some(words) => PUNCTUATION.find_at(line, words.end),
        None => BARE_PROMPT.find(line),
    };
    prompt.map(|prompt| prompt.end())
}

/// The byte at which the character of this `index` starts.
fn byte_at(line: &str, index: usize) -> Option<usize> {
    line.char_indices().nth(index).map(|(at, _)| at)
}

fn could_be_row(line: &str) -> bool {
    !has_word(line) && line.chars().count() > 1
}

/// The start of the end of `line` that is as long as `row`.
fn tail_of_same_length(line: &str, row: &str) -> Option<usize> {
    byte_at(line, line.chars().count().checked_sub(row.chars().count())?)
}

/// The start of the shortest end of `line` that has as many spaced cells as `row`.
fn tail_of_same_cell_count(line: &str, row: &str) -> Option<usize> {
    const LEAST_CELLS: usize = 3;
    let cell_count = separated(row).count();
    if cell_count < LEAST_CELLS {
        return None;
    }
    let first_cell = separated(line).nth_back(cell_count - 1)?;
    // The first cell may be glued to the prompt's last dots.
    let cell_width = separated(row).next()?.chars().count();
    let glued = first_cell.chars().count().saturating_sub(cell_width);
    Some(span_in(line, first_cell).start + byte_at(first_cell, glued)?)
}

/// The end of a row that stands before the first word of `line`, and is as long as the row `above`.
fn head_of_same_length(line: &str, above: &str, first_word: usize) -> Option<usize> {
    let end = byte_at(line, above.chars().count())?;
    line.get(end..first_word).filter(|between| between.trim().is_empty()).map(|_| end)
}

/// The bytes of the line at `index` that are prose, if any are. What stands on either side of them is marks.
fn prose_of(lines: &[String], index: usize, cut: Cut) -> Option<Range<usize>> {
    static HEADING: LazyLock<Regex> =
        LazyLock::new(|| regex(r"^\s*(?:[-=]{2,}\s*[0-9]+\s*[-=]{2,}|#[0-9]+:?|[0-9]+:)\s*$"));
    let line = &lines[index];
    if line.len() > LONGEST_ROW {
        return Some(0..line.len());
    }
    let words = worded_part(line);
    let mut prose = 0..after_prompt(line, words.as_ref()).unwrap_or(line.len());
    let Some(words) = words else {
        let has_bare_prompt = prose.end < line.len();
        // `#12` is a heading or a row, so one cut takes it as a row and the others as a heading.
        let is_heading = cut != Cut::Punctuation && HEADING.is_match(line);
        return if has_bare_prompt || is_heading { Some(prose) } else { None };
    };
    if cut == Cut::Punctuation {
        return Some(prose);
    }
    // A row has the length of its neighbours, whatever stands beside it.
    if let Some(above) = lines[..index].last().filter(|above| could_be_row(above)) {
        prose.start = head_of_same_length(line, above, words.start).unwrap_or(0);
    }
    if let Some(below) = lines.get(index + 1).filter(|below| could_be_row(below)) {
        let tail =
            if cut == Cut::Length { tail_of_same_length(line, below) } else { tail_of_same_cell_count(line, below) };
        prose.end = tail.filter(|&tail| tail >= words.end).unwrap_or(prose.end);
    }
    Some(prose)
}

fn split(lines: &[String], cut: Cut) -> Vec<Piece> {
    let mut pieces = Vec::new();
    let mut blank_lines = 0;
    for (index, line) in lines.iter().enumerate() {
        blank_lines = if line.trim().is_empty() { blank_lines + 1 } else { 0 };
        if blank_lines > MOST_BLANK_LINES {
            continue;
        }
        let Some(prose) = prose_of(lines, index, cut) else {
            pieces.push(Piece { text: line.clone(), line: index + 1, indent: 0, is_prose: false });
            continue;
        };
        for part in [0..prose.start, prose.clone(), prose.end..line.len()] {
            if !part.is_empty() {
                let indent = line[..part.start].chars().count();
                pieces.push(Piece { is_prose: part == prose, text: line[part].to_owned(), line: index + 1, indent });
            }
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
