//! The wandering ant under the rules judge.

use super::referee::{self, AntReferee};
use super::settings::Ant;
use crate::dice::Dice;
use crate::grade::judge::fairness::Series;
use crate::grade::judge::rules::{Referee, Rules, Sample};
use crate::grade::model::rules::{RANDOM, Rule, Ruling, Trial};
use crate::grade::reading::Screen;
use crate::puzzle::ant::DIRECTIONS;

impl Rules for Ant {
    fn rubric(&self) -> Vec<Rule> {
        let mut rubric = vec![
            Rule::new("start", 10, format!("The ant starts in the centre of a {0} x {0} grid.", self.size)),
            Rule::new("steps", 20, "Each frame shows one step."),
            Rule::new("visits", 25, "The visits add up."),
        ];
        if self.has_walls() {
            rubric.push(Rule::new("moves", 15, "The number of moves is right."));
        } else {
            rubric.push(Rule::new("fall", 15, "The `X` and the direction agree with the walk."));
            rubric.push(Rule::new("moves", 15, "The number of moves is right, with or without the fall."));
        }
        rubric.push(Rule::new(RANDOM, 15, "Every direction is as likely as any other, and runs differ."));
        rubric
    }

    fn trials(&self, _dice: &mut Dice, _generated: usize) -> Vec<Trial> {
        let presses_of_enter = "\n".repeat(40 * self.size * self.size);
        vec![Trial::new("walks", presses_of_enter, 60, &["start", "steps", "visits", "fall", "moves"]).sampled()]
    }

    fn check(&self, _input: &str, screen: &Screen) -> Ruling {
        referee::check_output(self, screen)
    }

    fn referee(&self, samples: &[Sample<'_>]) -> Box<dyn Referee + '_> {
        Box::new(AntReferee::learn(self, samples))
    }

    fn whole_part<'t>(&self, printed: &'t str) -> &'t str {
        referee::first_frames(self, printed)
    }

    fn setting_behind(&self, rule: &str, _mistake: Option<&str>) -> Option<&'static str> {
        if rule == "start" { Some("size") } else { None }
    }

    fn series(&self) -> Vec<Series> {
        vec![Series::even(DIRECTIONS.iter().map(|(name, _)| (*name).to_owned()), true)]
    }
}
