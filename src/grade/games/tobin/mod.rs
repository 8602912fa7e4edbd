//! Decimal to binary and back, with or without hexadecimal.

pub mod candidates;
mod digits;
mod rules;

use serde::{Deserialize, Serialize};

use super::game::Game;
use super::inputs::{numbers, one_a_line, within};
use super::mistake::{Hint, Mistake};
use super::setting_candidates::SettingCandidates;
use crate::dice::Dice;
use crate::grade::judge::rules::Rules;
use crate::grade::model::case::Answer;
use crate::grade::reading::transcript::Transcript;
use crate::puzzle::tobin::Version;
use crate::text::{Error, Result};

#[derive(Serialize, Deserialize)]
#[serde(default = "Tobin::default", deny_unknown_fields)]
pub struct Tobin<const HEX: bool> {
    width: usize,
    min: u32,
    max: u32,
    convert_back: bool,
    /// Whether hexadecimal digits must be capitals.
    capitals: bool,
}

impl<const HEX: bool> Default for Tobin<HEX> {
    fn default() -> Self {
        Self { width: 8, min: 0, max: 255, convert_back: true, capitals: true }
    }
}

impl<const HEX: bool> Tobin<HEX> {
    fn version(&self) -> Version {
        Version { width: self.width, convert_back: self.convert_back, hex: HEX }
    }

    fn read(&self, input: &str) -> Result<Vec<u32>> {
        let range = self.min.into()..=self.max.into();
        let values: Vec<u32> = numbers(input)?
            .iter()
            .map(|number| number.within("a value", range.clone()).map(|value| value as u32))
            .collect::<Result<_>>()?;
        if values.is_empty() {
            Err(Error::new(format!("no input: expected a whole number from {} to {}", self.min, self.max)))
        } else {
            Ok(values)
        }
    }
}

fn reversed(digits: &str) -> String {
    digits.chars().rev().collect()
}

/// How a program writes a value's binary digits, the number converted back, and its hexadecimal digits.
type Spelling = fn(Version, u32) -> (String, u32, String);

const WRONG: [(&str, Spelling); 6] = [
    ("unpadded", |right, value| (format!("{value:b}"), value, right.hexadecimal(value))),
    ("unpadded", |_, value| (format!("{value:b}"), value, format!("{value:X}"))),
    ("unpadded", |right, value| (right.binary(value), value, format!("{value:X}"))),
    ("reversed-bits", |right, value| (reversed(&right.binary(value)), value, right.hexadecimal(value))),
    ("reversed-bits", |right, value| {
        let digits = reversed(&right.binary(value));
        (digits.clone(), u32::from_str_radix(&digits, 2).unwrap_or(0), right.hexadecimal(value))
    }),
    ("lowercase-hex", |right, value| (right.binary(value), value, right.hexadecimal(value).to_lowercase())),
];

impl<const HEX: bool> Game for Tobin<HEX> {
    fn summary(&self) -> &'static str {
        if HEX {
            "convert a number to binary and back, and to hexadecimal"
        } else {
            "convert a number to binary and back"
        }
    }

    fn stems(&self) -> &'static [&'static str] {
        &["tobin", "tobinhex", "binary", "converter"]
    }

    fn handout(&self) -> (&'static str, minijinja::Value) {
        (include_str!("handout.md"), minijinja::context! { hex => HEX, ..minijinja::Value::from_serialize(self) })
    }

    fn default_settings(&self) -> &'static str {
        if HEX {
            "width = 8\nmin = 0\nmax = 255\nconvert_back = true\ncapitals = true\n"
        } else {
            "width = 8\nmin = 0\nmax = 255\nconvert_back = true\n"
        }
    }

    fn check_settings(&self) -> std::result::Result<(), (&'static str, String)> {
        within("width", self.width, 0..=32)?;
        within("min", self.min as usize, 0..=1)?;
        within("max", self.max as usize, 15..=i32::MAX as usize)?;
        let needed = format!("{:b}", self.max).len();
        if (1..needed).contains(&self.width) {
            Err(("width", format!("{} needs a width of {needed}, or of 0 for no padding", self.max)))
        } else {
            Ok(())
        }
    }

    fn needs_rules(&self) -> Option<&'static str> {
        (!self.capitals).then_some("capitals")
    }

    fn named(&self) -> Vec<(&'static str, String)> {
        let values = [
            ("example", if self.max < 55 { 13 } else { 55 }),
            ("zero", 0),
            ("one", 1),
            ("two", 2),
            ("ten", 10),
            ("sixteen", 16),
            ("seven-bits", 127),
            ("top-bit", 128),
            ("two-letters", 171),
            ("largest", self.max),
        ];
        values
            .into_iter()
            .filter(|(_, value)| (self.min..=self.max).contains(value))
            .map(|(name, value)| (name, one_a_line([value])))
            .collect()
    }

    fn generate(&self, dice: &mut Dice) -> String {
        one_a_line([self.min + dice.below(self.max + 1 - self.min)])
    }

    fn answer(&self, input: &str) -> Result<Answer> {
        Ok(Answer::Text(self.read(input)?.into_iter().map(|value| self.version().sentences(value)).collect()))
    }

    fn smaller(&self, input: &str) -> Vec<String> {
        let value = self.read(input).map_or(0, |values| values[0]);
        [value / 16, value / 2, value % 16, value & value.wrapping_sub(1), value.saturating_sub(1)]
            .map(|value| one_a_line([value]))
            .to_vec()
    }

    fn describe(&self, input: &str) -> String {
        format!("the number {}", input.trim())
    }

    fn mistakes(&self) -> Vec<Mistake<'_>> {
        let print = |input: &str, spell: Spelling| {
            let value = self.read(input).ok()?[0];
            Some(self.version().sentences_with(value, spell(self.version(), value)))
        };
        WRONG
            .into_iter()
            .filter(|(id, _)| HEX || *id != "lowercase-hex")
            .map(|(id, spell)| Mistake::printing(id, move |input| print(input, spell)))
            .collect()
    }

    fn setting_candidates(&self, seen: &[Transcript]) -> Vec<SettingCandidates> {
        candidates::of(HEX, seen)
    }

    fn hints(&self) -> &'static [Hint] {
        HINTS
    }

    fn rules(&self) -> &dyn Rules {
        self
    }
}

const HINTS: &[Hint] = &[
    ("unpadded", "the leading zeros are missing."),
    ("reversed-bits", "the binary digits are in reverse order. The last digit is the ones."),
    ("lowercase-hex", "the hexadecimal digits are in lower case. The handout asks for capitals."),
    ("first-one-lost", "the first 1 is missing. Does the loop stop while the number is still 1?"),
];
