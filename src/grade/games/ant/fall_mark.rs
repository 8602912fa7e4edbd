//! Finds the `X` that marks where the ant fell. Its square lies just off the grid, so its row or its column is -1 or
//! the grid's size.

use std::sync::LazyLock;

use regex::Regex;

use crate::grade::games::boards::{SignedSquare, Square};
use crate::grade::games::cell_text::commonest_text;
use crate::grade::model::outcome::Place;
use crate::grade::reading::{Frame, Screen};
use crate::grade::regex;

/// How many lines above and below an `X` are looked at for the border that it interrupts.
const BORDER_LINES: usize = 4;
/// A border may lie between the grid and an `X` above or below it.
const MOST_LINES_AWAY: usize = 2;

/// Whether `square` is on the outermost ring of `frame`.
pub fn is_on_ring(frame: &Frame, (row, col): Square) -> bool {
    let last = frame.rows.len() - 1;
    row == 0 || col == 0 || row == last || col == last
}

pub fn without_ring(frame: &Frame) -> Frame {
    let last = frame.rows.len() - 1;
    Frame { rows: frame.rows[1..last].iter().map(|row| row[1..last].to_vec()).collect() }
}

/// The marks on the ring of each frame: an `X`, or anything else that the first frame does not have there.
pub fn marks_on_rings(frames: &[Frame]) -> Vec<Vec<SignedSquare>> {
    let first = &frames[0];
    let ring_symbol =
        commonest_text(first.cells().filter(|(square, _)| is_on_ring(first, *square)).map(|(_, cell)| cell));
    let mut marks_by_frame = Vec::new();
    for frame in frames {
        let mut marks = Vec::new();
        for ((row, col), cell) in frame.cells() {
            if !is_on_ring(first, (row, col)) || Some(cell.text.as_str()) == ring_symbol {
                continue;
            }
            if cell.text.eq_ignore_ascii_case("x") || cell.text != first.rows[row][col].text {
                marks.push((row as isize - 1, col as isize - 1));
            }
        }
        marks_by_frame.push(marks);
    }
    marks_by_frame
}

fn has_word(line: &[char]) -> bool {
    static WORD: LazyLock<Regex> = LazyLock::new(|| regex(r"\pL{2}"));
    WORD.is_match(&String::from_iter(line))
}

/// The line and column, from 0, of the last `X` that is not among words.
fn find_last_x(lines: &[Vec<char>]) -> Option<(usize, usize)> {
    for (row, line) in lines.iter().enumerate().rev() {
        if let Some(col) = line.iter().position(|c| matches!(c, 'X' | 'x'))
            && !has_word(line)
        {
            return Some((row, col));
        }
    }
    None
}

fn occurrences(characters: &[char], wanted: char) -> usize {
    characters.iter().filter(|&&c| c == wanted).count()
}

/// The character of the border that the `X` at this line and column interrupts, if there is one.
fn border_under(lines: &[Vec<char>], row: usize, col: usize) -> Option<char> {
    // The border runs down the X's column if it stands beside a row, and else along its line.
    let border: Vec<char> = if lines[row].iter().any(char::is_ascii_digit) {
        let nearby = lines.iter().take(row + BORDER_LINES + 1).skip(row.saturating_sub(BORDER_LINES));
        nearby.filter(|line| !has_word(line)).filter_map(|line| line.get(col).copied()).collect()
    } else {
        lines[row].clone()
    };
    let strokes = border.iter().copied().filter(|c| !c.is_alphanumeric() && !c.is_whitespace());
    let stroke = strokes.max_by_key(|&stroke| occurrences(&border, stroke))?;
    // A line between frames may cross the column too, but a border is most of it.
    if 3 * occurrences(&border, stroke) > occurrences(&border, ' ') { Some(stroke) } else { None }
}

/// The screen with its last `X` painted out, and where that was. An `X` in a drawn border, or with no border at
/// all, spoils the rows' shape, so it is found by its position instead.
pub fn without_last_x(screen: &Screen) -> Option<(Screen, Place)> {
    let mut lines: Vec<Vec<char>> = screen.text().lines().map(|line| line.chars().collect()).collect();
    let (row, col) = find_last_x(&lines)?;
    lines[row][col] = border_under(&lines, row, col).unwrap_or(' ');
    let text = lines.into_iter().map(|line| String::from_iter(line) + "\n").collect();
    Some((screen.edited(text), (row + 1, col + 1)))
}

/// The square of `row` that is nearest to a column of the screen.
fn nearest_col(frame: &Frame, row: usize, screen_column: usize) -> Option<isize> {
    let cells = &frame.rows[row];
    let col = (0..cells.len()).min_by_key(|&col| cells[col].place.1.abs_diff(screen_column))?;
    Some(col as isize)
}

/// Which square beside `frame` lies at a line and column of the screen.
pub fn square_beside(frame: &Frame, (line, column): Place) -> Option<SignedSquare> {
    let size = frame.rows.len();
    let top_line = frame.rows[0][0].place.0;
    let bottom_line = frame.rows[size - 1][0].place.0;
    match frame.rows.iter().position(|row| row[0].place.0 == line) {
        Some(row) if column < frame.rows[row][0].place.1 => Some((row as isize, -1)),
        Some(row) if column > frame.rows[row][size - 1].place.1 => Some((row as isize, size as isize)),
        None if line < top_line && top_line - line <= MOST_LINES_AWAY => Some((-1, nearest_col(frame, 0, column)?)),
        None if line > bottom_line && line - bottom_line <= MOST_LINES_AWAY => {
            Some((size as isize, nearest_col(frame, size - 1, column)?))
        }
        _ => None,
    }
}
