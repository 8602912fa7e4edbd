//! Markdown, for a job summary or a comment.

use std::io::Write;

use anyhow::Result;

use super::formatting::{number_or, safe_line};
use super::options::Reader;
use super::{class_summary, run_text, student_summary};
use crate::grade::model::results::{Graded, Results};

const MIN_FENCE_LENGTH: usize = 3;

pub fn write(results: &Results, out: &mut dyn Write) -> Result<()> {
    if class_summary::is_class(results) {
        write_class(results, out)?;
    } else {
        write_submission(results, &results.submissions[0], out)?;
    }
    for warning in class_summary::warnings(results) {
        writeln!(out, "\n> Warning: {}.", escape(&warning))?;
    }
    Ok(())
}

fn write_class(results: &Results, out: &mut dyn Write) -> Result<()> {
    writeln!(out, "## Marks for {}\n", escape(&results.assignment))?;
    writeln!(out, "{}\n", class_summary::overview(results).join(" "))?;
    writeln!(out, "| Name | Status | Score | Note |\n|---|---|--:|---|")?;
    for graded in &results.submissions {
        let score = number_or(graded.score, "");
        let note = escape(&student_summary::table_note(graded));
        writeln!(out, "| {} | {} | {score} | {note} |", escape(&graded.name), graded.status)?;
    }
    Ok(())
}

fn write_submission(results: &Results, graded: &Graded, out: &mut dyn Write) -> Result<()> {
    writeln!(out, "## {}: {}\n", escape(&results.assignment), student_summary::mark(graded))?;
    writeln!(out, "Submission: {}\n", escape(&graded.name))?;
    for remark in student_summary::remarks(graded, Reader::Student) {
        writeln!(out, "> {}\n", escape(&remark))?;
    }
    if !student_summary::has_judged_cases(graded) {
        return Ok(());
    }
    writeln!(out, "{}.\n", student_summary::cases_accepted(graded))?;
    if let Some(diagnosis) = run_text::diagnosis(graded, Reader::Student) {
        writeln!(out, "{}", code_block(&diagnosis))?;
    }
    if !graded.is_perfect() {
        writeln!(out, "| Case | Result | Message |\n|---|---|---|")?;
        for case in graded.failures() {
            writeln!(out, "| {} | {} | {} |", escape(&case.name), case.verdict.in_words(), escape(&case.message))?;
        }
    }
    Ok(())
}

/// Text that Markdown shows as it is: no markup, link, mention or emoji comes of it.
fn escape(text: &str) -> String {
    let text = safe_line(text);
    let mut escaped = String::new();
    for (at, c) in text.char_indices() {
        let starts_a_word = text[at + c.len_utf8()..].starts_with(|next: char| !next.is_whitespace());
        match c {
            '&' => escaped += "&amp;",
            '<' => escaped += "&lt;",
            '>' => escaped += "&gt;",
            // GitHub finds mentions and bare links after it has undone escapes, but not across a comment.
            '@' | ':' if starts_a_word => escaped += &format!("{c}<!-- -->"),
            '.' if text[..at].ends_with("www") => escaped += "<!-- -->.",
            '\\' | '`' | '*' | '_' | '[' | ']' | '|' | '#' | '~' | '$' | '!' => escaped += &format!("\\{c}"),
            _ => escaped.push(c),
        }
    }
    escaped
}

/// A code block whose fence is longer than any run of backticks in it.
fn code_block(text: &str) -> String {
    let longest_run = text.split(|c| c != '`').map(str::len).max().unwrap_or(0);
    let fence = "`".repeat(MIN_FENCE_LENGTH.max(longest_run + 1));
    format!("{fence}text\n{}\n{fence}\n", text.trim_end())
}
