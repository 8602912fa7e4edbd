//! Finds the size that a program has chosen for its grid, where the handout leaves that open.

use std::collections::BTreeSet;

use super::settings::{Life, SMALLEST_SIDE, Start};
use crate::grade::games::cell_text::commonest_text;
use crate::grade::reading::{BLANK, Frame, Screen, drawn_boards};

/// Whether the top row is all of the rarer symbol, as it is where a border is drawn with that of a live cell.
fn may_include_a_border(frame: &Frame) -> bool {
    let top_row = &frame.rows[0];
    let commonest = commonest_text(frame.rows[1..frame.rows.len() - 1].iter().flatten());
    top_row.iter().all(|cell| Some(cell.text.as_str()) != commonest)
}

/// The game on the grid that `screen` plainly shows. A lone board may be several frames with nothing between them,
/// and blank cells do not show where a grid ends, so neither of those gives a size.
pub fn game_shown(game: &Life, screen: &Screen) -> Option<Life> {
    let frames = drawn_boards(screen);
    let [first, _, ..] = &frames[..] else { return None };
    let (rows, cols) = first.shape();
    let symbols: BTreeSet<&str> = frames.iter().flat_map(Frame::symbols).collect();
    let is_plain = symbols.len() == 2 && !symbols.contains(BLANK) && !may_include_a_border(first);
    let has_room = game.kind_of_start() != Start::Cells || game.cells < rows * cols;
    (is_plain && has_room && rows.min(cols) >= SMALLEST_SIDE).then(|| game.with_found_size((rows, cols)))
}
