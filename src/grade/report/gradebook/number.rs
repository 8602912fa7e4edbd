//! Numbers as sites and spreadsheets write them, in any country.

use std::sync::LazyLock;

use anyhow::{Result, bail};
use regex::Regex;

use crate::grade::regex;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Number {
    pub value: f64,
    /// The point or comma before its fraction, if it has one.
    pub decimal_mark: Option<char>,
}

/// A cell without what keeps it as text in a spreadsheet: `'7` and `="7"`.
pub fn without_text_guard(cell: &str) -> &str {
    cell.trim_start_matches(['\'', '=']).trim_matches('"')
}

impl Number {
    /// The number in `cell`. `1,000` is not read, since it is a thousand in one country and one in the next.
    pub fn read(cell: &str) -> Option<Self> {
        static AMBIGUOUS: LazyLock<Regex> = LazyLock::new(|| regex(r"^[1-9][0-9]{0,2}[.,][0-9]{3}$"));
        static FORM: LazyLock<Regex> = LazyLock::new(|| {
            regex(r"^(?<whole>-?(?:[0-9]+|[0-9]{1,3}(?:[.,'’\s][0-9]{3})+))(?:(?<mark>[.,])(?<fraction>[0-9]+))?$")
        });
        let cell = without_text_guard(cell);
        if AMBIGUOUS.is_match(cell) {
            return None;
        }
        let parts = FORM.captures(cell)?;
        let whole = parts["whole"].replace(|c: char| !c.is_ascii_digit() && c != '-', "");
        let fraction = parts.name("fraction").map_or("0", |fraction| fraction.as_str());
        let value = format!("{whole}.{fraction}").parse().ok()?;
        Some(Self { value, decimal_mark: parts.name("mark").and_then(|mark| mark.as_str().chars().next()) })
    }

    /// The maximum that `cell` states, if it is not blank.
    pub fn read_maximum(cell: &str) -> Result<Option<Self>> {
        let number = Self::read(cell);
        if number.is_none() && !is_blank(cell) {
            bail!("the maximum {cell:?} is not plainly a number; write it as 100 or 100.00");
        }
        Ok(number)
    }
}

/// Moodle writes a dash where there is no mark.
pub fn is_blank(cell: &str) -> bool {
    ["", "-"].contains(&without_text_guard(cell))
}

/// Whether `cell` holds a mark that is a word or a letter.
pub fn has_letters(cell: &str) -> bool {
    cell.chars().any(char::is_alphabetic)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_number_is_read_in_any_form_that_has_one_meaning() {
        let forms = [("10", 10.0), ("7,50", 7.5), ("1,000.00", 1000.0), ("1.000,5", 1000.5), ("1\u{A0}000", 1000.0)];
        for (cell, value) in forms.into_iter().chain([("100.00000", 100.0), ("'20", 20.0), ("0.125", 0.125)]) {
            assert_eq!(Number::read(cell).map(|number| number.value), Some(value), "{cell}");
        }
        for cell in ["1,000", "1.000", "inf", "NaN", "1e3", "10-May", "50%", ""] {
            assert_eq!(Number::read(cell), None, "{cell}");
        }
    }
}
