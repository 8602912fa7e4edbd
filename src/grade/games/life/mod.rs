//! The Game of Life on a grid, from a random start.

mod board_file;
mod cases;
mod draws;
mod free_size;
mod given_starts;
mod infer;
mod mistakes;
pub(super) mod named_rule;
mod referee;
mod rules;
mod run_check;
mod script;
mod settings;
mod start_check;
mod step_check;
pub(super) mod stepper;

pub use self::settings::Life;
use super::game::Game;
use super::inputs::{NamedInput, draw_seed, one_a_line, only_seed};
use super::mistake::{Hint, Mistake};
use super::rules_off::RulesOff;
use super::setting_candidates::SettingCandidates;
use super::setting_checks::SettingError;
use crate::dice::Dice;
use crate::grade::judge::rules::Rules;
use crate::grade::model::case::Answer;
use crate::grade::reading::transcript::Transcript;
use crate::text;

impl Game for Life {
    fn summary(&self) -> &'static str {
        "run the Game of Life on a 20 x 20 grid from a random start"
    }

    fn stems(&self) -> &'static [&'static str] {
        &["life", "gameoflife", "conway"]
    }

    fn default_settings(&self) -> &'static str {
        settings::DEFAULTS
    }

    fn check_settings(&self) -> Result<(), SettingError> {
        self.check_ranges()
    }

    fn needs_rules(&self) -> Option<&'static str> {
        self.setting_without_canonical_text()
    }

    fn handout(&self) -> (&'static str, minijinja::Value) {
        let context = minijinja::context! {
            start => self.kind_of_start(),
            birth => self.rule.birth_in_words(),
            survival => self.rule.survival_in_words(),
            ..minijinja::Value::from_serialize(self)
        };
        (include_str!("handout.md"), context)
    }

    fn switch_off(&mut self, rules: Vec<String>) {
        self.rules_off = RulesOff(rules);
    }

    fn named(&self) -> Vec<NamedInput> {
        cases::named(self)
    }

    fn generate(&self, dice: &mut Dice) -> String {
        one_a_line([draw_seed(dice)])
    }

    fn answer(&self, input: &str) -> text::Result<Answer> {
        cases::answer(self, input).map(Answer::Text)
    }

    fn smaller(&self, _input: &str) -> Vec<String> {
        Vec::new()
    }

    fn describe(&self, input: &str) -> String {
        only_seed(input).map_or("this start".to_owned(), |seed| format!("seed {seed}"))
    }

    fn mistakes(&self) -> Vec<Mistake<'_>> {
        mistakes::all(self)
    }

    fn hints(&self) -> &'static [Hint] {
        mistakes::HINTS
    }

    fn setting_candidates(&self, runs: &[Transcript]) -> Vec<SettingCandidates> {
        infer::candidates(runs)
    }

    fn rules(&self) -> &dyn Rules {
        self
    }
}
