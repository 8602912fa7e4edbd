//! The default validator of the Kattis problem format: words are compared, in any letter case unless a flag says no.

use super::compare::{Difference, finite_number, first_differing_word};

#[derive(Clone, Copy, Debug, Default)]
pub struct Validator {
    is_case_sensitive: bool,
    is_space_sensitive: bool,
    absolute_tolerance: Option<f64>,
    relative_tolerance: Option<f64>,
}

fn number_after(flag: &str, word: Option<&String>) -> Result<f64, String> {
    word.and_then(|word| word.parse().ok()).ok_or(format!("{flag} needs a number"))
}

/// The format counts a vertical tab as a space too.
fn is_space(byte: u8) -> bool {
    byte.is_ascii_whitespace() || byte == 0x0B
}

impl Validator {
    pub fn new(flags: &[String]) -> Result<Self, String> {
        let mut validator = Self::default();
        let mut words = flags.iter();
        while let Some(flag) = words.next() {
            match flag.as_str() {
                "case_sensitive" => validator.is_case_sensitive = true,
                "space_change_sensitive" => validator.is_space_sensitive = true,
                "float_absolute_tolerance" => validator.absolute_tolerance = Some(number_after(flag, words.next())?),
                "float_relative_tolerance" => validator.relative_tolerance = Some(number_after(flag, words.next())?),
                "float_tolerance" => {
                    validator.absolute_tolerance = Some(number_after(flag, words.next())?);
                    validator.relative_tolerance = validator.absolute_tolerance;
                }
                _ => return Err(format!("the default validator has no flag {flag}")),
            }
        }
        Ok(validator)
    }

    fn is_close(&self, expected: f64, actual: f64) -> bool {
        let error = (expected - actual).abs();
        self.absolute_tolerance.is_some_and(|most| error <= most)
            || self.relative_tolerance.is_some_and(|share| error <= share * expected.abs())
    }

    fn is_same_word(&self, expected: &[u8], actual: &[u8]) -> bool {
        let has_tolerance = self.absolute_tolerance.is_some() || self.relative_tolerance.is_some();
        if has_tolerance && let Some(expected) = finite_number(expected) {
            return finite_number(actual).is_some_and(|actual| self.is_close(expected, actual));
        }
        if self.is_case_sensitive { expected == actual } else { expected.eq_ignore_ascii_case(actual) }
    }

    /// The words of `text`, and the runs of spaces between them if those count.
    fn words<'t>(&self, text: &'t [u8]) -> impl Iterator<Item = &'t [u8]> {
        text.chunk_by(|&left, &right| is_space(left) == is_space(right))
            .filter(move |word| self.is_space_sensitive || !is_space(word[0]))
    }

    pub fn difference(&self, expected: &[u8], actual: &[u8]) -> Option<Difference> {
        first_differing_word(self.words(expected), self.words(actual), actual, |expected, actual| {
            self.is_same_word(expected, actual)
        })
    }
}
