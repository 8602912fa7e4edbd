//! What a solution's runs show of its settings.

use crate::grade::games::setting_candidates::{
    Proof, SettingCandidates, commonest as usual, distinct, integer as whole, table as option,
};
use crate::grade::reading::drawn_boards;
use crate::grade::reading::transcript::Transcript;

pub fn of(seen: &[Transcript]) -> Vec<SettingCandidates> {
    let walks: Vec<_> = seen.iter().map(|seen| drawn_boards(&seen.screen())).collect();
    let side = usual(walks.iter().flatten().map(|frame| frame.rows.len()));
    let (lengths, end) = (distinct(walks.iter().map(Vec::len)), |edge: &str, steps| {
        option([("edge", edge.into()), ("steps", whole(steps))])
    });
    // The start and the end may each have a frame of their own.
    let longest = lengths.iter().copied().max().unwrap_or(0);
    let limits =
        [1, 0, 2].map(|spare| end(if lengths.len() == 1 { "wall" } else { "fall" }, longest.saturating_sub(spare)));
    let ends = (lengths.len() > 1).then(|| end("fall", 0)).into_iter().chain(limits);
    vec![
        // The grid may stand inside a ring.
        SettingCandidates::of("size", Proof::First, side.into_iter().flat_map(|side| [side, side - 2]).map(whole)),
        SettingCandidates::joint(&["edge", "steps"], Proof::First, ends),
    ]
}
