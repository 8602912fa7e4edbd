//! Checks one walk whose grids have been found.

use std::ops::RangeInclusive;

use super::closing_words::stated_moves;
use super::doubt::Doubt;
use super::grid::{Direction, Grid, direction_between};
use super::settings::Ant;
use super::{fall, footprints, trail};
use crate::grade::games::boards::{SignedSquare, Square, signed};
use crate::grade::model::rules::{Draw, Observations};
use crate::grade::reading::{Frame, Reading, words};
use crate::text::plural;

fn check_moves(
    game: &Ant,
    reading: &Reading,
    right: RangeInclusive<usize>,
    observed: &mut Observations,
) -> Result<(), Doubt> {
    if game.rules_off.contains("moves") {
        return Ok(());
    }
    let stated = stated_moves(reading);
    if stated.is_empty() {
        if words::spells_a_number(reading.closing()) || !words::all_figures(reading.closing()).is_empty() {
            return Err(Doubt::about_words("the number of moves was not found in the closing words"));
        }
        observed.fail("moves", "the number of moves is not given");
        return Ok(());
    }
    let mut wrong = stated.clone();
    wrong.retain(|&moves| !usize::try_from(moves).is_ok_and(|moves| right.contains(&moves)));
    let Some(moves) = wrong.first() else { return Ok(()) };
    if wrong.len() < stated.len() {
        return Err(Doubt::about_words("the closing words give more than one number of moves"));
    }
    let remark = if right.start() == right.end() { "" } else { ", the fall included" };
    observed.fail("moves", format!("it says {moves} moves, but the frames show {}{remark}", right.end()));
    Ok(())
}

/// A walk of a set length has a frame for each move, and perhaps one for its start and one for its end.
fn check_length(game: &Ant, frames: usize, observed: &mut Observations) {
    if !(game.steps..=game.steps + 2).contains(&frames) {
        observed.fail("steps", format!("it shows {}, for a walk of {} moves", plural(frames, "frame"), game.steps));
    }
}

fn check_footprints(game: &Ant, reading: &Reading, grids: &[Frame]) -> Result<Observations, Doubt> {
    let mut observed = Observations { unseen: vec!["fall"], ..Observations::default() };
    footprints::follow(grids, game.grid(), &mut observed);
    if grids.len() < 2 {
        observed.unseen.push("steps");
    }
    let right_moves = if game.has_walls() {
        check_length(game, grids.len(), &mut observed);
        game.steps..=game.steps
    } else {
        grids.len().saturating_sub(2)..=grids.len() + 1
    };
    check_moves(game, reading, right_moves, &mut observed)?;
    Ok(observed)
}

fn look_alike(one: &Frame, other: &Frame) -> bool {
    one.cells().map(|(_, cell)| &cell.text).eq(other.cells().map(|(_, cell)| &cell.text))
}

/// Only the last frame may have a mark off the grid, though it may be shown twice.
fn check_early_marks(grids: &[Frame], marks: &[Vec<SignedSquare>], observed: &mut Observations) {
    for (index, (grid, marks_of_frame)) in grids.iter().zip(marks).enumerate() {
        if marks_of_frame.is_empty() {
            continue;
        }
        if Some(marks_of_frame) != marks.last() || !look_alike(grid, &grids[grids.len() - 1]) {
            observed.fail("fall", format!("frame {} has a mark off the grid, but the walk goes on", index + 1));
            return;
        }
    }
}

/// Steps from the edge count only if the fall is known. Otherwise a wall has decided some of them, or the step that
/// left the grid is missing from among them.
fn draws(grid: Grid, path: &[Square], fall: Option<Direction>) -> Vec<Draw> {
    let mut directions = Vec::new();
    for step in path.windows(2) {
        if fall.is_some() || !grid.is_on_edge(step[0]) {
            directions.extend(direction_between(step[0], signed(step[1])));
        }
    }
    directions.into_iter().chain(fall).map(|direction| (0, direction)).collect()
}

fn check_counted_walk(
    game: &Ant,
    reading: &Reading,
    grids: &[Frame],
    marks: &[Vec<SignedSquare>],
) -> Result<Observations, Doubt> {
    let (trail, mut observed) = trail::follow(grids, game.grid()).map_err(Doubt::AboutGrids)?;
    if trail.path.len() < 2 {
        observed.unseen.push("steps");
    }
    check_early_marks(grids, marks, &mut observed);
    let last_marks = marks.last().map_or(&[][..], Vec::as_slice);
    let ends_at_the_limit = game.steps > 0 && (game.has_walls() || last_marks.is_empty() && trail.length >= game.steps);
    let mut fall = None;
    if ends_at_the_limit {
        observed.unseen.push("fall");
        check_length(game, grids.len(), &mut observed);
        check_moves(game, reading, game.steps..=game.steps, &mut observed)?;
    } else {
        if !game.rules_off.contains("fall") {
            fall = fall::check(game.grid(), reading, &trail, last_marks, &mut observed)?;
        }
        // The move that leaves the grid may be counted or not.
        check_moves(game, reading, trail.length.saturating_sub(1)..=trail.length, &mut observed)?;
    }
    observed.draws = draws(game.grid(), &trail.path, fall);
    Ok(observed)
}

/// Checks the walk that `grids` show. `marks` holds what each frame shows off its grid, if that has been looked for.
pub fn check(
    game: &Ant,
    reading: &Reading,
    grids: &[Frame],
    marks: &[Vec<SignedSquare>],
) -> Result<Observations, Doubt> {
    let has_counts = grids.iter().flat_map(Frame::cells).any(|(_, cell)| cell.number().is_some());
    let mut observed = if game.rules_off.contains("visits") && !has_counts {
        check_footprints(game, reading, grids)?
    } else {
        check_counted_walk(game, reading, grids, marks)?
    };
    game.rules_off.drop_breaches(&mut observed);
    Ok(observed)
}
