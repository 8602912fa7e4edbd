//! How every report writes a number, and a student's text.

use crate::grade::model::results::hundredths;
use crate::grade::model::visible;

const MAX_LINE_LENGTH: usize = 2000;

/// A score to two places, without needless zeros.
pub fn number(value: f64) -> String {
    hundredths(value).to_string()
}

/// A score, or `placeholder` if there is none.
pub fn number_or(value: Option<f64>, placeholder: &str) -> String {
    match value {
        Some(value) => number(value),
        None => placeholder.to_owned(),
    }
}

/// `40 / 100`.
pub fn fraction(score: f64, max_score: f64) -> String {
    format!("{} / {}", number(score), number(max_score))
}

/// Stored text as one line that is harmless in a CI log. GitHub takes `##[` for a command wherever it stands.
pub fn safe_line(text: &str) -> String {
    visible::line(text, MAX_LINE_LENGTH).replace("##[", "## [")
}
