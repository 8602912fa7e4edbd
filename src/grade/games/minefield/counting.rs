//! Ways to count the mines around a square, right and wrong.

use crate::board::Board;
use crate::grade::games::boards::{
    NEIGHBOUR_STEPS, SignedSquare, Square, is_full_by_negative_index, is_full_wrapping, signed,
};
use crate::grade::games::mistake::{Mistake, Prediction};
use crate::puzzle::sweep::{Symbols, annotate};

/// Whether the square at the first place counts a mine at the second, which may be off the board.
type CountsMine = fn(&Board, SignedSquare, SignedSquare) -> bool;

fn is_inner(field: &Board, (row, col): SignedSquare) -> bool {
    (1..field.rows() as isize - 1).contains(&row) && (1..field.cols() as isize - 1).contains(&col)
}

pub const RIGHT: CountsMine = |field, _, (row, col)| field.at(row, col);

/// The wrong ways, by the ids of their mistakes.
pub const WRONG: [(&str, CountsMine); 6] = [
    ("no-diagonals", |field, centre, (row, col)| (centre.0 == row || centre.1 == col) && field.at(row, col)),
    ("wraps-edges", |field, _, neighbour| is_full_wrapping(field, neighbour)),
    ("negative-index", |field, _, neighbour| is_full_by_negative_index(field, neighbour)),
    ("skips-border", |field, centre, (row, col)| is_inner(field, centre) && field.at(row, col)),
    ("skips-border", |field, _, (row, col)| is_inner(field, (row, col)) && field.at(row, col)),
    ("skips-first-row", |field, _, (row, col)| row > 0 && col > 0 && field.at(row, col)),
];

/// The wrong ways that only the rules judge names.
pub const WRONG_UNDER_RULES: [(&str, CountsMine); 3] = [
    ("skips-last-row", |field, _, (row, col)| row + 1 < field.rows() as isize && field.at(row, col)),
    ("skips-last-row", |field, _, (row, col)| col + 1 < field.cols() as isize && field.at(row, col)),
    ("skips-last-row", |field, _, (row, col)| {
        row + 1 < field.rows() as isize && col + 1 < field.cols() as isize && field.at(row, col)
    }),
];

/// How many mines a program that counts in this way finds around `square`.
pub fn mines_around(field: &Board, counts_mine: CountsMine, square: Square) -> u32 {
    let (row, col) = signed(square);
    let neighbours = NEIGHBOUR_STEPS.iter().map(|(down, right)| (row + down, col + right));
    neighbours.filter(|&neighbour| counts_mine(field, (row, col), neighbour)).count() as u32
}

fn draw_counts(field: &Board, counts_mine: CountsMine, symbols: Symbols) -> String {
    field.draw(|row, col| {
        if field.get(row, col) {
            return symbols.mine.into();
        }
        match mines_around(field, counts_mine, (row, col)) {
            0 => symbols.zero.into(),
            mines => (b'0' + mines as u8).into(),
        }
    })
}

/// The counting mistakes, for an assignment whose inputs `field_of` turns into mines.
pub fn mistakes<'a>(field_of: impl Fn(&str) -> Option<Board> + Copy + 'a, symbols: Symbols) -> Vec<Mistake<'a>> {
    let mut mistakes = Vec::new();
    for (id, counts_mine) in WRONG {
        mistakes.push(Mistake::printing(id, move |input| Some(draw_counts(&field_of(input)?, counts_mine, symbols))));
    }
    mistakes.push(Mistake::new("square-only", move |input| {
        let field = field_of(input)?;
        if field.rows() == field.cols() {
            Some(Prediction::Prints(annotate(&field, symbols)))
        } else {
            Some(Prediction::MostlyFails)
        }
    }));
    mistakes
}
