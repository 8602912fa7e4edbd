//! Splits lines into the pieces that a page draws, and flags those that are wrong.

use std::ops::Range;

use serde::Serialize;

use super::board_rows::{Cell, cells};
use crate::grade::reading::transcript::TYPED;

/// A cell of a grid, or a stretch of a line.
#[derive(Serialize)]
struct Piece {
    text: String,
    differs: bool,
    is_typed: bool,
}

impl Piece {
    fn printed(text: String, differs: bool) -> Self {
        Self { text, differs, is_typed: false }
    }
}

/// The rows of a grid, or one line of text.
#[derive(Serialize)]
pub struct Block {
    is_grid: bool,
    rows: Vec<Vec<Piece>>,
}

/// What is to be flagged in some lines.
#[derive(Clone, Copy)]
pub enum Flag<'a> {
    Nothing,
    DifferencesFrom(&'a [&'a str]),
    Character { line: usize, column: usize },
}

/// What is to be flagged in one line.
#[derive(Clone, Copy)]
enum LineFlag<'a> {
    Nothing,
    DifferencesFrom(&'a str),
    Character(usize),
}

impl<'a> Flag<'a> {
    fn in_line(self, index: usize) -> LineFlag<'a> {
        match self {
            Self::DifferencesFrom(others) => LineFlag::DifferencesFrom(others.get(index).copied().unwrap_or("")),
            Self::Character { line, column } if line == index => LineFlag::Character(column),
            _ => LineFlag::Nothing,
        }
    }
}

/// How lines that look like rows of a board are drawn.
#[derive(Clone, Copy, PartialEq)]
pub enum Rows {
    AsText,
    AsGrids,
}

pub fn blocks(lines: &[&str], flag: Flag<'_>, rows: Rows) -> Vec<Block> {
    let mut blocks: Vec<Block> = Vec::new();
    for (index, line) in lines.iter().enumerate() {
        let flag = flag.in_line(index);
        let row_cells = if rows == Rows::AsGrids { cells(line) } else { None };
        let Some(row_cells) = row_cells else {
            blocks.push(Block { is_grid: false, rows: vec![text_pieces(line, flag)] });
            continue;
        };
        let row = grid_pieces(&row_cells, flag);
        match blocks.last_mut() {
            Some(block) if block.is_grid => block.rows.push(row),
            _ => blocks.push(Block { is_grid: true, rows: vec![row] }),
        }
    }
    blocks
}

fn grid_pieces(row: &[Cell<'_>], flag: LineFlag<'_>) -> Vec<Piece> {
    let mut pieces: Vec<Piece> = row.iter().map(|cell| Piece::printed(cell.text.to_owned(), false)).collect();
    match flag {
        LineFlag::Nothing => {}
        LineFlag::DifferencesFrom(other) => {
            let other_row = cells(other).unwrap_or_default();
            for (index, piece) in pieces.iter_mut().enumerate() {
                piece.differs = other_row.get(index).is_none_or(|cell| cell.text != piece.text);
            }
        }
        LineFlag::Character(column) => {
            if let Some(index) = row.iter().position(|cell| cell.end > column) {
                pieces[index].differs = true;
            }
        }
    }
    pieces
}

fn text_pieces(line: &str, flag: LineFlag<'_>) -> Vec<Piece> {
    // Output that is compared with an expected one was piped, so nothing in it was typed.
    let (printed, typed) = match flag {
        LineFlag::DifferencesFrom(_) => (line.trim_end(), None),
        _ => split_off_typed(line),
    };
    let characters: Vec<char> = printed.chars().collect();
    let length = characters.len();
    let wrong = match flag {
        LineFlag::Nothing => 0..0,
        LineFlag::DifferencesFrom(other) => differing_range(&characters, other),
        LineFlag::Character(column) => column.min(length)..(column + 1).min(length),
    };
    let wrong = whole_words(&characters, wrong);
    let mut pieces = vec![
        Piece::printed(characters[..wrong.start].iter().collect(), false),
        Piece::printed(characters[wrong.clone()].iter().collect(), true),
        Piece::printed(characters[wrong.end..].iter().collect(), false),
    ];
    pieces.retain(|piece| !piece.text.is_empty());
    if let Some(typed) = typed {
        pieces.push(Piece { text: typed.to_owned(), differs: false, is_typed: true });
    }
    pieces
}

/// What the program printed on a line of a transcript, and any reply that was typed at its end.
fn split_off_typed(line: &str) -> (&str, Option<&str>) {
    let [opening, closing] = TYPED;
    match line.strip_suffix(closing).and_then(|line| line.rsplit_once(opening)) {
        Some((printed, typed)) => (printed, Some(typed)),
        None => (line.trim_end(), None),
    }
}

/// What is left of `line` without the start and the end that it shares with `other`.
fn differing_range(line: &[char], other: &str) -> Range<usize> {
    let other: Vec<char> = other.trim_end().chars().collect();
    let same_start = line.iter().zip(&other).take_while(|(a, b)| a == b).count();
    let from_the_end = line[same_start..].iter().rev().zip(other[same_start..].iter().rev());
    let same_end = from_the_end.take_while(|(a, b)| a == b).count();
    same_start..line.len() - same_end
}

/// `range`, widened so that it neither starts nor ends inside a word or a number.
fn whole_words(line: &[char], range: Range<usize>) -> Range<usize> {
    let is_digit = |index: usize| line.get(index).is_some_and(char::is_ascii_digit);
    let is_in_a_word = |index: usize| match line.get(index) {
        Some('.' | ',') => index > 0 && is_digit(index - 1) && is_digit(index + 1),
        Some(letter) => letter.is_alphanumeric(),
        None => false,
    };
    let splits_a_word = |index: usize| index > 0 && is_in_a_word(index - 1) && is_in_a_word(index);
    let Range { mut start, mut end } = range;
    while splits_a_word(start) {
        start -= 1;
    }
    while splits_a_word(end) {
        end += 1;
    }
    start..end
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_difference_covers_whole_words_and_numbers() {
        for (line, other, flagged) in [("It is 12.57.", "It is 12.56.", "12.57"), ("a colour b", "a color b", "colour")]
        {
            let pieces = text_pieces(line, LineFlag::DifferencesFrom(other));
            assert_eq!(pieces.iter().find(|piece| piece.differs).map(|piece| piece.text.as_str()), Some(flagged));
        }
    }
}
