//! Ways to make, read and shrink inputs, which the games share.

use crate::dice::Dice;
use crate::grade::model::case::generated_name;
use crate::grade::model::rules::Trial;
use crate::text::{Commas, Error, Lines, Number, Numbers, Result};

/// A case's name and its input.
pub type NamedInput = (&'static str, String);

/// How many seeds are tried in search of one that reaches a branch.
const SEEDS_SEARCHED: u64 = 2000;

/// Generated seeds stay under 2^31, so that any language's plain integer holds them.
pub fn draw_seed(dice: &mut Dice) -> u64 {
    dice.below(1 << 31).into()
}

/// The lowest seed that reaches a branch. Searching, in place of listing seeds, keeps a variant's cases true.
pub fn first_seed(reaches: impl Fn(u64) -> bool) -> Option<u64> {
    (0..SEEDS_SEARCHED).find(|&seed| reaches(seed))
}

/// Values as a submission gets them: one a line.
pub fn one_a_line<T: std::fmt::Display>(values: impl IntoIterator<Item = T>) -> String {
    values.into_iter().map(|value| format!("{value}\n")).collect()
}

/// The cases whose whole input is a seed, less those for which no seed was found.
pub fn seed_cases(cases: impl IntoIterator<Item = (&'static str, Option<u64>)>) -> Vec<NamedInput> {
    cases.into_iter().filter_map(|(name, seed)| Some((name, one_a_line([seed?])))).collect()
}

/// Every number in `input`.
pub fn read_numbers(input: &str) -> Result<Vec<Number>> {
    let mut lines = Lines::new(input.as_bytes());
    let mut reader = Numbers::new(&mut lines, Commas::Doubtful);
    let mut numbers = Vec::new();
    while let Some(number) = reader.next_number()? {
        numbers.push(number);
    }
    Ok(numbers)
}

/// The seed that opens `input`, and the numbers after it.
pub fn seed_and_rest(input: &str) -> Result<(u64, Vec<Number>)> {
    let mut numbers = read_numbers(input)?;
    if numbers.is_empty() {
        return Err(Error::new("no seed"));
    }
    let seed = numbers.remove(0).within("SEED", 0..=u64::MAX)?;
    Ok((seed, numbers))
}

/// The seed that is all of `input`.
pub fn only_seed(input: &str) -> Result<u64> {
    let (seed, rest) = seed_and_rest(input)?;
    match rest.first() {
        Some(extra) => Err(extra.error("too many values: the input is one seed")),
        None => Ok(seed),
    }
}

/// The moves of an input whose first line is a seed.
pub fn without_seed(input: &str) -> String {
    one_a_line(input.lines().skip(1))
}

/// A seed and moves, with the moves halved, cut short, or one of them left out.
pub fn with_fewer_moves(input: &str) -> Vec<String> {
    let lines: Vec<&str> = input.lines().collect();
    let mut smaller = Vec::new();
    if lines.len() <= 2 {
        return smaller;
    }
    for length in [2, 3, lines.len() / 2 + 1, lines.len() - 1] {
        if length < lines.len() {
            smaller.push(one_a_line(&lines[..length]));
        }
    }
    for left_out in 1..lines.len() {
        let mut kept = lines.clone();
        kept.remove(left_out);
        smaller.push(one_a_line(kept));
    }
    smaller
}

/// Trials for an assignment with no randomness: one run of each input.
pub fn single_trials(
    named: Vec<NamedInput>,
    generated: impl Iterator<Item = String>,
    rules: &[&'static str],
) -> Vec<Trial> {
    let mut trials = Vec::new();
    for (name, input) in named {
        trials.push(Trial::new(name, input, 1, rules));
    }
    for (number, input) in (1..).zip(generated) {
        trials.push(Trial { generated: true, ..Trial::new(&generated_name(number), input, 1, rules) });
    }
    trials
}
