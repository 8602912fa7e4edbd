//! An assignment's grading worksheet, as Moodle's `mod/assign/gradingtable.php` writes it.
//!
//! It has the identifier, the name unless that is hidden, logins, the status, the team if teams hand in, the grade,
//! and next to the grade either the maximum or a scale.

use anyhow::{Result, bail};

use super::export::Export;
use super::headings;
use super::identifier::Identifier;
use crate::grade::report::gradebook::column::{WantedColumn, whole_heading};
use crate::grade::report::gradebook::matching::Student;
use crate::grade::report::gradebook::number::{Number, has_letters, is_blank};
use crate::grade::report::gradebook::sheet::{Sheet, StudentRow};

struct Columns {
    id: Option<usize>,
    name: Option<usize>,
    logins: Vec<usize>,
    marks: usize,
    maximum: Option<usize>,
    can_change: Option<usize>,
}

/// The heading of the grade, or every heading if that cannot be told.
pub fn headings(export: &Export) -> Vec<String> {
    let usual = usual_marks_column(export, maximum_column(export));
    export.table.headings(&export.table.columns_where(|column| usual.is_none_or(|usual| usual == column)))
}

fn maximum_column(export: &Export) -> Option<usize> {
    export.column_named(headings::MAXIMUM).or_else(|| maximum_column_by_form(export))
}

fn usual_marks_column(export: &Export, maximum: Option<usize>) -> Option<usize> {
    export.column_named(headings::GRADE).or_else(|| maximum?.checked_sub(1))
}

pub fn read(export: Export, id_column: Option<usize>, wanted: WantedColumn<'_>) -> Result<Sheet> {
    if let WantedColumn::New(_) = wanted {
        bail!("a grading worksheet takes no new column; export the course's grades to add one");
    }
    let maximum = maximum_column(&export);
    if let Some(scale) = scale_column(&export)
        && maximum.is_none_or(|maximum| scale < maximum)
    {
        let steps = export.cells(scale).next().unwrap_or_default().replace('\n', ", ");
        bail!("the assignment is marked on a scale ({steps}); only points can be filled in");
    }
    let marks = marks_column(&export, wanted, id_column, maximum)?;
    let logins = export.login_columns();
    let name = export.column_named(headings::FULL_NAME).or(name_column_by_place(&export, id_column, marks, &logins));
    let can_change = export.column_named(headings::CAN_CHANGE);
    let columns = Columns { id: id_column, name, logins, marks, maximum, can_change };

    let rows = export.student_rows.iter().map(|&index| read_row(&export, index, &columns)).collect::<Result<_>>()?;
    let comments_column = export.column_named(headings::COMMENTS);
    Ok(Sheet { comments_column, ..Sheet::new(export.table, rows, marks) })
}

fn read_row(export: &Export, index: usize, columns: &Columns) -> Result<StudentRow> {
    let table = &export.table;
    let identifier = table.cell(index, columns.id);
    let name = match table.cell(index, columns.name) {
        "" => identifier,
        name => name,
    };
    let mut student = Student::with_full_name(name, &table.cells_in(index, &columns.logins));
    if let Some(identifier) = Identifier::read(identifier) {
        student.id = Some(identifier.number.to_owned());
        student.anonymous_name = identifier.word.to_owned();
    }
    let mut row = export.student_row(index, student, columns.marks);
    row.maximum = Number::read_maximum(table.cell(index, columns.maximum))?;
    if row.locked_because.is_none() && headings::NO.matches(table.cell(index, columns.can_change)) {
        row.locked_because = Some("locked in Moodle".to_owned());
    }
    Ok(row)
}

fn marks_column(export: &Export, wanted: WantedColumn<'_>, id: Option<usize>, maximum: Option<usize>) -> Result<usize> {
    let usual = usual_marks_column(export, maximum);
    let column = match (wanted, usual) {
        (WantedColumn::OfAssignment(_), Some(usual)) => usual,
        _ => {
            let candidates = export.table.columns_where(|column| Some(column) != maximum && Some(column) != id);
            let found = wanted.best_fits(&export.table, &candidates, whole_heading);
            wanted.exactly_one(&export.table, &found, &candidates)?
        }
    };
    // Only the usual column is known to take points, and only if it has a maximum.
    if maximum.is_none() || Some(column) != usual {
        export.check_holds_points(column)?;
    }
    Ok(column)
}

/// The names follow the identifier, unless they are hidden. Then the status is in their place.
fn name_column_by_place(export: &Export, id: Option<usize>, marks: usize, logins: &[usize]) -> Option<usize> {
    let column = id? + 1;
    let leaves_room_for_status = column + 1 < marks;
    // A worksheet in a known language that has neither a heading for names nor logins is an anonymous one.
    let is_anonymous = headings::GRADE.matches(export.table.heading(marks)) && logins.is_empty();
    (leaves_room_for_status && !logins.contains(&column) && !is_anonymous).then_some(column)
}

/// The maximum, whatever its heading, if just one column looks like it.
fn maximum_column_by_form(export: &Export) -> Option<usize> {
    match export.table.columns_where(|column| looks_like_maximum(export, column))[..] {
        [only] => Some(only),
        _ => None,
    }
}

/// The maximum is one number in every row. It follows the grade, which follows the status, which is in words.
fn looks_like_maximum(export: &Export, column: usize) -> bool {
    // The identifier, the status and the grade come before it.
    if column < 3 || !holds_one_number(export, column) {
        return false;
    }
    let follows_marks = export.all_cells(column - 1, |cell| is_blank(cell) || Number::read(cell).is_some());
    let follows_status = export.cells(column - 2).any(has_letters);
    // If everyone has the same grade, that column also holds one number, and the maximum is the second of the two.
    let is_last_of_its_kind = column + 1 == export.table.width() || !holds_one_number(export, column + 1);
    follows_marks && follows_status && is_last_of_its_kind
}

fn holds_one_number(export: &Export, column: usize) -> bool {
    let first = export.cells(column).next().and_then(Number::read);
    first.is_some() && export.all_cells(column, |cell| Number::read(cell) == first)
}

fn scale_column(export: &Export) -> Option<usize> {
    if let Some(column) = export.column_named(headings::SCALE) {
        return Some(column);
    }
    if export.column_named(headings::MAXIMUM).is_some() {
        return None;
    }
    (0..export.table.width()).find(|&column| looks_like_scale(export, column))
}

/// A scale lists its steps, one on each line, and is the same in every row.
fn looks_like_scale(export: &Export, column: usize) -> bool {
    let first = export.cells(column).next().unwrap_or_default();
    first.contains('\n') && export.all_cells(column, |cell| cell == first)
}
