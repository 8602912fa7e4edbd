//! Errors that know their place in the input.

use std::fmt;

/// A refused input: where, and why.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Error {
    /// The line, from 1, where there is one to name.
    pub line: Option<u64>,
    /// The column in characters, from 1.
    pub column: Option<usize>,
    /// The cause, with a hint where one helps.
    pub message: String,
}

/// The result of reading input.
pub type Result<T> = std::result::Result<T, Error>;

impl Error {
    /// An error about the input as a whole.
    pub fn new(message: impl Into<String>) -> Self {
        Self { line: None, column: None, message: message.into() }
    }

    /// An error about one line.
    pub fn on(line: u64, message: impl Into<String>) -> Self {
        Self { line: Some(line), ..Self::new(message) }
    }

    /// An error about one character.
    pub fn at(line: u64, column: usize, message: impl Into<String>) -> Self {
        Self { column: Some(column), ..Self::on(line, message) }
    }
}

impl fmt::Display for Error {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (self.line, self.column) {
            (Some(line), Some(column)) => write!(out, "line {line}, column {column}: {}", self.message),
            (Some(line), None) => write!(out, "line {line}: {}", self.message),
            (None, _) => out.write_str(&self.message),
        }
    }
}

impl std::error::Error for Error {}

/// A piece of input, made short and safe enough to stand in a one-line message.
pub fn excerpt(text: &str) -> String {
    let mut shown = String::new();
    for (index, character) in text.chars().enumerate() {
        match character {
            _ if index == 40 => return shown + "...",
            '\'' | '"' | '\\' => shown.push(character),
            _ => shown.extend(character.escape_debug()),
        }
    }
    shown
}

/// `1 cell`, `2 cells`.
pub fn plural(count: impl fmt::Display, noun: &str) -> String {
    let count = count.to_string();
    format!("{count} {noun}{}", if count == "1" { "" } else { "s" })
}
