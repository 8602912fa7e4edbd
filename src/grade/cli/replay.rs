//! `grade replay`.

use std::ffi::OsString;
use std::path::PathBuf;

use anyhow::{Result, anyhow};

use super::{Exit, note, print_text, workspace};
use crate::grade::build::Builder;
use crate::grade::check::recorder::TranscriptRecorder;
use crate::grade::dialogue::{FixedReplies, Player};
use crate::grade::intake::Submission;
use crate::grade::judge::crash;
use crate::grade::model::run::Move;
use crate::grade::model::settings::{Judge, Settings};
use crate::grade::model::{decode, visible};
use crate::grade::reading::escapes;
use crate::grade::reading::transcript::{Role, TYPED, Transcript};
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

/// Shows the conversation as it goes, so that a person can type too.
pub(super) struct Shown<P>(pub P);

pub(super) fn show(said: &str) {
    let _ = print_text(&visible::text(escapes::without(said)));
}

impl<P: Player> Player for Shown<P> {
    fn reply(&mut self, seen: &Transcript) -> (Move, Role) {
        show(&seen.tail);
        let reply = self.0.reply(seen);
        let typed = match &reply.0 {
            Move::Line(line) => line,
            Move::EndOfInput => crate::grade::reading::transcript::END_OF_INPUT,
            Move::Stop => return reply,
        };
        // At a terminal, the line is on the screen already.
        if !std::io::IsTerminal::is_terminal(&std::io::stdin()) {
            show(&format!("{}{typed}{}\n", TYPED[0], TYPED[1]));
        }
        reply
    }
}

impl Replay {
    pub(super) fn run(self) -> Result<Exit> {
        let (workspace, limits) = (workspace()?, Settings { judge: Judge::Rules, ..Settings::default() }.limits(0));
        let builder = Builder::new(&workspace, &[]);
        let built = match &self.path {
            Some(path) => {
                Submission::at(path, None)?.files().and_then(|files| builder.build(&files, &[], limits.memory))
            }
            None => builder.command(&self.command),
        };
        let program = built.map_err(|problem| anyhow!("cannot run it: {problem}"))?;
        let mut recorder = TranscriptRecorder::new(Shown(FixedReplies(std::io::stdin().lines().map_while(Result::ok))));
        let input = Input::Terminal(&mut recorder, self.lines);
        let invocation =
            Invocation { args: &self.argument, randomness: Some(self.randomness), ..Invocation::of(input) };
        let outcome = Sandbox::new(&workspace, &program.access)?
            .invoke(&program.command_with_randomness(self.randomness), invocation, &limits)?
            .outcome;
        show(&decode(&outcome.stdout));
        crate::filter::say(&visible::text(&outcome.stderr));
        let failure = crash::failure(&outcome, &limits).map(|fault| (fault.verdict, fault.message));
        failure.iter().for_each(|(_, cause)| note(&format!("it {cause}")));
        Ok(if failure.is_some() { Exit::Failed } else { Exit::Done })
    }
}
