//! Fills in a gradebook that the teacher exported from a course site. Every cell that changes is listed on
//! stderr, old and new, and so is whoever cannot be matched beyond doubt. A cell that holds another mark is
//! kept unless the teacher chooses to replace it, and all other cells stay as they were.

mod blackboard;
mod canvas;
mod choices;
mod column;
mod d2l;
mod matching;
mod moodle;
mod notice;
mod number;
mod sheet;
mod table;
mod workbook;
mod writer;

use std::io::Write;

use anyhow::{Context, Result, bail, ensure};

pub use self::choices::{Choices, MissingChoice};
use self::column::{Columns, WantedColumn};
pub use self::writer::FilledGradebook;
use self::writer::GradebookWriter;
use super::formatting::safe_line;
use super::options::Options;
use crate::filter::say;
use crate::grade::model::results::Results;

#[derive(Clone, Copy, PartialEq)]
pub enum Site {
    Canvas,
    Moodle,
    Blackboard,
    D2l,
}

impl Site {
    /// The site that exported a file. Moodle's headings may be in any language, so it is the one that is left.
    pub fn of_export(bytes: &[u8]) -> Self {
        if blackboard::is_export(bytes) {
            Self::Blackboard
        } else if d2l::is_export(bytes) {
            Self::D2l
        } else if canvas::is_export(bytes) {
            Self::Canvas
        } else {
            Self::Moodle
        }
    }

    /// Refuses a file that is plainly another site's.
    fn check_exported(self, bytes: &[u8]) -> Result<()> {
        match Self::of_export(bytes) {
            Self::Blackboard if self != Self::Blackboard => bail!("it is Blackboard's; give --format blackboard"),
            Self::D2l if self != Self::D2l => bail!("it is D2L's; give --format d2l"),
            _ => Ok(()),
        }
    }
}

/// The columns of the gradebook in `bytes` that can take marks.
pub fn columns(site: Site, bytes: &[u8]) -> Result<Columns> {
    match site {
        Site::Canvas => canvas::columns(bytes),
        Site::Moodle => moodle::columns(bytes),
        Site::Blackboard => blackboard::columns(bytes),
        Site::D2l => d2l::columns(bytes),
    }
}

/// Fills in the gradebook in `bytes`.
pub fn fill(site: Site, results: &Results, bytes: &[u8], choices: &Choices) -> Result<FilledGradebook> {
    let wanted = match (&choices.new_column, &choices.column) {
        (Some(heading), _) => WantedColumn::New(heading),
        (None, Some(words)) => WantedColumn::Chosen(words),
        (None, None) => WantedColumn::OfAssignment(&results.assignment),
    };
    ensure!(
        !matches!(wanted, WantedColumn::New(name) | WantedColumn::Chosen(name) if name.trim().is_empty()),
        "the column needs a name"
    );
    let sheet = match site {
        Site::Canvas => canvas::read(bytes, wanted)?,
        Site::Moodle => moodle::read(bytes, wanted)?,
        Site::Blackboard => blackboard::read(bytes, wanted)?,
        Site::D2l => d2l::read(bytes, wanted)?,
    };
    GradebookWriter::new(sheet, choices).fill(results)
}

pub(super) fn write(site: Site, results: &Results, options: &Options, out: &mut dyn Write) -> Result<()> {
    let path = options.gradebook.as_deref().context("name the gradebook with --gradebook FILE")?;
    let bytes = std::fs::read(path).with_context(|| format!("cannot read {}", path.display()))?;
    let choices = Choices {
        column: options.column.clone(),
        new_column: options.new_column.clone(),
        maximum: options.maximum,
        replaces_all: options.replace,
        ..Choices::default()
    };
    let filled = site.check_exported(&bytes).and_then(|()| fill(site, results, &bytes, &choices));
    let filled = filled.with_context(|| format!("cannot fill in {}", path.display()))?;
    for notice in &filled.notices {
        say(&format!("grade: {}\n", safe_line(&notice.to_string())));
    }
    Ok(out.write_all(&filled.file)?)
}
