//! Canvas's gradebook, as its `lib/gradebook_exporter.rb` writes it. The headings are in English in every locale:
//! the student's columns up to `Section`, then `Title (id)` for each assignment, then totals that cannot be changed.

use anyhow::{Context, Result, bail};

use super::column::{Columns, WantedColumn, title_and_detail, whole_heading};
use super::matching::Student;
use super::number::{Number, has_letters};
use super::sheet::{Sheet, StudentRow};
use super::table::Table;
use crate::grade::model::name_forms::{is_misspelling, key};
use crate::grade::report::csv::text_cell;

// Headings are compared by their keys.
const LOGINS: [&str; 3] = ["sisuserid", "sisloginid", "integrationid"];
const ABOUT_THE_STUDENT: [&str; 6] = ["student", "lastname", "firstname", "id", "rootaccount", "section"];
/// Canvas's own import knows a total by these words.
const TOTALS: [&str; 9] = [
    "currentscore",
    "currentpoints",
    "currentgrade",
    "finalscore",
    "finalpoints",
    "finalgrade",
    "overridescore",
    "overridegrade",
    "overridestatus",
];

pub fn is_export(bytes: &[u8]) -> bool {
    // Moodle's export may have a first name, a last name and an ID too, but only it has addresses beside them.
    read_table(bytes).is_ok_and(|table| {
        table.column_with_key("student").is_some() || table.column_with_key("emailaddress").is_none()
    })
}

fn read_table(bytes: &[u8]) -> Result<Table> {
    Table::read(bytes, find_header)?
        .context("it is not a Canvas gradebook: it has no Student column, nor LastName, FirstName and ID")
}

pub fn columns(bytes: &[u8]) -> Result<Columns> {
    let table = read_table(bytes)?;
    Ok(Columns { headings: table.headings(&marks_columns(&table)), can_add: true })
}

fn marks_columns(table: &Table) -> Vec<usize> {
    table.columns_where(|column| takes_marks(table.heading(column)))
}

pub fn read(bytes: &[u8], wanted: WantedColumn<'_>) -> Result<Sheet> {
    let mut table = read_table(bytes)?;
    let existing_column = find_marks_column(&table, wanted)?;
    let marks_column = existing_column.unwrap_or_else(|| table.add_column(text_cell(wanted.name())));
    let maximums_row = table.body().find(|&row| table.cells(row).any(|cell| key(cell) == "pointspossible"));
    let maximum = match maximums_row {
        Some(row) => Number::read_maximum(table.cell(row, marks_column))?,
        None => None,
    };

    let columns = StudentColumns::of(&table);
    let mut rows = Vec::new();
    for index in table.body() {
        if Some(index) == maximums_row || table.is_filler(index) {
            continue;
        }
        if let Some(student) = columns.read_student(&table, index)? {
            let locked_because = why_locked(table.cell(index, marks_column));
            rows.push(StudentRow { index, student, maximum, locked_because });
        }
    }
    let is_new_column = existing_column.is_none();
    Ok(Sheet { is_new_column, sets_maximum: is_new_column, maximums_row, ..Sheet::new(table, rows, marks_column) })
}

/// The columns that say whose row it is.
struct StudentColumns {
    full_name: Option<usize>,
    first_name: Option<usize>,
    last_name: Option<usize>,
    id: Option<usize>,
    logins: Vec<usize>,
}

impl StudentColumns {
    fn of(table: &Table) -> Self {
        Self {
            full_name: table.column_with_key("student"),
            first_name: table.column_with_key("firstname"),
            last_name: table.column_with_key("lastname"),
            id: table.column_with_key("id"),
            logins: LOGINS.iter().filter_map(|login| table.column_with_key(login)).collect(),
        }
    }

    fn read_student(&self, table: &Table, row: usize) -> Result<Option<Student>> {
        let logins = table.cells_in(row, &self.logins);
        let mut student = match self.full_name {
            Some(column) => Student::with_full_name(table.cell(row, column), &logins),
            None => {
                Student::with_split_name(table.cell(row, self.first_name), table.cell(row, self.last_name), &logins)
            }
        };
        // The row that says which assignments are posted by hand has no name.
        if student.name.is_empty() {
            return Ok(None);
        }
        student.id = read_id(table.cell(row, self.id))?;
        Ok(Some(student))
    }
}

fn find_header(rows: &[Vec<String>]) -> Option<usize> {
    (0..rows.len()).find(|&index| is_header(&rows[index], index == 0))
}

fn is_header(row: &[String], is_first_row: bool) -> bool {
    let keys: Vec<String> = row.iter().map(|cell| key(cell)).collect();
    // Further down, `Student` alone may be somebody's name or role.
    let has_ids = keys.iter().any(|key| key == "id" || LOGINS.contains(&key.as_str()));
    let has_full_name = keys.iter().any(|key| key == "student") && (is_first_row || has_ids);
    let has_split_name = ["lastname", "firstname", "id"].iter().all(|wanted| keys.iter().any(|key| key == wanted));
    row.len() > 1 && (has_full_name || has_split_name)
}

/// The column that `wanted` names, if there is one.
fn find_marks_column(table: &Table, wanted: WantedColumn<'_>) -> Result<Option<usize>> {
    let candidates = marks_columns(table);
    let found = wanted.best_fits(table, &candidates, title_or_heading);
    if let WantedColumn::New(_) = wanted {
        wanted.check_is_unused(table, &found)?;
    }
    let is_misspelt = matches!(wanted, WantedColumn::Chosen(name)
        if candidates.iter().any(|&column| is_misspelling(name, title_or_heading(table.heading(column)))));
    if !found.is_empty() || is_misspelt {
        return wanted.exactly_one(table, &found, &candidates).map(Some);
    }
    let others = table.columns_where(|column| !candidates.contains(&column));
    if let Some(&column) = wanted.best_fits(table, &others, whole_heading).first() {
        bail!("the column {:?} takes no marks; name another with --column", table.heading(column));
    }
    Ok(None)
}

fn title_or_heading(heading: &str) -> &str {
    assignment_title(heading).unwrap_or(heading)
}

/// The title, if `heading` ends with an assignment's id.
fn assignment_title(heading: &str) -> Option<&str> {
    let (title, id) = title_and_detail(heading)?;
    id.parse::<u64>().is_ok().then_some(title)
}

fn takes_marks(heading: &str) -> bool {
    if assignment_title(heading).is_some() {
        return true;
    }
    // A column that has no id, and is none of Canvas's own, is one that an earlier run added.
    let key = key(heading);
    let is_about_the_student = ABOUT_THE_STUDENT.contains(&key.as_str()) || LOGINS.contains(&key.as_str());
    let is_total = TOTALS.iter().any(|total| key.contains(total));
    !key.is_empty() && !is_about_the_student && !is_total
}

/// A student's id. A spreadsheet may have written it as `1,234` or `1234.0`, but one that it has rounded is refused.
fn read_id(cell: &str) -> Result<Option<String>> {
    if cell.is_empty() {
        return Ok(None);
    }
    let mut number = Number::read(cell);
    let is_grouped_in_threes = cell.split([',', '.']).skip(1).all(|group| group.len() == 3);
    if number.is_none() && is_grouped_in_threes {
        number = Number::read(&cell.replace([',', '.'], ""));
    }
    let Some(number) = number else {
        bail!("{cell:?} is not a student's ID, so a spreadsheet may have changed it; export the gradebook again");
    };
    let is_reformatted = cell.bytes().any(|byte| !byte.is_ascii_digit());
    if is_reformatted && number.value.fract() == 0.0 {
        return Ok(Some(number.value.to_string()));
    }
    // The text is kept, since a long id does not fit in a float.
    Ok(Some(cell.trim_start_matches('0').to_owned()))
}

/// Why a cell must stay as it is.
fn why_locked(cell: &str) -> Option<String> {
    match key(cell).as_str() {
        "ex" | "excused" => Some("excused".to_owned()),
        "na" => Some("not assigned, or still anonymous".to_owned()),
        _ if has_letters(cell) => Some(format!("it holds {cell:?}, which is not a number")),
        _ => None,
    }
}
