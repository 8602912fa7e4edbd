//! One submission as the checks get it. Its program is built when a check first wants to run it.

use std::ffi::OsString;

use super::runner::ProgramRunner;
use crate::grade::build::{Builder, Program};
use crate::grade::intake::Files;
use crate::grade::model::problem::Problem;

#[derive(Clone, Copy)]
pub enum SubmissionInput<'a> {
    Files(&'a Files),
    Command(&'a [OsString]),
}

pub struct CheckContext<'a> {
    pub builder: &'a Builder<'a>,
    pub handed: SubmissionInput<'a>,
    /// The names that its program's file is likely to have.
    pub stems: &'a [&'a str],
    pub memory: u64,
    /// What was forgiven or noticed.
    pub notes: Vec<String>,
    /// Whether any of its code has run, and so could have put a hidden case into a message.
    pub has_run: bool,
    built: Option<Result<Program, Problem>>,
}

impl<'a> CheckContext<'a> {
    pub fn new(builder: &'a Builder<'a>, handed: SubmissionInput<'a>, stems: &'a [&'a str], memory: u64) -> Self {
        Self { builder, handed, stems, memory, notes: Vec::new(), has_run: false, built: None }
    }

    pub fn note(&mut self, notes: impl IntoIterator<Item = String>) {
        for note in notes {
            if !self.notes.contains(&note) {
                self.notes.push(note);
            }
        }
    }

    /// Its source, for a check that `needs` it.
    pub fn files(&self, needs: &str) -> Result<&'a Files, Problem> {
        match self.handed {
            SubmissionInput::Files(files) => Ok(files),
            SubmissionInput::Command(_) => {
                Err(Problem::Grader(format!("{needs} need the source; name its file or folder, not a command")))
            }
        }
    }

    fn build(&self) -> Result<Program, Problem> {
        match self.handed {
            SubmissionInput::Files(files) => self.builder.build(files, self.stems, self.memory),
            SubmissionInput::Command(words) => self.builder.command(words),
        }
    }

    /// Lets `try_out` run the program.
    pub fn with_runner<T>(
        &mut self,
        try_out: impl FnOnce(&mut ProgramRunner<'_>) -> Result<T, Problem>,
    ) -> Result<T, Problem> {
        let built = self.built.take().unwrap_or_else(|| self.build());
        let program = self.built.insert(built).as_ref().map_err(Problem::clone)?;
        let mut runner = ProgramRunner::new(self.builder.workspace, program)?;
        self.has_run = true;
        let result = try_out(&mut runner);
        let notes = std::mem::take(&mut runner.notes);
        drop(runner);
        self.note(notes);
        result
    }
}
