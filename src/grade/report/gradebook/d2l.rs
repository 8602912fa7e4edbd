//! D2L Brightspace's gradebook. An item's heading is `Title Points Grade <Numeric MaxPoints:100>`, a student's username
//! and number start with `#`, and the last column is `End-of-Line Indicator`.

use std::sync::LazyLock;

use anyhow::{Context, Result, bail};
use regex::Regex;

use super::column::{Columns, WantedColumn};
use super::matching::Student;
use super::number::{Number, has_letters};
use super::sheet::{Sheet, StudentRow};
use super::table::Table;
use crate::grade::model::name_forms::key;
use crate::grade::regex;

static ITEM: LazyLock<Regex> =
    LazyLock::new(|| regex(r"^(?<title>.+?) Points Grade(?: <(?:.*?\bMaxPoints:(?<maximum>[0-9.,]+))?.*>)?$"));

fn find_header(rows: &[Vec<String>]) -> Option<usize> {
    rows.iter().position(|row| row.iter().any(|cell| key(cell) == "endoflineindicator"))
}

pub fn is_export(bytes: &[u8]) -> bool {
    read_table(bytes).is_ok()
}

fn read_table(bytes: &[u8]) -> Result<Table> {
    Table::read(bytes, find_header)?.context("it is not a D2L gradebook: it has no End-of-Line Indicator column")
}

fn title(heading: &str) -> &str {
    ITEM.captures(heading).and_then(|parts| parts.name("title")).map_or(heading, |title| title.as_str())
}

fn marks_columns(table: &Table) -> Result<Vec<usize>> {
    let columns = table.columns_where(|column| ITEM.is_match(table.heading(column)));
    if columns.is_empty() {
        bail!("it has no column in points; export it again with \"Points grade\" ticked");
    }
    Ok(columns)
}

pub fn columns(bytes: &[u8]) -> Result<Columns> {
    let table = read_table(bytes)?;
    Ok(Columns { headings: table.headings(&marks_columns(&table)?), can_add: false })
}

pub fn read(bytes: &[u8], wanted: WantedColumn<'_>) -> Result<Sheet> {
    let table = read_table(bytes)?;
    let marks_column = wanted.among_existing(&table, &marks_columns(&table)?, title)?;
    let stated = ITEM.captures(table.heading(marks_column)).and_then(|parts| parts.name("maximum"));
    let maximum = Number::read_maximum(stated.map_or("", |maximum| maximum.as_str()))?;
    let [first_name, last_name] = ["firstname", "lastname"].map(|name| table.column_with_key(name));
    let login_columns: Vec<usize> =
        ["username", "orgdefinedid", "email"].iter().filter_map(|name| table.column_with_key(name)).collect();

    let mut rows = Vec::new();
    for index in table.body().filter(|&row| !table.is_filler(row)) {
        let logins: Vec<&str> =
            table.cells_in(index, &login_columns).iter().map(|cell| cell.trim_start_matches('#')).collect();
        // The number in a download is neither the username nor the OrgDefinedId, so the row gets no id.
        let mut student =
            Student::with_split_name(table.cell(index, first_name), table.cell(index, last_name), &logins);
        if student.name.is_empty() {
            student.name = logins.first().copied().unwrap_or_default().to_owned();
        }
        let cell = table.cell(index, marks_column);
        let locked_because = has_letters(cell).then(|| format!("it holds {cell:?}, which is not a number"));
        rows.push(StudentRow { index, student, maximum, locked_because });
    }
    let has_names = first_name.is_some() && last_name.is_some();
    let warning = (!has_names).then_some(
        "warning: D2L's downloads have only students' names, so export the gradebook with First Name and Last Name",
    );
    Ok(Sheet { warning, ..Sheet::new(table, rows, marks_column) })
}
