//! One row for each student, for a spreadsheet.

use std::io::Write;

use anyhow::{Result, anyhow};

use super::formatting::{number, number_or, safe_line};
use super::options::Reader;
use super::{class_summary, student_summary};
use crate::grade::model::results::{Graded, Results};

const HEADINGS: [&str; 8] = ["name", "status", "score", "max_score", "mistake", "note", "id", "language"];
const LATE_HEADINGS: [&str; 2] = ["before_penalty", "late_penalty"];
/// It starts the heading of each exercise of a lab.
const EXERCISE_PREFIX: &str = "exercise:";
const FORMULA_STARTS: [char; 4] = ['=', '+', '-', '@'];

pub fn write(results: &Results, out: &mut dyn Write) -> Result<()> {
    let has_late_policy = results.run.policy.late.is_some();
    let mut headings = HEADINGS.map(str::to_owned).to_vec();
    if has_late_policy {
        headings.extend(LATE_HEADINGS.map(str::to_owned));
    }
    let exercises = &results.run.exercises;
    headings.extend(exercises.iter().map(|exercise| text_cell(&format!("{EXERCISE_PREFIX}{}", exercise.name))));
    let mut table = csv::Writer::from_writer(out);
    table.write_record(headings).map_err(unwrap_io_error)?;
    let warnings = class_summary::warnings(results);
    for graded in &results.submissions {
        let mut row = cells(graded, &warnings);
        if has_late_policy {
            row.extend(late_cells(graded));
        }
        for position in 0..exercises.len() {
            let counted = graded.counted_earlier_attempt().unwrap_or(graded);
            let exercise = counted.about.exercises.get(position);
            row.push(number_or(exercise.and_then(|exercise| counted.points_of_exercise(exercise)), ""));
        }
        table.write_record(row).map_err(unwrap_io_error)?;
    }
    Ok(table.flush()?)
}

/// Whether `text` starts as this report does, with no column added.
pub fn has_our_headings(text: &str) -> bool {
    let mut headings: Vec<&str> = text.lines().next().unwrap_or_default().split(',').collect();
    headings.retain(|heading| !heading.starts_with(EXERCISE_PREFIX));
    headings.strip_prefix(&HEADINGS).is_some_and(|rest| rest.is_empty() || rest == LATE_HEADINGS)
}

fn cells(graded: &Graded, warnings: &[String]) -> Vec<String> {
    let mut notes = student_summary::remarks(graded, Reader::Teacher);
    notes.extend_from_slice(warnings);
    vec![
        text_cell(&graded.name),
        graded.status.to_string(),
        number_or(graded.score, ""),
        number(graded.max_score),
        text_cell(graded.mistake().unwrap_or_default()),
        text_cell(&notes.join(" ")),
        text_cell(graded.about.id.as_deref().unwrap_or_default()),
        text_cell(graded.about.language.as_deref().unwrap_or_default()),
    ]
}

fn late_cells(graded: &Graded) -> [String; 2] {
    match (graded.penalty(), graded.score) {
        (Some(penalty), _) => [number(penalty.before), number(penalty.points)],
        (None, Some(score)) => [number(score), number(0.0)],
        (None, None) => [String::new(), String::new()],
    }
}

/// A spreadsheet runs a cell that starts like a formula. An apostrophe before it makes it text.
pub fn text_cell(text: &str) -> String {
    let mut text = safe_line(text);
    // Where a spreadsheet splits at semicolons, a cell starts after each one.
    for sign in FORMULA_STARTS {
        text = text.replace(&format!(";{sign}"), &format!(";'{sign}"));
    }
    // A line that starts with colons is a command in a GitHub log.
    let start = text.trim_start();
    if start.starts_with(FORMULA_STARTS) || start.starts_with(':') { format!("'{text}") } else { text }
}

/// Passes a failed write on as an `io::Error`, so that a closed pipe can still be told from other failures.
pub fn unwrap_io_error(error: csv::Error) -> anyhow::Error {
    match error.into_kind() {
        csv::ErrorKind::Io(error) => error.into(),
        other => anyhow!("{other:?}"),
    }
}
