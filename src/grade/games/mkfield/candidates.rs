//! What a solution's runs show of its settings.

use crate::grade::games::setting_candidates::{Proof, SettingCandidates, distinct, option, round_share, usual, whole};
use crate::grade::games::sweep::rules::could_be_mine;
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

pub fn of(seen: &[Transcript]) -> Vec<SettingCandidates> {
    let fields: Vec<Frame> = seen.iter().filter_map(|seen| drawn_boards(&seen.screen()).pop()).collect();
    let mines: Vec<usize> =
        fields.iter().map(|field| field.cells().filter(|(_, cell)| could_be_mine(cell)).count()).collect();
    let density = round_share(mines.iter().sum(), fields.iter().map(|field| field.cells().count()).sum());
    let (rows, cols) = usual(fields.iter().map(Frame::shape)).unwrap_or_default();
    let settings = |asks: &[&str]| {
        let mut settings = option([("asks", asks.to_vec().into())]);
        if !asks.contains(&"rows") && !asks.contains(&"size") {
            settings.extend(option([("rows", whole(rows)), ("cols", whole(cols))]));
        }
        if !asks.contains(&"mines") && !asks.contains(&"density") {
            settings.extend(match distinct(&mines)[..] {
                [&always] => option([("mines", whole(always))]),
                _ => option([("density", density.into())]),
            });
        }
        settings
    };

    vec![
        SettingCandidates::joint(&["asks", "rows", "cols", "mines", "density"], Proof::First, ASKS.map(settings)),
        SettingCandidates::of("refusal", Proof::First, [true, false]),
        SettingCandidates::joint(&["density"], Proof::None, []),
        SettingCandidates::joint(&["max_size"], Proof::None, []),
    ]
}
