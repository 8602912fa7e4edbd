//! A teacher's program: a solution, a generator, a checker, a player or an interactor. Its failure is never a student's.

use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::Duration;
use std::{fs, io};

use anyhow::{Result, anyhow, bail};

use super::runner::ProgramRunner;
use crate::grade::build::{BuildOptions, Builder, Program};
use crate::grade::intake::{Submission, Wanted};
use crate::grade::judge::{crash, written_files};
use crate::grade::model::case::Case;
use crate::grade::model::confinement::Limits;
use crate::grade::model::outcome::Outcome;
use crate::grade::model::run::{Ending, RunInput, RunOutput};
use crate::grade::model::settings::Settings;
use crate::grade::model::{decode, visible};
use crate::grade::sandbox::{Command, Folder, Input, Invocation, Ran, Sandbox, Workspace};

/// The exit codes with which an ICPC validator accepts and rejects.
pub const ACCEPTS: i32 = 42;
const REJECTS: i32 = 43;
/// A player ends with this when it cannot tell, and a teacher must look.
const CANNOT_TELL: i32 = 44;
/// A validator may log every step before it says what is wrong, so this much of the end of its message is kept.
const MOST_MESSAGE_BYTES: usize = 400;

pub struct TeachersProgram<'w> {
    pub path: PathBuf,
    pub program: Arc<Program>,
    pub limits: Limits,
    workspace: &'w Workspace,
    /// One runner makes all its runs, so that a host can serve them.
    runner: Mutex<ProgramRunner<'w>>,
    /// The files that it writes, which count as its output.
    output_files: Vec<String>,
}

/// A teacher's program that is ready to judge one run, as an ICPC validator does.
pub struct ValidatorRun<'w> {
    sandbox: Sandbox<'w>,
    command: Command,
    limits: Limits,
    randomness: Option<u64>,
    /// The folder with the case's input and answer, which is removed with this.
    _case_files: Folder,
}

impl<'w> TeachersProgram<'w> {
    /// Builds the source file or folder at `path`.
    pub fn build(path: &Path, settings: &Settings, workspace: &'w Workspace) -> Result<Self> {
        Self::build_by(BuildOptions::default(), path, settings, workspace)
    }

    /// The same, with these `options`. It gets ten times a submission's time, and at least 10 s and 2 GiB.
    pub fn build_by(options: BuildOptions, path: &Path, settings: &Settings, workspace: &'w Workspace) -> Result<Self> {
        let usual = settings.limits(32 << 20);
        let limits =
            Limits { cpu: (10 * usual.cpu).max(Duration::from_secs(10)), memory: usual.memory.max(2 << 30), ..usual };
        let output_files = options.outputs.clone();
        let files =
            Submission::at(path, None)?.files_with(Wanted { data: options.commands.is_some(), ..Wanted::default() });
        let program = files
            .and_then(|files| Builder::new(workspace, &[]).by(options).build(&files, &[], limits.memory))
            .map_err(|problem| anyhow!("cannot build {}: {}", path.display(), problem.to_string().trim_end()))?;
        let program = Arc::new(program);
        let runner = Mutex::new(ProgramRunner::new(workspace, Arc::clone(&program))?);
        Ok(Self { path: path.to_owned(), program, limits, workspace, runner, output_files })
    }

    /// Runs it once, within its own limits.
    pub fn run(&self, invocation: Invocation<'_>) -> io::Result<Ran> {
        self.runner.lock().unwrap_or_else(PoisonError::into_inner).run(invocation, &self.limits)
    }

    /// What it prints and writes when it is `given` this, with the input piped in. Errors call the input `name`.
    pub fn output(&self, given: &RunInput, name: &str) -> Result<String> {
        let ran = self.run(Invocation {
            args: &given.args,
            files: &given.files,
            outputs: &self.output_files,
            ..Invocation::of(Input::Piped(given.input.as_bytes()))
        })?;
        if let Some(failure) = crash::failure(&ran.outcome, &self.limits) {
            bail!("{} fails on {name}: it {}", self.path.display(), failure.message);
        }
        Ok(decode(&[ran.outcome.stdout, written_files::written(&ran.written, &self.output_files)].concat()))
    }

    /// Makes it ready to judge a run on `case`. Its arguments are the input's file, the answer's file, a folder for
    /// feedback, and the case's flags.
    pub fn prepare_validation(&self, case: &Case) -> io::Result<ValidatorRun<'w>> {
        let folder = self.workspace.folder()?;
        let mut command = self.program.command.clone();
        for (name, text) in [("input", case.input.as_str()), ("answer", case.answer.text())] {
            let path = folder.path().join(name);
            fs::write(&path, text)?;
            command.words.push(path.into());
        }
        let mut access = self.program.access.clone();
        access.read.push(folder.path().to_owned());
        let sandbox = Sandbox::new(self.workspace, &access)?;
        // The format has the feedback folder's path end with a separator.
        command.words.push(sandbox.scratch().join("").into());
        command.words.extend(case.validator_flags.iter().map(Into::into));
        command.env.push(("PYTHONUNBUFFERED", "1".into()));
        // It may have to wait for the whole of a submission's run.
        let limits = Limits { asleep: self.limits.asleep + self.limits.cpu, ..self.limits };
        Ok(ValidatorRun { sandbox, command, limits, randomness: None, _case_files: folder })
    }

    /// Runs it as a checker of `output`.
    pub fn check(&self, case: &Case, output: &[u8]) -> Outcome {
        let checked = self.prepare_validation(case).and_then(|validation| {
            let run = validation.run(Input::Piped(output))?;
            Ok(validation.outcome(&run, "checker"))
        });
        checked.unwrap_or_else(|error| Outcome::grader_fault(error.to_string()))
    }
}

impl ValidatorRun<'_> {
    pub fn run(&self, input: Input<'_>) -> io::Result<RunOutput> {
        let invocation = Invocation { randomness: self.randomness, ..Invocation::of(input) };
        self.sandbox.invoke(&self.command, invocation, &self.limits).map(|ran| ran.outcome)
    }

    /// Makes the validator, which is `program`, draw the same random numbers on every grading.
    pub fn with_randomness(mut self, program: &Program, randomness: u64) -> Self {
        self.command.words.splice(..program.command.words.len(), program.command_with_randomness(randomness).words);
        Self { randomness: Some(randomness), ..self }
    }

    /// A file that it has left in its feedback folder, unless that is blank.
    pub fn feedback(&self, name: &str) -> Option<String> {
        self.sandbox.written(name).map(|bytes| decode(&bytes)).filter(|text| !text.trim().is_empty())
    }

    /// The last lines of its message.
    fn message(&self) -> Option<String> {
        let text = self.feedback("teammessage.txt").or_else(|| self.feedback("judgemessage.txt"))?;
        let text = text.trim();
        if text.len() <= MOST_MESSAGE_BYTES {
            return Some(visible::line(text, 500));
        }
        let end = &text[text.ceil_char_boundary(text.len() - MOST_MESSAGE_BYTES)..];
        let whole_lines = end.split_once('\n').map_or(end, |(_cut_line, rest)| rest);
        Some(visible::line(whole_lines, 500))
    }

    /// What the validator has decided in `run`. Messages call it by its `role`.
    pub fn outcome(&self, run: &RunOutput, role: &str) -> Outcome {
        match run.ending {
            Ending::Exit(ACCEPTS) => Outcome::Right,
            Ending::Exit(REJECTS) => {
                Outcome::wrong_answer(self.message().unwrap_or_else(|| format!("the {role} rejects the output")))
            }
            Ending::Exit(CANNOT_TELL) if role == "player" => Outcome::unclear(
                self.message().unwrap_or_else(|| "the player cannot tell whether it is right".to_owned()),
            ),
            ending => {
                let cause = match crash::failure(run, &self.limits) {
                    Some(failure) => failure.message.replace(", not 0", ""),
                    None => "ended with exit code 0".to_owned(),
                };
                let said = self.message().map_or(String::new(), |message| format!("said \"{message}\" and then "));
                let flush = if ending == Ending::Asleep { "flush each line that it prints, and " } else { "" };
                Outcome::grader_fault(format!(
                    "the {role} {said}{cause}; it must {flush}end with {ACCEPTS} to accept or {REJECTS} to reject"
                ))
            }
        }
    }
}
