//! The Game of Life on the infinite plane.

mod cases;
mod listed_cells;
mod mistakes;
mod plane;
mod referee;
mod rules;
mod script;
mod settings;
mod shape_check;

use self::cases::Request;
pub use self::settings::LifeInfinite;
use super::game::Game;
use super::inputs::NamedInput;
use super::mistake::{Hint, Mistake};
use crate::dice::Dice;
use crate::grade::judge::rules::Rules;
use crate::grade::model::case::Answer;
use crate::text;

impl Game for LifeInfinite {
    fn summary(&self) -> &'static str {
        "run a pattern of the Game of Life on the infinite plane"
    }

    fn stems(&self) -> &'static [&'static str] {
        &["lifeinfinite", "life", "gameoflife", "conway"]
    }

    fn default_settings(&self) -> &'static str {
        settings::DEFAULTS
    }

    fn handout(&self) -> (&'static str, minijinja::Value) {
        let context = minijinja::context! {
            birth => self.rule.birth_in_words(),
            survival => self.rule.survival_in_words(),
        };
        (include_str!("handout.md"), context)
    }

    fn named(&self) -> Vec<NamedInput> {
        cases::named()
    }

    fn generate(&self, dice: &mut Dice) -> String {
        cases::generate(dice)
    }

    fn answer(&self, input: &str) -> text::Result<Answer> {
        cases::answer(self, input).map(Answer::Text)
    }

    fn smaller(&self, input: &str) -> Vec<String> {
        cases::smaller(input)
    }

    fn describe(&self, input: &str) -> String {
        match Request::read(input) {
            Ok(request) => format!("this {} x {} pattern", request.start.rows(), request.start.cols()),
            Err(_) => String::new(),
        }
    }

    fn mistakes(&self) -> Vec<Mistake<'_>> {
        mistakes::all(self)
    }

    fn hints(&self) -> &'static [Hint] {
        mistakes::HINTS
    }

    fn rules(&self) -> &dyn Rules {
        self
    }
}
