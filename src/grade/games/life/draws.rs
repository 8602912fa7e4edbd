//! The random draws that a start is tested on for fairness.

use super::settings::Life;
use crate::board::Board;
use crate::grade::judge::fairness::{self, Series, UNTESTED};
use crate::grade::model::rules::Draw;

fn either(first: &str, second: &str, is_place: bool) -> Series {
    Series::even([first, second].map(str::to_owned).into_iter(), is_place)
}

/// The series of places. On a grid of any size, all that is known is that opposite parts are equally likely.
fn series_of_places(game: &Life) -> Vec<Series> {
    if !game.has_free_size() {
        return Series::squares(game.rows, game.cols);
    }
    vec![
        either("the top half", "the bottom half", false),
        either("the first row", "the last row", true),
        either("the left half", "the right half", false),
        either("the first column", "the last column", true),
    ]
}

/// The series of places, and then that of live and dead squares if the density is set.
pub fn series(game: &Life) -> Vec<Series> {
    let mut series = series_of_places(game);
    if let Some(density) = game.density {
        series.push(Series::event("a live cell", density));
    }
    series
}

/// The draws of a cell at `index` along a side of `length`, in the series of its `halves` and the one after that.
fn add_draws_along(draws: &mut Vec<Draw>, halves: usize, index: usize, length: usize) {
    let from_the_end = length - 1 - index;
    let half = usize::from(index > from_the_end);
    if index != from_the_end {
        draws.push((halves, half));
    }
    if index.min(from_the_end) == 0 {
        draws.push((halves + 1, half));
    }
}

/// The draws that the places of the live cells make.
pub fn of_places(game: &Life, start: &Board) -> Vec<Draw> {
    if !game.has_free_size() {
        return start.full_squares().flat_map(fairness::square).collect();
    }
    let mut draws = Vec::new();
    for (row, col) in start.full_squares() {
        add_draws_along(&mut draws, 0, row, game.rows);
        add_draws_along(&mut draws, 2, col, game.cols);
        // Two starts may agree in their halves, and must still be told apart.
        draws.push((UNTESTED, row * game.cols + col));
    }
    draws
}

/// The draws of live and dead that the squares make, if the density is set.
pub fn of_density(game: &Life, start: &Board) -> Vec<Draw> {
    if game.density.is_none() {
        return Vec::new();
    }
    let series = series_of_places(game).len();
    start.squares().map(|(row, col)| (series, usize::from(!start.get(row, col)))).collect()
}

/// A start that is not surely shown cannot be tested for fairness, but it still tells one run from another.
pub fn leave_untested(draws: &mut [Draw]) {
    for (series, _) in draws {
        *series = UNTESTED;
    }
}
