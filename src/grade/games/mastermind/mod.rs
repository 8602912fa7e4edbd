//! Mastermind.
//!
//! One referee judges every game, in `game_check`. It is given a `ShownGame`. In a conversation, the pegs are found by
//! what the program's other games have shown (`peg_learning`). In a saved output, they are found by their words
//! (`replies_by_words`).

mod answers;
mod cases;
mod codes;
mod conversation;
mod features;
mod game_check;
mod gray_counting;
mod infer;
mod mistakes;
mod peg_counter;
mod peg_learning;
mod peg_reader;
mod points;
mod referee;
mod replies_by_words;
mod result_words;
mod rules;
mod saved_output;
mod script;
mod settings;
mod shown_game;
mod tidy;

pub use self::settings::Mastermind;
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

impl Game for Mastermind {
    fn summary(&self) -> &'static str {
        "answer guesses at a Mastermind code"
    }

    fn stems(&self) -> &'static [&'static str] {
        &["mastermind"]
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
            is_usual => self.symbols == Self::default().symbols,
            ..minijinja::Value::from_serialize(self)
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
        cases::answer(input).map(Answer::Text)
    }

    fn smaller(&self, input: &str) -> Vec<String> {
        with_fewer_moves(input)
    }

    fn mistakes(&self) -> Vec<Mistake<'_>> {
        mistakes::all()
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
