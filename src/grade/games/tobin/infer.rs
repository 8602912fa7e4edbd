//! What the runs of a solution that converts to binary show of its settings.

use super::settings::Tobin;
use crate::grade::games::setting_candidates::{Proof, SettingCandidates, integer, numbers_in, opening_text, table};
use crate::grade::reading::transcript::Transcript;

/// A handout that names no largest number is taken to mean a byte.
const USUAL_MAX: usize = 255;
const USUAL_WIDTHS: [usize; 5] = [8, 16, 32, 4, 0];

/// The largest number that the program's prompt names, if that looks like a limit.
fn stated_max(runs: &[Transcript]) -> Option<usize> {
    let numbers = numbers_in(&opening_text(runs), 15..=i32::MAX as usize);
    numbers.into_iter().filter(|max| (max + 1).is_power_of_two() || max.is_multiple_of(100)).max()
}

/// The lengths of the long runs of bits in the first answer.
fn shown_widths(runs: &[Transcript]) -> Vec<usize> {
    let answer = runs.first().map(Transcript::answer).unwrap_or_default();
    answer.split(|c: char| !"01".contains(c)).map(str::len).filter(|length| (8..=32).contains(length)).collect()
}

pub fn candidates(game: &Tobin, runs: &[Transcript]) -> Vec<SettingCandidates> {
    let (max, proof_of_max) = match stated_max(runs) {
        Some(max) => (max, Proof::First),
        None => (USUAL_MAX, Proof::None),
    };
    let widths = shown_widths(runs).into_iter().chain(USUAL_WIDTHS);
    let options = widths.map(|width| table([("width", integer(width)), ("max", integer(max))]));
    let mut candidates = vec![
        SettingCandidates::joint(&["width", "max"], Proof::First, options),
        SettingCandidates::of("max", proof_of_max, [integer(max)]),
        SettingCandidates::of("convert_back", Proof::First, [true, false]),
        SettingCandidates::of("min", Proof::First, [0, 1]),
    ];
    if game.has_hex {
        candidates.push(SettingCandidates::of("capitals", Proof::First, [true, false]));
    }
    candidates
}
