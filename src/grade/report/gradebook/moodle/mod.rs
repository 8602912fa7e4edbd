//! Moodle's two files, whose headings are in the teacher's language: an assignment's grading worksheet, and the
//! export of a whole course's grades.

mod course;
mod export;
mod headings;
mod identifier;
mod worksheet;

use anyhow::Result;

use self::export::Export;
use self::identifier::is_identifier;
use super::column::{Columns, WantedColumn};
use super::sheet::Sheet;

pub fn columns(bytes: &[u8]) -> Result<Columns> {
    let export = Export::read(bytes)?;
    if is_worksheet(&export) {
        return Ok(Columns { headings: worksheet::headings(&export), can_add: false });
    }
    Ok(Columns { headings: course::headings(&export), can_add: true })
}

pub fn read(bytes: &[u8], wanted: WantedColumn<'_>) -> Result<Sheet> {
    let export = Export::read(bytes)?;
    let id_column = id_column(&export);
    if is_worksheet(&export) { worksheet::read(export, id_column, wanted) } else { course::read(export, wanted) }
}

fn id_column(export: &Export) -> Option<usize> {
    export.column_named(headings::IDENTIFIER).or_else(|| export.all_cells(0, is_identifier).then_some(0))
}

fn is_worksheet(export: &Export) -> bool {
    let has_full_names = export.column_named(headings::FULL_NAME).is_some();
    export.split_name_columns().is_none() && (id_column(export).is_some() || has_full_names)
}
