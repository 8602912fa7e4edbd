//! Splits a line of marks into cells, in each of the ways that cells are set off.

use std::cmp::Reverse;

use super::characters::{BARS, is_separator};
use super::frame::{BLANK, Cell};
use super::pieces::Piece;

/// The most characters that a cell shows, and the most columns that a counted cell takes.
const WIDEST_CELL: usize = 4;

/// How cells are set off.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Spacing {
    /// By any separators.
    Spaced,
    /// Not at all: each character is a cell.
    Packed,
    /// By one delimiter each, or by brackets, so that a cell can be blank.
    Fields,
    /// By position: each is `pitch` columns wide, and the first is cut short by `lead`.
    Counted { pitch: usize, lead: usize },
}

/// One character of a piece.
#[derive(Clone, Copy)]
struct Mark {
    /// How many characters of the piece stand before it.
    index: usize,
    symbol: char,
}

impl Spacing {
    /// The spacings that do not count columns.
    pub const PLAIN: [Self; 3] = [Self::Spaced, Self::Packed, Self::Fields];

    /// The spacings that count columns.
    pub fn counted() -> Vec<Self> {
        (1..=WIDEST_CELL).flat_map(|pitch| (0..pitch).map(move |lead| Self::Counted { pitch, lead })).collect()
    }

    pub fn is_counted(self) -> bool {
        matches!(self, Self::Counted { .. })
    }

    /// The cells of `piece`, or `None` if it cannot be spaced in this way.
    pub fn cells(self, piece: &Piece) -> Option<Vec<Cell>> {
        let mut marks = Vec::with_capacity(piece.text.len());
        marks.extend(piece.text.chars().enumerate().map(|(index, symbol)| Mark { index, symbol }));
        match self {
            Self::Spaced => cells_of(piece, runs(&marks)),
            Self::Packed => cells_of(piece, marks.chunks(1).filter(|mark| !is_separator(mark[0].symbol))),
            Self::Fields => delimited_cells(piece, &marks),
            Self::Counted { pitch, lead } => cells_of(piece, screen_columns(&marks, lead).chunks(pitch)),
        }
    }
}

/// The runs of marks between separators.
fn runs(marks: &[Mark]) -> impl Iterator<Item = &[Mark]> {
    marks.split(|mark| is_separator(mark.symbol)).filter(|run| !run.is_empty())
}

fn cells_of<'a>(piece: &Piece, fields: impl Iterator<Item = &'a [Mark]>) -> Option<Vec<Cell>> {
    fields.map(|field| cell_of(piece, field)).collect()
}

/// The cell that `field` shows, unless it holds more than one cell can.
fn cell_of(piece: &Piece, field: &[Mark]) -> Option<Cell> {
    let mut runs = runs(field);
    let shown = runs.next();
    if runs.next().is_some() || shown.is_some_and(|run| run.len() > WIDEST_CELL) {
        return None;
    }
    let text = match shown {
        Some(run) => run.iter().map(|mark| mark.symbol).collect(),
        None => BLANK.to_owned(),
    };
    let index = shown.unwrap_or(field).first().map_or(0, |mark| mark.index);
    Some(Cell { text, place: (piece.line, piece.indent + index + 1) })
}

/// The cells between the delimiters of the kind that parts the piece into the most.
fn delimited_cells(piece: &Piece, marks: &[Mark]) -> Option<Vec<Cell>> {
    const QUOTES: &[char] = &['"'];
    const DELIMITERS: [&[char]; 6] = [&BARS, &[']'], &[')'], &[',', ';'], &['\t'], QUOTES];
    if piece.text.trim_matches(' ').is_empty() {
        return Some(Vec::new());
    }
    let delimiters = DELIMITERS.into_iter().min_by_key(|&delimiters| {
        let count = marks.iter().filter(|mark| delimiters.contains(&mark.symbol)).count();
        Reverse(if delimiters == QUOTES { count / 2 } else { count })
    })?;
    let fields = marks.split(|mark| delimiters.contains(&mark.symbol));
    if delimiters == QUOTES {
        // Only every second field is inside a pair of quotes.
        cells_of(piece, fields.skip(1).step_by(2))
    } else {
        cells_of(piece, fields)
    }
}

/// One mark for each column of the screen, after `lead` spaces.
fn screen_columns(marks: &[Mark], lead: usize) -> Vec<Mark> {
    let mut columns = vec![Mark { index: 0, symbol: ' ' }; lead];
    for &Mark { index, symbol } in marks {
        // An empty pair of brackets, such as `[]`, is often how a full square is drawn.
        let is_in_pair = opens_empty_pair(marks, index) || (index > 0 && opens_empty_pair(marks, index - 1));
        columns.push(Mark { index, symbol: if is_in_pair { '#' } else { symbol } });
        // Emoji and the like take two columns.
        if unicode_width::UnicodeWidthChar::width(symbol) == Some(2) {
            columns.push(Mark { index, symbol: ' ' });
        }
    }
    columns
}

fn opens_empty_pair(marks: &[Mark], index: usize) -> bool {
    marks.get(index + 1).is_some_and(|next| matches!((marks[index].symbol, next.symbol), ('[', ']') | ('(', ')')))
}
