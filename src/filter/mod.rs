//! The eight commands, and what they share: flags, files, prompts and exit codes.

pub mod ant;
pub mod craps;
pub mod life;
pub mod mastermind;
pub mod mkfield;
pub mod pennypitch;
pub mod sweep;
pub mod tobin;

mod flags;
mod output;
mod player;
mod session;

use std::io::{self, Write};
use std::process::ExitCode;

pub use flags::Common;
pub use session::Session;

use crate::text;

/// The names of the eight commands.
pub const NAMES: [&str; 8] = ["sweep", "mkfield", "life", "ant", "tobin", "pennypitch", "craps", "mastermind"];

/// A command: its flags, and what it does with them.
pub trait Filter: clap::Parser {
    /// The flags that all eight have.
    fn common(&self) -> &Common;

    /// Does the job.
    fn run(&self, session: &mut Session) -> Result<(), Stop>;
}

/// Why a command ended early.
#[derive(Debug)]
pub enum Stop {
    /// The input is bad, or cannot be read.
    Input(text::Error),
    /// The flags do not go together.
    Flags(String),
    /// The output cannot be written.
    Write(io::Error),
    /// The player has had enough.
    Quit,
}

impl From<text::Error> for Stop {
    fn from(error: text::Error) -> Self {
        Self::Input(error)
    }
}

impl From<io::Error> for Stop {
    fn from(error: io::Error) -> Self {
        Self::Write(error)
    }
}

/// Writes to stderr. Unlike `eprint!`, it does not panic when stderr is closed or full.
pub fn say(text: &str) {
    let _ = io::stderr().write_all(text.as_bytes());
}

/// The whole of a command's `main`.
pub fn main<F: Filter>(name: &'static str) -> ExitCode {
    let outcome = match F::try_parse() {
        Ok(filter) => {
            let mut session = Session::new(name, filter.common());
            let outcome = filter.run(&mut session);
            session.finish(outcome)
        }
        Err(usage) if usage.use_stderr() => Err(Stop::Flags(one_line(&usage))),
        Err(help) => help.print().map_err(Stop::Write),
    };
    let (code, message) = match outcome {
        Ok(()) | Err(Stop::Quit) => return ExitCode::SUCCESS,
        // The reader has seen all that it wants, as `head` does.
        Err(Stop::Write(error)) if error.kind() == io::ErrorKind::BrokenPipe => return ExitCode::SUCCESS,
        Err(Stop::Write(error)) => (1, format!("cannot write the output: {error}")),
        Err(Stop::Input(error)) => (1, error.to_string()),
        Err(Stop::Flags(message)) => (2, format!("{message} (see {name} --help)")),
    };
    say(&format!("{name}: {message}\n"));
    ExitCode::from(code)
}

/// The cause and the tip of a usage error, without the usage text under them.
fn one_line(error: &clap::Error) -> String {
    let text = error.to_string();
    let lines =
        text.lines().map(str::trim).take_while(|line| !line.starts_with("Usage:") && !line.starts_with("For more"));
    let parts: Vec<&str> = lines.filter(|line| !line.is_empty() && !line.starts_with("tip: to pass")).collect();
    parts.join(" ").trim_start_matches("error: ").replace(" tip: ", "; ")
}
