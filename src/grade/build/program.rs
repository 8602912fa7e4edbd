//! Something that can be run.

use std::sync::LazyLock;

use regex::Regex;

use super::language::{LANGUAGES, Language, unrunnable};
use super::shell::Shell;
use crate::grade::model::problem::Problem;
use crate::grade::model::run::{Ending, RunOutput};
use crate::grade::model::visible;
use crate::grade::sandbox::{Access, Command, Folder, Invocation, Limits, Ran, Sandbox, WorkdirFiles, Workspace};

/// A submission that has been built, or a command.
#[derive(Debug)]
pub struct Program {
    /// How to start it.
    pub command: Command,
    /// What it may read.
    pub access: Access,
    /// Its language, unless it came built.
    pub language: Option<&'static Language>,
    /// Whether it was built by our recipe with the usual version of its language.
    pub uses_usual_toolchain: bool,
    /// Whether it may seed itself from a clock that we cannot move: it came built.
    pub reads_the_clock: bool,
    /// The shell commands with which a student would build it, if that is needed, and run it.
    pub by_hand: (Option<String>, String),
    /// What follows `grade replay` to name it.
    pub handed_in: String,
    /// What was done to make it run here.
    pub notes: Vec<String>,
    /// Why the fault may not be its author's if it crashes.
    pub doubt: Option<String>,
    /// Whether one of its files did not build, though it may not need that one.
    pub is_partial: bool,
    /// What lies in its working folder.
    pub workdir_files: WorkdirFiles,
    /// The command that built it, in its `build` folder.
    pub compiled_by: Vec<std::ffi::OsString>,
    pub build: Option<Folder>,
}

/// Whether `source` starts Windows's command interpreter, for which the sandbox has a stand-in.
pub fn calls_cmd(source: &str) -> bool {
    static CMD: LazyLock<Regex> = LazyLock::new(|| crate::grade::regex(r#"(?i)["']cmd(?:\.exe)?["', ]+/c\b"#));
    !cfg!(windows) && CMD.is_match(source)
}

impl Program {
    /// A shell command that runs it on `input`, unless that would be too long to type.
    pub fn command_line(&self, input: &str) -> Option<String> {
        self.command_line_with(&[], input)
    }

    pub fn command_line_with(&self, args: &[String], input: &str) -> Option<String> {
        let (build, run) = &self.by_hand;
        let run = args.iter().fold(run.clone(), |run, word| format!("{run} {}", Shell::HERE.word(word)));
        let line = Shell::HERE.line(build.as_deref(), &run, input);
        (line.len() < 1000 && !input.contains(visible::CUT)).then(|| visible::line(&line, 1000))
    }

    /// A place to run it.
    pub fn sandbox<'w>(&self, workspace: &'w Workspace) -> std::io::Result<Sandbox<'w>> {
        Sandbox::new(workspace, &self.access).map(|sandbox| sandbox.with_workdir_files(self.workdir_files.clone()))
    }

    /// Runs it in a process of its own, in a `sandbox` that was made for it.
    pub fn run_fresh(
        &self,
        sandbox: &Sandbox<'_>,
        invocation: Invocation<'_>,
        limits: &Limits,
    ) -> std::io::Result<Ran> {
        match invocation.randomness {
            Some(randomness) => sandbox.invoke(&self.command_with_randomness(randomness), invocation, limits),
            None => sandbox.invoke(&self.command, invocation, limits),
        }
    }

    /// Makes a script start in the file at `path` among its source. The file in which it did start is passed to it.
    pub fn start_in(&mut self, path: &str) {
        let at = self.command.words.len() - 1;
        self.command.words.splice(at..at, self.build.iter().map(|build| build.path().join(path).into()));
    }

    /// How to start it when `randomness` decides its draws. Two runtimes need to be told.
    pub fn command_with_randomness(&self, randomness: u64) -> Command {
        let mut command = self.command.clone();
        let flags = match command.words.first().and_then(|tool| std::path::Path::new(tool).file_stem()?.to_str()) {
            // Node mixes the ids of its threads into the entropy that seeds `Math.random`. A seed of 0 is none.
            Some("node" | "nodejs") => vec![format!("--random-seed={}", 1 + randomness % (i32::MAX as u64))],
            // Compiled Java code would read the true clock.
            Some("java") => [
                "-XX:+IgnoreUnrecognizedVMOptions",
                "-XX:+UnlockDiagnosticVMOptions",
                "-XX:DisableIntrinsic=_nanoTime,_currentTimeMillis",
            ]
            .map(str::to_owned)
            .to_vec(),
            _ => return command,
        };
        command.words.splice(1..1, flags.into_iter().map(Into::into));
        command
    }

    /// How `grade replay` is told which program to run.
    pub fn handed_in(&self) -> &str {
        &self.handed_in
    }

    /// Gives the reason if a run failed for want of something that this machine lacks.
    pub fn excuse(&self, outcome: &RunOutput) -> Result<(), Problem> {
        let Ending::Exit(code @ 1..) = outcome.ending else { return Ok(()) };
        if let Some(problem) = unrunnable::after_crashing(&outcome.stderr).or(self.doubt.clone().map(Problem::Review)) {
            return Err(problem);
        }
        let languages = self.language.map_or(&LANGUAGES[..], std::slice::from_ref);
        if let Some(problem) = languages
            .iter()
            .filter(|_| !outcome.stderr.is_empty())
            .find_map(|language| language.missing_library(&outcome.stderr))
        {
            return Err(problem);
        }
        // These are a shell's and the loader's codes for a program that never started. One of ours is no excuse.
        let complaint = outcome
            .stderr
            .lines()
            .find(|line| ["not found", "No such file", "Permission denied"].iter().any(|sign| line.contains(sign)));
        let is_ours = |line: &&str| {
            line.split([' ', ':', '/', '\'']).any(|word| crate::filter::NAMES.contains(&word) || word == "grade")
        };
        match complaint.filter(|line| self.language.is_none() && matches!(code, 126 | 127) && !is_ours(line)) {
            Some(line) => Err(Problem::Grader(format!(
                "the command cannot start in the sandbox: {line}; name what it needs in the command, or put it in the current folder"
            ))),
            None => Ok(()),
        }
    }
}
