//! Gathers the rows of the screen into blocks.

use std::collections::BTreeSet;
use std::rc::Rc;

use super::cells::Spacing;
use super::characters::{is_ruled, is_separator};
use super::frame::{BLANK, Cell, Frame};
use super::pieces::Piece;

/// Fewer cells than this after a prompt are a few numbers, and not a row.
pub const LEAST_CELLS_AFTER_A_PROMPT: usize = 4;

/// A piece that has been split into cells.
#[derive(Clone, Debug)]
pub struct Row {
    /// Which piece it is.
    pub piece: usize,
    /// Its line on the screen, from 1.
    line: usize,
    /// They are shared, since each way of gathering rows into blocks holds them all.
    pub cells: Rc<[Cell]>,
    /// Whether it followed a prompt on the same line.
    pub is_tail: bool,
    /// Whether its line has no character at all.
    pub is_empty: bool,
}

impl Row {
    fn read(index: usize, piece: &Piece, spacing: Spacing) -> Option<Self> {
        if piece.is_prose {
            return None;
        }
        Some(Self {
            piece: index,
            line: piece.line,
            cells: spacing.cells(piece)?.into(),
            is_tail: piece.is_tail(),
            is_empty: piece.text.is_empty(),
        })
    }

    /// Its cells that are not blank.
    pub fn shown(&self) -> impl Iterator<Item = &Cell> {
        self.cells.iter().filter(|cell| !cell.is_blank())
    }

    /// The character, if the row is one unbroken line of it.
    pub fn stroke(&self) -> Option<char> {
        let first = self.cells.iter().position(|cell| !cell.is_blank())?;
        let stroke = self.cells[first].text.chars().next().filter(|c| !c.is_ascii_digit())?;
        let line = &self.cells[first..first + self.shown().count()];
        if line.iter().all(|cell| cell.text.chars().all(|c| c == stroke)) { Some(stroke) } else { None }
    }

    /// Whether it could lie between boards that are `width` wide. A row of dots could only as part of a ring.
    pub fn is_filler(&self, width: usize) -> bool {
        let shown = self.shown().count();
        if shown == 0 || (self.is_tail && shown < LEAST_CELLS_AFTER_A_PROMPT) {
            return true;
        }
        self.stroke().is_some_and(|stroke| shown >= width.max(2) && (stroke != '.' || shown > width))
    }

    /// The cell in this column, which is blank past the end of the row.
    pub fn cell(&self, col: usize) -> Cell {
        self.cells.get(col).cloned().unwrap_or_else(|| {
            let column = self.cells.last().map_or(1, |last| last.place.1 + 1);
            Cell { text: BLANK.to_owned(), place: (self.line, column) }
        })
    }

    /// The text of [`cell`](Self::cell), without a copy.
    pub fn text(&self, col: usize) -> &str {
        self.cells.get(col).map_or(BLANK, |cell| &cell.text)
    }

    /// Whether all that it shows are dashes, such as may stand for empty squares.
    fn is_all_dashes(&self) -> bool {
        self.shown().all(|cell| ["-", "_", "~", "--", "__", "—"].contains(&cell.text.as_str()))
    }
}

/// Rows that follow one another and are equally wide.
#[derive(Clone, Debug)]
pub struct Block {
    pub rows: Vec<Row>,
    /// Whether cells past the end of a row are blanks, so that the rows need not be equally long.
    pub is_padded: bool,
}

impl Block {
    pub fn width(&self) -> usize {
        self.rows.iter().map(|row| row.cells.len()).max().unwrap_or(0)
    }

    /// Whether it is more than a number, a stroke or a short remark.
    pub fn is_drawn(&self) -> bool {
        if self.rows.len() > 1 {
            return self.width() > 1;
        }
        let row = &self.rows[0];
        let is_stroke = row.stroke().is_some_and(|stroke| stroke != '.');
        let is_remark = row.is_tail && row.cells.len() < LEAST_CELLS_AFTER_A_PROMPT;
        self.width() > 2 && !is_stroke && !is_remark
    }

    /// Whether one character runs all the way round it.
    fn has_ring(&self) -> bool {
        let [top, _, _, .., bottom] = &self.rows[..] else { return false };
        let width = self.width();
        width > 2
            && top.stroke().is_some_and(|stroke| stroke != '.' && bottom.stroke() == Some(stroke))
            && self.rows.iter().all(|row| row.text(0) == top.text(0) && row.text(width - 1) == top.text(0))
    }

    /// The block as one board, less a ring around it.
    pub fn frame(&self) -> Frame {
        let ring = usize::from(self.has_ring());
        let rows = &self.rows[ring..self.rows.len() - ring];
        frame_of(rows, ring, self.width() - 2 * ring)
    }

    /// Whether the piece before it ends in enough of its symbols to be a row.
    pub fn follows_marks(&self, pieces: &[Piece]) -> bool {
        let before = pieces[..self.rows[0].piece].last().map_or("", |piece| &piece.text);
        let symbols: String = self.rows.iter().flat_map(Row::shown).map(|cell| cell.text.as_str()).collect();
        let marks = before.chars().rev().filter(|&c| !is_separator(c));
        marks.take_while(|&c| symbols.contains(c)).count() >= self.width()
    }
}

/// The board in `width` columns of `rows`, from the column `left`.
pub fn frame_of(rows: &[Row], left: usize, width: usize) -> Frame {
    Frame { rows: rows.iter().map(|row| (left..left + width).map(|col| row.cell(col)).collect()).collect() }
}

/// What a blank line means.
#[derive(Clone, Copy, PartialEq)]
enum BlankLines {
    PartBoards,
    LieInsideBoards,
}

/// Groups rows into blocks. `None` stands for a piece that is not a row.
fn grouped(rows: &[Option<&Row>], spacing: Spacing, blank_lines: BlankLines) -> Vec<Block> {
    let is_padded = spacing.is_counted();
    let mut blocks = Vec::new();
    let mut open: Option<Block> = None;
    for &row in rows {
        let Some(row) = row else {
            blocks.extend(open.take());
            continue;
        };
        let is_blank = if is_padded { row.is_empty } else { row.cells.is_empty() };
        if is_blank && blank_lines == BlankLines::PartBoards {
            blocks.extend(open.take());
            continue;
        }
        // Only where cells can be blank is a blank line a row of the board.
        if is_blank && !is_padded {
            continue;
        }
        match &mut open {
            Some(block) if is_padded || block.rows[0].cells.len() == row.cells.len() => block.rows.push(row.clone()),
            _ => blocks.extend(open.replace(Block { rows: vec![row.clone()], is_padded })),
        }
    }
    blocks.extend(open);
    blocks
}

/// The ways to gather `pieces` into blocks. A line of dashes may be a border or a row of empty squares, and a blank
/// line may part two boards or lie inside one.
pub fn groupings(pieces: &[Piece], spacing: Spacing) -> Vec<Vec<Block>> {
    let rows: Vec<Option<Row>> =
        pieces.iter().enumerate().map(|(index, piece)| Row::read(index, piece, spacing)).collect();
    let ruled: Vec<bool> = pieces.iter().map(|piece| !piece.is_prose && is_ruled(&piece.text)).collect();
    let widths: BTreeSet<usize> =
        rows.iter().flatten().filter(|row| !ruled[row.piece]).map(|row| row.cells.len()).collect();

    let mut with_dashes = Vec::new();
    let mut without_dashes = Vec::new();
    for (row, &is_ruled) in rows.iter().map(Option::as_ref).zip(&ruled) {
        if !is_ruled {
            with_dashes.push(row);
            without_dashes.push(row);
        } else if row.is_some_and(|row| widths.contains(&row.cells.len()) && row.is_all_dashes()) {
            with_dashes.push(row);
        }
    }
    let mut selections = vec![with_dashes, without_dashes];
    selections.dedup_by_key(|selection| selection.len());

    let has_blank_lines = rows.iter().flatten().any(|row| row.is_empty || row.cells.is_empty());
    let mut groupings = Vec::new();
    for selection in &selections {
        groupings.push(grouped(selection, spacing, BlankLines::PartBoards));
        if has_blank_lines {
            groupings.push(grouped(selection, spacing, BlankLines::LieInsideBoards));
        }
    }
    groupings
}
