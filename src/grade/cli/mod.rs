//! The `grade` command: one small type a subcommand.

mod authoring;
mod browse;
mod check;
mod doctor;
mod grading;
mod recording;
mod replay;
mod review;
mod stored;
mod suggest;
mod verify;

use std::io::{self, BufWriter, IsTerminal, Write};
use std::process::ExitCode;
use std::sync::Arc;
use std::sync::atomic::Ordering;

use anyhow::{Context, Result};
use clap::Parser;

use crate::filter::say;
use crate::grade::marks::Marks;
use crate::grade::marks::store::Store;
use crate::grade::model::results::{Graded, Results, Status};
use crate::grade::model::settings::{Flags, Settings};
use crate::grade::model::visible;
use crate::grade::report;
use crate::grade::sandbox::{INTERRUPTED, Protection, Workspace};
use crate::grade::spec::Assignment;

/// Grade first programming assignments against their answer key
#[derive(Parser, Debug)]
#[command(name = "grade", version)]
#[command(after_help = "\
Examples:
  grade init cylinder --from solution.py
  grade class cylinder submissions.zip --out marks/
  grade run sweep minesweeper.py
  grade run sweep -- python3 minesweeper.py
  grade run ant Ant.java --judge rules

Exit: 0 accepted (class: everyone has a result); 1 failed or needs review; 2 a wrong call, or the grader's fault.")]
pub struct Grade {
    #[command(subcommand)]
    command: Command,
}

#[derive(clap::Subcommand, Debug)]
enum Command {
    Run(grading::Run),
    Class(grading::Class),
    Check(check::Check),
    Replay(replay::Replay),
    List(browse::List),
    Show(browse::Show),
    Cases(browse::Cases),
    Starter(browse::Starter),
    Report(stored::Report),
    Mark(stored::Mark),
    Review(review::Review),
    Init(authoring::Init),
    Verify(verify::Verify),
    Suggest(suggest::Suggest),
    Setup(authoring::Setup),
    Doctor(doctor::Doctor),
}

/// How a command ended, if it ran to its end.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Exit {
    Done = 0,
    Failed = 1,
    Fault = 2,
}

impl Exit {
    fn of(graded: &Graded) -> Self {
        match graded.status {
            Status::GraderError => Self::Fault,
            _ if graded.is_perfect() => Self::Done,
            _ => Self::Failed,
        }
    }
}

/// An assignment, and how to mark it.
#[derive(clap::Args, Debug)]
struct Subject {
    /// A name from `grade list`, or a folder
    assignment: String,
    #[command(flatten)]
    flags: Flags,
}

impl Subject {
    fn open(&self) -> Result<(Assignment, Settings)> {
        let assignment = Assignment::open(&self.assignment)?;
        let settings = Settings::new(&self.flags, &assignment.exercise().config);
        Ok((assignment, settings))
    }
}

/// A workspace with every protection that works here. From now on, Ctrl-C ends what is running and tidies up.
fn workspace() -> Result<Workspace> {
    for signal in [signal_hook::consts::SIGINT, signal_hook::consts::SIGTERM] {
        signal_hook::flag::register_conditional_default(signal, Arc::clone(&INTERRUPTED))?;
        signal_hook::flag::register(signal, Arc::clone(&INTERRUPTED))?;
    }
    Workspace::new(Protection::available())
        .with_context(|| format!("cannot make a folder in {}", std::env::temp_dir().display()))
}

fn note(message: &str) {
    say(&visible::text(message).lines().map(|line| format!("grade: {line}\n")).collect::<String>());
}

/// Writes to stdout. A closed pipe is no error: the reader has seen all that it wants.
fn print(write: impl FnOnce(&mut dyn Write) -> Result<()>) -> Result<()> {
    let mut out = BufWriter::new(io::stdout().lock());
    match write(&mut out).and_then(|()| Ok(out.flush()?)) {
        Err(error) => match error.downcast_ref::<io::Error>().map(io::Error::kind) {
            Some(io::ErrorKind::BrokenPipe) => Ok(()),
            Some(io::ErrorKind::StorageFull) => Err(error.context("cannot write the output")),
            _ => Err(error),
        },
        done => done,
    }
}

fn print_text(text: &str) -> Result<Exit> {
    print(|out| Ok(out.write_all(text.as_bytes())?)).map(|()| Exit::Done)
}

/// Stores `results`, and gives them the teacher's marks. Whoever else is stored stays, unless `prune` is set.
fn keep(store: &Store, results: &mut Results, prune: bool) -> Result<()> {
    if prune {
        return store.save(results);
    }
    let mut all = store.with_earlier(results);
    let kept = all.submissions.len() - results.submissions.len();
    store.save(&mut all)?;
    if kept > 0 {
        note(&format!(
            "kept {} from before; --prune drops whoever is not graded now",
            crate::text::plural(kept, "result")
        ));
    }
    Marks::read(store.folder()).map(|marks| marks.apply(results))
}

/// Prints a report, without generated cases if the results say to hide them.
fn print_report(mut results: Results, options: &report::Options) -> Result<()> {
    if results.run.settings.hide && options.format.is_for_students(&results) {
        results.hide_generated();
    }
    let colour = io::stdout().is_terminal() && std::env::var_os("NO_COLOR").is_none_or(|value| value.is_empty());
    print(|out| report::write(&results, &report::Options { colour, ..options.clone() }, out))
}

/// The whole of `grade`'s `main`.
pub fn main() -> ExitCode {
    let outcome = match Grade::parse().command {
        Command::Run(command) => command.run(),
        Command::Class(command) => command.run(),
        Command::Check(command) => command.run(),
        Command::Replay(command) => command.run(),
        Command::List(command) => command.run(),
        Command::Show(command) => command.run(),
        Command::Cases(command) => command.run(),
        Command::Starter(command) => command.run(),
        Command::Report(command) => command.run(),
        Command::Mark(command) => command.run(),
        Command::Review(command) => command.run(),
        Command::Init(command) => command.run(),
        Command::Verify(command) => command.run(),
        Command::Suggest(command) => command.run(),
        Command::Setup(command) => command.run(),
        Command::Doctor(command) => command.run(),
    };
    match outcome {
        Ok(exit) => ExitCode::from(exit as u8),
        Err(error) => {
            note(&format!("{error:#}"));
            ExitCode::from(if INTERRUPTED.load(Ordering::Relaxed) { 130 } else { Exit::Fault as u8 })
        }
    }
}
