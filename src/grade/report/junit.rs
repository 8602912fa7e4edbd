//! JUnit XML, with a suite for each submission. What is not the student's fault is an error, never a failure.

use std::io::Write;

use anyhow::Result;
use quick_junit::{NonSuccessKind, Report, TestCase, TestCaseStatus, TestSuite};

use super::formatting::{number, number_or, safe_line};
use super::options::Reader;
use super::{class_summary, run_text, student_summary, text};
use crate::grade::model::results::{Graded, Results, Status, Verdict};

pub fn write(results: &Results, out: &mut dyn Write) -> Result<()> {
    let mut report = Report::new(safe_line(&results.assignment));
    report.add_test_suites(results.submissions.iter().map(|graded| suite(results, graded)));
    Ok(out.write_all(report.to_string()?.as_bytes())?)
}

fn suite(results: &Results, graded: &Graded) -> TestSuite {
    let name = safe_line(&graded.name);
    let mut suite = TestSuite::new(name.as_str());
    suite.add_property(("status", graded.status.to_string().as_str()));
    suite.add_property(("score", number_or(graded.score, "").as_str()));
    suite.add_property(("max_score", number(graded.max_score).as_str()));

    let mut tests = case_tests(graded);
    if graded.score.is_none() {
        tests.insert(0, no_mark_test(graded));
    }
    for test in &mut tests {
        test.set_classname(name.as_str());
    }
    suite.add_test_cases(tests);

    let mark = student_summary::mark(graded);
    suite.set_system_out(format!(
        "Mark: {mark}\n{}{}",
        text::body(graded, Reader::Student),
        class_summary::warning_lines(results)
    ));
    suite
}

fn case_tests(graded: &Graded) -> Vec<TestCase> {
    // GitLab shows only what is inside a failure, so the first one carries the diagnosis.
    let mut diagnosis = run_text::diagnosis(graded, Reader::Student);
    let mut tests = Vec::new();
    for case in &graded.cases {
        let mut details = None;
        if case.verdict != Verdict::Accepted {
            details = diagnosis.take().or_else(|| case.evidence.as_deref().map(run_text::evidence));
        }
        let mut status = status_of(case.verdict, graded);
        describe(&mut status, case.verdict, &case.message, &details.unwrap_or_default());
        tests.push(TestCase::new(safe_line(&case.name), status));
    }
    tests
}

/// An error that says why the submission has no mark.
fn no_mark_test(graded: &Graded) -> TestCase {
    let verdict = if graded.status == Status::NeedsReview { Verdict::Unreadable } else { Verdict::GraderError };
    let mut status = TestCaseStatus::non_success(NonSuccessKind::Error);
    describe(&mut status, verdict, &student_summary::remarks(graded, Reader::Student).join(" "), "");
    status.set_type(graded.status.to_string());
    TestCase::new("submission", status)
}

fn status_of(verdict: Verdict, graded: &Graded) -> TestCaseStatus {
    match verdict {
        Verdict::Accepted => TestCaseStatus::success(),
        Verdict::Skipped => TestCaseStatus::skipped(),
        // A teacher has given the mark, so a case that the grader could not judge is no longer an error.
        Verdict::Unreadable | Verdict::GraderError if graded.score.is_some() => TestCaseStatus::skipped(),
        Verdict::Unreadable | Verdict::GraderError => TestCaseStatus::non_success(NonSuccessKind::Error),
        _ => TestCaseStatus::non_success(NonSuccessKind::Failure),
    }
}

fn describe(status: &mut TestCaseStatus, verdict: Verdict, message: &str, details: &str) {
    let message = safe_line(message);
    status.set_type(verdict.to_string());
    status.set_description(format!("{verdict}: {message}\n{details}"));
    status.set_message(message);
}
