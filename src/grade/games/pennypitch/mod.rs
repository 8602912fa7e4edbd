//! Penny Pitch.

mod cases;
mod infer;
mod mistakes;
mod numbered_board;
mod penny_count;
mod prize_claims;
mod prizes;
mod referee;
mod rules;
mod script;
mod settings;
mod total;
mod total_claims;

pub use self::settings::Pennypitch;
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

impl Game for Pennypitch {
    fn summary(&self) -> &'static str {
        "toss three pennies onto a board of prizes"
    }

    fn stems(&self) -> &'static [&'static str] {
        &["pennypitch", "penny", "pennies"]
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
            picture => cases::empty_board(self),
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
        cases::answer(self, input, self.repeats).map(Answer::Text)
    }

    fn smaller(&self, _input: &str) -> Vec<String> {
        Vec::new()
    }

    fn describe(&self, input: &str) -> String {
        format!("seed {}", input.trim())
    }

    fn mistakes(&self) -> Vec<Mistake<'_>> {
        mistakes::all(self)
    }

    fn hints(&self) -> &'static [Hint] {
        mistakes::HINTS
    }

    fn setting_candidates(&self, runs: &[Transcript]) -> Vec<SettingCandidates> {
        infer::candidates(self, runs)
    }

    fn rules(&self) -> &dyn Rules {
        self
    }
}
