//! The `grade` command. Each subcommand is a type that holds its arguments and has a `run` method.

// The subcommands.
mod browse;
mod cases;
mod check;
mod class;
mod doctor;
mod feedback;
mod init;
mod mark;
mod remembered_flags;
mod replay;
mod report;
mod review;
mod run;
mod setup;
mod suggest;
mod verify;

// What they share.
mod arguments;
mod exit;
mod files;
mod grading;
mod live_player;
mod machine;
mod output;
mod recording;
mod storing;
mod wsl;

use std::process::ExitCode;
use std::sync::atomic::Ordering;

use clap::Parser;

use self::exit::Exit;
use self::output::note;
use crate::grade::model::interruption::INTERRUPTED;
use crate::grade::sandbox;

/// What a shell reports for a command that Ctrl-C has ended.
const INTERRUPTED_EXIT_CODE: u8 = 130;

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
    Run(run::Run),
    Class(class::Class),
    Check(check::Check),
    Replay(replay::Replay),
    List(browse::List),
    Show(browse::Show),
    Cases(cases::Cases),
    Starter(browse::Starter),
    Report(report::Report),
    Mark(mark::Mark),
    Review(review::Review),
    Feedback(feedback::Feedback),
    Init(init::Init),
    Verify(verify::Verify),
    Suggest(suggest::Suggest),
    Setup(setup::Setup),
    Doctor(doctor::Doctor),
}

/// The whole of `grade`'s `main`.
pub fn main() -> ExitCode {
    if let Some(findings) = sandbox::act_as_probe() {
        println!("{findings}");
        return ExitCode::SUCCESS;
    }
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
        Command::Feedback(command) => command.run(),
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
            ExitCode::from(if INTERRUPTED.load(Ordering::Relaxed) { INTERRUPTED_EXIT_CODE } else { Exit::Fault as u8 })
        }
    }
}
