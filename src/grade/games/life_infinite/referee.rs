//! Finds the generations in an output, drawn or listed, and has their shapes checked.

use std::collections::BTreeSet;
use std::sync::LazyLock;

use regex::Regex;

use super::cases::Request;
use super::listed_cells;
use super::plane::{Cells, Window, shape_of};
use super::settings::LifeInfinite;
use super::shape_check::ExpectedShapes;
use crate::grade::games::boards::signed;
use crate::grade::model::outcome::ask_teacher;
use crate::grade::model::rules::{Observations, Ruling};
use crate::grade::reading::{BLANK, Frame, Reading, Screen, Search};
use crate::grade::regex;

/// The distance of a failure that has nothing to make it believable.
const UNBELIEVABLE: usize = usize::MAX;
/// A board with more symbols than this is decoration.
const MOST_SYMBOLS: usize = 5;

fn is_plainly_a_board(frame: &Frame) -> bool {
    let symbols = frame.symbols();
    frame.rows.len() > 1 && symbols.len() == 2 && !symbols.contains(BLANK)
}

fn is_plainly_empty(frame: &Frame) -> bool {
    frame.rows.len() > 2 && frame.symbols() == BTreeSet::from(["."])
}

/// Checks the frames of `reading`, supposing that `alive` is the symbol of a live cell.
fn check_with_symbol(expected: &ExpectedShapes<'_>, reading: &Reading, alive: &str) -> Observations {
    let mut shown: Vec<Cells> = Vec::new();
    for frame in &reading.frames {
        let live_cells = frame.cells().filter(|(_, cell)| cell.text == alive);
        shown.push(shape_of(live_cells.map(|(square, _)| signed(square))));
    }
    shown.retain(|cells| !cells.is_empty());
    let mut observed = expected.check(&shown);
    // A failure is believed if the input is among the frames, or if they are plainly boards.
    let is_believable = shown.first() == expected.shapes.first()
        || shown.len() == reading.frames.len() && reading.frames.iter().any(is_plainly_a_board)
        || reading.frames.iter().all(is_plainly_empty);
    if !observed.breaches.is_empty() && !is_believable {
        observed.distance = UNBELIEVABLE;
    }
    observed
}

fn check_reading(expected: &ExpectedShapes<'_>, reading: &Reading) -> Observations {
    let mut symbols: BTreeSet<&str> = reading.frames.iter().flat_map(Frame::symbols).collect();
    symbols.retain(|symbol| ![BLANK, "."].contains(symbol));
    // No cell shows the empty text, so that stands for frames in which nothing is alive.
    let attempts = symbols.into_iter().chain([""]).map(|alive| check_with_symbol(expected, reading, alive));
    attempts.min_by_key(|observed| (observed.breaches.len(), observed.distance)).unwrap_or_default()
}

fn check_drawn_frames(expected: &ExpectedShapes<'_>, screen: &Screen) -> Option<Observations> {
    let search = Search {
        shapes: &[],
        is_board: &|frame| frame.symbols().len() <= MOST_SYMBOLS,
        check: &|reading| Ok(check_reading(expected, reading)),
        size_rule: "generations",
    };
    search.run(screen)?.ok().filter(|observed| observed.distance != UNBELIEVABLE)
}

/// Checks listed cells with their rows first, and with their columns first.
fn check_listed_frames(expected: &ExpectedShapes<'_>, screen: &Screen) -> Vec<Observations> {
    let frames = listed_cells::frames_in(screen.as_printed());
    if frames.is_empty() {
        return Vec::new();
    }
    let rows_first: Vec<Cells> = frames.iter().map(|cells| shape_of(cells.iter().copied())).collect();
    let cols_first: Vec<Cells> =
        frames.iter().map(|cells| shape_of(cells.iter().map(|&(col, row)| (row, col)))).collect();
    vec![expected.check(&rows_first), expected.check(&cols_first)]
}

/// Whether the headings give places in the handout's words that are not the handout's places.
fn has_other_places(text: &str, history: &[Cells]) -> bool {
    static HEADING: LazyLock<Regex> =
        LazyLock::new(|| regex(r"Generation ([0-9]+) \(row (-?[0-9]+), column (-?[0-9]+)\)"));
    HEADING.captures_iter(text).any(|heading| {
        let generation = heading[1].parse::<usize>().ok().and_then(|number| history.get(number));
        let corner = generation.and_then(|cells| Window::around(cells)).map(|window| (window.top, window.left));
        corner != heading[2].parse().ok().zip(heading[3].parse().ok())
    })
}

pub fn check_output(game: &LifeInfinite, request: &Request, screen: &Screen) -> Ruling {
    let expected = ExpectedShapes::new(game, request);
    let attempts = check_drawn_frames(&expected, screen).into_iter().chain(check_listed_frames(&expected, screen));
    let nearest = attempts.min_by_key(|observed| {
        let is_unexplained = observed.breaches.iter().any(|breach| breach.mistakes.is_empty());
        (observed.breaches.len(), is_unexplained, observed.distance)
    });
    match nearest {
        Some(observed)
            if observed.breaches.is_empty() && has_other_places(screen.text(), &request.right_history(game)) =>
        {
            ask_teacher("the shapes are right, but the headings put them in other places")
        }
        Some(observed) => Ok(observed),
        None if expected.shapes.iter().all(Vec::is_empty) && screen.text().contains("(empty)") => {
            Ok(Observations::default())
        }
        None => ask_teacher("no generations were found"),
    }
}
