//! Reports: one file a format. Each reads only the stored results.

mod classroom50;
mod csv;
pub(super) mod decided;
pub(super) mod gradebook;
mod gradescope;
pub mod html;
mod junit;
mod markdown;
mod out_folder;
pub(super) mod panel;
pub(super) mod summary;
mod tap;
mod text;

use std::io::Write;
use std::path::PathBuf;

use anyhow::{Result, bail};

pub use crate::grade::marks::disk::write_json;
use crate::grade::model::results::{Graded, Results};

/// The form of a report.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, clap::ValueEnum)]
pub enum Format {
    /// For a terminal
    #[default]
    Text,
    /// The results themselves
    Json,
    /// JUnit XML
    Junit,
    /// The Test Anything Protocol
    Tap,
    /// For a job summary or a comment
    Markdown,
    /// One row a student
    Csv,
    /// One page that works offline
    Html,
    /// Gradescope's results.json, for one submission
    Gradescope,
    /// Classroom 50's result.json, for one submission
    Classroom50,
    /// The Canvas gradebook given by --gradebook, filled in
    Canvas,
    /// The Moodle gradebook or grading worksheet given by --gradebook, filled in
    Moodle,
}

/// The flags that shape a report.
#[derive(clap::Args, Clone, Debug, Default)]
#[command(next_help_heading = "Reporting")]
pub struct Options {
    /// The form of the report on stdout
    #[arg(long, value_name = "F", default_value = "text")]
    pub format: Format,
    /// The gradebook that you exported, for canvas and moodle
    #[arg(long, value_name = "FILE")]
    pub gradebook: Option<PathBuf>,
    /// The gradebook's column to fill in, by some words of its heading
    #[arg(long, value_name = "NAME")]
    pub column: Option<String>,
    /// Whether the text report may use colour.
    #[arg(skip)]
    pub colour: bool,
}

impl Format {
    /// Whether students may see it, so that `--hide` applies.
    pub fn is_for_students(self, results: &Results) -> bool {
        !matches!(self, Self::Csv | Self::Canvas | Self::Moodle) && (self != Self::Html || !is_class(results))
    }
}

impl Options {
    /// Refuses flags that do not go together, before any work is done.
    pub fn check(&self, is_class: bool) -> Result<()> {
        match (self.format, &self.gradebook) {
            (Format::Canvas | Format::Moodle, None) => {
                bail!("this format fills in a gradebook: export one, and name it with --gradebook FILE")
            }
            (Format::Canvas | Format::Moodle, Some(path)) if !path.is_file() => {
                bail!("cannot read the gradebook {}", path.display())
            }
            (Format::Canvas | Format::Moodle, Some(_)) => Ok(()),
            (_, Some(_)) => bail!("--gradebook goes with --format canvas or --format moodle"),
            (Format::Gradescope | Format::Classroom50, _) if is_class => {
                bail!("this format holds one submission; use `grade run`, or `grade report --student NAME`")
            }
            _ => Ok(()),
        }
    }
}

/// Whether `results` are to be shown as a class.
pub fn is_class(results: &Results) -> bool {
    results.run.class || results.submissions.len() != 1
}

fn only(results: &Results) -> Result<&Graded> {
    match &results.submissions[..] {
        [only] => Ok(only),
        _ => bail!("this format holds one submission; choose one with --student NAME"),
    }
}

/// Writes `results` as `format`.
pub fn write(format: Format, results: &Results, options: &Options, out: &mut dyn Write) -> Result<()> {
    match format {
        Format::Text => text::write(results, options.colour, out),
        Format::Json => write_json(results, out),
        Format::Junit => junit::write(results, out),
        Format::Tap => tap::write(results, out),
        Format::Markdown => markdown::write(results, out),
        Format::Csv => csv::write(results, out),
        Format::Html if is_class(results) => html::write_class(results, None, out),
        Format::Html => html::write_student(results, only(results)?, out),
        Format::Gradescope => gradescope::write(results, only(results)?, out),
        Format::Classroom50 => classroom50::write(only(results)?, out),
        Format::Canvas | Format::Moodle => gradebook::write(format, results, options, out),
    }
}
