//! The values that a game's settings could have in a teacher's solution, and ways to read them off its runs.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;

use toml::{Table, Value};

use crate::grade::reading::contrast;
use crate::grade::reading::transcript::{Role, Transcript};

/// What it means that a solution passes under an option.
#[derive(Clone, Copy, PartialEq)]
pub enum Proof {
    /// The options ask less and less, or were read off the runs, so the first that passes is the one.
    First,
    /// It is the one only if no other passes.
    Only,
    /// It was measured, and the handout may have a rounder or a wider value.
    None,
}

/// Settings that are chosen together.
pub struct SettingCandidates {
    /// The settings that an option replaces. Messages name the first of them.
    pub keys: Vec<&'static str>,
    /// The values to try, in order.
    pub options: Vec<Table>,
    pub proof: Proof,
}

impl SettingCandidates {
    /// The values to try for one setting.
    pub fn of<T: Into<Value>>(key: &'static str, proof: Proof, values: impl IntoIterator<Item = T>) -> Self {
        Self::joint(&[key], proof, values.into_iter().map(|value| table([(key, value.into())])))
    }

    /// The options to try for several settings at once.
    pub fn joint(keys: &[&'static str], proof: Proof, options: impl IntoIterator<Item = Table>) -> Self {
        Self { keys: keys.to_vec(), options: distinct(options), proof }
    }

    /// A setting that runs cannot prove, so that the teacher is told to check it.
    pub fn unprovable(key: &'static str) -> Self {
        Self::joint(&[key], Proof::None, [])
    }

    /// `asks`, as the values that the program took.
    pub fn asks(runs: &[Transcript]) -> Self {
        Self::of("asks", Proof::First, [values_taken(runs)])
    }
}

/// The names of the values that the program took in its first run, in order.
pub fn values_taken(runs: &[Transcript]) -> Vec<&'static str> {
    let Some(first_run) = runs.first() else { return Vec::new() };
    distinct(first_run.turns.iter().filter_map(|turn| match turn.role {
        Role::Value(name) => Some(name),
        _ => None,
    }))
}

/// Values for some settings.
pub fn table<const N: usize>(settings: [(&str, Value); N]) -> Table {
    settings.into_iter().map(|(key, value)| (key.to_owned(), value)).collect()
}

pub fn integer(number: usize) -> Value {
    Value::Integer(number as i64)
}

/// `items` without those that came before.
pub fn distinct<T: PartialEq>(items: impl IntoIterator<Item = T>) -> Vec<T> {
    let mut kept = Vec::new();
    for item in items {
        if !kept.contains(&item) {
            kept.push(item);
        }
    }
    kept
}

/// The item that comes most often. A tie goes to the greatest.
pub fn commonest<T: Ord>(items: impl IntoIterator<Item = T>) -> Option<T> {
    let mut counts = BTreeMap::<T, usize>::new();
    for item in items {
        *counts.entry(item).or_default() += 1;
    }
    counts.into_iter().max_by_key(|(_, count)| *count).map(|(item, _)| item)
}

/// What the program prints in its first run up to its first move, or else up to its last value.
pub fn opening_text(runs: &[Transcript]) -> String {
    let Some(first_run) = runs.first() else { return String::new() };
    let first_move = first_run.turns.iter().position(|turn| matches!(turn.role, Role::Move(_)));
    let last_value = first_run.turns.iter().rposition(|turn| matches!(turn.role, Role::Value(_)));
    let parts = first_move.or(last_value).map_or(usize::MAX, |turn| turn + 1);
    first_run.said().take(parts).collect::<Vec<_>>().join("\n")
}

/// The different numbers of `text` that lie in `range`.
pub fn numbers_in(text: &str, range: RangeInclusive<usize>) -> Vec<usize> {
    let numbers = contrast::tokens(text, true).into_iter().filter_map(|token| usize::try_from(token.value).ok());
    distinct(numbers.filter(|number| range.contains(number)))
}

/// The share of the squares that are full, as the nearest that a handout would state: some twentieths, or a third.
pub fn rounded_density(full: usize, squares: usize) -> f64 {
    let measured = full as f64 / squares.max(1) as f64;
    let round_values = (1..=18).map(|twentieths| f64::from(twentieths) / 20.0).chain([0.333]);
    round_values.min_by(|a, b| (a - measured).abs().total_cmp(&(b - measured).abs())).unwrap_or(measured)
}
