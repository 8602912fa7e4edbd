//! Decimal to binary and back, with or without hexadecimal.

mod cases;
mod conversion_check;
mod infer;
mod mistakes;
mod referee;
mod rules;
mod settings;
mod slots;
mod tokens;

pub use self::settings::Tobin;
use super::game::Game;
use super::inputs::NamedInput;
use super::mistake::{Hint, Mistake};
use super::setting_candidates::SettingCandidates;
use super::setting_checks::SettingError;
use crate::dice::Dice;
use crate::grade::judge::rules::Rules;
use crate::grade::model::case::Answer;
use crate::grade::reading::transcript::Transcript;
use crate::text;

impl Game for Tobin {
    fn summary(&self) -> &'static str {
        if self.has_hex {
            "convert a number to binary and back, and to hexadecimal"
        } else {
            "convert a number to binary and back"
        }
    }

    fn stems(&self) -> &'static [&'static str] {
        &["tobin", "tobinhex", "binary", "converter"]
    }

    fn handout(&self) -> (&'static str, minijinja::Value) {
        let context = minijinja::context! { hex => self.has_hex, ..minijinja::Value::from_serialize(self) };
        (include_str!("handout.md"), context)
    }

    fn default_settings(&self) -> &'static str {
        if self.has_hex { settings::DEFAULTS_WITH_HEX } else { settings::DEFAULTS }
    }

    fn check_settings(&self) -> Result<(), SettingError> {
        self.check_ranges()
    }

    fn needs_rules(&self) -> Option<&'static str> {
        if self.capitals { None } else { Some("capitals") }
    }

    fn named(&self) -> Vec<NamedInput> {
        cases::named(self)
    }

    fn generate(&self, dice: &mut Dice) -> String {
        cases::generate(self, dice)
    }

    fn answer(&self, input: &str) -> text::Result<Answer> {
        cases::answer(self, input).map(Answer::Text)
    }

    fn smaller(&self, input: &str) -> Vec<String> {
        cases::smaller(self, input)
    }

    fn describe(&self, input: &str) -> String {
        format!("the number {}", input.trim())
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
