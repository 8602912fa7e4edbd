//! The known mistakes in making a minefield.

use super::cases::Request;
use crate::board::Board;
use crate::dice::Dice;
use crate::grade::games::boards::{place_overlapping, transposed};
use crate::grade::games::minefield::counting;
use crate::grade::games::mistake::{Hint, Mistake, Prediction};
use crate::puzzle::mkfield::{SYMBOLS, place};
use crate::puzzle::sweep::annotate;

/// A program that counts rightly, but places its mines with `place_mines(rows, cols, mines, dice)`.
fn misplacing(id: &'static str, place_mines: fn(usize, usize, usize, &mut Dice) -> Board) -> Mistake<'static> {
    Mistake::printing(id, move |input| {
        let request = Request::read(input).ok()?;
        let field = place_mines(request.rows, request.cols, request.mines, &mut Dice::new(request.seed()?));
        Some(annotate(&field, SYMBOLS))
    })
}

fn place_column_first(rows: usize, cols: usize, mines: usize, dice: &mut Dice) -> Board {
    transposed(&place(cols, rows, mines, dice))
}

fn never_refusing(input: &str) -> Option<Prediction> {
    match Request::read(input).ok()?.field() {
        Some(field) => Some(Prediction::Prints(annotate(&field, SYMBOLS))),
        None => Some(Prediction::Fails),
    }
}

pub fn all() -> Vec<Mistake<'static>> {
    let mut mistakes = vec![
        misplacing("overlapping-mines", place_overlapping),
        misplacing("column-drawn-first", place_column_first),
        Mistake::new("no-space-check", never_refusing),
    ];
    mistakes.extend(counting::mistakes(|input| Request::read(input).ok()?.field(), SYMBOLS));
    mistakes
}

pub const HINTS: &[Hint] = &[
    ("overlapping-mines", "there are too few mines, because two can land on the same square."),
    ("no-space-check", "there are more mines than squares, and you do not say so."),
    ("column-drawn-first", "the mines are misplaced, because you draw the column before the row."),
];
