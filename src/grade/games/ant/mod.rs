//! The wandering ant.

pub mod candidates;
mod exit;
mod mistakes;
mod rules;
mod talk;
mod trail;

use serde::{Deserialize, Serialize};

use super::game::Game;
use super::mistake::{Hint, Mistake};
use super::setting_candidates::SettingCandidates;
use crate::dice::Dice;
use crate::grade::games::{
    inputs::draw_seed, inputs::first_seed, inputs::one_a_line, inputs::only_seed, inputs::seed_cases as seeded,
    setting_checks::check_range as within,
};
use crate::grade::judge::rules::Rules;
use crate::grade::model::case::Answer;
use crate::grade::reading::transcript::Transcript;
use crate::puzzle::ant::{DIRECTIONS, Edge, SIZE, transcript};
use crate::text::Result;

/// A row and a column, counted from the centre.
type Square = (isize, isize);

#[derive(Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Ant {
    size: usize,
    edge: Edge,
    /// The most moves; 0 for no limit.
    steps: usize,
    #[serde(skip)]
    off: Vec<String>,
}

impl Default for Ant {
    fn default() -> Self {
        Self { size: SIZE, edge: Edge::Fall, steps: 0, off: Vec::new() }
    }
}

impl Ant {
    fn is_on(&self, rule: &str) -> bool {
        !self.off.iter().any(|id| id == rule)
    }

    /// The squares that the ant stands on, counted from the centre, the one off the grid included.
    fn path(&self, seed: u64) -> Vec<Square> {
        let (mut dice, reach) = (Dice::new(seed), (self.size / 2) as isize);
        let step = |&(row, col): &(isize, isize)| {
            let (down, right) = DIRECTIONS[dice.index(4)].1;
            (row.abs().max(col.abs()) <= reach).then_some((row + down, col + right))
        };
        std::iter::successors(Some((0, 0)), step).collect()
    }

    /// Seeds with short walks, the shortest first.
    fn short_walks(&self) -> Vec<u64> {
        let mut seeds: Vec<u64> = (0..300).collect();
        seeds.sort_by_cached_key(|&seed| self.path(seed).len());
        seeds
    }
}

impl Game for Ant {
    fn summary(&self) -> &'static str {
        "walk an ant at random until it falls off a grid"
    }

    fn stems(&self) -> &'static [&'static str] {
        &["ant", "antwalk", "randomwalk"]
    }

    fn handout(&self) -> (&'static str, minijinja::Value) {
        (include_str!("handout.md"), minijinja::Value::from_serialize(self))
    }

    fn check_settings(&self) -> std::result::Result<(), (&'static str, String)> {
        within("size", self.size, 3..=30)?;
        if self.edge == Edge::Wall {
            within("steps", self.steps, 1..=1000)
        } else {
            within("steps", self.steps, 0..=1000)
        }
    }

    fn needs_rules(&self) -> Option<&'static str> {
        let unfixed = [
            (self.edge == Edge::Wall, "edge"),
            (self.steps > 0, "steps"),
            (self.size.is_multiple_of(2) || self.size > 19, "size"),
        ];
        unfixed.into_iter().find(|(is_so, _)| *is_so).map(|(_, setting)| setting)
    }

    fn switch_off(&mut self, rules: Vec<String>) {
        self.off = rules;
    }

    fn default_settings(&self) -> &'static str {
        "size = 9\nedge = \"fall\"\nsteps = 0\n"
    }

    fn named(&self) -> Vec<(&'static str, String)> {
        let reach = (self.size / 2) as isize;
        let such = |test: &dyn Fn(&[Square]) -> bool| first_seed(|seed| test(&self.path(seed)));
        let falls = |down: isize, right: isize| {
            such(&|path| path.last().is_some_and(|(row, col)| row * down + col * right > reach))
        };
        let visits = |path: &[Square], square| path.iter().filter(|&&own| own == square).count();
        seeded([
            ("example", self.short_walks().first().copied()),
            ("falls-north", falls(-1, 0)),
            ("falls-south", falls(1, 0)),
            ("falls-west", falls(0, -1)),
            ("falls-east", falls(0, 1)),
            ("back-to-the-centre", such(&|path| visits(path, (0, 0)) > 2)),
            (
                "along-the-edge",
                such(&|path| path.iter().filter(|(row, col)| row.abs().max(col.abs()) == reach).count() > 5),
            ),
            ("through-a-corner", such(&|path| path.iter().any(|(row, col)| row.abs() == reach && col.abs() == reach))),
            ("ten-visits", such(&|path| path.iter().any(|&square| visits(path, square) >= 10))),
        ])
    }

    fn generate(&self, dice: &mut Dice) -> String {
        one_a_line([draw_seed(dice)])
    }

    fn answer(&self, input: &str) -> Result<Answer> {
        Ok(Answer::Text(transcript(self.size, only_seed(input)?)))
    }

    fn smaller(&self, _input: &str) -> Vec<String> {
        self.short_walks().into_iter().take(12).map(|seed| one_a_line([seed])).collect()
    }

    fn describe(&self, input: &str) -> String {
        format!("seed {}", input.trim())
    }

    fn mistakes(&self) -> Vec<Mistake<'_>> {
        mistakes::all(self.size)
    }

    fn setting_candidates(&self, seen: &[Transcript]) -> Vec<SettingCandidates> {
        candidates::of(seen)
    }

    fn hints(&self) -> &'static [Hint] {
        HINTS
    }

    fn rules(&self) -> &dyn Rules {
        self
    }
}

const HINTS: &[Hint] = &[
    ("start-not-counted", "the centre is one visit short. Starting there counts as a visit."),
    ("falls-early", "the walk ends when the ant reaches the outermost squares. Those are still on the grid."),
    ("directions-swapped", "the ant goes another way than the draw or the name says. North is up, and West is left."),
];
