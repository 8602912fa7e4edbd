//! Warns of bugs that would get full marks.

use anyhow::Result;

use super::line::Line;
use crate::grade::authoring::audit::Audit;
use crate::grade::cli::suggest::{arguments_of, audit};
use crate::grade::evaluate::{PreparedExercise, Test};
use crate::grade::model::visible;
use crate::text::plural;

const MOST_WARNINGS_OF_A_KIND: usize = 5;

/// Such as `the input 1900`.
fn name_of(test: &Test) -> String {
    let case = match test {
        Test::Case(case) => case,
        Test::Call(call) => return format!("the call {}", call.text),
    };
    let lines: Vec<&str> = case.input.lines().collect();
    let input = match &lines[..] {
        [] => None,
        [only] if !only.contains(char::is_alphabetic) => Some(format!("the input {only}")),
        _ => Some(format!(
            "the input {}",
            lines.iter().map(|line| format!("\"{line}\"")).collect::<Vec<_>>().join(" then ")
        )),
    };
    let arguments = (!case.args.is_empty()).then(|| format!("a case with the arguments {}", arguments_of(case)));
    [arguments, input].into_iter().flatten().collect::<Vec<_>>().join(" and ")
}

/// Audits the cases of `prepared`. The `command` adds the tests that are missing.
pub fn check(prepared: &PreparedExercise<'_>, tries: u16, jobs: usize, command: &str) -> Result<Vec<Line>> {
    let Audit { planted, uncaught, suggestions, accepted, .. } = audit(prepared, tries, jobs)?;
    let consequence = match prepared.exercise.config.student_tests {
        true => "tests that miss this bug would get full marks",
        false => "a program with this bug would get full marks",
    };
    let mut lines = Vec::new();
    for suggestion in suggestions.iter().take(MOST_WARNINGS_OF_A_KIND) {
        let test = visible::line(&name_of(&suggestion.test.test), 200);
        let warning = format!("{consequence}. Add {test}, or run: {command}");
        lines.push(Line::WarningAbout(warning, suggestion.failing[0].0.clone()));
    }
    for (bug, case) in accepted.into_iter().take(MOST_WARNINGS_OF_A_KIND) {
        let warning = format!(
            "a program with this bug prints something else on the case {case}, and the judge still accepts it. If that part \
             matters, add a case in which it differs from every number that is typed, or use judge = \"exact\""
        );
        lines.push(Line::WarningAbout(warning, bug));
    }
    if lines.is_empty() && planted > 0 {
        let rest = if uncaught > 0 { ", and no input was found that exposes the rest" } else { "" };
        lines.push(Line::Ok(format!(
            "the cases catch {} of {}{rest}",
            planted - uncaught,
            plural(planted, "planted bug")
        )));
    }
    Ok(lines)
}
