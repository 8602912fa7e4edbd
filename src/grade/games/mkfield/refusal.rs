//! Tells a refusal of too many mines from an accident, and from no refusal at all.

use std::sync::LazyLock;

use regex::Regex;

use crate::grade::judge::crash::cause;
use crate::grade::judge::exact::Refusal;
use crate::grade::model::run::{Ending, RunOutput};
use crate::grade::regex;

/// Whether the runtime reported an error that the program did not mean to raise.
pub fn is_accident(output: &RunOutput) -> bool {
    static ABOUT_THE_MINES: LazyLock<Regex> =
        LazyLock::new(|| regex(r"(?i)\bmines?\b|bombs?\b|too many|not enough|\bfit\b|\broom\b"));
    static PROGRAMMING_ERROR: LazyLock<Regex> =
        LazyLock::new(|| regex(r"NameError|ReferenceError|TypeError|UnboundLocal|AttributeError|NullPointer|unpack"));
    match cause(&output.stderr) {
        Some(cause) => !ABOUT_THE_MINES.is_match(cause) || PROGRAMMING_ERROR.is_match(cause),
        None => matches!(output.ending, Ending::Signal(_)),
    }
}

/// Judges a run under the exact judge. It passes by stopping with a message, or by asking again and printing one of
/// `fields_after_asking_again`.
pub fn judge(fields_after_asking_again: &[String], output: &RunOutput) -> Refusal {
    static FIELD_ROW: LazyLock<Regex> =
        LazyLock::new(|| regex(r"(?m)(?:^|[:?>] ?)[X*0-9]*X[X*0-9]* *\r?$|^[0-9]{2,} *\r?\n[0-9]{2,} *\r?$"));
    if is_accident(output) {
        return Refusal::Accident;
    }
    let stdout = String::from_utf8_lossy(&output.stdout);
    let trimmed: String = stdout.trim_end().lines().map(|line| line.trim_end().to_owned() + "\n").collect();
    let before_second_field = match output.ending {
        Ending::Exit(0) => fields_after_asking_again.iter().find_map(|field| trimmed.strip_suffix(field)),
        _ => None,
    };
    if FIELD_ROW.is_match(before_second_field.unwrap_or(&trimmed)) {
        return Refusal::Missing("the mines do not fit, but it prints a field that is not the one asked for next");
    }
    let has_message = stdout.contains(char::is_alphabetic) || output.stderr.contains(char::is_alphabetic);
    if before_second_field.is_none() && !has_message {
        return Refusal::Missing("the mines do not fit, and it prints no message");
    }
    Refusal::Made
}
