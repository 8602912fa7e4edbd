//! The Test Anything Protocol, version 13: one test for each case, or one for a submission that has no cases.

use std::io::Write;

use anyhow::Result;

use super::formatting::safe_line;
use super::options::Reader;
use super::{class_summary, run_text, student_summary};
use crate::grade::model::results::{CaseResult, Graded, Results, Verdict};

struct Test<'g> {
    name: &'g str,
    passed: bool,
    failure_message: Option<String>,
}

impl<'g> Test<'g> {
    fn of_case(case: &'g CaseResult) -> Self {
        let passed = case.verdict == Verdict::Accepted;
        let failure_message = if passed { None } else { Some(format!("{}: {}", case.verdict, case.message)) };
        Self { name: &case.name, passed, failure_message }
    }
}

pub fn write(results: &Results, out: &mut dyn Write) -> Result<()> {
    let test_count: usize = results.submissions.iter().map(|graded| tests(graded).len()).sum();
    writeln!(out, "TAP version 13\n1..{test_count}")?;
    for warning in class_summary::warnings(results) {
        writeln!(out, "# Warning: {warning}")?;
    }
    let mut number = 0;
    for graded in &results.submissions {
        writeln!(out, "# {}: {}", safe_line(&graded.name), student_summary::mark(graded))?;
        for remark in student_summary::remarks(graded, Reader::Student) {
            writeln!(out, "# {remark}")?;
        }
        for test in tests(graded) {
            number += 1;
            let result = if test.passed { "ok" } else { "not ok" };
            writeln!(out, "{result} {number} - {}", description(&format!("{}: {}", graded.name, test.name)))?;
            if let Some(message) = test.failure_message {
                writeln!(out, "# {}", safe_line(&message))?;
            }
        }
        for line in run_text::diagnosis(graded, Reader::Student).unwrap_or_default().lines() {
            writeln!(out, "{}", format!("# {line}").trim_end())?;
        }
    }
    Ok(())
}

fn tests(graded: &Graded) -> Vec<Test<'_>> {
    if student_summary::has_judged_cases(graded) {
        graded.cases.iter().map(Test::of_case).collect()
    } else {
        vec![Test { name: "submission", passed: graded.has_full_marks(), failure_message: None }]
    }
}

/// An unescaped `#` would start a directive, and `# TODO` would turn a failure into a pass.
fn description(text: &str) -> String {
    safe_line(text).replace('\\', "\\\\").replace('#', "\\#")
}
