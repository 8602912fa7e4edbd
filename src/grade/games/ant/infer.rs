//! What the runs of a solution to the ant show of its settings.

use toml::Table;

use crate::grade::games::setting_candidates::{Proof, SettingCandidates, commonest, distinct, integer, table};
use crate::grade::reading::transcript::Transcript;
use crate::grade::reading::{Frame, drawn_boards};

fn ending(edge: &str, steps: usize) -> Table {
    table([("edge", edge.into()), ("steps", integer(steps))])
}

fn endings(walks: &[Vec<Frame>]) -> Vec<Table> {
    let lengths = distinct(walks.iter().map(Vec::len));
    let longest = lengths.iter().copied().max().unwrap_or(0);
    let mut endings = Vec::new();
    if lengths.len() > 1 {
        endings.push(ending("fall", 0));
    }
    let edge = if lengths.len() == 1 { "wall" } else { "fall" };
    // The start and the end may each have a frame of their own.
    for spare_frames in [1, 0, 2] {
        endings.push(ending(edge, longest.saturating_sub(spare_frames)));
    }
    endings
}

pub fn candidates(runs: &[Transcript]) -> Vec<SettingCandidates> {
    let walks: Vec<Vec<Frame>> = runs.iter().map(|run| drawn_boards(&run.screen())).collect();
    let sizes = match commonest(walks.iter().flatten().map(|frame| frame.rows.len())) {
        // The grid may stand inside a ring.
        Some(side) => vec![integer(side), integer(side - 2)],
        None => Vec::new(),
    };
    vec![
        SettingCandidates::of("size", Proof::First, sizes),
        SettingCandidates::joint(&["edge", "steps"], Proof::First, endings(&walks)),
    ]
}
