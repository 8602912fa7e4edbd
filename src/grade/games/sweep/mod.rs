//! Minesweeper: count the mines around each square.

mod cases;
mod infer;
mod mistakes;
mod referee;
mod rules;
mod script;
mod settings;

pub use self::settings::Sweep;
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

impl Game for Sweep {
    fn summary(&self) -> &'static str {
        "count the mines around each square of a Minesweeper board"
    }

    fn stems(&self) -> &'static [&'static str] {
        &["sweep", "minesweeper"]
    }

    fn handout(&self) -> (&'static str, minijinja::Value) {
        (include_str!("handout.md"), minijinja::Value::from_serialize(self))
    }

    fn default_settings(&self) -> &'static str {
        settings::DEFAULTS
    }

    fn check_settings(&self) -> Result<(), SettingError> {
        self.check_ranges()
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
        match cases::read_one_field(self, input) {
            Ok(field) => format!("this {} x {} board", field.rows(), field.cols()),
            Err(_) => "these fields".to_owned(),
        }
    }

    fn is_board(&self) -> bool {
        !self.many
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
