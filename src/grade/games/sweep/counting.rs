//! Wrong ways to count the mines around a square. `mkfield` shares them.

use crate::board::Board;
use crate::grade::games::inputs::AROUND;
use crate::grade::games::mistake::{Mistake, Prediction};
use crate::puzzle::sweep::{Symbols, annotate};

type Square = (isize, isize);
/// Whether the square at the first place counts a mine at the second, which may be off the board.
type Sees = fn(&Board, Square, Square) -> bool;

fn is_inner(field: &Board, (row, col): Square) -> bool {
    (1..field.rows() as isize - 1).contains(&row) && (1..field.cols() as isize - 1).contains(&col)
}

pub fn wrapped(field: &Board, (row, col): Square) -> bool {
    field.at(row.rem_euclid(field.rows() as isize), col.rem_euclid(field.cols() as isize))
}

pub fn wrapped_at_start(field: &Board, (row, col): Square) -> bool {
    row < field.rows() as isize && col < field.cols() as isize && wrapped(field, (row, col))
}

pub const RIGHT: Sees = |field, _, (row, col)| field.at(row, col);

pub const WRONG: [(&str, Sees); 6] = [
    ("no-diagonals", |field, own, (row, col)| (own.0 == row || own.1 == col) && field.at(row, col)),
    ("wraps-edges", |field, _, other| wrapped(field, other)),
    ("negative-index", |field, _, other| wrapped_at_start(field, other)),
    ("skips-border", |field, own, (row, col)| is_inner(field, own) && field.at(row, col)),
    ("skips-border", |field, _, other| is_inner(field, other) && field.at(other.0, other.1)),
    ("skips-first-row", |field, _, (row, col)| row > 0 && col > 0 && field.at(row, col)),
];

/// Those that only the rules judge names.
pub const ALSO_WRONG: [(&str, Sees); 3] = [
    ("skips-last-row", |field, _, (row, col)| row + 1 < field.rows() as isize && field.at(row, col)),
    ("skips-last-row", |field, _, (row, col)| col + 1 < field.cols() as isize && field.at(row, col)),
    ("skips-last-row", |field, _, (row, col)| {
        row + 1 < field.rows() as isize && col + 1 < field.cols() as isize && field.at(row, col)
    }),
];

pub fn count(field: &Board, sees: Sees, (row, col): (usize, usize)) -> u32 {
    let own = (row as isize, col as isize);
    AROUND.iter().filter(|(down, right)| sees(field, own, (own.0 + down, own.1 + right))).count() as u32
}

/// The counting mistakes, for an assignment whose input `field` turns into mines.
pub fn mistakes<'a>(field: impl Fn(&str) -> Option<Board> + Copy + 'a, symbols: Symbols) -> Vec<Mistake<'a>> {
    let print = move |input: &str, sees: Sees| {
        let field = field(input)?;
        Some(field.draw(|row, col| match count(&field, sees, (row, col)) {
            _ if field.get(row, col) => symbols.mine.into(),
            0 => symbols.zero.into(),
            mines => (b'0' + mines as u8).into(),
        }))
    };
    let square_only = Mistake::new("square-only", move |input| {
        field(input).map(|field| {
            if field.rows() == field.cols() {
                Prediction::Prints(annotate(&field, symbols))
            } else {
                Prediction::MostlyFails
            }
        })
    });
    WRONG
        .into_iter()
        .map(|(id, sees)| Mistake::printing(id, move |input| print(input, sees)))
        .chain([square_only])
        .collect()
}
