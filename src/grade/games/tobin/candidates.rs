//! What a solution's runs show of its settings.

use crate::grade::games::setting_candidates::{Proof, SettingCandidates, numbers, opening, option, whole};
use crate::grade::reading::transcript::Transcript;

/// A handout that names no largest number is taken to mean a byte.
const BYTE: usize = 255;

pub fn of(has_hex: bool, seen: &[Transcript]) -> Vec<SettingCandidates> {
    let stated = numbers(&opening(seen), 15..=i32::MAX as usize)
        .into_iter()
        .filter(|max| (max + 1).is_power_of_two() || max.is_multiple_of(100))
        .max();
    let max = stated.unwrap_or(BYTE);
    let answer = seen.first().map(Transcript::answer).unwrap_or_default();
    let shown = answer.split(|c: char| !"01".contains(c)).map(str::len).filter(|length| (8..=32).contains(length));
    let widths = shown.chain([8, 16, 32, 4, 0]).map(|width| option([("width", whole(width)), ("max", whole(max))]));
    let mut setting_candidates = vec![
        SettingCandidates::joint(&["width", "max"], Proof::First, widths),
        SettingCandidates::of("max", if stated.is_some() { Proof::First } else { Proof::None }, [whole(max)]),
        SettingCandidates::of("convert_back", Proof::First, [true, false]),
        SettingCandidates::of("min", Proof::First, [0, 1]),
    ];
    setting_candidates.extend(has_hex.then(|| SettingCandidates::of("capitals", Proof::First, [true, false])));
    setting_candidates
}
