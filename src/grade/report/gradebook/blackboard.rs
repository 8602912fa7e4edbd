//! Blackboard's gradebook, as "Work Offline" downloads it. Students are known by `Username`, and an item's heading is
//! `Title [Total Pts: 100 Score] |123456`.

use std::sync::LazyLock;

use anyhow::{Context, Result, bail};
use regex::Regex;

use super::column::{Columns, WantedColumn};
use super::matching::Student;
use super::number::{Number, has_letters, without_text_guard};
use super::sheet::{Sheet, StudentRow};
use super::table::Table;
use crate::grade::model::name_forms::key;
use crate::grade::regex;

/// What a cell holds while an attempt waits for its mark, by their keys.
const WAITING: [&str; 2] = ["needsgrading", "inprogress"];

static ITEM: LazyLock<Regex> = LazyLock::new(|| {
    regex(r"^(?<title>.*?)\s*\[[^\[\]:]+: (?<total>up to )?(?<maximum>[0-9][0-9.,]*) ?(?<form>[^\[\]]*)\] *\|[0-9]+$")
});

fn find_header(rows: &[Vec<String>]) -> Option<usize> {
    rows.iter().position(|row| row.iter().any(|cell| ITEM.is_match(cell.trim())))
}

pub fn is_export(bytes: &[u8]) -> bool {
    read_table(bytes).is_ok()
}

fn read_table(bytes: &[u8]) -> Result<Table> {
    let cause = "it is not a Blackboard gradebook: no heading is like \"Title [Total Pts: 100 Score] |123456\"";
    Table::read(bytes, find_header)?.context(cause)
}

fn title(heading: &str) -> &str {
    ITEM.captures(heading).and_then(|parts| parts.name("title")).map_or(heading, |title| title.as_str())
}

/// The items that take marks. A total, which Blackboard works out, is "up to" its maximum.
fn marks_columns(table: &Table) -> Vec<usize> {
    table
        .columns_where(|column| ITEM.captures(table.heading(column)).is_some_and(|parts| parts.name("total").is_none()))
}

pub fn columns(bytes: &[u8]) -> Result<Columns> {
    let table = read_table(bytes)?;
    Ok(Columns { headings: table.headings(&marks_columns(&table)), can_add: false })
}

/// The maximum that `heading` states, if the item is shown in points.
fn maximum_in(heading: &str) -> Result<Option<Number>> {
    let Some(parts) = ITEM.captures(heading) else { return Ok(None) };
    if !["", "score"].contains(&key(&parts["form"]).as_str()) {
        bail!("the column {heading:?} is not in points; set its Primary Display to Score, and download it again");
    }
    Number::read_maximum(&parts["maximum"])
}

pub fn read(bytes: &[u8], wanted: WantedColumn<'_>) -> Result<Sheet> {
    let mut table = read_table(bytes)?;
    let candidates = marks_columns(&table);
    let marks_column = wanted.among_existing(&table, &candidates, title)?;
    let maximum = maximum_in(table.heading(marks_column))?;
    let usernames =
        table.column_with_key("username").context("it has no Username column, by which Blackboard knows students")?;
    let [first_name, last_name, number] =
        ["firstname", "lastname", "studentid"].map(|name| table.column_with_key(name));

    let mut rows = Vec::new();
    for index in table.body().filter(|&row| !table.is_filler(row)) {
        let username = without_text_guard(table.cell(index, usernames));
        let logins = [username, table.cell(index, number)];
        let mut student =
            Student::with_split_name(table.cell(index, first_name), table.cell(index, last_name), &logins);
        if student.name.is_empty() {
            student.name = username.to_owned();
        }
        student.id = Some(username.to_lowercase());
        student.is_known_by_id_alone = true;
        let cell = table.cell(index, marks_column);
        let is_waiting = WAITING.iter().any(|words| key(cell).starts_with(words));
        let locked_because =
            (has_letters(cell) && !is_waiting).then(|| format!("it holds {cell:?}, which is not a number"));
        rows.push(StudentRow { index, student, maximum, locked_because });
    }
    table.quote_every_cell();
    // A download has the columns for feedback only if it is of one item.
    let comments_column = table.column_with_key("feedbacktolearner").filter(|_| candidates.len() == 1);
    let comment_format_column = table.column_with_key("feedbackformat");
    Ok(Sheet { comments_column, comment_format_column, blank_marks: &WAITING, ..Sheet::new(table, rows, marks_column) })
}
