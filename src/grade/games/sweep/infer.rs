//! What the runs of a solution to Minesweeper show of its settings.

use super::settings::Sweep;
use crate::grade::games::setting_candidates::{Proof, SettingCandidates, table};
use crate::grade::reading::drawn_boards;
use crate::grade::reading::transcript::Transcript;

/// The values of `header` and `many` that go together.
const INPUT_FORMS: [(&str, bool); 5] =
    [("rows cols", true), ("rows cols", false), ("rows", true), ("rows", false), ("none", false)];

pub fn candidates(game: &Sweep, runs: &[Transcript]) -> Vec<SettingCandidates> {
    let input_forms = INPUT_FORMS.map(|(header, many)| table([("header", header.into()), ("many", many.into())]));
    // A program for one field passes with many too, but it ends before their last line is typed.
    let reads_last_line =
        runs.iter().flat_map(|run| &run.turns).any(|turn| Some(turn.typed.as_str()) == game.last_line());
    let last_board = runs.first().and_then(|run| drawn_boards(&run.screen()).pop());
    let prints_zeros = last_board.is_some_and(|board| board.symbols().contains("0"));
    vec![
        SettingCandidates::joint(&["header", "many"], Proof::First, input_forms),
        SettingCandidates::of("many", Proof::First, [reads_last_line]),
        SettingCandidates::of("mine", Proof::First, ["*", "#", "X", "x", "M"]),
        SettingCandidates::of("zero", Proof::First, [if prints_zeros { "0" } else { "." }]),
    ]
}
