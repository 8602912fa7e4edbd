//! Live cells on the plane, and their generations.

use crate::board::Board;
use crate::grade::games::boards::{SignedSquare, signed};
use crate::grade::games::life::stepper::Stepper;

/// Live cells, in reading order.
pub type Cells = Vec<SignedSquare>;

/// A part of the plane.
#[derive(Clone, Copy)]
pub struct Window {
    pub top: isize,
    pub left: isize,
    rows: usize,
    cols: usize,
}

impl Window {
    /// The smallest window that holds all the `cells`, if there are any.
    pub fn around(cells: &[SignedSquare]) -> Option<Self> {
        let top = cells.iter().map(|cell| cell.0).min()?;
        let bottom = cells.iter().map(|cell| cell.0).max()?;
        let left = cells.iter().map(|cell| cell.1).min()?;
        let right = cells.iter().map(|cell| cell.1).max()?;
        Some(Self { top, left, rows: bottom.abs_diff(top) + 1, cols: right.abs_diff(left) + 1 })
    }

    fn with_margin(self, margin: usize) -> Self {
        Self {
            top: self.top - margin as isize,
            left: self.left - margin as isize,
            rows: self.rows + 2 * margin,
            cols: self.cols + 2 * margin,
        }
    }

    /// The window as a board. It must hold all the `cells`.
    pub fn board_of(self, cells: &[SignedSquare]) -> Board {
        let mut board = Board::new(self.rows, self.cols);
        for (row, col) in cells {
            board.fill(row.abs_diff(self.top), col.abs_diff(self.left));
        }
        board
    }

    fn cells_of(self, board: &Board) -> Cells {
        board.full_squares().map(signed).map(|(row, col)| (row + self.top, col + self.left)).collect()
    }
}

/// Where a program keeps its cells.
#[derive(Clone, Copy)]
pub enum Storage {
    /// The input's rectangle and no more.
    InputOnly,
    /// The live cells' rectangle, and one more on each side, anew at each step.
    Growing,
    /// A fixed grid with room to spare.
    Padded,
}

/// The first `count` generations.
pub fn history(start: &Board, stepper: Stepper, storage: Storage, count: usize) -> Vec<Cells> {
    let input = Window { top: 0, left: 0, rows: start.rows(), cols: start.cols() };
    let mut history = vec![input.cells_of(start)];
    while history.len() < count {
        let cells = &history[history.len() - 1];
        let window = match storage {
            Storage::InputOnly => input,
            Storage::Growing => Window::around(cells).map_or(input, |window| window.with_margin(1)),
            Storage::Padded => input.with_margin(count),
        };
        history.push(window.cells_of(&stepper.next(&window.board_of(cells))));
    }
    history.truncate(count);
    history
}

/// The cells in reading order, moved to the top left.
pub fn shape_of(cells: impl IntoIterator<Item = SignedSquare>) -> Cells {
    let mut cells: Cells = cells.into_iter().collect();
    cells.sort_unstable();
    let Some(window) = Window::around(&cells) else { return cells };
    cells.into_iter().map(|(row, col)| (row - window.top, col - window.left)).collect()
}

pub fn shapes_of(history: Vec<Cells>) -> Vec<Cells> {
    history.into_iter().map(shape_of).collect()
}
