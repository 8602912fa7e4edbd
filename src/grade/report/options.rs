//! The formats of a report, and the flags that choose one.

use std::path::PathBuf;

use anyhow::{Result, bail, ensure};

use super::class_summary::is_class;
use crate::grade::model::results::Results;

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
    /// The Blackboard gradebook given by --gradebook, filled in
    Blackboard,
    /// The D2L Brightspace gradebook given by --gradebook, filled in
    #[value(name = "d2l")]
    D2l,
}

/// Whom a report on one submission is written for.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Reader {
    /// A student who reads it on a course site, and may not have `grade`.
    #[default]
    Student,
    /// Someone who has just run `grade` on one program.
    StudentAtATerminal,
    Teacher,
}

/// The flags that shape a report.
#[derive(clap::Args, Clone, Debug, Default)]
#[command(next_help_heading = "Reporting")]
pub struct Options {
    /// The form of the report on stdout
    #[arg(long, value_name = "F", default_value = "text")]
    pub format: Format,
    /// The gradebook that you exported from the course site
    #[arg(long, value_name = "FILE")]
    pub gradebook: Option<PathBuf>,
    /// The gradebook's column to fill in, by some words of its heading
    #[arg(long, value_name = "NAME")]
    pub column: Option<String>,
    /// Add a column of this name to the gradebook, and fill that in
    #[arg(long, value_name = "NAME", requires = "gradebook", conflicts_with = "column")]
    pub new_column: Option<String>,
    /// What the gradebook's column is out of, if the gradebook does not say
    #[arg(long, value_name = "POINTS", requires = "gradebook")]
    pub maximum: Option<f64>,
    /// Replace other marks and comments that the gradebook already holds
    #[arg(long, requires = "gradebook")]
    pub replace: bool,
    /// Whether the text report may use colour.
    #[arg(skip)]
    pub colour: bool,
    /// Whether the text report on one submission is for a teacher.
    #[arg(skip)]
    pub is_for_teacher: bool,
}

impl Format {
    fn is_a_gradebook(self) -> bool {
        matches!(self, Self::Canvas | Self::Moodle | Self::Blackboard | Self::D2l)
    }

    /// Whether students may see a report of `results` in this format, so that hidden cases must be left out.
    pub fn is_for_students(self, results: &Results) -> bool {
        match self {
            Self::Csv => false,
            Self::Html => !is_class(results),
            _ => !self.is_a_gradebook(),
        }
    }
}

impl Options {
    /// Refuses flags that do not go together, before any work is done.
    pub fn check(&self) -> Result<()> {
        if !self.format.is_a_gradebook() {
            ensure!(self.gradebook.is_none(), "--gradebook goes with --format canvas, moodle, blackboard or d2l");
            return Ok(());
        }
        let Some(path) = &self.gradebook else {
            bail!("this format fills in a gradebook: export one, and name it with --gradebook FILE");
        };
        ensure!(path.is_file(), "cannot read the gradebook {}", path.display());
        Ok(())
    }

    /// Like [`Self::check`], and also refuses a format that cannot hold a class.
    pub fn check_for_class(&self) -> Result<()> {
        self.check()?;
        if matches!(self.format, Format::Gradescope | Format::Classroom50) {
            bail!("this format holds one submission; use `grade run`, or `grade report --student NAME`");
        }
        Ok(())
    }
}
