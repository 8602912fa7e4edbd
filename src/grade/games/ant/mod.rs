//! The wandering ant.

mod cases;
mod closing_words;
mod doubt;
mod fall;
mod fall_mark;
mod footprints;
mod grid;
mod infer;
mod mistakes;
mod referee;
mod rules;
mod script;
mod settings;
mod spacing;
mod trail;
mod walk;

pub use self::settings::Ant;
use super::game::Game;
use super::inputs::{NamedInput, draw_seed, one_a_line};
use super::mistake::{Hint, Mistake};
use super::rules_off::RulesOff;
use super::setting_candidates::SettingCandidates;
use super::setting_checks::SettingError;
use crate::dice::Dice;
use crate::grade::judge::rules::Rules;
use crate::grade::model::case::Answer;
use crate::grade::reading::transcript::Transcript;
use crate::text;

impl Game for Ant {
    fn summary(&self) -> &'static str {
        "walk an ant at random until it falls off a grid"
    }

    fn stems(&self) -> &'static [&'static str] {
        &["ant", "antwalk", "randomwalk"]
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
        (include_str!("handout.md"), minijinja::Value::from_serialize(self))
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
        cases::shortest_walks(self)
    }

    fn describe(&self, input: &str) -> String {
        format!("seed {}", input.trim())
    }

    fn mistakes(&self) -> Vec<Mistake<'_>> {
        mistakes::all(self.size)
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
