//! What the games that are played on a [`Board`] share.

use crate::board::Board;
use crate::dice::Dice;

/// A row and a column, from 0.
pub type Square = (usize, usize);

/// A row and a column that may lie off the board.
pub type SignedSquare = (isize, isize);

/// The eight steps to a square's neighbours.
pub const NEIGHBOUR_STEPS: [SignedSquare; 8] = [(-1, -1), (-1, 0), (-1, 1), (0, -1), (0, 1), (1, -1), (1, 0), (1, 1)];

pub fn signed((row, col): Square) -> SignedSquare {
    (row as isize, col as isize)
}

/// A square as a message names it, counting from 1.
pub fn square_name((row, col): Square) -> String {
    format!("row {}, column {}", row + 1, col + 1)
}

/// Whether a square is full, on a board whose opposite edges are joined.
pub fn is_full_wrapping(board: &Board, (row, col): SignedSquare) -> bool {
    board.at(row.rem_euclid(board.rows() as isize), col.rem_euclid(board.cols() as isize))
}

/// Whether a square is full, where index -1 means the last row or column, as it does in Python.
pub fn is_full_by_negative_index(board: &Board, (row, col): SignedSquare) -> bool {
    row < board.rows() as isize && col < board.cols() as isize && is_full_wrapping(board, (row, col))
}

/// The board with its rows as columns.
pub fn transposed(board: &Board) -> Board {
    Board::from_fn(board.cols(), board.rows(), |row, col| board.get(col, row))
}

/// Fills `count` random squares without checking that they are free, so that some may be filled twice.
pub fn place_overlapping(rows: usize, cols: usize, count: usize, dice: &mut Dice) -> Board {
    let mut board = Board::new(rows, cols);
    for _ in 0..count {
        let (row, col) = dice.place(rows, cols, |_, _| false);
        board.fill(row, col);
    }
    board
}

fn part_of(board: &Board, (top, left): Square, rows: usize, cols: usize) -> Board {
    Board::from_fn(rows, cols, |row, col| board.get(top + row, left + col))
}

/// The board with a part cut off or a square emptied, the smallest first.
pub fn simpler_boards(board: &Board) -> Vec<Board> {
    let rows = board.rows();
    let cols = board.cols();
    let mut simpler = Vec::new();
    for kept in [rows / 2, rows - 1] {
        if kept > 0 {
            simpler.push(part_of(board, (0, 0), kept, cols));
            simpler.push(part_of(board, (rows - kept, 0), kept, cols));
        }
    }
    for kept in [cols / 2, cols - 1] {
        if kept > 0 {
            simpler.push(part_of(board, (0, 0), rows, kept));
            simpler.push(part_of(board, (0, cols - kept), rows, kept));
        }
    }
    simpler.sort_by_key(|board| board.rows() * board.cols());
    for (row, col) in board.full_squares() {
        let mut emptied = board.clone();
        emptied.set(row, col, false);
        simpler.push(emptied);
    }
    simpler
}

/// The lines of `board`, with `separator` between the cells.
pub fn board_lines(board: &Board, full: char, empty: char, separator: &str) -> Vec<String> {
    let mut lines = Vec::new();
    for line in board.to_text(full, empty).lines() {
        let cells: Vec<String> = line.chars().map(String::from).collect();
        lines.push(cells.join(separator));
    }
    lines
}

/// The usual ways to type `board`: packed and spaced, in each pair of symbols for full and empty.
pub fn ways_to_type(board: &Board, symbols: &[(char, char)]) -> Vec<Vec<String>> {
    let mut ways = Vec::new();
    for &(full, empty) in symbols {
        ways.push(board_lines(board, full, empty, ""));
        ways.push(board_lines(board, full, empty, " "));
    }
    ways
}
