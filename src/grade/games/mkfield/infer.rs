//! What the runs of a solution that makes minefields show of its settings.

use super::referee::mine_count;
use crate::grade::games::setting_candidates::{
    Proof, SettingCandidates, commonest, distinct, integer, rounded_density, table,
};
use crate::grade::reading::transcript::Transcript;
use crate::grade::reading::{Frame, drawn_boards};

/// After the usual, the shortest come first: a program can ignore a value too many, but not do without one.
const ASKS: [&[&str]; 8] = [
    &["rows", "cols", "mines"],
    &[],
    &["size"],
    &["mines"],
    &["rows", "cols"],
    &["size", "mines"],
    &["size", "density"],
    &["rows", "cols", "density"],
];

/// The settings of a program that asks for `asks`, with all else read off the `fields` that it printed.
fn settings_with(asks: &[&str], fields: &[Frame]) -> toml::Table {
    let mut settings = table([("asks", asks.to_vec().into())]);
    if !asks.contains(&"rows") && !asks.contains(&"size") {
        let (rows, cols) = commonest(fields.iter().map(Frame::shape)).unwrap_or_default();
        settings.extend(table([("rows", integer(rows)), ("cols", integer(cols))]));
    }
    if asks.contains(&"mines") || asks.contains(&"density") {
        return settings;
    }
    if let [always] = distinct(fields.iter().map(mine_count))[..] {
        settings.extend(table([("mines", integer(always))]));
    } else {
        let mines = fields.iter().map(mine_count).sum();
        let squares = fields.iter().map(|field| field.cells().count()).sum();
        settings.extend(table([("density", rounded_density(mines, squares).into())]));
    }
    settings
}

pub fn candidates(runs: &[Transcript]) -> Vec<SettingCandidates> {
    let fields: Vec<Frame> = runs.iter().filter_map(|run| drawn_boards(&run.screen()).pop()).collect();
    let options = ASKS.map(|asks| settings_with(asks, &fields));
    vec![
        SettingCandidates::joint(&["asks", "rows", "cols", "mines", "density"], Proof::First, options),
        SettingCandidates::of("refusal", Proof::First, [true, false]),
        SettingCandidates::unprovable("density"),
        SettingCandidates::unprovable("max_size"),
    ]
}
