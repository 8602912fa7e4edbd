//! The numbers in a program's answers that could be counting pegs.

use std::collections::{BTreeMap, BTreeSet};

use regex::Regex;

use super::features::{Feature, Features, Mark};
use crate::puzzle::pegs::Pegs;

/// A number that is nearly always 0 fits many a game by itself. Real pegs come at least this often.
const LEAST_MEAN: f64 = 0.2;
/// Every pair of marks is tried, so there can be no more than this.
const MOST_MARKS: usize = 16;

pub struct AnsweredGuess {
    pub guess: Pegs,
    pub features: Features,
}

/// The guesses of one game, in order.
pub type PlayedGame = Vec<AnsweredGuess>;

/// One number of an answer.
#[derive(Clone, Debug)]
pub enum PegCounter {
    Shown {
        /// All of these agree in every answer that was seen. There is at least one.
        features: Vec<Feature>,
        /// What the first reads when it means none, as when the prompt holds the word "black".
        zero: i64,
    },
    /// What some marks leave over. Black pegs may show as themselves, as in `1 _ ? 4`.
    Remainder { marks: Vec<Feature>, total: i64 },
}

fn sum_of(marks: &[Feature], features: &Features) -> i64 {
    marks.iter().filter_map(|mark| features.get(mark)).sum()
}

impl PegCounter {
    pub fn read(&self, answer: &Features) -> usize {
        let count = match self {
            Self::Shown { features, zero } => answer.get(&features[0]).map_or(0, |value| value - zero),
            Self::Remainder { marks, total } => total - sum_of(marks, answer),
        };
        count.max(0) as usize
    }

    /// The features that show it directly.
    pub fn features(&self) -> &[Feature] {
        match self {
            Self::Shown { features, .. } => features,
            Self::Remainder { .. } => &[],
        }
    }

    pub fn is_called(&self, words: &Regex) -> bool {
        self.features().iter().any(|feature| words.is_match(feature.label()))
    }

    pub fn counts_lines(&self) -> bool {
        self.features().iter().any(|feature| matches!(feature, Feature::Count(Mark::BlackLine | Mark::GrayLine)))
    }

    /// Whether two games get different numbers for the same guess.
    fn depends_on_the_code(&self, games: &[&PlayedGame]) -> bool {
        let mut pairs = games.windows(2).flat_map(|pair| pair[0].iter().zip(pair[1]));
        pairs.any(|(one, other)| one.guess == other.guess && self.read(&one.features) != self.read(&other.features))
    }
}

fn answers_of<'g>(games: &[&'g PlayedGame]) -> Vec<&'g Features> {
    games.iter().copied().flatten().map(|answered| &answered.features).collect()
}

fn varies_as_pegs_do(values: &[i64], pegs: usize) -> bool {
    // A program that counts every pair of pegs can come to the square of their number.
    values.iter().all(|value| (0..=(pegs * pegs) as i64).contains(value))
        && values.iter().any(|value| *value != values[0])
        && values.iter().sum::<i64>() as f64 >= LEAST_MEAN * values.len() as f64
}

/// The numbers that are shown, and vary as the key pegs for a code of so many `pegs` do.
pub fn shown_counters(games: &[&PlayedGame], pegs: usize) -> Vec<PegCounter> {
    let answers = answers_of(games);
    let all_features: BTreeSet<&Feature> = answers.iter().flat_map(|answer| answer.keys()).collect();
    let mut by_values = BTreeMap::<Vec<i64>, (Vec<Feature>, i64)>::new();
    for feature in all_features {
        let readings: Vec<i64> = answers.iter().map(|answer| answer.get(feature).copied().unwrap_or(0)).collect();
        let zero = if feature.is_count() { readings.iter().copied().min().unwrap_or(0) } else { 0 };
        let values: Vec<i64> = readings.iter().map(|reading| reading - zero).collect();
        if varies_as_pegs_do(&values, pegs) {
            let (features, _) = by_values.entry(values).or_insert((Vec::new(), zero));
            features.push(feature.clone());
        }
    }
    let mut counters: Vec<PegCounter> =
        by_values.into_values().map(|(features, zero)| PegCounter::Shown { features, zero }).collect();
    // The games start with the same guesses. So unless the code never changes, a number that is the same in all of
    // them comes from the guess, which may be printed back, and not from the code.
    if counters.iter().any(|counter| counter.depends_on_the_code(games)) {
        counters.retain(|counter| counter.depends_on_the_code(games));
    }
    counters
}

/// What one or two kinds of mark leave over, where each place gets a mark unless it is black.
pub fn remainders(shown: &[PegCounter], games: &[&PlayedGame]) -> Vec<PegCounter> {
    let mut all_marks = Vec::new();
    for counter in shown {
        let mut features = counter.features().iter();
        all_marks
            .extend(features.find(|feature| matches!(feature, Feature::Count(Mark::Character(_) | Mark::Word(_)))));
    }
    all_marks.truncate(MOST_MARKS);
    let answers = answers_of(games);
    let mut counters = Vec::new();
    for (index, &second) in all_marks.iter().enumerate() {
        for &first in &all_marks[..=index] {
            let mut marks = vec![first.clone(), second.clone()];
            marks.dedup();
            let total = answers.iter().map(|answer| sum_of(&marks, answer)).max().unwrap_or(0);
            let counter = PegCounter::Remainder { marks, total };
            if answers.iter().any(|answer| counter.read(answer) > 0) {
                counters.push(counter);
            }
        }
    }
    counters
}
