//! Making a minefield.

mod cases;
mod infer;
mod mistakes;
mod referee;
mod refusal;
mod rules;
mod script;
mod settings;

use self::cases::Request;
pub use self::settings::Mkfield;
use super::game::Game;
use super::inputs::NamedInput;
use super::mistake::{Hint, Mistake};
use super::setting_candidates::SettingCandidates;
use super::setting_checks::SettingError;
use crate::dice::Dice;
use crate::grade::judge::exact::RefusalJudge;
use crate::grade::judge::rules::Rules;
use crate::grade::model::case::Answer;
use crate::grade::reading::transcript::Transcript;
use crate::text;

impl Game for Mkfield {
    fn summary(&self) -> &'static str {
        "place mines at random, and count them around each square"
    }

    fn stems(&self) -> &'static [&'static str] {
        &["mkfield", "minefield", "minesweeper"]
    }

    fn handout(&self) -> (&'static str, minijinja::Value) {
        let context = minijinja::context! {
            asks => self.asks(),
            refusal => self.tests_refusal(),
            chance => self.mine_chance(),
            ..minijinja::Value::from_serialize(self)
        };
        (include_str!("handout.md"), context)
    }

    fn default_settings(&self) -> &'static str {
        settings::DEFAULTS
    }

    fn check_settings(&self) -> Result<(), SettingError> {
        self.check_ranges()
    }

    fn needs_rules(&self) -> Option<&'static str> {
        if self.asks() != ["rows", "cols", "mines"] || self.density.is_some() { Some("asks") } else { None }
    }

    fn named(&self) -> Vec<NamedInput> {
        cases::named(self)
    }

    fn generate(&self, dice: &mut Dice) -> String {
        cases::generate(self, dice)
    }

    fn answer(&self, input: &str) -> text::Result<Answer> {
        cases::answer(input)
    }

    fn smaller(&self, input: &str) -> Vec<String> {
        cases::smaller(input)
    }

    fn describe(&self, input: &str) -> String {
        Request::read(input).map_or(String::new(), |request| format!("this {} x {} field", request.rows, request.cols))
    }

    fn is_board(&self) -> bool {
        true
    }

    fn mistakes(&self) -> Vec<Mistake<'_>> {
        mistakes::all()
    }

    fn hints(&self) -> &'static [Hint] {
        mistakes::HINTS
    }

    fn refusals(&self) -> Option<RefusalJudge> {
        Some(refusal::judge)
    }

    fn setting_candidates(&self, runs: &[Transcript]) -> Vec<SettingCandidates> {
        infer::candidates(runs)
    }

    fn rules(&self) -> &dyn Rules {
        self
    }
}
