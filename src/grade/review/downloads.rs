//! What a teacher takes away: the gradebook filled in, and the students' pages.

use anyhow::Result;
use serde_json::{Value, json};

use crate::grade::fingerprint;
use crate::grade::intake::archive::zipped;
use crate::grade::model::case::FileContents;
use crate::grade::model::results::Results;
use crate::grade::report::gradebook::{self, Choices, FilledGradebook, MissingChoice, Site};
use crate::grade::report::html;

/// The gradebook that `bytes` are, of whichever site, with the marks in it.
pub fn gradebook(results: &Results, bytes: &[u8], choices: &Choices) -> Result<FilledGradebook> {
    gradebook::fill(Site::of_export(bytes), results, bytes, choices)
}

/// The columns to choose from, and either what would change or the choice that must be made first.
pub fn gradebook_preview(results: &Results, bytes: &[u8], choices: &Choices) -> Result<Value> {
    let site = Site::of_export(bytes);
    let columns = gradebook::columns(site, bytes)?;
    let mut preview = match gradebook::fill(site, results, bytes, choices) {
        // On the page, a column is added only when the teacher asks for one.
        Ok(filled) if filled.is_new_column && choices.new_column.is_none() => json!({ "state": "needs-column" }),
        Ok(filled) => json!({
            "state": "filled",
            "heading": filled.heading,
            "notices": filled.notices,
            "occupied": filled.occupied,
            "digest": fingerprint([&filled.file]),
        }),
        Err(error) => match error.downcast_ref() {
            Some(MissingChoice::Column { .. }) if choices.column.is_none() => json!({ "state": "needs-column" }),
            Some(MissingChoice::Maximum { heading }) => json!({ "state": "needs-maximum", "heading": heading }),
            _ => json!({ "state": "refused", "cause": format!("{error:#}") }),
        },
    };
    preview["columns"] = json!(columns);
    Ok(preview)
}

/// A zip of what `students/` holds.
pub fn student_pages(results: &Results) -> Result<Vec<u8>> {
    let mut pages = FileContents::new();
    for (graded, name) in results.submissions.iter().zip(html::page_names(results)) {
        html::write_student(results, graded, pages.entry(name).or_default())?;
    }
    zipped(&pages)
}
