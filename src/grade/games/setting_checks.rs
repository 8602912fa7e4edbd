//! The checks on `[settings]` that the games share.

use std::ops::RangeInclusive;

use super::asked_values::Asked;

/// The key of a setting that is out of range, and why.
pub type SettingError = (&'static str, String);

pub fn check_range(key: &'static str, value: usize, range: RangeInclusive<usize>) -> Result<(), SettingError> {
    if range.contains(&value) {
        return Ok(());
    }
    Err((key, format!("{key} must be from {} to {}, not {value}", range.start(), range.end())))
}

/// Checks the chance that a square is full.
pub fn check_density(density: f64) -> Result<(), SettingError> {
    if (0.01..=0.9).contains(&density) {
        return Ok(());
    }
    Err(("density", "density must be from 0.01 to 0.9".to_owned()))
}

/// Checks that `asks` names only values that are `known`, and none of them twice.
pub fn check_asks(asks: &[String], known: &[Asked]) -> Result<(), SettingError> {
    for (index, name) in asks.iter().enumerate() {
        let is_known = known.iter().any(|(known_name, _)| known_name == name);
        if !is_known || asks[..index].contains(name) {
            let names: Vec<String> = known.iter().map(|(name, _)| format!("{name:?}")).collect();
            return Err(("asks", format!("asks may list each of these once: {}", names.join(", "))));
        }
    }
    Ok(())
}
