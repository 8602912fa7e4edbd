//! Life one cell at a time, rightly and in the usual wrong ways. Both Life assignments use it.

use crate::board::Board;
use crate::grade::games::boards::{
    NEIGHBOUR_STEPS, SignedSquare, Square, is_full_by_negative_index, is_full_wrapping, signed,
};
use crate::puzzle::life::Rule;

/// What a cell sees past an edge.
#[derive(Clone, Copy, PartialEq)]
pub enum Beyond {
    Dead,
    Wraps,
    /// Only the top and the left edge wrap, as index -1 does in Python.
    NegativeIndex,
}

/// One way to make the next generation.
#[derive(Clone, Copy)]
pub struct Stepper {
    rule: Rule,
    pub beyond: Beyond,
    in_place: bool,
    counts_self: bool,
    /// The steps to the squares that it counts. One that is `None` has been left out.
    steps: [Option<SignedSquare>; 8],
}

impl Stepper {
    pub fn new(rule: Rule, beyond: Beyond) -> Self {
        Self { rule, beyond, in_place: false, counts_self: false, steps: NEIGHBOUR_STEPS.map(Some) }
    }

    /// The wrong ways, by the ids of their mistakes.
    pub fn mistakes(self) -> Vec<(&'static str, Self)> {
        let mut mistakes =
            vec![("in-place", Self { in_place: true, ..self }), ("counts-self", Self { counts_self: true, ..self })];
        if self.beyond == Beyond::Dead {
            mistakes.push(("wraps-edges", Self { beyond: Beyond::Wraps, ..self }));
            mistakes.push(("negative-index", Self { beyond: Beyond::NegativeIndex, ..self }));
        }
        mistakes
    }

    /// Every way to miss one neighbour, or to take another for it.
    pub fn with_a_wrong_neighbour(self) -> Vec<Self> {
        let mut steppers = Vec::new();
        for missed in 0..self.steps.len() {
            for (other, &step) in self.steps.iter().enumerate() {
                let mut wrong = self;
                wrong.steps[missed] = if other == missed { None } else { step };
                steppers.push(wrong);
            }
        }
        steppers
    }

    fn sees_alive(&self, board: &Board, square: SignedSquare) -> bool {
        match self.beyond {
            Beyond::Dead => board.at(square.0, square.1),
            Beyond::Wraps => is_full_wrapping(board, square),
            Beyond::NegativeIndex => is_full_by_negative_index(board, square),
        }
    }

    /// How many live neighbours it counts for `square`.
    pub fn neighbours(&self, board: &Board, square: Square) -> usize {
        let (row, col) = signed(square);
        let around =
            self.steps.iter().flatten().filter(|(down, right)| self.sees_alive(board, (row + down, col + right)));
        around.count() + usize::from(self.counts_self && board.at(row, col))
    }

    pub fn next(&self, board: &Board) -> Board {
        let mut next = board.clone();
        for (row, col) in board.squares() {
            let neighbours = self.neighbours(if self.in_place { &next } else { board }, (row, col));
            next.set(row, col, self.rule.lives(board.get(row, col), neighbours));
        }
        next
    }

    /// Generation 0 and all after it.
    pub fn history(self, start: Board) -> impl Iterator<Item = Board> {
        std::iter::successors(Some(start), move |board| Some(self.next(board)))
    }
}

/// A way to be one out in the generations that are shown.
#[derive(Clone, Copy)]
pub struct OffByOne {
    /// How many generations come before the first that is shown.
    pub skipped: usize,
    extra_frames: isize,
    /// The number in the first heading.
    pub first_number: usize,
}

impl OffByOne {
    pub fn all() -> Vec<Self> {
        let mut ways = Vec::new();
        for (skipped, extra_frames) in [(0, -1), (0, 1), (1, 0), (1, -1)] {
            for first_number in [0, 1] {
                ways.push(Self { skipped, extra_frames, first_number });
            }
        }
        ways.push(Self { skipped: 0, extra_frames: 0, first_number: 1 });
        ways
    }

    /// How many frames it shows, where the start and `generations` more are right.
    pub fn frames(self, generations: usize) -> usize {
        (generations + 1).saturating_add_signed(self.extra_frames)
    }
}
