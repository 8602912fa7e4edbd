//! The Game of Life on a grid, from a random start.

pub mod candidates;
mod file;
pub(super) mod naive;
mod rules;
mod talk;

use std::sync::OnceLock;

use serde::{Deserialize, Serialize};

use self::naive::{Beyond, NamedRule, Stepper};
use super::boards::place_overlapping as overlapping;
use super::game::Game;
use super::mistake::{Hint, Mistake};
use super::setting_candidates::SettingCandidates;
use crate::board::Board;
use crate::dice::Dice;
use crate::grade::games::{
    inputs::draw_seed, inputs::first_seed, inputs::one_a_line, inputs::only_seed, inputs::seed_cases as seeded,
    setting_checks::check_asks, setting_checks::check_range as within,
};
use crate::grade::judge::rules::Rules;
use crate::grade::model::case::Answer;
use crate::grade::reading::transcript::Transcript;
use crate::puzzle::life::{self, Edge, Options};
use crate::puzzle::mkfield::place;
use crate::text::Result;

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
enum GridEdge {
    Dead,
    Wrap,
}

/// Where the first generation comes from.
#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
enum Start {
    /// A number of cells, placed at random.
    Cells,
    /// Each square is alive by chance.
    Density,
    /// The user types it.
    Typed,
    /// It is read from a file.
    File,
    /// The program chooses.
    Any,
}

#[derive(Clone, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Life {
    rows: usize,
    cols: usize,
    cells: usize,
    generations: usize,
    edge: GridEdge,
    rule: NamedRule,
    start: Option<Start>,
    density: Option<f64>,
    /// What is typed before the start, in its order.
    asks: Vec<String>,
    file: Option<file::BoardFile>,
    /// How many generations lie between two frames.
    show_every: usize,
    #[serde(skip)]
    off: Vec<String>,
    /// More lone cells than a first generation has been seen to hold; see `rules`.
    #[serde(skip)]
    many_lone_cells: OnceLock<usize>,
}

impl Default for Life {
    fn default() -> Self {
        Self {
            rows: 20,
            cols: 20,
            cells: 50,
            generations: 10,
            edge: GridEdge::Dead,
            rule: NamedRule::default(),
            start: None,
            density: None,
            asks: Vec::new(),
            file: None,
            show_every: 1,
            off: Vec::new(),
            many_lone_cells: OnceLock::new(),
        }
    }
}

impl Life {
    fn kind_of_start(&self) -> Start {
        let has_density = self.density.is_some() || self.asks.iter().any(|name| name == "density");
        self.start.unwrap_or(if self.file.is_some() {
            Start::File
        } else if has_density {
            Start::Density
        } else {
            Start::Cells
        })
    }

    /// The same game on a grid that is not square, if its own is and both sides are asked for. A square hides a swap.
    fn oblong(&self) -> Option<Self> {
        let given = || self.asks.iter().chain(self.file.iter().flat_map(|file| &file.header));
        let (rows, is_asked) = (self.rows - 1, |name: &str| given().any(|own| own == name));
        let has_room = self.kind_of_start() != Start::Cells || self.cells < rows * self.cols;
        (self.rows == self.cols && is_asked("rows") && is_asked("cols") && has_room).then(|| Self {
            rows,
            many_lone_cells: OnceLock::new(),
            ..self.clone()
        })
    }

    /// How many frames follow the start; 0 if no end is set.
    fn later_frames(&self) -> usize {
        self.generations / self.show_every
    }

    /// The frame after `board`, as `stepper` makes it.
    fn next_frame(&self, stepper: Stepper, board: &Board) -> Board {
        (1..self.show_every).fold(stepper.next(board), |board, _| stepper.next(&board))
    }

    fn stepper(&self) -> Stepper {
        Stepper::new(self.rule.0, if self.edge == GridEdge::Wrap { Beyond::Wraps } else { Beyond::Dead })
    }

    fn start(&self, seed: u64) -> Board {
        place(self.rows, self.cols, self.cells, &mut Dice::new(seed))
    }
}

fn frames(boards: impl Iterator<Item = Board>, first: usize) -> String {
    (first..)
        .zip(boards)
        .map(|(number, board)| format!("Generation {number}\n{}", board.to_text('*', '.')))
        .collect::<Vec<_>>()
        .join("\n")
}

impl Game for Life {
    fn summary(&self) -> &'static str {
        "run the Game of Life on a 20 x 20 grid from a random start"
    }

    fn stems(&self) -> &'static [&'static str] {
        &["life", "gameoflife", "conway"]
    }

    fn handout(&self) -> (&'static str, minijinja::Value) {
        let Self { rows, cols, cells, generations, edge, .. } = *self;
        (
            include_str!("handout.md"),
            minijinja::context! { rows, cols, cells, generations, edge, start => self.kind_of_start(), density => self.density, asks => self.asks, file => self.file, show_every => self.show_every, ..self.rule.in_words() },
        )
    }

    fn check_settings(&self) -> std::result::Result<(), (&'static str, String)> {
        within("rows", self.rows, 5..=100)?;
        within("cols", self.cols, 5..=100)?;
        if self.kind_of_start() == Start::Cells {
            within("cells", self.cells, 1..=self.rows * self.cols - 1)?;
        }
        if self.density.is_some_and(|density| !(0.01..=0.9).contains(&density)) {
            return Err(("density", "density must be from 0.01 to 0.9".to_owned()));
        }
        check_asks(&self.asks, &talk::ASKED)?;
        match (&self.file, self.kind_of_start() == Start::File) {
            (Some(file), true) => file.check()?,
            (None, false) => {}
            _ => return Err(("start", "start = \"file\" and file = { name = \"board.txt\" } go together".to_owned())),
        }
        within("show_every", self.show_every, 1..=100)?;
        if !self.generations.is_multiple_of(self.show_every) {
            return Err(("show_every", format!("show_every must divide the {} generations", self.generations)));
        }
        within("generations", self.generations, 0..=100)
    }

    fn needs_rules(&self) -> Option<&'static str> {
        let unfixed = [
            (self.kind_of_start() != Start::Cells, "start"),
            (self.generations == 0, "generations"),
            (self.show_every > 1, "show_every"),
            (!self.asks.is_empty(), "asks"),
        ];
        unfixed.into_iter().find(|(is_so, _)| *is_so).map(|(_, setting)| setting)
    }

    fn switch_off(&mut self, rules: Vec<String>) {
        self.off = rules;
    }

    fn default_settings(&self) -> &'static str {
        "rows = 20\ncols = 20\ncells = 50\ngenerations = 10\nedge = \"dead\"\nrule = \"B3/S23\"\nstart = \"cells\"\nasks = []\nshow_every = 1\n"
    }

    fn named(&self) -> Vec<(&'static str, String)> {
        let (bottom, right) = (self.rows - 1, self.cols - 1);
        let after = |seed: u64, generations: usize| self.stepper().history(self.start(seed)).nth(generations);
        let changes = |seed: u64, row: usize, col: usize| {
            after(seed, 1).is_some_and(|next| next.get(row, col) && !self.start(seed).get(row, col))
        };
        let fates = |seed: u64| {
            (0..self.cols).any(|col| changes(seed, 0, col)) && (0..self.rows).any(|row| changes(seed, row, right))
        };
        let population = |&seed: &u64| after(seed, self.generations).map(|last| last.count());
        seeded([
            ("example", Some(42)),
            (
                "same-square-drawn-twice",
                first_seed(|seed| {
                    overlapping(self.rows, self.cols, self.cells, &mut Dice::new(seed)).count() + 2 < self.cells
                }),
            ),
            ("opposite-corners", first_seed(|seed| self.start(seed).get(0, 0) && self.start(seed).get(bottom, right))),
            ("births-on-the-edges", (0..100).find(|&seed| fates(seed))),
            ("dwindles", (100..130).min_by_key(population)),
            ("thrives", (100..130).max_by_key(population)),
        ])
    }

    fn generate(&self, dice: &mut Dice) -> String {
        one_a_line([draw_seed(dice)])
    }

    fn answer(&self, input: &str) -> Result<Answer> {
        let [rows, cols, cells, generations] =
            [self.rows, self.cols, self.cells, self.generations].map(|value| Some(value as u64));
        let (seed, edge) =
            (Some(only_seed(input)?), Some(if self.edge == GridEdge::Wrap { Edge::Wrap } else { Edge::Dead }));
        life::transcript(
            "",
            &Options { rows, cols, cells, generations, seed, edge, rule: Some(self.rule.text()), ..Options::default() },
        )
        .map(Answer::Text)
    }

    fn smaller(&self, _input: &str) -> Vec<String> {
        Vec::new()
    }

    fn describe(&self, input: &str) -> String {
        only_seed(input).map_or("this start".to_owned(), |seed| format!("seed {seed}"))
    }

    fn mistakes(&self) -> Vec<Mistake<'_>> {
        let (right, count) = (self.stepper(), self.generations + 1);
        let mistake = |id, print: Box<dyn Fn(Board) -> String>| {
            Mistake::printing(id, move |input| Some(print(self.start(only_seed(input).ok()?))))
        };
        let stepping = right
            .mistakes()
            .into_iter()
            .map(|(id, wrong)| mistake(id, Box::new(move |start| frames(wrong.history(start).take(count), 0))));
        let counting = naive::off_by_one(count).map(|(skipped, shown, first)| {
            mistake(
                "generation-off-by-one",
                Box::new(move |start| frames(right.history(start).skip(skipped).take(shown), first)),
            )
        });
        let overlapping = Mistake::printing("overlapping-cells", move |input| {
            Some(frames(
                right
                    .history(overlapping(self.rows, self.cols, self.cells, &mut Dice::new(only_seed(input).ok()?)))
                    .take(count),
                0,
            ))
        });
        stepping.chain(counting).chain([overlapping]).collect()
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
    (
        "in-place",
        "cells see neighbours that have already changed. Every cell's fate depends on the old generation alone.",
    ),
    ("counts-self", "a live cell is counted among its own neighbours."),
    ("overlapping-cells", "the start has too few live cells, because two can land on the same square."),
    ("generation-off-by-one", "each step is right, but the generations shown are one too few, too many or too late."),
    ("wrong-neighbour", "one of the eight neighbours is missed, or another is counted in its place."),
    (
        "wrong-rule",
        "the neighbours are counted rightly, but the conditions for living and dying are not the handout's.",
    ),
];
