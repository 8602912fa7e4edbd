//! Life on a grid under the rules judge.

use super::draws;
use super::given_starts::GIVEN_STARTS;
use super::referee::{self, LifeReferee, OBLONG_TRIAL, Stop};
use super::settings::{Life, Start};
use crate::dice::Dice;
use crate::grade::judge::fairness::Series;
use crate::grade::judge::rules::{Referee, Rules, Sample};
use crate::grade::model::rules::{RANDOM, Rule, Ruling, Trial};
use crate::grade::reading::Screen;

/// A run of more cells than this, over all its generations, shows as much as several short ones.
const CELLS_OF_A_LONG_RUN: usize = 40_000;

fn has_random_start(game: &Life) -> bool {
    matches!(game.kind_of_start(), Start::Cells | Start::Density)
}

fn trial(game: &Life, name: &str, runs: usize) -> Trial {
    let presses_of_enter = "\n".repeat(2 * game.generations + 10);
    Trial::new(name, presses_of_enter, runs, &["size", "cells", "steps", "generations"])
}

impl Rules for Life {
    fn rubric(&self) -> Vec<Rule> {
        let mut rubric = Vec::new();
        if !self.has_free_size() {
            rubric.push(Rule::new("size", 10, format!("The grid is {} x {}.", self.rows, self.cols)));
        }
        if self.kind_of_start() == Start::Cells {
            rubric.push(Rule::new("cells", 15, format!("The start has exactly {} live cells.", self.cells)));
        }
        rubric.push(Rule::new("steps", 50, "Each frame follows from the last."));
        if self.generations > 0 {
            let text = format!("{} generations are shown, with or without the start.", self.generations);
            rubric.push(Rule::new("generations", 10, text));
        }
        if has_random_start(self) {
            rubric.push(Rule::new(RANDOM, 15, "Every square is as likely as any other, and runs differ."));
        }
        rubric
    }

    fn trials(&self, _dice: &mut Dice, _generated: usize) -> Vec<Trial> {
        let runs = if !has_random_start(self) {
            GIVEN_STARTS
        } else if self.rows * self.cols * self.generations > CELLS_OF_A_LONG_RUN {
            10
        } else {
            30
        };
        let mut trials = vec![trial(self, "runs", runs).sampled()];
        if self.on_oblong_grid().is_some() {
            trials.push(trial(self, OBLONG_TRIAL, 3));
        }
        trials
    }

    fn check(&self, _input: &str, screen: &Screen) -> Ruling {
        referee::check_output(self, screen, Stop::ByItself)
    }

    fn referee(&self, _samples: &[Sample<'_>]) -> Box<dyn Referee + '_> {
        Box::new(LifeReferee::new(self))
    }

    fn probe(&self) -> usize {
        usize::from(self.on_oblong_grid().is_some())
    }

    fn whole_part<'t>(&self, printed: &'t str) -> &'t str {
        referee::whole_frames(self, printed)
    }

    fn setting_behind(&self, rule: &str, mistake: Option<&str>) -> Option<&'static str> {
        match (rule, mistake) {
            (_, Some("wraps-edges")) => Some("edge"),
            ("size", _) => Some("rows"),
            ("cells", _) => Some("start"),
            ("generations", _) => Some("generations"),
            _ => None,
        }
    }

    fn by_chance(&self) -> &[&str] {
        &["overlapping-cells"]
    }

    fn series(&self) -> Vec<Series> {
        if has_random_start(self) { draws::series(self) } else { Vec::new() }
    }
}
