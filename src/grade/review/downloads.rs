//! What a teacher takes away: the gradebook filled in, and the students' pages.

use std::io::Cursor;

use anyhow::Result;
use zip::ZipWriter;
use zip::write::SimpleFileOptions;

use crate::grade::model::results::Results;
use crate::grade::report::gradebook::{self, FilledGradebook};
use crate::grade::report::html;

/// The gradebook that `bytes` are, of whichever site, with the marks in it.
pub fn gradebook(results: &Results, bytes: &[u8], column: Option<&str>) -> Result<FilledGradebook> {
    let column = column.filter(|name| !name.trim().is_empty());
    gradebook::fill(gradebook::Site::of_export(bytes), results, bytes, column)
}

/// A zip of what `students/` holds.
pub fn student_pages(results: &Results) -> Result<Vec<u8>> {
    let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
    for (graded, page) in results.submissions.iter().zip(html::page_names(results)) {
        zip.start_file(page, SimpleFileOptions::default())?;
        html::write_student(results, graded, &mut zip)?;
    }
    Ok(zip.finish()?.into_inner())
}
