//! Checks the first frame of a run against the kind of start that the settings name.

use std::sync::LazyLock;

use regex::Regex;

use super::cases::start_of;
use super::draws;
use super::given_starts::{self, GIVEN_STARTS};
use super::settings::{Life, Start};
use crate::board::Board;
use crate::grade::model::rules::{Breach, Observations};
use crate::grade::regex;
use crate::text::plural;

/// How many starts are stepped once, to see how many lone cells a first generation can have.
const STARTS_MEASURED: u64 = 400;

fn lone_cells(game: &Life, board: &Board) -> usize {
    let stepper = game.stepper();
    board.full_squares().filter(|&square| stepper.neighbours(board, square) == 0).count()
}

/// A random scatter has many lone cells, and the generation after it few.
fn looks_scattered(game: &Life, board: &Board) -> bool {
    let threshold = game.measured.lone_cells_of_a_start.get_or_init(|| {
        let first_generations = (0..STARTS_MEASURED).map(|seed| game.stepper().next(&start_of(game, seed)));
        first_generations.map(|board| lone_cells(game, &board)).max().unwrap_or(0).max(2)
    });
    lone_cells(game, board) >= *threshold
}

fn announces_the_start(heading: &str) -> bool {
    static START: LazyLock<Regex> = LazyLock::new(|| {
        regex(r"(?i)(?:\b(?:gen\w*|step|turn|day|tick)\W*0|\b(?:initial|start(?:ing)?)(?: \w+)?)\W*\z")
    });
    START.is_match(heading)
}

/// Checks the number of live cells in the first frame. It tells whether that frame is surely the start.
fn check_cell_count(game: &Life, first: &Board, is_start: bool, observed: &mut Observations) -> bool {
    let placed = first.count();
    if placed == game.cells {
        return is_start || looks_scattered(game, first);
    }
    let message = format!("the first frame has {}, not {}", plural(placed, "live cell"), game.cells);
    let is_scattered = looks_scattered(game, first);
    let is_a_little_short = placed < game.cells && 5 * placed >= 4 * game.cells;
    let mistakes = if is_scattered && is_a_little_short { vec!["overlapping-cells"] } else { Vec::new() };
    if is_start {
        observed.distance += 1;
        observed.fail("cells", message).mistakes = mistakes;
    } else if is_scattered {
        observed.suspect = Some(Breach { rule: "cells", message, mistakes, place: None });
    }
    is_start
}

/// Checks the first of `boards`, which stands under `heading`, and records its draws. It is the start, unless there
/// is a frame too few and it could be generation 1.
pub fn check_random_start(game: &Life, heading: &str, boards: &[Board], observed: &mut Observations) {
    let first = &boards[0];
    let has_a_frame_for_the_start = game.later_frames() > 0 && boards.len() > game.later_frames();
    observed.draws = draws::of_places(game, first);
    let is_surely_the_start = if game.kind_of_start() == Start::Cells {
        // The start may be left out, but only the number of frames can show that it was.
        if first.count() != game.cells && boards.len() != game.later_frames() {
            observed.unseen.push("cells");
        }
        // "Press Enter to start" announces no frame.
        let is_announced = announces_the_start(heading) && !heading.to_lowercase().contains("enter");
        check_cell_count(game, first, has_a_frame_for_the_start || is_announced, observed)
    } else {
        observed.draws.extend(draws::of_density(game, first));
        has_a_frame_for_the_start || announces_the_start(heading)
    };
    if !is_surely_the_start {
        draws::leave_untested(&mut observed.draws);
    }
}

/// The first of `boards` must be the file's board, or the frame after it.
pub fn check_start_from_file(game: &Life, boards: &[Board], observed: &mut Observations) {
    let first = &boards[0];
    let starts: Vec<Board> = (0..GIVEN_STARTS).map(|run| given_starts::for_a_file(game, run)).collect();
    if starts.contains(first) {
        if boards.len() == 1 {
            observed.fail("steps", "it shows the board of the file, and no generation after it");
        }
        return;
    }
    if starts.iter().any(|start| game.next_frame(start) == *first) {
        return;
    }
    observed.distance += first.count();
    let breach = observed.fail("steps", "the first frame is neither the board of the file nor the one that follows it");
    for (id, wrong) in game.stepper().mistakes() {
        breach.blame(starts.iter().any(|start| game.next_frame_by(&wrong, start) == *first), id);
    }
}

/// The boards that a program could make of the typed places of `start`. It may count from 1, take columns first, and
/// count rows from the bottom.
fn readings_of_places(start: &Board) -> Vec<Board> {
    let mut boards = Vec::new();
    for first_index in [0, 1] {
        for (is_from_bottom, has_cols_first) in [(false, false), (true, false), (false, true), (true, true)] {
            boards.push(Board::from_fn(start.rows(), start.cols(), |row, col| {
                let row = if is_from_bottom { start.rows() - 1 - row } else { row };
                let (first, second) = if has_cols_first { (col, row) } else { (row, col) };
                start.at(first as isize + first_index, second as isize + first_index)
            }));
        }
    }
    boards
}

/// Where among `boards` the run begins, with a start that was typed or the frame after it. The grid may be shown before
/// that, as the cells are typed. It is `None` if no run begins so.
pub fn position_of_typed_start(game: &Life, boards: &[Board]) -> Option<usize> {
    /// This many boards may come first whatever they show, as an example does.
    const MOST_OTHER_BOARDS: usize = 2;
    if !game.has_typed_start() {
        return None;
    }
    let starts = game.measured.typed_starts.get_or_init(|| {
        let starts = (0..GIVEN_STARTS).flat_map(|run| readings_of_places(&given_starts::to_type(game, run)));
        starts.map(|start| (start.clone(), game.next_frame(&start))).collect()
    });
    let position_of = |(start, following): &(Board, Board)| {
        let is_a_part = |board: &Board| board.full_squares().all(|(row, col)| start.get(row, col));
        let position = boards.iter().position(|board| board == start || board == following)?;
        (position <= MOST_OTHER_BOARDS || boards[..position].iter().all(is_a_part)).then_some(position)
    };
    starts.iter().filter_map(position_of).min()
}
