//! What a run is given, and who types for a program that runs on a terminal.

use std::io::{PipeReader, PipeWriter};
use std::sync::atomic::AtomicBool;

use crate::grade::model::case::FileContents;
use crate::grade::model::run::{Move, RunOutput};

/// The person at a terminal.
pub trait Keyboard {
    /// The reply to a program that waits, having printed this since the last one.
    fn reply(&mut self, printed: &[u8]) -> Move;
}

pub enum Input<'a> {
    Piped(&'a [u8]),
    /// A terminal, at which at most this many lines that are not blank are read.
    Terminal(&'a mut dyn Keyboard, usize),
    /// Its stdin and its stdout, whose other ends are the caller's. It is stopped once the flag is set.
    Linked(PipeReader, PipeWriter, &'a AtomicBool),
}

/// One run of a program.
pub struct Invocation<'a> {
    /// What follows the program's own command.
    pub args: &'a [String],
    /// What is laid in its working folder.
    pub files: &'a FileContents,
    pub input: Input<'a>,
    /// Decides its clock and its entropy. With none, it has the machine's.
    pub randomness: Option<u64>,
}

impl<'a> Invocation<'a> {
    /// A run that is given nothing but `input`.
    pub fn of(input: Input<'a>) -> Self {
        static NO_FILES: FileContents = FileContents::new();
        Self { args: &[], files: &NO_FILES, input, randomness: None }
    }
}

/// Why the grader ended a program that had done nothing wrong.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stopped {
    ByKeyboard,
    /// It had printed as many lines as are read.
    AtLastLine,
}

/// What a run did.
#[derive(Clone, Debug)]
pub struct Ran {
    /// On a terminal, its streams hold only what came after the last reply. A run that was stopped exits with 0.
    pub outcome: RunOutput,
    pub stopped: Option<Stopped>,
    /// Whether silence had to stand for waiting, since the system could not tell.
    pub went_by_silence: bool,
}
