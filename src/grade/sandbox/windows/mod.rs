//! Runs a program on Windows, in a job object, with pipes in place of a terminal. Nothing confines it.

mod job;
mod process_list;
mod runner;
mod streams;

use std::ffi::OsString;
use std::io;
use std::path::Path;

pub use self::runner::Runner;
use super::console::CONSOLE_COMMANDS;
use crate::grade::model::confinement::{Protection, Protections};

/// The variables without which programs and compilers do not start.
const KEPT_VARIABLES: [&str; 6] = ["SystemRoot", "SystemDrive", "ComSpec", "PATHEXT", "LIB", "ProgramData"];

pub fn available() -> Protections {
    [Protection::Detach].into()
}

/// The variables that every program gets on this system.
pub fn environment() -> Vec<(&'static str, OsString)> {
    let mut variables: Vec<_> =
        KEPT_VARIABLES.into_iter().filter_map(|name| Some((name, std::env::var_os(name)?))).collect();
    variables.push(("ANSWERKEY_CONSOLE_COMMANDS", CONSOLE_COMMANDS.join(" ").into()));
    variables
}

/// None is needed to end programs, since Windows ends a job when the grader is gone.
pub struct CleanupProcess;

impl CleanupProcess {
    pub fn start(_root: &Path) -> io::Result<Self> {
        Ok(Self)
    }
}
