//! What every built-in assignment provides.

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

/// A built-in assignment. Its fields are the settings that a variant may change.
pub trait Game: Send + Sync {
    /// One line for `grade list`.
    fn summary(&self) -> &'static str;

    /// The names that its program's file is likely to have.
    fn stems(&self) -> &'static [&'static str];

    /// The handout's template, and the settings that fill it in.
    fn handout(&self) -> (&'static str, minijinja::Value);

    /// Its settings at their defaults, as lines of TOML.
    fn default_settings(&self) -> &'static str {
        ""
    }

    /// Checks that every setting is in range.
    fn check_settings(&self) -> Result<(), SettingError> {
        Ok(())
    }

    /// The named cases' inputs. The first is the handout's example.
    fn named(&self) -> Vec<NamedInput>;

    /// A random input.
    fn generate(&self, dice: &mut Dice) -> String;

    /// The answer to `input`.
    fn answer(&self, input: &str) -> text::Result<Answer>;

    /// Valid inputs that are simpler than `input`, the simplest first.
    fn smaller(&self, input: &str) -> Vec<String>;

    /// `input` in a few words, such as "this 1 x 3 board".
    fn describe(&self, _input: &str) -> String {
        "this input".to_owned()
    }

    /// Whether the answer is a bare board.
    fn is_board(&self) -> bool {
        false
    }

    /// The known ways to get it wrong.
    fn mistakes(&self) -> Vec<Mistake<'_>>;

    /// The hints for the mistakes that it defines. A game may also name a mistake that another game defines.
    fn hints(&self) -> &'static [Hint];

    /// A setting that has no canonical text at its present value, so that only the rules judge can mark it.
    fn needs_rules(&self) -> Option<&'static str> {
        None
    }

    /// Tells it which rules have a share of 0, so that it need not look for what they ask.
    fn switch_off(&mut self, _rules: Vec<String>) {}

    /// How it judges a run whose answer is a refusal, if any of its answers is one.
    fn refusals(&self) -> Option<RefusalJudge> {
        None
    }

    /// The settings that a solution could have, given conversations with it under the present ones.
    fn setting_candidates(&self, _runs: &[Transcript]) -> Vec<SettingCandidates> {
        Vec::new()
    }

    /// Its rules.
    fn rules(&self) -> &dyn Rules;
}
