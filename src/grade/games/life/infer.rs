//! What the runs of a solution to Life show of its settings.

use toml::Table;

use crate::grade::games::boards::Square;
use crate::grade::games::cell_text::commonest_text;
use crate::grade::games::setting_candidates::{
    Proof, SettingCandidates, commonest, distinct, integer, rounded_density, table,
};
use crate::grade::reading::transcript::{End, Role, Transcript};
use crate::grade::reading::{Frame, drawn_boards};

/// Runs that are too long to be read to their end may have one of these lengths.
const LONG_RUNS: [usize; 4] = [25, 30, 50, 100];

fn asks(runs: &[Transcript], most_frames: usize) -> SettingCandidates {
    let mut asks = SettingCandidates::asks(runs);
    // A program that showed no grid may have asked for its size in words that are not known.
    if most_frames == 0 {
        for names in [vec!["rows", "cols", "generations"], vec!["rows", "cols"], vec!["size"]] {
            asks.options.push(table([("asks", names.into())]));
        }
    }
    asks
}

fn grid_size(frames_by_run: &[Vec<Frame>]) -> Option<Table> {
    let (rows, cols) = commonest(frames_by_run.iter().flatten().map(Frame::shape))?;
    // Until the start is known, the number of cells only has to fit the grid.
    Some(table([("rows", integer(rows)), ("cols", integer(cols)), ("cells", integer(50.min(rows * cols - 1)))]))
}

fn live_squares(frame: &Frame, dead: &str) -> Vec<Square> {
    frame.cells().filter(|(_, cell)| cell.text != dead).map(|(square, _)| square).collect()
}

/// A random start that fits the first frame of each run, unless they are all alike.
fn random_start(frames_by_run: &[Vec<Frame>]) -> Option<Table> {
    // Most cells die, so the last frame tells which symbol is the dead one.
    let last_frames = frames_by_run.iter().filter_map(|frames| frames.last());
    let dead = commonest_text(last_frames.flat_map(Frame::cells).map(|(_, cell)| cell))?;
    let mut starts = Vec::new();
    for frames in frames_by_run {
        starts.extend(frames.iter().map(|frame| live_squares(frame, dead)).find(|squares| !squares.is_empty()));
    }
    if distinct(&starts).len() < 2 {
        return None;
    }
    if let [cells] = distinct(starts.iter().map(Vec::len))[..] {
        return Some(table([("start", "cells".into()), ("cells", integer(cells))]));
    }
    let area = frames_by_run.iter().flatten().next()?.cells().count();
    let density = rounded_density(starts.iter().map(Vec::len).sum(), area * starts.len());
    Some(table([("start", "density".into()), ("density", density.into())]))
}

fn starts(runs: &[Transcript], frames_by_run: &[Vec<Frame>]) -> Vec<Table> {
    let mut starts = Vec::new();
    let took_typed_cells = runs.iter().any(|run| run.count(Role::Move(0)) > 0);
    if !took_typed_cells {
        starts.extend(random_start(frames_by_run));
        starts.push(table([("start", "any".into())]));
    }
    starts.push(table([("start", "typed".into())]));
    starts
}

fn generation_counts(runs: &[Transcript], most_frames: usize) -> Vec<usize> {
    let mut counts = match runs.first() {
        Some(run) if run.end == End::Cut => LONG_RUNS.to_vec(),
        Some(run) if run.end == End::Left || run.count(Role::Leave) > 0 => Vec::new(),
        _ => vec![most_frames.max(2) - 1, most_frames],
    };
    counts.push(0);
    counts
}

pub fn candidates(runs: &[Transcript]) -> Vec<SettingCandidates> {
    let frames_by_run: Vec<Vec<Frame>> = runs.iter().map(|run| drawn_boards(&run.screen())).collect();
    let most_frames = frames_by_run.iter().map(Vec::len).max().unwrap_or(0);
    vec![
        asks(runs, most_frames),
        SettingCandidates::joint(&["rows", "cols", "cells"], Proof::First, grid_size(&frames_by_run)),
        SettingCandidates::joint(&["start", "cells", "density"], Proof::First, starts(runs, &frames_by_run)),
        SettingCandidates::of("edge", Proof::Only, ["dead", "wrap"]),
        SettingCandidates::of(
            "generations",
            Proof::First,
            generation_counts(runs, most_frames).into_iter().map(integer),
        ),
        SettingCandidates::unprovable("density"),
    ]
}
