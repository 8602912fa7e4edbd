//! What a solution's runs show of its settings.

use toml::Table;

use crate::grade::games::cell_text::commonest_text as commonest;
use crate::grade::games::setting_candidates::{
    Proof, SettingCandidates, commonest as usual, distinct, integer as whole, rounded_density as round_share,
    table as option,
};
use crate::grade::reading::transcript::{End, Role, Transcript};
use crate::grade::reading::{Frame, drawn_boards};

/// Runs that are too long to be read to their end may have one of these lengths.
const LONG_RUNS: [usize; 4] = [25, 30, 50, 100];

/// A random start that fits the first frame of each run, unless they are all alike.
fn random_start(runs: &[Vec<Frame>]) -> Option<Table> {
    // Most cells die, so the last frame tells which symbol is the dead one.
    let dead = commonest(runs.iter().filter_map(|frames| frames.last()).flat_map(Frame::cells).map(|(_, cell)| cell))?;
    let alive =
        |frame: &Frame| frame.cells().filter(|(_, cell)| cell.text != dead).map(|(at, _)| at).collect::<Vec<_>>();
    let starts: Vec<_> =
        runs.iter().filter_map(|frames| frames.iter().map(alive).find(|alive| !alive.is_empty())).collect();
    let squares = runs.iter().flatten().next()?.cells().count() * starts.len();
    (distinct(&starts).len() > 1).then(|| match distinct(starts.iter().map(Vec::len))[..] {
        [cells] => option([("start", "cells".into()), ("cells", whole(cells))]),
        _ => option([
            ("start", "density".into()),
            ("density", round_share(starts.iter().map(Vec::len).sum(), squares).into()),
        ]),
    })
}

pub fn of(seen: &[Transcript]) -> Vec<SettingCandidates> {
    let runs: Vec<Vec<Frame>> = seen.iter().map(|seen| drawn_boards(&seen.screen())).collect();
    // Until the start is known, the grid must not be held to a number of cells.
    let shape = usual(runs.iter().flatten().map(Frame::shape)).map(|(rows, cols)| {
        option([("rows", whole(rows)), ("cols", whole(cols)), ("cells", whole(50.min(rows * cols - 1)))])
    });
    let is_typed = seen.iter().any(|seen| seen.count(Role::Move(0)) > 0);
    let chosen = ["any", "typed"].into_iter().skip(is_typed.into()).map(|start| option([("start", start.into())]));
    let starts = random_start(&runs).filter(|_| !is_typed).into_iter().chain(chosen);
    let frames = runs.iter().map(Vec::len).max().unwrap_or(0);
    let lengths = match seen.first() {
        Some(first) if first.end == End::Cut => LONG_RUNS.to_vec(),
        Some(first) if first.end == End::Left || first.count(Role::Leave) > 0 => Vec::new(),
        _ => vec![frames.max(2) - 1, frames],
    };
    let mut asks = SettingCandidates::asks(seen);
    // A size that no words explain may be both sides at once.
    let sides = [&["rows", "cols", "generations"][..], &["rows", "cols"], &["size"]];
    asks.options
        .extend(sides.into_iter().filter(|_| frames == 0).map(|names| option([("asks", names.to_vec().into())])));
    vec![
        asks,
        SettingCandidates::joint(&["rows", "cols", "cells"], Proof::First, shape),
        SettingCandidates::joint(&["start", "cells", "density"], Proof::First, starts),
        SettingCandidates::of("edge", Proof::Only, ["dead", "wrap"]),
        SettingCandidates::of("generations", Proof::First, lengths.into_iter().chain([0]).map(whole)),
        SettingCandidates::joint(&["density"], Proof::None, []),
    ]
}
