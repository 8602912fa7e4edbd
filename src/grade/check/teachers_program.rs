//! A teacher's program: a reference, a generator, a checker or an opponent. Its failure is never a student's.

use std::fs;
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Result, anyhow, bail};

use crate::grade::build::{BuildOptions, Builder, Program};
use crate::grade::intake::Submission;
use crate::grade::judge::{crash, written_files};
use crate::grade::model::case::Extras;
use crate::grade::model::confinement::Limits;
use crate::grade::model::run::{Ending, RunOutput};
use crate::grade::model::settings::Settings;
use crate::grade::model::{decode, visible};
use crate::grade::sandbox::{Command, Folder, Input, Invocation, Ran, Sandbox, Workspace};

/// A built helper.
pub struct TeachersProgram<'w> {
    pub path: PathBuf,
    pub program: Program,
    pub limits: Limits,
    workspace: &'w Workspace,
    /// The files that it writes, which count as its output.
    outputs: Vec<String>,
}

/// A helper that is ready to judge one run, as an ICPC validator does.
pub struct ValidatorRun<'h> {
    sandbox: Sandbox<'h>,
    command: Command,
    limits: Limits,
    randomness: Option<u64>,
    _files: Folder,
}

impl<'w> TeachersProgram<'w> {
    /// Builds the source file or folder at `path`. It gets ten times a submission's time, and at least 2 GiB.
    pub fn build(path: &Path, settings: &Settings, workspace: &'w Workspace) -> Result<Self> {
        Self::build_by(BuildOptions::default(), path, settings, workspace)
    }

    pub fn build_by(method: BuildOptions, path: &Path, settings: &Settings, workspace: &'w Workspace) -> Result<Self> {
        let usual = settings.limits(32 << 20);
        let limits =
            Limits { cpu: (10 * usual.cpu).max(Duration::from_secs(10)), memory: usual.memory.max(2 << 30), ..usual };
        let (files, outputs) =
            (Submission::at(path, None)?.files_with(method.commands.is_some()), method.outputs.clone());
        let built = files.and_then(|files| Builder::new(workspace, &[]).by(method).build(&files, &[], limits.memory));
        let program =
            built.map_err(|problem| anyhow!("cannot build {}: {}", path.display(), problem.to_string().trim_end()))?;
        Ok(Self { path: path.to_owned(), program, limits, workspace, outputs })
    }

    pub fn sandbox(&self) -> std::io::Result<Sandbox<'w>> {
        self.program.sandbox(self.workspace)
    }

    /// What it prints for `input`, which errors call `name`.
    pub fn output(&self, input: &str, name: &str) -> Result<String> {
        self.output_with(input, &Extras::default(), name)
    }

    pub fn output_with(&self, input: &str, extras: &Extras, name: &str) -> Result<String> {
        let (sandbox, Extras { args, files, .. }) = (self.sandbox()?, extras);
        let invocation =
            Invocation { args, files, outputs: &self.outputs, ..Invocation::of(Input::Piped(input.as_bytes())) };
        let Ran { outcome, written, .. } = sandbox.invoke(&self.program.command, invocation, &self.limits)?;
        match crash::failure(&outcome, &self.limits) {
            Some((_, cause)) => bail!("{} fails on {name}: it {cause}", self.path.display()),
            None => Ok(decode(&[outcome.stdout, written_files::written(&written, &self.outputs)].concat())),
        }
    }

    /// Makes it ready to judge a run on `input`.
    pub fn hearing(&self, input: &str, answer: &str, flags: &[String]) -> std::io::Result<ValidatorRun<'w>> {
        let folder = self.workspace.folder()?;
        let files = [("input", input), ("answer", answer)].map(|(name, text)| (folder.path().join(name), text));
        files.iter().try_for_each(|(path, text)| fs::write(path, text))?;
        let (mut access, mut command) = (self.program.access.clone(), self.program.command.clone());
        access.read.push(folder.path().to_owned());
        let sandbox = Sandbox::new(self.workspace, &access)?;
        let paths = files.map(|(path, _)| path).into_iter().chain([sandbox.scratch().join("")]);
        command.words.extend(paths.map(Into::into).chain(flags.iter().map(Into::into)));
        command.env.push(("PYTHONUNBUFFERED", "1".into()));
        // It may have to wait for the whole of a submission's run.
        let limits = Limits { asleep: self.limits.asleep + self.limits.cpu, ..self.limits };
        Ok(ValidatorRun { sandbox, command, limits, randomness: None, _files: folder })
    }

    /// Runs it as an ICPC output validator. It gives `None` if the output is accepted, or else the reason.
    pub fn check(&self, input: &str, answer: &str, output: &[u8]) -> Result<Option<String>> {
        self.check_with(input, answer, output, &[])
    }

    pub fn check_with(&self, input: &str, answer: &str, output: &[u8], flags: &[String]) -> Result<Option<String>> {
        let hearing = self.hearing(input, answer, flags)?;
        hearing.ruling(&hearing.run(Input::Piped(output))?, "checker")
    }
}

impl ValidatorRun<'_> {
    pub fn run(&self, input: Input<'_>) -> std::io::Result<RunOutput> {
        let invocation = Invocation { randomness: self.randomness, ..Invocation::of(input) };
        self.sandbox.invoke(&self.command, invocation, &self.limits).map(|ran| ran.outcome)
    }

    /// The same for a helper, which is `program`, that may draw at random and must draw alike on every grading.
    pub fn command_with_randomness(mut self, program: &Program, randomness: u64) -> Self {
        self.command.words.splice(..program.command.words.len(), program.command_with_randomness(randomness).words);
        Self { randomness: Some(randomness), ..self }
    }

    /// A file that it has left in its feedback folder.
    pub fn feedback(&self, name: &str) -> Option<String> {
        self.sandbox.written(name).map(|text| decode(&text)).filter(|text| !text.trim().is_empty())
    }

    /// `None` if a run of the helper, whose `role` errors name, accepts; or else its reason.
    pub fn ruling(&self, outcome: &RunOutput, role: &str) -> Result<Option<String>> {
        /// A validator may log every step before it says what is wrong, so the end is kept.
        const MOST_SHOWN: usize = 400;
        let message =
            ["teammessage.txt", "judgemessage.txt"].into_iter().find_map(|name| self.feedback(name)).map(|text| {
                let text = text.trim();
                let start = text.ceil_char_boundary(text.len().saturating_sub(MOST_SHOWN));
                let from = text[start..].find('\n').filter(|_| start > 0).map_or(0, |end| start + end + 1);
                visible::line(&text[from..], 500)
            });
        match outcome.ending {
            Ending::Exit(42) => Ok(None),
            Ending::Exit(43) => Ok(Some(message.unwrap_or(format!("the {role} rejects the output")))),
            _ => {
                let cause = crash::failure(outcome, &self.limits)
                    .map_or("ended with exit code 0".to_owned(), |(_, cause)| cause.replace(", not 0", ""));
                let said = message.map_or(String::new(), |message| format!("said \"{message}\" and then "));
                let hint = if outcome.ending == Ending::Asleep { "flush each line that it prints, and " } else { "" };
                bail!("the {role} {said}{cause}; it must {hint}end with 42 to accept or 43 to reject")
            }
        }
    }
}
