//! Fills in a gradebook that the teacher exported from Canvas or Moodle. Every cell that changes is listed on
//! stderr, old and new, and so is whoever cannot be matched beyond doubt. All other cells stay as they were.

mod canvas;
mod column;
mod matching;
mod moodle;
mod names;
mod notice;
mod number;
mod sheet;
mod table;
mod writer;

use std::io::Write;

use anyhow::{Context, Result};

use self::column::WantedColumn;
pub use self::writer::FilledGradebook;
use self::writer::GradebookWriter;
use super::formatting::safe_line;
use super::options::Options;
use crate::filter::say;
use crate::grade::model::results::Results;

#[derive(Clone, Copy)]
pub enum Site {
    Canvas,
    Moodle,
}

impl Site {
    /// The site that exported a file: Canvas if it is laid out as Canvas's gradebook, and else Moodle.
    pub fn of_export(bytes: &[u8]) -> Self {
        if canvas::is_export(bytes) { Self::Canvas } else { Self::Moodle }
    }
}

/// Fills in the gradebook in `bytes`. `column` is the teacher's choice of one.
pub fn fill(site: Site, results: &Results, bytes: &[u8], column: Option<&str>) -> Result<FilledGradebook> {
    let wanted = match column {
        Some(words) => WantedColumn::Chosen(words),
        None => WantedColumn::OfAssignment(&results.assignment),
    };
    let sheet = match site {
        Site::Canvas => canvas::read(bytes, wanted)?,
        Site::Moodle => moodle::read(bytes, wanted)?,
    };
    GradebookWriter::new(sheet).fill(results)
}

pub(super) fn write(site: Site, results: &Results, options: &Options, out: &mut dyn Write) -> Result<()> {
    let path = options.gradebook.as_deref().context("name the gradebook with --gradebook FILE")?;
    let bytes = std::fs::read(path).with_context(|| format!("cannot read {}", path.display()))?;
    let filled = fill(site, results, &bytes, options.column.as_deref())
        .with_context(|| format!("cannot fill in {}", path.display()))?;
    for notice in &filled.notices {
        say(&format!("grade: {}\n", safe_line(&notice.to_string())));
    }
    Ok(out.write_all(&filled.file)?)
}
