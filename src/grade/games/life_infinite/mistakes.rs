//! The known mistakes in Life on the plane.

use super::cases::Request;
use super::plane::{Cells, Storage, Window, history};
use super::settings::LifeInfinite;
use crate::grade::games::life::stepper::{Beyond, OffByOne, Stepper};
use crate::grade::games::mistake::{Hint, Mistake};

/// The wrong ways to step, by the ids of their mistakes.
pub fn wrong_ways(game: &LifeInfinite) -> Vec<(&'static str, Stepper, Storage)> {
    let mut ways = vec![("bounded-plane", game.stepper(), Storage::InputOnly)];
    for (id, stepper) in game.stepper().mistakes() {
        if stepper.beyond == Beyond::Dead {
            ways.push((id, stepper, Storage::Growing));
            ways.push((id, stepper, Storage::Padded));
        } else {
            ways.push((id, stepper, Storage::InputOnly));
        }
    }
    ways
}

fn print_frame(number: usize, cells: &Cells) -> String {
    let Some(window) = Window::around(cells) else { return format!("Generation {number} (empty)\n") };
    let rows = window.board_of(cells).to_text('*', '.');
    format!("Generation {number} (row {}, column {})\n{rows}", window.top, window.left)
}

fn print_frames(history: &[Cells], first_number: usize) -> String {
    let frames: Vec<String> = (first_number..).zip(history).map(|(number, cells)| print_frame(number, cells)).collect();
    frames.join("\n")
}

pub fn all(game: &LifeInfinite) -> Vec<Mistake<'_>> {
    let mut mistakes = Vec::new();
    for (id, stepper, storage) in wrong_ways(game) {
        mistakes.push(Mistake::printing(id, move |input| {
            let request = Request::read(input).ok()?;
            Some(print_frames(&history(&request.start, stepper, storage, request.generations + 1), 0))
        }));
    }
    for way in OffByOne::all() {
        mistakes.push(Mistake::printing("generation-off-by-one", move |input| {
            let request = Request::read(input).ok()?;
            let count = way.skipped + way.frames(request.generations);
            let generations = history(&request.start, game.stepper(), Storage::Growing, count);
            Some(print_frames(&generations[way.skipped..], way.first_number))
        }));
    }
    mistakes
}

pub const HINTS: &[Hint] =
    &[("bounded-plane", "the pattern is cut off at the edge of the input. The plane has no edge.")];
