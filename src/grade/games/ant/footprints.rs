//! Follows a walk that only marks the squares where the ant has been, and does not count its visits.

use super::grid::{Grid, are_adjacent, direction_between};
use crate::grade::games::boards::{Square, signed, square_name};
use crate::grade::games::cell_text::commonest_text;
use crate::grade::judge::fairness::UNTESTED;
use crate::grade::model::rules::{Draw, Observations};
use crate::grade::reading::Frame;

struct Footprints {
    grid: Grid,
    /// The squares that have been marked so far.
    marked: Vec<Square>,
    /// The marks do not tell on which of them the ant stands, so every square that it could be on is followed.
    possible_squares: Vec<Square>,
}

impl Footprints {
    /// Whether the ant can be on `to` one frame later. The last frame may repeat the one before.
    fn can_reach(&self, to: Square, is_last_frame: bool) -> bool {
        let may_stay = is_last_frame || self.grid.is_at_wall(to);
        self.possible_squares.iter().any(|&from| are_adjacent(from, to) || from == to && may_stay)
    }

    /// The draw that took the ant to one of `next_squares`. A step can be told if at most one neighbour was marked.
    /// That is known before the step is drawn, so leaving out the others bends no count.
    fn draw_leading_to(&self, next_squares: &[Square]) -> Option<Draw> {
        let (&[from], &[to]) = (&self.possible_squares[..], next_squares) else { return None };
        let marked_neighbours = self.marked.iter().filter(|&&other| are_adjacent(from, other)).count();
        if self.grid.is_on_edge(from) || marked_neighbours > 1 {
            return None;
        }
        Some((0, direction_between(from, signed(to))?))
    }
}

/// Checks the start and the steps, and records the draws.
pub fn follow(frames: &[Frame], grid: Grid, observed: &mut Observations) {
    let unmarked = commonest_text(frames[0].cells().map(|(_, cell)| cell));
    let mut footprints = Footprints { grid, marked: Vec::new(), possible_squares: Vec::new() };
    for (number, frame) in (1..).zip(frames) {
        let is_last_frame = number == frames.len();
        let marks: Vec<Square> =
            frame.cells().filter(|(_, cell)| Some(cell.text.as_str()) != unmarked).map(|(square, _)| square).collect();
        let new_marks: Vec<Square> =
            marks.iter().copied().filter(|square| !footprints.marked.contains(square)).collect();

        let is_start = footprints.marked.is_empty();
        if is_start && !new_marks.is_empty() && !new_marks.iter().any(|&square| grid.is_centre(square)) {
            let start = square_name(new_marks[0]);
            observed.fail("start", format!("frame {number}: the ant starts in {start}, not in the centre"));
        }
        let next_squares = match new_marks[..] {
            _ if is_start => new_marks.clone(),
            [] => marks.into_iter().filter(|&square| footprints.can_reach(square, is_last_frame)).collect(),
            [only] if footprints.can_reach(only, is_last_frame) => vec![only],
            _ => Vec::new(),
        };

        if !is_last_frame {
            observed.draws.extend(footprints.draw_leading_to(&next_squares));
        }
        observed.draws.extend(new_marks.iter().map(|(row, col)| (UNTESTED, row * grid.size + col)));
        footprints.marked.extend(new_marks);
        footprints.possible_squares = next_squares;
        if footprints.possible_squares.is_empty() && !footprints.marked.is_empty() {
            observed.fail("steps", format!("frame {number} is not one step on from the frame before"));
            return;
        }
    }
}
