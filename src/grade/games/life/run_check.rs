//! Checks one run of Life whose frames have been read as boards.

use std::ops::Range;

use super::settings::Life;
use super::{start_check, step_check};
use crate::board::Board;
use crate::grade::model::rules::Observations;
use crate::grade::reading::Reading;
use crate::text::plural;

/// Where no end is set, fewer frames than this do not show a run.
const LEAST_FRAMES: usize = 3;

/// Which of `boards` are generations. The grid may be shown before its cells are placed and while they are typed, and
/// the first and the last frame may be shown twice.
fn generations_among(game: &Life, boards: &[Board]) -> Range<usize> {
    let later_frames = game.later_frames();
    let mut range = 0..boards.len();
    if let Some(position) = start_check::position_of_typed_start(game, boards).filter(|&position| position > 1) {
        range.start = position;
    } else if boards.len() > 1 && boards[0].count() == 0 && boards[1].count() > 0 {
        range.start += 1;
    }
    if range.len() > later_frames.max(1) && boards[range.start] == boards[range.start + 1] {
        range.start += 1;
    }
    if let [_, .., before_last, last] = &boards[range.clone()]
        && before_last == last
    {
        let is_surplus = range.len() > later_frames + 1;
        if is_surplus || range.len() > later_frames && game.next_frame(last) != *last {
            range.end -= 1;
        }
    }
    range
}

/// Whether the run stops early because nothing new would come, as a program may.
fn has_settled(game: &Life, boards: &[Board]) -> bool {
    let [earlier @ .., last] = boards else { return false };
    if earlier.is_empty() || boards.len() >= game.later_frames().max(LEAST_FRAMES) {
        return false;
    }
    earlier.contains(last) || boards.contains(&game.next_frame(last))
}

fn check_length(game: &Life, boards: &[Board], is_cut: bool, observed: &mut Observations) {
    if has_settled(game, boards) {
        return;
    }
    let later_frames = game.later_frames();
    let frames = plural(boards.len(), "frame");
    if later_frames == 0 {
        if boards.len() < LEAST_FRAMES {
            observed.fail("steps", format!("it shows only {frames}"));
        }
    } else if !is_cut && !(later_frames..=later_frames + 1).contains(&boards.len()) {
        let expected = plural(later_frames, if game.show_every == 1 { "generation" } else { "more frame" });
        let is_one_out = [later_frames - 1, later_frames + 2].contains(&boards.len());
        observed
            .fail("generations", format!("it shows {frames}, not the start and {expected}"))
            .blame(is_one_out, "generation-off-by-one");
        observed.distance += 1;
    }
}

/// Checks `all_boards`, one for each frame of `reading`. If the output `is_cut`, more frames would have come.
pub fn check(game: &Life, reading: &Reading, all_boards: &[Board], is_cut: bool) -> Observations {
    let range = generations_among(game, all_boards);
    let boards = &all_boards[range.clone()];
    let mut observed = Observations::default();
    start_check::check_random_start(game, &reading.prose[range.start], boards, &mut observed);
    step_check::check(game, boards, &reading.frames, range.start, &mut observed);
    check_length(game, boards, is_cut, &mut observed);
    if game.file.is_some() {
        start_check::check_start_from_file(game, boards, &mut observed);
    } else if game.later_frames() == 1 && boards.len() == 1 {
        // The start need not be shown, so the one frame may be right, but there is nothing to check it against.
        observed.unseen.push("steps");
    } else if boards.len() == 1 || boards[0].count() == 0 {
        observed.fail("steps", "no generation is shown that follows from another");
    }
    game.rules_off.drop_breaches(&mut observed);
    observed
}
