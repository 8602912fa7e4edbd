//! The inputs of Life on a grid, and their answers.

use super::settings::{GridEdge, Life};
use crate::board::Board;
use crate::dice::Dice;
use crate::grade::games::boards::place_overlapping;
use crate::grade::games::inputs::{NamedInput, first_seed, only_seed, seed_cases};
use crate::puzzle::life::{self, Edge, Options};
use crate::puzzle::mkfield::place;
use crate::text::Result;

pub fn start_of(game: &Life, seed: u64) -> Board {
    place(game.rows, game.cols, game.cells, &mut Dice::new(seed))
}

/// The start of a program that does not draw again when a square is alive already.
pub fn overlapping_start_of(game: &Life, seed: u64) -> Board {
    place_overlapping(game.rows, game.cols, game.cells, &mut Dice::new(seed))
}

fn has_opposite_corners(game: &Life, seed: u64) -> bool {
    let start = start_of(game, seed);
    start.get(0, 0) && start.get(game.rows - 1, game.cols - 1)
}

/// Whether cells are born on the top edge and on the right edge in the first step.
fn has_births_on_the_edges(game: &Life, seed: u64) -> bool {
    let start = start_of(game, seed);
    let next = game.stepper().next(&start);
    let births: Vec<_> = next.full_squares().filter(|&(row, col)| !start.get(row, col)).collect();
    births.iter().any(|&(row, _)| row == 0) && births.iter().any(|&(_, col)| col == game.cols - 1)
}

fn last_population(game: &Life, seed: u64) -> usize {
    game.stepper().history(start_of(game, seed)).nth(game.generations).map_or(0, |last| last.count())
}

pub fn named(game: &Life) -> Vec<NamedInput> {
    seed_cases([
        ("example", Some(42)),
        ("same-square-drawn-twice", first_seed(|seed| overlapping_start_of(game, seed).count() + 2 < game.cells)),
        ("opposite-corners", first_seed(|seed| has_opposite_corners(game, seed))),
        ("births-on-the-edges", (0..100).find(|&seed| has_births_on_the_edges(game, seed))),
        ("dwindles", (100..130).min_by_key(|&seed| last_population(game, seed))),
        ("thrives", (100..130).max_by_key(|&seed| last_population(game, seed))),
    ])
}

pub fn answer(game: &Life, input: &str) -> Result<String> {
    let options = Options {
        rows: Some(game.rows as u64),
        cols: Some(game.cols as u64),
        cells: Some(game.cells as u64),
        generations: Some(game.generations as u64),
        seed: Some(only_seed(input)?),
        edge: Some(if game.edge == GridEdge::Wrap { Edge::Wrap } else { Edge::Dead }),
        rule: Some(game.rule.text()),
        ..Options::default()
    };
    life::transcript("", &options)
}
