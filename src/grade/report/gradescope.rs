//! Gradescope's `results.json`.

use std::io::Write;

use anyhow::Result;
use serde_json::{Value, json};

use super::formatting::safe_line;
use super::options::Reader;
use super::{class_summary, run_text, student_summary, text};
use crate::grade::marks::disk::write_json;
use crate::grade::model::results::{CaseResult, Graded, Results, Verdict};

pub fn write(results: &Results, graded: &Graded, out: &mut dyn Write) -> Result<()> {
    let mut output = String::new();
    let mut tests = Vec::new();
    if graded.score.is_some() {
        output = format!("Mark: {}\n{}.\n", student_summary::mark(graded), student_summary::cases_accepted(graded));
        tests = graded.cases.iter().map(test).collect();
    }
    output += &text::body(graded, Reader::Student);
    output += &class_summary::warning_lines(results);
    let report = json!({
        // Gradescope demands a number. Without a mark, the output opens by saying that this 0 is not one.
        "score": graded.score.unwrap_or(0.0),
        "output": output.trim_start(),
        "output_format": "text",
        "stdout_visibility": "hidden",
        "tests": tests,
        "extra_data": { "status": graded.status },
    });
    write_json(&report, out)
}

fn test(case: &CaseResult) -> Value {
    let passed = case.verdict == Verdict::Accepted;
    json!({
        "name": safe_line(&case.name),
        "name_format": "text",
        "score": case.score,
        "max_score": case.max_score,
        "status": if passed { "passed" } else { "failed" },
        "output": if passed { String::new() } else { failure_text(case) },
        "output_format": "text",
        "visibility": "visible",
    })
}

fn failure_text(case: &CaseResult) -> String {
    let mut text = format!("{}: {}", case.verdict.in_words(), safe_line(&case.message));
    if let Some(evidence) = &case.evidence {
        text += "\n\n";
        text += &run_text::evidence(evidence);
    }
    text
}
