//! The export of a course's grades, as Moodle's `grade/export/lib.php` writes it.
//!
//! It has the names, logins, and `Activity: Title (Form)` for each item. It states no maximum.

use anyhow::{Result, bail};

use super::export::Export;
use super::headings;
use crate::grade::report::csv::text_cell;
use crate::grade::report::gradebook::column::{WantedColumn, title_and_detail};
use crate::grade::report::gradebook::matching::Student;
use crate::grade::report::gradebook::sheet::Sheet;
use crate::grade::report::gradebook::table::Table;

pub fn headings(export: &Export) -> Vec<String> {
    let table = &export.table;
    let mut items = points_columns(table, name_columns(export));
    // An item's heading ends with its form, unless the teacher has rewritten them all.
    let is_item = |column: &usize| title_and_detail(table.heading(*column)).is_some();
    if items.iter().any(is_item) {
        items.retain(is_item);
    }
    table.headings(&items)
}

/// In an unknown language, the names are known by being first.
fn name_columns(export: &Export) -> [usize; 2] {
    export.split_name_columns().unwrap_or((0, 1)).into()
}

pub fn read(mut export: Export, wanted: WantedColumn<'_>) -> Result<Sheet> {
    let [first_name, last_name] = name_columns(&export);
    let candidates = points_columns(&export.table, [first_name, last_name]);
    let is_new_column = matches!(wanted, WantedColumn::New(_));
    let marks_column = if is_new_column {
        wanted.check_is_unused(&export.table, &wanted.best_fits(&export.table, &candidates, item_title))?;
        export.table.add_column(text_cell(wanted.name()))
    } else {
        marks_column(&export.table, wanted, &candidates)?
    };
    let table = &export.table;
    export.check_holds_points(marks_column)?;

    let login_columns = export.login_columns();
    let mut rows = Vec::new();
    for &index in &export.student_rows {
        let logins = table.cells_in(index, &login_columns);
        let student = Student::with_split_name(table.cell(index, first_name), table.cell(index, last_name), &logins);
        rows.push(export.student_row(index, student, marks_column));
    }
    Ok(Sheet { is_new_column, ..Sheet::new(export.table, rows, marks_column) })
}

fn points_columns(table: &Table, name_columns: [usize; 2]) -> Vec<usize> {
    table.columns_where(|column| {
        let heading = table.heading(column);
        !name_columns.contains(&column) && !headings::LOGIN.matches(heading) && is_in_points(heading)
    })
}

fn marks_column(table: &Table, wanted: WantedColumn<'_>, candidates: &[usize]) -> Result<usize> {
    let found = wanted.best_fits(table, candidates, item_title);
    if found.is_empty() {
        let other_forms = table.columns_where(|column| !is_in_points(table.heading(column)));
        if let Some(&column) = wanted.best_fits(table, &other_forms, item_title).first() {
            bail!("the column {:?} is not in points; export the grades as Real", table.heading(column));
        }
    }
    wanted.exactly_one(table, &found, candidates)
}

fn is_in_points(heading: &str) -> bool {
    title_and_detail(heading).is_none_or(|(_, form)| !headings::NOT_POINTS.matches(form))
}

/// The name of the item that a heading stands for. Only an assignment loses its kind of activity, so that a quiz
/// of the same name is another item.
fn item_title(heading: &str) -> &str {
    let name = title_and_detail(heading).map_or(heading, |(name, _)| name);
    match name.split_once(':') {
        Some((activity, title)) if headings::ASSIGNMENT.matches(activity) => title,
        _ => name,
    }
}
