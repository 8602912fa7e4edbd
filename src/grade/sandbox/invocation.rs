//! What a run is given, and what comes back from it.

use std::io::{self, PipeReader, PipeWriter};
use std::sync::atomic::AtomicBool;

use super::keyboard::Keyboard;
use crate::grade::model::case::FileContents;
use crate::grade::model::confinement::Limits;
use crate::grade::model::run::{Ending, Printed, RunOutput};

/// Where a program's stdin comes from.
pub enum Input<'a> {
    Piped(&'a [u8]),
    /// A terminal, at which at most this many lines that are not blank are read.
    Terminal(&'a mut dyn Keyboard, usize),
    /// Its stdin and its stdout, whose other ends are the caller's. It is stopped once the flag is set.
    Linked(PipeReader, PipeWriter, &'a AtomicBool),
}

impl Input<'_> {
    /// Makes the input ready for the run to start again.
    pub fn restart(&mut self) {
        if let Self::Terminal(keyboard, _) = self {
            keyboard.restart();
        }
    }
}

/// One run of a program.
pub struct Invocation<'a> {
    /// What follows the program's own command.
    pub args: &'a [String],
    /// The files that are put in its working folder.
    pub files: &'a FileContents,
    /// The names of the files to collect from its working folder afterwards.
    pub outputs: &'a [String],
    pub input: Input<'a>,
    /// Decides its clock and its entropy. With none, it has the machine's.
    pub randomness: Option<u64>,
    /// Whether no host may serve it, as when it checks a run that a host did serve.
    pub needs_fresh_process: bool,
}

impl<'a> Invocation<'a> {
    /// A run that is given nothing but `input`.
    pub fn of(input: Input<'a>) -> Self {
        static NO_FILES: FileContents = FileContents::new();
        Self { args: &[], files: &NO_FILES, outputs: &[], input, randomness: None, needs_fresh_process: false }
    }

    /// The same run, for an attempt after which it may have to be made again. Linked pipes can be used only once.
    pub fn reborrow(&mut self) -> Option<Invocation<'_>> {
        let input = match &mut self.input {
            Input::Piped(bytes) => Input::Piped(bytes),
            Input::Terminal(keyboard, most_lines) => Input::Terminal(&mut **keyboard, *most_lines),
            Input::Linked(..) => return None,
        };
        Some(Invocation { input, ..*self })
    }
}

/// Why the grader ended a program that had done nothing wrong.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stopped {
    ByKeyboard,
    /// It had printed as many lines as are read.
    AtLastLine,
}

/// When the replies of a run were typed, from the most certain to the least.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Timing {
    #[default]
    WhenItWaited,
    /// Silence had to stand for waiting, since the system could not tell.
    AfterSilence,
    /// The program left such a reply unread, so it had only paused.
    DuringAPause,
}

/// Why the watching of a run ended.
pub(super) enum Watched {
    /// The first process ended, or its host has something to say.
    Ended,
    OverLimit(Ending),
    Stopped(Stopped),
}

impl Watched {
    /// The reason to end a run that has `printed` this, if there is one.
    pub fn of_output(printed: &Printed, limits: &Limits) -> Option<Self> {
        if printed.total > limits.output {
            Some(Self::OverLimit(Ending::Output))
        } else {
            printed.is_cut.then_some(Self::Stopped(Stopped::AtLastLine))
        }
    }

    /// How the run ended, now that all of its output is read. `own_ending` is asked only of a run that ended by itself.
    pub fn conclude(
        self,
        printed: &Printed,
        stderr: &mut Vec<u8>,
        limits: &Limits,
        own_ending: impl FnOnce() -> io::Result<Ending>,
    ) -> io::Result<(Ending, Option<Stopped>)> {
        Ok(match (Self::of_output(printed, limits), self) {
            // Output that goes on past its last line is cut there, however the program would have ended.
            (Some(Self::Stopped(cause)), _) => {
                stderr.clear();
                (Ending::Exit(0), Some(cause))
            }
            (_, Self::OverLimit(ending)) | (Some(Self::OverLimit(ending)), Self::Ended) => (ending, None),
            (_, Self::Stopped(cause)) => (Ending::Exit(0), Some(cause)),
            (_, Self::Ended) => (own_ending()?, None),
        })
    }
}

/// What a run did.
#[derive(Clone, Debug)]
pub struct Ran {
    /// On a terminal, its streams hold only what came after the last reply. A run that was stopped exits with 0.
    pub outcome: RunOutput,
    pub stopped: Option<Stopped>,
    /// Those of the invocation's `outputs` that it left as plain files.
    pub written: FileContents,
    pub timing: Timing,
    pub was_hosted: bool,
}

impl Ran {
    /// A run in a fresh process, before its files are collected.
    pub(super) fn new(outcome: RunOutput, stopped: Option<Stopped>, timing: Timing) -> Self {
        Self { outcome, stopped, written: FileContents::new(), timing, was_hosted: false }
    }
}
