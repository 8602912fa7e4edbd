//! Converting to binary under the rules judge.

use super::cases;
use super::conversion_check::count_in_words;
use super::referee::{TobinReferee, check_saved_output};
use super::settings::Tobin;
use crate::dice::Dice;
use crate::grade::games::inputs::single_trials;
use crate::grade::judge::rules::{Referee, Rules, Sample};
use crate::grade::model::rules::{Rule, Ruling, Trial};
use crate::grade::reading::Screen;
use crate::text;

/// What the rule `form` asks, if the settings leave it anything to ask.
fn form_rule_text(game: &Tobin) -> Option<String> {
    if game.width == 0 {
        return if game.has_hex && game.capitals { Some("Hexadecimal is in capitals.".to_owned()) } else { None };
    }
    let bits = count_in_words(game.width);
    if !game.has_hex {
        return Some(format!("Binary has {bits} digits."));
    }
    let hex_digits = count_in_words(game.width.div_ceil(4));
    let capitals = if game.capitals { " capitals" } else { "" };
    Some(format!("Binary has {bits} digits, and hexadecimal {hex_digits}{capitals}."))
}

impl Rules for Tobin {
    fn rubric(&self) -> Vec<Rule> {
        let mut rubric = vec![Rule::new("binary", if self.has_hex { 35 } else { 55 }, "The binary digits are right.")];
        if self.convert_back {
            rubric.push(Rule::new("back", if self.has_hex { 20 } else { 25 }, "The number converted back is right."));
        }
        if let Some(text) = form_rule_text(self) {
            rubric.push(Rule::new("form", 20, text));
        }
        if self.has_hex {
            rubric.push(Rule::new("hex", 25, "The hexadecimal digits are right."));
        }
        rubric
    }

    fn trials(&self, dice: &mut Dice, generated: usize) -> Vec<Trial> {
        let rules: Vec<&str> = self.rubric().iter().map(|rule| rule.id).collect();
        single_trials(cases::named(self), (0..generated).map(|_| cases::generate(self, dice)), &rules)
    }

    fn check(&self, input: &str, screen: &Screen) -> Ruling {
        check_saved_output(self, input, screen)
    }

    fn referee(&self, samples: &[Sample<'_>]) -> Box<dyn Referee + '_> {
        Box::new(TobinReferee::learn(self, samples))
    }

    fn setting_behind(&self, rule: &str, mistake: Option<&str>) -> Option<&'static str> {
        match (rule, mistake) {
            ("form", Some("lowercase-hex")) => Some("capitals"),
            ("form", _) => Some("width"),
            ("back", _) => Some("convert_back"),
            _ => None,
        }
    }

    fn validate(&self, input: &str) -> text::Result<()> {
        cases::read_one_value(self, input).map(drop)
    }
}
