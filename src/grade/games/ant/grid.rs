//! The geometry of the ant's grid.

use crate::grade::games::boards::{SignedSquare, Square, signed};
use crate::puzzle::ant::DIRECTIONS;

/// An index into [`DIRECTIONS`].
pub type Direction = usize;

/// The direction that leads from one square to the next, if they touch.
pub fn direction_between(from: Square, to: SignedSquare) -> Option<Direction> {
    let (row, col) = signed(from);
    DIRECTIONS.iter().position(|&(_, step)| step == (to.0 - row, to.1 - col))
}

pub fn are_adjacent(from: Square, to: Square) -> bool {
    direction_between(from, signed(to)).is_some()
}

#[derive(Clone, Copy)]
pub struct Grid {
    pub size: usize,
    pub has_walls: bool,
}

impl Grid {
    /// A grid of even size has four squares in its centre.
    pub fn is_centre(self, (row, col): Square) -> bool {
        let middle = (self.size - 1) / 2..=self.size / 2;
        middle.contains(&row) && middle.contains(&col)
    }

    pub fn is_on_edge(self, (row, col): Square) -> bool {
        row.min(col) == 0 || row.max(col) + 1 == self.size
    }

    /// Whether a wall could keep the ant on `square` for a move.
    pub fn is_at_wall(self, square: Square) -> bool {
        self.has_walls && self.is_on_edge(square)
    }

    /// The direction in which a square lies off the grid, if it does.
    pub fn side_of(self, (row, col): SignedSquare) -> Option<Direction> {
        let size = self.size as isize;
        [row < 0, row >= size, col < 0, col >= size].into_iter().position(|is_past| is_past)
    }

    /// Whether a step from `square` in `direction` leaves the grid.
    pub fn leads_off(self, square: Square, direction: Direction) -> bool {
        let (row, col) = signed(square);
        let (_, (down, right)) = DIRECTIONS[direction];
        self.side_of((row + down, col + right)).is_some()
    }
}
