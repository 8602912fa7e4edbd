//! One submission as the checks get it. Its program is built when a check first wants to run it.

use std::ffi::OsString;
use std::sync::Arc;

use super::runner::ProgramRunner;
use crate::grade::build::{Builder, Program};
use crate::grade::intake::Files;
use crate::grade::judge::finding::Finding;
use crate::grade::model::confinement::Limits;
use crate::grade::model::problem::Problem;
use crate::grade::model::run::RunInput;
use crate::grade::sandbox::Command;

/// What is graded.
#[derive(Clone, Copy)]
pub enum SubmissionInput<'a> {
    Files(&'a Files),
    /// A command that starts a program which came built.
    Command(&'a [OsString]),
    /// A program that the grader has already built, and the command that starts one of its builds.
    Built(&'a Program, &'a Command),
}

/// When the checks stop trying a program.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stop {
    AfterAll,
    /// For a caller that only wants to know whether it passes. A check that can tell early skips its other cases.
    AtFirstFailure,
}

/// The runs in which a harness called a student's functions, so that the sanitizers can make them again.
pub struct HarnessRuns {
    pub program: Program,
    /// The student's part of its source.
    pub files: Files,
    pub inputs: Vec<RunInput>,
    pub limits: Limits,
}

pub struct CheckContext<'a> {
    pub builder: &'a Builder<'a>,
    pub handed: SubmissionInput<'a>,
    /// The names that its program's file is likely to have.
    pub stems: &'a [&'a str],
    /// The limit on memory in bytes, which some runtimes must be told when they are built.
    pub memory: u64,
    pub stop: Stop,
    /// What was forgiven or noticed.
    pub notes: Vec<String>,
    /// Whether any of its code has run, and so could have put a hidden case into a message.
    pub has_run: bool,
    pub harness_runs: Vec<HarnessRuns>,
    runner: Option<Result<ProgramRunner<'a>, Problem>>,
}

impl<'a> CheckContext<'a> {
    pub fn new(builder: &'a Builder<'a>, handed: SubmissionInput<'a>, stems: &'a [&'a str], memory: u64) -> Self {
        Self {
            builder,
            handed,
            stems,
            memory,
            stop: Stop::AfterAll,
            notes: Vec::new(),
            has_run: false,
            harness_runs: Vec::new(),
            runner: None,
        }
    }

    pub fn note(&mut self, notes: impl IntoIterator<Item = String>) {
        for note in notes {
            if !self.notes.contains(&note) {
                self.notes.push(note);
            }
        }
    }

    /// Its source. An error names `what` needs it.
    pub fn files(&self, what: &str) -> Result<&'a Files, Problem> {
        match self.handed {
            SubmissionInput::Files(files) => Ok(files),
            SubmissionInput::Command(_) | SubmissionInput::Built(..) => {
                Err(Problem::Grader(format!("{what} need the source; name its file or folder, not a command")))
            }
        }
    }

    /// Its program, if a check has run it as a whole.
    pub fn program(&self) -> Option<Arc<Program>> {
        Some(Arc::clone(&self.runner.as_ref()?.as_ref().ok()?.program))
    }

    /// Whether a check wanted to run it as a whole, and it could not be built.
    pub fn program_failed_to_build(&self) -> bool {
        matches!(self.runner, Some(Err(_)))
    }

    fn build(&self) -> Result<ProgramRunner<'a>, Problem> {
        let program = match self.handed {
            SubmissionInput::Files(files) => Arc::new(self.builder.build(files, self.stems, self.memory)?),
            SubmissionInput::Command(words) => Arc::new(self.builder.command(words)?),
            SubmissionInput::Built(program, command) => Arc::new(program.started_by(command.clone())),
        };
        Ok(ProgramRunner::new(self.builder.workspace, program)?)
    }

    /// Lets `try_out` run the program. The same runner serves every call, so a host is started only once.
    pub fn with_runner<T>(
        &mut self,
        try_out: impl FnOnce(&mut ProgramRunner<'a>) -> Result<T, Problem>,
    ) -> Result<T, Problem> {
        let built = self.runner.take().unwrap_or_else(|| self.build());
        let runner = self.runner.insert(built).as_mut().map_err(|problem| problem.clone())?;
        self.has_run = true;
        let result = try_out(runner);
        let notes = std::mem::take(&mut runner.notes);
        self.note(notes);
        result
    }

    /// Gives `findings` back, unless one of them is a failure that the grader's own timing may have caused.
    pub fn excuse_failures(&self, findings: Vec<Finding>) -> Result<Vec<Finding>, Problem> {
        if let Some(Ok(runner)) = &self.runner
            && !findings.iter().all(Finding::is_right)
        {
            runner.excuse_failure()?;
        }
        Ok(findings)
    }

    /// Lets `try_out` make runs that do not count, and drops what is noticed in them.
    pub fn without_notes<T>(&mut self, try_out: impl FnOnce(&mut Self) -> T) -> T {
        let notes = self.notes.clone();
        let result = try_out(self);
        self.notes = notes;
        result
    }
}
