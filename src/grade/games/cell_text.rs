//! The texts in the cells of a board that a program printed.

use super::setting_candidates::commonest;
use crate::grade::reading::Cell;

/// The text that most of `cells` have.
pub fn commonest_text<'f>(cells: impl Iterator<Item = &'f Cell>) -> Option<&'f str> {
    commonest(cells.map(|cell| cell.text.as_str()))
}

/// What a cell shows, for a message.
pub fn describe_cell(cell: &Cell) -> &str {
    if cell.is_blank() { "a blank" } else { &cell.text }
}
