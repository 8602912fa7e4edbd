//! From what was handed in to a program that can run: find it, tell its language, build it.

mod archive;
pub(crate) mod arrays;
mod build;
mod class;
mod command;
mod commands;
mod fallback;
mod files;
pub(crate) mod host;
mod installed;
mod instrument;
pub mod language;
mod libraries;
mod method;
mod names;
mod notebook;
mod program;
mod shell;
pub(crate) mod syntax;
mod toolchain;
mod uploads;

pub use build::Builder;
pub use class::{Class, Submission};
pub(crate) use commands::Commands;
pub use files::Files;
pub(crate) use instrument::refilled;
pub(crate) use libraries::Libraries;
pub(crate) use method::{Method, folder_of, without_main};
pub use program::Program;
pub use toolchain::Toolchain;

pub use super::model::decode;

/// Why there is no program to run.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Problem {
    /// A person must look at it.
    Review(String),
    /// It does not compile: the compiler's words.
    Build(String),
    /// The fault is the grader's or the machine's.
    Grader(String),
}

impl From<std::io::Error> for Problem {
    fn from(error: std::io::Error) -> Self {
        Self::Grader(error.to_string())
    }
}

impl std::fmt::Display for Problem {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let (Self::Review(text) | Self::Build(text) | Self::Grader(text)) = self;
        out.write_str(text)
    }
}

impl std::error::Error for Problem {}
