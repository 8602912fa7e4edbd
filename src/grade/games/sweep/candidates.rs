//! What a solution's runs show of its settings.

use super::Sweep;
use crate::grade::games::setting_candidates::{Proof, SettingCandidates, option};
use crate::grade::reading::drawn_boards;
use crate::grade::reading::transcript::Transcript;

pub fn of(game: &Sweep, seen: &[Transcript]) -> Vec<SettingCandidates> {
    let headers = [("rows cols", true), ("rows cols", false), ("rows", true), ("rows", false), ("none", false)];
    let headers = headers.map(|(header, many)| option([("header", header.into()), ("many", many.into())]));
    // A program for one field passes with many too, but it ends before their last line is typed.
    let reads_on = seen.iter().flat_map(|seen| &seen.turns).any(|turn| Some(turn.typed.as_str()) == game.last_line());
    let boards = seen.iter().take(1).flat_map(|seen| drawn_boards(&seen.screen()));
    let has_noughts = boards.last().is_some_and(|board| board.symbols().contains("0"));
    vec![
        SettingCandidates::joint(&["header", "many"], Proof::First, headers),
        SettingCandidates::of("many", Proof::First, [reads_on]),
        SettingCandidates::of("mine", Proof::First, ["*", "#", "X", "x", "M"]),
        SettingCandidates::of("zero", Proof::First, [if has_noughts { "0" } else { "." }]),
    ]
}
