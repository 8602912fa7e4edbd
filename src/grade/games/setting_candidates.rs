//! The values that a game's settings could have in a teacher's solution, and ways to read them off its runs.

use std::collections::BTreeMap;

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
    /// The settings that an option replaces. The first names the knob.
    pub keys: Vec<&'static str>,
    pub options: Vec<Table>,
    pub proof: Proof,
}

/// Values for some settings.
pub fn option<const N: usize>(settings: [(&str, Value); N]) -> Table {
    settings.into_iter().map(|(key, value)| (key.to_owned(), value)).collect()
}

pub fn whole(number: usize) -> Value {
    Value::Integer(number as i64)
}

impl SettingCandidates {
    pub fn of<T: Into<Value>>(key: &'static str, proof: Proof, values: impl IntoIterator<Item = T>) -> Self {
        Self::joint(&[key], proof, values.into_iter().map(|value| option([(key, value.into())])))
    }

    pub fn joint(keys: &[&'static str], proof: Proof, options: impl IntoIterator<Item = Table>) -> Self {
        Self { keys: keys.to_vec(), options: distinct(options), proof }
    }

    /// `asks`, as the values that the program took.
    pub fn asks(seen: &[Transcript]) -> Self {
        Self::asks_perhaps(seen, None)
    }

    /// As [`asks`](Self::asks), but a number that it took for no known value is first tried as the `only` one there is.
    pub fn asks_perhaps(seen: &[Transcript], only: Option<&'static str>) -> Self {
        let name = |role: Role| if let Role::Value(name) = role { Some(name) } else { None };
        let turns = seen.iter().take(1).flat_map(|transcript| &transcript.turns);
        let took_a_number = turns.clone().any(|turn| turn.role == Role::Other && turn.typed.parse::<u32>().is_ok());
        let guessed = only.filter(|_| took_a_number).map(|only| vec![only]);
        Self::of("asks", Proof::First, guessed.into_iter().chain([distinct(turns.filter_map(|turn| name(turn.role)))]))
    }
}

/// `items` without those that came before.
pub fn distinct<T: PartialEq>(items: impl IntoIterator<Item = T>) -> Vec<T> {
    items.into_iter().fold(Vec::new(), |mut all, item| {
        all.extend((!all.contains(&item)).then_some(item));
        all
    })
}

/// The item that comes most often.
pub fn usual<T: Ord>(items: impl IntoIterator<Item = T>) -> Option<T> {
    let mut counts = BTreeMap::<T, usize>::new();
    items.into_iter().for_each(|item| *counts.entry(item).or_default() += 1);
    counts.into_iter().max_by_key(|(_, count)| *count).map(|(item, _)| item)
}

/// What the program says up to its first move, or else up to its last value.
pub fn opening(seen: &[Transcript]) -> String {
    let Some(first) = seen.first() else { return String::new() };
    let move_at = first.turns.iter().position(|turn| matches!(turn.role, Role::Move(_)));
    let last = move_at.or(first.turns.iter().rposition(|turn| matches!(turn.role, Role::Value(_))));
    first.said().take(last.map_or(usize::MAX, |at| at + 1)).collect::<Vec<_>>().join("\n")
}

/// The different numbers of `text` that lie in `range`.
pub fn numbers(text: &str, range: std::ops::RangeInclusive<usize>) -> Vec<usize> {
    let all = contrast::tokens(text, true).into_iter().filter_map(|token| usize::try_from(token.value).ok());
    distinct(all.filter(|number| range.contains(number)))
}

/// A share that was measured, as the nearest that a handout would state.
pub fn round_share(full: usize, all: usize) -> f64 {
    let measured = full as f64 / all.max(1) as f64;
    let round = (1..=18).map(|twentieths| f64::from(twentieths) / 20.0).chain([0.333]);
    round.min_by(|a, b| (a - measured).abs().total_cmp(&(b - measured).abs())).unwrap_or(measured)
}
