//! The known mistakes in Life on a grid.

use super::cases::{overlapping_start_of, start_of};
use super::settings::Life;
use super::stepper::OffByOne;
use crate::board::Board;
use crate::grade::games::inputs::only_seed;
use crate::grade::games::mistake::{Hint, Mistake};

fn print_frames(boards: impl Iterator<Item = Board>, first_number: usize) -> String {
    let mut frames = Vec::new();
    for (number, board) in (first_number..).zip(boards) {
        frames.push(format!("Generation {number}\n{}", board.to_text('*', '.')));
    }
    frames.join("\n")
}

/// A mistake whose output follows from the seed.
fn printing_by_seed<'a>(id: &'static str, print: impl Fn(u64) -> String + 'a) -> Mistake<'a> {
    Mistake::printing(id, move |input| only_seed(input).ok().map(&print))
}

pub fn all(game: &Life) -> Vec<Mistake<'_>> {
    let right = game.stepper();
    let frames = game.generations + 1;
    let mut mistakes = Vec::new();
    for (id, wrong) in right.mistakes() {
        mistakes
            .push(printing_by_seed(id, move |seed| print_frames(wrong.history(start_of(game, seed)).take(frames), 0)));
    }
    for way in OffByOne::all() {
        mistakes.push(printing_by_seed("generation-off-by-one", move |seed| {
            let shown = right.history(start_of(game, seed)).skip(way.skipped).take(way.frames(game.generations));
            print_frames(shown, way.first_number)
        }));
    }
    mistakes.push(printing_by_seed("overlapping-cells", move |seed| {
        print_frames(right.history(overlapping_start_of(game, seed)).take(frames), 0)
    }));
    mistakes
}

pub const HINTS: &[Hint] = &[
    (
        "in-place",
        "cells see neighbours that have already changed. Every cell's fate depends on the old generation alone.",
    ),
    ("counts-self", "a live cell is counted among its own neighbours."),
    ("overlapping-cells", "the start has too few live cells, because two can land on the same square."),
    ("generation-off-by-one", "each step is right, but the generations shown are one too few, too many or too late."),
    ("wrong-neighbour", "one of the eight neighbours is missed, or another is counted in its place."),
    (
        "wrong-rule",
        "the neighbours are counted rightly, but the conditions for living and dying are not the handout's.",
    ),
];
