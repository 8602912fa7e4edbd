//! The starts that the grader chooses, for a program that has them typed or reads them from a file.

use super::settings::{Life, SMALLEST_SIDE};
use crate::board::Board;
use crate::dice::Dice;
use crate::puzzle::mkfield::place;

/// How many different starts are given.
pub const GIVEN_STARTS: usize = 6;

/// A typed start lies in a square patch with a side of at most this, so that there is not much to type.
const LARGEST_PATCH: usize = 8;

/// A start for a file. It fills the grid, so that every edge is tried.
pub fn for_a_file(game: &Life, run: usize) -> Board {
    place(game.rows, game.cols, game.rows * game.cols / 3, &mut Dice::new((run % GIVEN_STARTS) as u64))
}

/// A start to type. Its places are good whether a program counts them from 0 or from 1, and rows or columns first.
pub fn to_type(game: &Life, run: usize) -> Board {
    let shorter_side = if game.has_free_size() { SMALLEST_SIDE } else { game.rows.min(game.cols) };
    let side = (shorter_side - 1).min(LARGEST_PATCH);
    let patch = place(side, side, side * side * 2 / 5, &mut Dice::new(run as u64));
    // Every other run lies against the far edges.
    let offset = if run.is_multiple_of(2) { 1 } else { (shorter_side - side) as isize };
    let rows = game.rows.max(SMALLEST_SIDE);
    let cols = game.cols.max(SMALLEST_SIDE);
    Board::from_fn(rows, cols, |row, col| patch.at(row as isize - offset, col as isize - offset))
}
