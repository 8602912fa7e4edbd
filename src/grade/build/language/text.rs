//! Source code as text to search.

use std::sync::LazyLock;

use regex::{Captures, Regex};

use super::Language;
use crate::grade::regex;

static C_LIKE: LazyLock<Regex> =
    LazyLock::new(|| regex(r#"(?s)//[^\n]*|/\*.*?\*/|""".*?"""|"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])'"#));
static PYTHON: LazyLock<Regex> =
    LazyLock::new(|| regex(r#"(?s)#[^\n]*|""".*?"""|'''.*?'''|"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'"#));

/// `text` with the inside of every string, and every comment, turned to spaces. All else keeps its place.
fn blanked(not_code: &Regex, text: &str) -> String {
    let blank = |found: &Captures<'_>| {
        let bytes = found[0].as_bytes();
        let is_quote = |at: usize| matches!(bytes[0], b'"' | b'\'') && (at == 0 || at + 1 == bytes.len());
        let shown = |(at, &byte): (usize, &u8)| if byte == b'\n' || is_quote(at) { char::from(byte) } else { ' ' };
        bytes.iter().enumerate().map(shown).collect::<String>()
    };
    not_code.replace_all(text, blank).into_owned()
}

/// Source with its comments and quoted text blanked, for the languages that look like C.
pub fn code_only(text: &str) -> String {
    blanked(&C_LIKE, text)
}

/// The same for a file in `language`. Racket and Haskell are left as they are.
pub fn code_of(language: &Language, text: &str) -> String {
    match language.name {
        "python" => blanked(&PYTHON, text),
        "racket" | "haskell" => text.to_owned(),
        _ => code_only(text),
    }
}

/// Source in a language that looks like C, with each of its strings put through `change`.
pub fn with_strings(text: &str, change: impl Fn(&str) -> String) -> String {
    let each = |found: &Captures<'_>| if found[0].starts_with('"') { change(&found[0]) } else { found[0].to_owned() };
    C_LIKE.replace_all(text, each).into_owned()
}
