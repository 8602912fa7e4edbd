//! One row a student, for a spreadsheet.

use std::io::Write;

use anyhow::Result;

use super::summary;
use crate::grade::model::results::Results;

/// A spreadsheet runs a cell that starts like a formula. An apostrophe makes it text.
pub fn text_cell(text: &str) -> String {
    // Where a spreadsheet splits at semicolons, a cell starts after each.
    let text = ['=', '+', '-', '@']
        .iter()
        .fold(summary::line(text), |text, sign| text.replace(&format!(";{sign}"), &format!(";'{sign}")));
    if text.trim_start().starts_with(['=', '+', '-', '@', ':']) { format!("'{text}") } else { text }
}

/// Hands on a failed write as it is, so that a closed pipe is still known for one.
pub fn unwrapped(error: csv::Error) -> anyhow::Error {
    match error.into_kind() {
        csv::ErrorKind::Io(error) => error.into(),
        other => anyhow::anyhow!("{other:?}"),
    }
}

pub fn write(results: &Results, out: &mut dyn Write) -> Result<()> {
    let mut table = csv::Writer::from_writer(out);
    let headings = ["name", "status", "score", "max_score", "mistake", "note", "id", "language"];
    let late: &[&str] = if results.run.policy.late.is_some() { &["before_penalty", "late_penalty"] } else { &[] };
    table.write_record(headings.iter().chain(late)).map_err(unwrapped)?;
    let warnings = summary::warnings(results);
    for graded in &results.submissions {
        let optional = |text: Option<&str>| text_cell(text.unwrap_or_default());
        let score = graded.score.map_or(String::new(), summary::number);
        let notes = text_cell(&[summary::remarks(graded), warnings.clone()].concat().join(" "));
        let (id, language) = (optional(graded.about.id.as_deref()), optional(graded.about.language.as_deref()));
        let row = [
            text_cell(&graded.name),
            graded.status.to_string(),
            score,
            summary::number(graded.max_score),
            optional(graded.mistake()),
            notes,
            id,
            language,
        ];
        let figures = match graded.penalty() {
            Some(late) => [Some(late.before), Some(late.points)],
            None => [graded.score, graded.score.map(|_| 0.0)],
        };
        let figures = figures.map(|figure| figure.map_or(String::new(), summary::number));
        table.write_record(row.iter().chain(&figures[..late.len()])).map_err(unwrapped)?;
    }
    Ok(table.flush()?)
}
