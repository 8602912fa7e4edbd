//! What the subcommands print: results go to stdout, and notes to stderr.

use std::io::{self, BufWriter, IsTerminal, Write};

use anyhow::Result;

use crate::filter::say;
use crate::grade::model::results::Results;
use crate::grade::model::visible;
use crate::grade::report;

/// Writes `message` to stderr, with the command's name before each line.
pub fn note(message: &str) {
    let lines: String = visible::text(message).lines().map(|line| format!("grade: {line}\n")).collect();
    say(&lines);
}

/// Writes to stdout. A closed pipe is no error, because the reader has seen all that it wants.
fn print(write: impl FnOnce(&mut dyn Write) -> Result<()>) -> Result<()> {
    let mut out = BufWriter::new(io::stdout().lock());
    let Err(error) = write(&mut out).and_then(|()| Ok(out.flush()?)) else { return Ok(()) };
    match error.downcast_ref::<io::Error>().map(io::Error::kind) {
        Some(io::ErrorKind::BrokenPipe) => Ok(()),
        Some(io::ErrorKind::StorageFull) => Err(error.context("cannot write the output")),
        _ => Err(error),
    }
}

pub fn print_text(text: &str) -> Result<()> {
    print(|out| Ok(out.write_all(text.as_bytes())?))
}

/// Prints a report, without the hidden cases if students may see it.
pub fn print_report(mut results: Results, options: &report::Options) -> Result<()> {
    if options.format.is_for_students(&results) {
        results.hide_from_students();
    }
    let colour = io::stdout().is_terminal()
        && std::env::var_os("NO_COLOR").is_none_or(|value| value.is_empty())
        && anstyle_query::windows::enable_ansi_colors().unwrap_or(true);
    let options = report::Options { colour, ..options.clone() };
    print(|out| report::write(&results, &options, out))
}
