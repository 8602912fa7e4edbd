//! The known mistakes in Minesweeper.

use super::cases;
use super::settings::Sweep;
use crate::board::Board;
use crate::grade::games::minefield::counting;
use crate::grade::games::mistake::{Hint, Mistake};
use crate::puzzle::sweep::{Symbols, annotate};

/// The models print one bare field, so they say nothing of an assignment with many.
fn modelled_field(game: &Sweep, input: &str) -> Option<Board> {
    if game.many { None } else { cases::read_one_field(game, input).ok() }
}

pub fn all(game: &Sweep) -> Vec<Mistake<'_>> {
    let mut mistakes = counting::mistakes(|input| modelled_field(game, input), game.symbols());
    if game.zero != '0' {
        let with_zeros = Symbols { zero: b'0', ..game.symbols() };
        mistakes.push(Mistake::printing("zero-for-dot", move |input| {
            Some(annotate(&modelled_field(game, input)?, with_zeros))
        }));
    }
    mistakes
}

pub const HINTS: &[Hint] = &[
    ("no-diagonals", "you count only the squares above, below, left and right. Diagonal squares are neighbours too."),
    ("wraps-edges", "you count a neighbour on the opposite edge. Nothing lies beyond an edge."),
    (
        "negative-index",
        "the top row and the left column see the opposite edge. Index -1 is the last element in Python, not an error.",
    ),
    (
        "skips-border",
        "the squares in the outer rows and columns are left out. They have fewer neighbours, but they count.",
    ),
    ("skips-first-row", "the first row and the first column are never counted as neighbours. Index 0 is on the board."),
    (
        "square-only",
        "the result is wrong, though every square board is right. The numbers of rows and of columns can differ.",
    ),
    ("zero-for-dot", "you print 0 where a square has no mine around it. The handout asks for another character there."),
    ("skips-last-row", "the last row or the last column is never counted as a neighbour. Is a bound one too small?"),
];
