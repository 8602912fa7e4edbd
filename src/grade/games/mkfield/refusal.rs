//! Tells a refusal of too many mines from an accident, and from no refusal at all.

use std::sync::LazyLock;

use regex::Regex;

use crate::grade::judge::crash::cause;
use crate::grade::judge::exact::Refusal;
use crate::grade::model::run::{Ending, RunOutput};
use crate::grade::regex;

/// Whether the runtime reported an error that the program did not mean to raise.
pub fn is_accident(outcome: &RunOutput) -> bool {
    static MEANT: LazyLock<Regex> =
        LazyLock::new(|| regex(r"(?i)\bmines?\b|bombs?\b|too many|not enough|\bfit\b|\broom\b"));
    static SLIP: LazyLock<Regex> =
        LazyLock::new(|| regex(r"NameError|ReferenceError|TypeError|UnboundLocal|AttributeError|NullPointer|unpack"));
    match cause(&outcome.stderr) {
        Some(cause) => !MEANT.is_match(cause) || SLIP.is_match(cause),
        None => matches!(outcome.ending, Ending::Signal(_)),
    }
}

/// An error check is passed by stopping with a message, or by asking again and printing that field.
pub(super) fn judge(again: &[String], outcome: &RunOutput) -> Refusal {
    static ROW: LazyLock<Regex> =
        LazyLock::new(|| regex(r"(?m)(?:^|[:?>] ?)[X*0-9]*X[X*0-9]* *\r?$|^[0-9]{2,} *\r?\n[0-9]{2,} *\r?$"));
    let printed = String::from_utf8_lossy(&outcome.stdout);
    let tidy: String = printed.trim_end().lines().map(|line| line.trim_end().to_owned() + "\n").collect();
    let before_field =
        again.iter().find_map(|field| tidy.strip_suffix(field)).filter(|_| outcome.ending == Ending::Exit(0));
    match (before_field, ROW.is_match(before_field.unwrap_or(&tidy))) {
        _ if is_accident(outcome) => Refusal::Accident,
        (_, true) => Refusal::Missing("the mines do not fit, but it prints a field that is not the one asked for next"),
        (None, _) if !printed.contains(char::is_alphabetic) && !outcome.stderr.contains(char::is_alphabetic) => {
            Refusal::Missing("the mines do not fit, and it prints no message")
        }
        _ => Refusal::Made,
    }
}
