//! A board as it was printed.

use std::collections::BTreeSet;

/// The text of a cell that shows nothing.
pub const BLANK: &str = " ";

/// A board's rows and columns.
pub type Shape = (usize, usize);

/// One square as it was printed.
#[derive(Clone, Debug)]
pub struct Cell {
    /// What it shows, without padding.
    pub text: String,
    /// Its line and column on the screen, from 1.
    pub place: (usize, usize),
}

impl Cell {
    /// The number that it shows, if it is just a number.
    pub fn number(&self) -> Option<u32> {
        let digits = self.text.strip_suffix(".0").or(self.text.strip_suffix('.')).unwrap_or(&self.text);
        if digits.starts_with('+') {
            return None;
        }
        digits.parse().ok()
    }

    /// Whether it shows nothing.
    pub fn is_blank(&self) -> bool {
        self.text == BLANK
    }
}

/// One board in the output.
#[derive(Clone, Debug)]
pub struct Frame {
    /// Its cells, row by row.
    pub rows: Vec<Vec<Cell>>,
}

impl Frame {
    /// Its rows and columns.
    pub fn shape(&self) -> Shape {
        (self.rows.len(), self.rows.first().map_or(0, Vec::len))
    }

    /// Every cell, with its row and column.
    pub fn cells(&self) -> impl Iterator<Item = ((usize, usize), &Cell)> {
        self.rows
            .iter()
            .enumerate()
            .flat_map(|(row, cells)| cells.iter().enumerate().map(move |(col, cell)| ((row, col), cell)))
    }

    /// The different texts of its cells.
    pub fn symbols(&self) -> BTreeSet<&str> {
        // `collect` would sort all the cells first, which is slow when they have only a few texts.
        let mut symbols = BTreeSet::new();
        let alike_cells = self.rows.iter().flat_map(|row| row.chunk_by(|one, next| one.text == next.text));
        symbols.extend(alike_cells.map(|cells| cells[0].text.as_str()));
        symbols
    }
}
