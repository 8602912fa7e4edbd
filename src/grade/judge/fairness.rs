//! Tests whether a program's own random draws are fair, failing a fair one less than once in a million.
//!
//! For each outcome, the evidence is how much better its count fits some other chance than the fair one: the
//! likelihood averaged over Jeffreys' prior, divided by the fair likelihood. For a fair program that ratio
//! passes 1/α with a chance of at most α *however long one goes on looking* (Ville's inequality), so the number
//! of runs may depend on what they show. α is shared equally among all the tests of an assignment.

use crate::grade::model::rules::Draw;

/// The chance that a fair program fails, at most.
pub const FALSE_ALARM: f64 = 5e-7;
/// With this in place of [`FALSE_ALARM`], the test finds draws that only look odd.
const LOOKS_ODD: f64 = 3.0;
/// While the draws look odd, up to this many times as many games are played.
const MORE_IF_ODD: u64 = 8;

/// One kind of draw.
#[derive(Clone, Debug)]
pub struct Series {
    /// Each outcome's name and fair chance. Outcomes that are not listed are not tested.
    pub outcomes: Vec<(String, f64)>,
    /// Whether the outcomes are places or directions, so that one that never comes up is an edge never reached.
    pub is_place: bool,
}

impl Series {
    /// Equally likely outcomes.
    pub fn even(names: impl ExactSizeIterator<Item = String>, is_place: bool) -> Self {
        let chance = 1.0 / names.len() as f64;
        Self { outcomes: names.map(|name| (name, chance)).collect(), is_place }
    }

    /// A yes (outcome 0) or a no.
    pub fn event(name: &str, chance: f64) -> Self {
        Self { outcomes: vec![(name.to_owned(), chance)], is_place: false }
    }

    /// The series that [`square`] draws in: rows, columns, and the diagonal, which one draw used twice favours.
    pub fn squares(rows: usize, cols: usize) -> Vec<Self> {
        vec![
            Self::even((0..rows).map(|row| format!("row {}", row + 1)), true),
            Self::even((0..cols).map(|col| format!("column {}", col + 1)), true),
            Self::event("a square on the diagonal", 1.0 / rows.max(cols) as f64),
        ]
    }
}

/// The series of draws that only serve to tell one game from another.
pub const UNTESTED: usize = usize::MAX;

/// The draws that one random square makes in [`Series::squares`].
pub fn square((row, col): (usize, usize)) -> [Draw; 3] {
    [(0, row), (1, col), (2, usize::from(row != col))]
}

/// The draws of many games.
#[derive(Clone, Debug)]
pub struct Tally {
    series: Vec<Series>,
    counts: Vec<Vec<u64>>,
    totals: Vec<u64>,
    /// Whether the first draw of each game may be no fair one.
    spares_a_draw: bool,
    /// How many games have been counted.
    pub games: u64,
}

/// A sure sign of unfairness.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Bias {
    /// The id of the mistake.
    pub mistake: &'static str,
    /// What came up too seldom or too often.
    pub message: String,
}

/// The logarithm of the evidence that `hits` in `draws` do not come from `chance`.
fn evidence(hits: u64, draws: u64, chance: f64) -> f64 {
    let averaged = libm::lgamma(hits as f64 + 0.5) + libm::lgamma((draws - hits) as f64 + 0.5)
        - libm::lgamma(draws as f64 + 1.0)
        - std::f64::consts::PI.ln();
    averaged - hits as f64 * chance.ln() - (draws - hits) as f64 * (1.0 - chance).ln()
}

impl Tally {
    /// A tally of no games. Simple generators that are seeded from nearby times agree in their first draw, and
    /// that is no fault. So where that `may_follow_the_clock`, one draw of each game is set aside.
    pub fn new(series: Vec<Series>, may_follow_the_clock: bool) -> Self {
        let counts = series.iter().map(|series| vec![0; series.outcomes.len()]).collect();
        Self { totals: vec![0; series.len()], counts, series, spares_a_draw: may_follow_the_clock, games: 0 }
    }

    /// Counts one game.
    pub fn add(&mut self, draws: &[Draw]) {
        self.games += 1;
        for &(series, outcome) in draws.iter().filter(|(series, _)| *series != UNTESTED) {
            self.totals[series] += 1;
            if let Some(count) = self.counts[series].get_mut(outcome) {
                *count += 1;
            }
        }
    }

    /// Whether every row, column and direction has come up.
    pub fn has_seen_every_place(&self) -> bool {
        self.series
            .iter()
            .zip(&self.counts)
            .all(|(series, counts)| !series.is_place || !counts.contains(&0) || counts.iter().all(|&count| count == 0))
    }

    /// Whether the draws look odd, though not surely so, and are worth more games than the `usual`.
    pub fn wants_more(&self, usual: usize) -> bool {
        self.games < MORE_IF_ODD * usual as u64 && self.bias_at(LOOKS_ODD).is_some() && self.bias().is_none()
    }

    /// The strongest sign of unfairness, if any is sure.
    pub fn bias(&self) -> Option<Bias> {
        self.bias_at(FALSE_ALARM)
    }

    /// As [`bias`](Self::bias), with another chance of a false alarm, so that simulation can check the bound.
    pub fn bias_at(&self, false_alarm: f64) -> Option<Bias> {
        let tests: usize = self.counts.iter().map(Vec::len).sum();
        let needed = (tests as f64 / false_alarm).ln();
        let mut unfair = Vec::new();
        for ((series, counts), &total) in self.series.iter().zip(&self.counts).zip(&self.totals) {
            // Which draw came first is not known, so the one that most favours the program is set aside.
            let spare = if self.spares_a_draw && total >= 2 * self.games { self.games } else { 0 };
            let draws = total - spare;
            for ((name, chance), &count) in series.outcomes.iter().zip(counts) {
                if *chance >= 1.0 {
                    continue;
                }
                let fair_hits = (draws as f64 * chance).round() as u64;
                let hits = fair_hits.clamp(count.saturating_sub(spare), count.min(draws));
                let strength = evidence(hits, draws, *chance);
                if strength > needed {
                    let is_unreached = count == 0 && series.is_place;
                    unfair.push(UnfairCount { name, count, total, chance: *chance, strength, is_unreached });
                }
            }
        }
        // A place that is never reached says most to a student, so it goes first.
        let strongest = unfair
            .into_iter()
            .max_by(|a, b| a.is_unreached.cmp(&b.is_unreached).then(a.strength.total_cmp(&b.strength)))?;
        Some(strongest.bias())
    }
}

/// An outcome that came up too seldom or too often.
struct UnfairCount<'t> {
    name: &'t str,
    count: u64,
    total: u64,
    chance: f64,
    strength: f64,
    /// Whether it is a place that never came up.
    is_unreached: bool,
}

impl UnfairCount<'_> {
    fn bias(&self) -> Bias {
        let Self { name, total, .. } = self;
        let times = match self.count {
            0 => "never came up".to_owned(),
            count => format!("came up {}", crate::text::plural(count, "time")),
        };
        let fair_count = *total as f64 * self.chance;
        Bias {
            mistake: if self.is_unreached { "never-reaches-edge" } else { "uneven-draws" },
            message: format!("{name} {times} in {total} draws, where about {fair_count:.0} would be fair"),
        }
    }
}
