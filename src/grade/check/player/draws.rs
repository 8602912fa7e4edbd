//! What a player says that a program drew, put to the test of fairness.

use std::collections::BTreeMap;

use crate::grade::judge::fairness::{Bias, FALSE_ALARM, Series, Tally};

/// The player writes a line in it for each draw: `NAME VALUE LOW HIGH`.
pub const FILE: &str = "draws.txt";
/// A range is also tested in this many parts, since a few games say little of each of many values.
const PARTS: i64 = 4;
/// No wider range is tested value by value.
const MOST_VALUES: i64 = 100;

/// Each kind of draw, by its name and its range, with the values of each game.
#[derive(Default)]
pub struct Draws(BTreeMap<(String, i64, i64), Vec<Vec<i64>>>);

impl Draws {
    /// Takes in one game's file. It gives the draw that is out of its range, if one is.
    pub fn add(&mut self, text: &str) -> Result<Option<String>, String> {
        let mut game = BTreeMap::<(String, i64, i64), Vec<i64>>::new();
        for line in text.lines().filter(|line| !line.trim().is_empty()) {
            let words: Vec<&str> = line.split_whitespace().collect();
            let (name, numbers) = words.split_at(words.len().saturating_sub(3));
            let numbers: Vec<i64> = numbers.iter().filter_map(|word| word.parse::<i32>().ok()).map(i64::from).collect();
            let (&[value, low, high], false) = (&numbers[..], name.is_empty()) else {
                return Err(format!("the player wrote {line:?} in {FILE}; a line is NAME VALUE LOW HIGH"));
            };
            if !(low..=high).contains(&value) {
                return Ok(Some(format!("the {} was {value}, and must be from {low} to {high}", name.join(" "))));
            }
            game.entry((name.join(" "), low, high)).or_default().push(value);
        }
        game.into_iter().for_each(|(kind, values)| self.0.entry(kind).or_default().push(values));
        Ok(None)
    }

    fn tally(&self) -> Tally {
        let (mut series, mut draws) = (Vec::new(), Vec::new());
        for ((name, low, high), games) in &self.0 {
            let size = high - low + 1;
            for parts in [PARTS.min(size)].into_iter().chain((PARTS < size && size <= MOST_VALUES).then_some(size)) {
                let start = |part: i64| low + (part * size + parts - 1) / parts;
                let outcome = |part: i64| {
                    let (first, last) = (start(part), start(part + 1) - 1);
                    let values = if first == last { format!("of {first}") } else { format!("from {first} to {last}") };
                    (format!("a {name} {values}"), (last - first + 1) as f64 / size as f64)
                };
                draws.extend(
                    games.iter().flatten().map(|value| (series.len(), ((value - low) * parts / size) as usize)),
                );
                series.push(Series { outcomes: (0..parts).map(outcome).collect(), is_place: false });
            }
        }
        let mut tally = Tally::new(series, false);
        tally.add(&draws);
        tally
    }

    /// Whether they look odd, though not surely so.
    pub fn are_suspect(&self) -> bool {
        self.bias().is_none() && self.tally().bias_at(1.0).is_some()
    }

    pub fn bias(&self) -> Option<Bias> {
        let repeated = self.0.iter().find(|((_, low, high), games)| {
            let chance = ((high - low + 1) as f64).powi(-(((games.len() - 1) * games[0].len()) as i32));
            games.iter().all(|game| *game == games[0]) && chance < FALSE_ALARM / 10.0 / self.0.len() as f64
        });
        let repeated = repeated.map(|((name, ..), games)| Bias {
            mistake: "same-every-run",
            message: format!("the {name} was {} in all {} games", games[0][0], games.len()),
        });
        repeated.or_else(|| self.tally().bias())
    }
}
