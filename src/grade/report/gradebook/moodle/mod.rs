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
use super::column::WantedColumn;
use super::sheet::Sheet;

pub fn read(bytes: &[u8], wanted: WantedColumn<'_>) -> Result<Sheet> {
    let export = Export::read(bytes)?;
    let mut id_column = export.column_named(headings::IDENTIFIER);
    if id_column.is_none() && export.all_cells(0, is_identifier) {
        id_column = Some(0);
    }
    let has_full_names = export.column_named(headings::FULL_NAME).is_some();
    let is_worksheet = export.split_name_columns().is_none() && (id_column.is_some() || has_full_names);
    if is_worksheet { worksheet::read(export, id_column, wanted) } else { course::read(export, wanted) }
}
