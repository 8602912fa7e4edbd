//! Reads a program's conversions, in any wording, and has them checked.

use super::cases::read_one_value;
use super::conversion_check::check_conversion;
use super::settings::Tobin;
use super::slots::{ConversionRun, LearntSlots};
use super::tokens::{PLAINLY_SPACED_BITS, find_tokens, tidied};
use crate::grade::dialogue::{DialogueSpec, Fixed, Script, Value};
use crate::grade::games::asked_values::Asked;
use crate::grade::judge::rules::{Referee, Sample};
use crate::grade::model::outcome::{Question, ask_teacher};
use crate::grade::model::rules::{Observations, Ruling, Trial};
use crate::grade::reading::Screen;
use crate::grade::reading::transcript::Transcript;

const NUMBER: Asked = ("number", "number|integer|decimal|value|int|num|denary|byte");

/// Reads one program's conversions by the contrast between its runs.
pub struct TobinReferee<'a> {
    game: &'a Tobin,
    slots: LearntSlots,
}

fn value_of(game: &Tobin, input: &str) -> Result<u32, Question> {
    read_one_value(game, input).or_else(|_| ask_teacher("the input is not one number"))
}

/// What the program printed after the number was typed.
fn output_of(transcript: &Transcript) -> String {
    Screen::new(transcript.answer().as_bytes()).as_printed().to_owned()
}

impl<'a> TobinReferee<'a> {
    pub fn learn(game: &'a Tobin, samples: &[Sample<'_>]) -> Self {
        let mut runs = Vec::new();
        for (trial, transcript) in samples {
            if let Ok(value) = read_one_value(game, &trial.input) {
                runs.push(ConversionRun { value, output: output_of(transcript) });
            }
        }
        // A program that spaces its bits and does not pad them prints as few as two.
        let strict = Self { game, slots: LearntSlots::learn(&runs, game.has_hex, PLAINLY_SPACED_BITS) };
        let loose = Self { game, slots: LearntSlots::learn(&runs, game.has_hex, 2) };
        if loose.right_binaries(samples) > strict.right_binaries(samples) { loose } else { strict }
    }

    /// In how many of `samples` it finds the right binary digits.
    fn right_binaries(&self, samples: &[Sample<'_>]) -> usize {
        let readable = samples.iter().filter_map(|(trial, transcript)| self.examine(trial, transcript).ok());
        readable.filter(|observed| observed.holds("binary")).count()
    }
}

impl Referee for TobinReferee<'_> {
    fn script(&self, trial: &Trial, _run: usize) -> Box<dyn Script + '_> {
        Box::new(Fixed::of(DialogueSpec {
            values: vec![Value::new(NUMBER, trial.input.trim(), true)],
            topic: "decimal to b|decimal -> b|dec to b|to bin|convert|decimal",
            ..DialogueSpec::default()
        }))
    }

    fn examine(&self, trial: &Trial, transcript: &Transcript) -> Ruling {
        let value = value_of(self.game, &trial.input)?;
        let mut tokens = self.slots.answer_tokens(&output_of(transcript));
        if !tokens.is_empty() {
            return check_conversion(self.game, &mut tokens, value);
        }
        if !self.slots.has_bits() {
            return ask_teacher("no digits were found that change with the number");
        }
        let mut observed = Observations::void("binary", "no binary digits are shown");
        observed.breaches[0].blame(value == 1, "first-one-lost");
        Ok(observed)
    }
}

/// Checks a saved output. With no other runs to show what is wording, a number that plays no part is a doubt.
pub fn check_saved_output(game: &Tobin, input: &str, screen: &Screen) -> Ruling {
    let value = value_of(game, input)?;
    let mut tokens = find_tokens(&tidied(screen.as_printed(), PLAINLY_SPACED_BITS), game.has_hex);
    if tokens.is_empty() {
        return ask_teacher("no digits were found");
    }
    let observed = check_conversion(game, &mut tokens, value)?;
    if !observed.breaches.is_empty() {
        return Ok(observed);
    }
    let mut bases = vec![2, 10];
    if game.has_hex {
        bases.push(16);
    }
    let lowercase = screen.as_printed().to_lowercase();
    if ["oct", "0o", "base 8"].iter().any(|word| lowercase.contains(word)) {
        bases.push(8);
    }
    for token in &tokens {
        if !token.is_binary && !bases.iter().any(|&base| token.spells(value, base)) {
            return ask_teacher(format!("it is not clear what {} stands for", token.digits));
        }
    }
    Ok(observed)
}
