//! `grade replay`.

use std::ffi::OsString;
use std::path::PathBuf;

use anyhow::{Result, anyhow};

use super::exit::Exit;
use super::live_player::{LivePlayer, show_ending};
use super::machine::open_workspace;
use super::output::note;
use crate::grade::build::Builder;
use crate::grade::check::recorder::TranscriptRecorder;
use crate::grade::dialogue::FixedReplies;
use crate::grade::intake::Submission;
use crate::grade::judge::crash;
use crate::grade::model::settings::{Judge, Settings};
use crate::grade::sandbox::{Input, Invocation, Sandbox};

/// Run a program as the grader did, typing the lines of stdin as it waits for them
#[derive(clap::Args, Debug)]
#[command(
    after_help = "A report gives the whole command. A line of ^D ends the input.\n\nExample:\n  printf '%s\\n' 25 25 n | grade replay --randomness 7 craps.py"
)]
pub struct Replay {
    /// A source file, a folder or a zip
    #[arg(required_unless_present = "command", conflicts_with = "command")]
    path: Option<PathBuf>,
    /// A program that is already built
    #[arg(last = true)]
    command: Vec<OsString>,
    /// Decides the program's clock and entropy
    #[arg(long, value_name = "N", default_value_t = 0)]
    randomness: u64,
    /// Stop after this many lines that are not blank
    #[arg(long, value_name = "N", default_value_t = 100_000)]
    lines: usize,
    /// Pass this on the program's command line
    #[arg(long, value_name = "TEXT")]
    argument: Vec<String>,
}

impl Replay {
    pub fn run(self) -> Result<Exit> {
        let workspace = open_workspace()?;
        let limits = Settings { judge: Judge::Rules, ..Settings::default() }.limits(0);
        let builder = Builder::new(&workspace, &[]);
        let built = match &self.path {
            Some(path) => {
                Submission::at(path, None)?.files().and_then(|files| builder.build(&files, &[], limits.memory))
            }
            None => builder.command(&self.command),
        };
        let program = built.map_err(|problem| anyhow!("cannot run it: {problem}"))?;

        let typed_lines = std::io::stdin().lines().map_while(Result::ok);
        // PowerShell may start what it pipes with a byte order mark.
        let typed_lines = typed_lines.map(|line| line.trim_start_matches('\u{FEFF}').to_owned());
        let mut recorder = TranscriptRecorder::new(LivePlayer(FixedReplies(typed_lines)));
        let input = Input::Terminal(&mut recorder, self.lines);
        let invocation =
            Invocation { args: &self.argument, randomness: Some(self.randomness), ..Invocation::of(input) };
        let output = program.run_fresh(&Sandbox::new(&workspace, &program.access)?, invocation, &limits)?.outcome;
        show_ending(&output);

        let Some(fault) = crash::failure(&output, &limits) else { return Ok(Exit::Done) };
        note(&format!("it {}", fault.message));
        Ok(Exit::Failed)
    }
}
