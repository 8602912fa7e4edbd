//! Checks that each example under `submissions/` gets the verdict that its folder is named for.

use std::path::Path;

use anyhow::Result;
use walkdir::WalkDir;

use super::line::Line;
use crate::grade::grader::Grader;
use crate::grade::intake::Submission;
use crate::grade::model::results::{Graded, Status, Verdict};

/// Grades the examples in `folder`. `is_package` says that they belong to a Kattis package.
pub fn check(folder: &Path, grader: &Grader<'_>, is_package: bool) -> Result<Vec<Line>> {
    let mut lines = Vec::new();
    for verdict_folder in sorted_entries(folder).into_iter().flatten().filter(|entry| entry.path().is_dir()) {
        let verdict = verdict_folder.file_name().to_string_lossy();
        // Where students write tests, these are the faulty versions that the tests are run on.
        if verdict == "wrong_answer" && grader.assignment.config().student_tests {
            continue;
        }
        for example in sorted_entries(verdict_folder.path()) {
            let example = example?;
            if !example.file_name().to_string_lossy().starts_with('.') {
                lines.push(check_example(example.path(), &verdict, grader, is_package)?);
            }
        }
    }
    Ok(lines)
}

fn sorted_entries(folder: &Path) -> WalkDir {
    WalkDir::new(folder).min_depth(1).max_depth(1).sort_by_file_name()
}

fn check_example(path: &Path, verdict: &str, grader: &Grader<'_>, is_package: bool) -> Result<Line> {
    let claim = format!("{} is {verdict}", path.file_name().unwrap_or_default().display());
    if is_package && has_verdict(&Graded::default(), verdict).is_none() {
        return Ok(Line::Skipped(claim, "that is no verdict of the format".to_owned()));
    }
    let graded = grader.grade(&Submission::at(path, None)?);
    // A package has submissions in many languages, and few machines have them all.
    if is_package && let Some(reason) = missing_language(&graded) {
        return Ok(Line::Skipped(claim, reason.to_owned()));
    }
    let problem = match has_verdict(&graded, verdict) {
        Some(true) => None,
        Some(false) => Some(format!("it got {}", describe(&graded))),
        None => Some(format!("{verdict} is not a verdict, such as accepted or wrong_answer")),
    };
    Ok(Line::of(claim, problem))
}

/// Why `graded` could not be run, if that is because its language is unknown or is not installed.
fn missing_language(graded: &Graded) -> Option<&str> {
    let reason = graded.about.reason.as_deref()?;
    let was_not_run = graded.cases.iter().all(|case| case.verdict == Verdict::GraderError);
    let lacks_language = graded.about.language.is_none() || reason.contains("is not installed");
    (was_not_run && lacks_language).then_some(reason)
}

fn describe(graded: &Graded) -> String {
    if let Some(reason) = &graded.about.reason {
        return reason.clone();
    }
    match graded.failures().next() {
        Some(case) => format!("{} on {}: {}", case.verdict, case.name, case.message),
        None => "accepted".to_owned(),
    }
}

fn fails_with(graded: &Graded, verdict: Verdict) -> bool {
    graded.failures().any(|case| case.verdict == verdict)
}

/// Whether `graded` is what a folder of this name promises. It is `None` if the name is no verdict.
fn has_verdict(graded: &Graded, folder_name: &str) -> Option<bool> {
    // In the Kattis format, to run out of memory is one way to crash.
    if folder_name == "run_time_error" && fails_with(graded, Verdict::MemoryLimit) {
        return Some(true);
    }
    let is_rejected = graded.score.is_some() && !graded.is_perfect();
    let name = folder_name.replace('_', "-").replace("run-time", "runtime").replace("compile", "build");
    Some(match name.trim_end_matches("-exceeded") {
        "accepted" => graded.is_perfect(),
        "needs-review" => graded.status == Status::NeedsReview,
        "partially-accepted" => graded.score.is_some_and(|score| score > 0.0 && score < graded.max_score),
        "rejected" => is_rejected,
        "brute-force" => is_rejected && !fails_with(graded, Verdict::WrongAnswer),
        verdict => fails_with(graded, serde_json::from_value(verdict.into()).ok()?),
    })
}
