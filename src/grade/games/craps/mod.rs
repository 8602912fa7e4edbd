//! Craps.
//!
//! One referee judges every game, in `replay`. It is given the game's text and its rolls. In a conversation, the
//! rolls are found by what the program's other games have shown (`roll_learning`). In a saved output, they are found
//! by their words (`rolls_by_words`).

mod bets;
mod cases;
mod ending;
mod game_state;
mod game_text;
mod infer;
mod mistakes;
mod money;
mod outcome_words;
mod referee;
mod replay;
mod roll;
mod roll_learning;
mod roll_reader;
mod rolls_by_words;
mod rules;
mod script;
mod settings;
mod stated_numbers;
mod statements;
mod tidy;
mod turn;
mod turn_score;

pub use self::settings::Craps;
use super::game::Game;
use super::inputs::{NamedInput, with_fewer_moves};
use super::mistake::{Hint, Mistake};
use super::setting_candidates::SettingCandidates;
use super::setting_checks::SettingError;
use crate::dice::Dice;
use crate::grade::judge::rules::Rules;
use crate::grade::model::case::Answer;
use crate::grade::reading::transcript::Transcript;
use crate::text;

impl Game for Craps {
    fn summary(&self) -> &'static str {
        "play craps for two players"
    }

    fn stems(&self) -> &'static [&'static str] {
        &["craps", "crapsgame"]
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

    fn named(&self) -> Vec<NamedInput> {
        cases::named(self)
    }

    fn generate(&self, dice: &mut Dice) -> String {
        cases::generate(dice)
    }

    fn answer(&self, input: &str) -> text::Result<Answer> {
        cases::answer(self, input).map(Answer::Text)
    }

    fn smaller(&self, input: &str) -> Vec<String> {
        with_fewer_moves(input)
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
