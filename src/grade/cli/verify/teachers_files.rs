//! Checks that the teacher's generator, checker, reference and answers agree with each other.

use std::collections::BTreeSet;

use anyhow::Result;

use super::line::Line;
use crate::grade::check::exact::ExactCheck;
use crate::grade::model::case::Case;
use crate::grade::model::results::{CaseResult, Graded, Verdict};
use crate::grade::model::run::RunOutput;
use crate::grade::model::settings::{Judge, Settings};
use crate::grade::regex;
use crate::grade::sandbox::Workspace;
use crate::grade::spec::{CustomExercise, Exercise};
use crate::text::plural;

/// Fewer different answers than this may not show which of the solution's words and numbers change.
const LEAST_ANSWERS: usize = 3;
/// How often the reference is run on each case, to see that it always prints the same.
const REFERENCE_RUNS: usize = 3;
const MOST_CONSTANT_WARNINGS: usize = 5;

pub fn check(
    exercise: &Exercise,
    custom: &CustomExercise,
    settings: &Settings,
    workspace: &Workspace,
) -> Result<Vec<Line>> {
    let cases = exercise.cases(settings, workspace)?;
    let mut lines = Vec::new();
    if custom.generator.is_some() {
        lines.push(check_generator(&cases, &exercise.cases(settings, workspace)?));
    }
    if cases.is_empty() || custom.player.is_some() || custom.interactor.is_some() {
        return Ok(lines);
    }

    let exact_settings = Settings { judge: Judge::Exact, ..settings.clone() };
    let exact_check = exercise.exact_check(Vec::new(), &exact_settings, workspace)?;
    let answered: Vec<&Case> = cases.iter().filter(|case| !case.answer.text().is_empty()).collect();
    if custom.checker.is_some() && !answered.is_empty() {
        let problem = answered.iter().find_map(|case| objection(&exact_check, case, case.answer.text()));
        lines.push(Line::of("the checker accepts the answers", problem));
    }
    if settings.judge == Judge::Values {
        lines.extend(check_values(exercise, &cases, settings)?);
    }
    lines.extend(check_use_of_the_date(custom, settings)?);
    lines.extend(check_reference_outputs(custom, &cases, &exact_check, settings, workspace)?);
    Ok(lines)
}

/// Warns of a solution that reads the date, since its answers can go out of date.
fn check_use_of_the_date(custom: &CustomExercise, settings: &Settings) -> Result<Option<Line>> {
    let reads_the_date = regex(
        r"\.(?:today|now|utcnow)\s*\(|Calendar\.getInstance|new\s+(?:Date|GregorianCalendar)\s*\(\s*\)|\b(?:localtime|gmtime|ctime|strftime)\s*\(|current-date|getCurrentTime",
    );
    if !reads_the_date.is_match(&custom.solution_source()?) {
        return Ok(None);
    }
    let consequence = match settings.judge {
        Judge::Values => "Programs see 15 January 2026, so one that has another year written into it would fail",
        _ => "Its answers may change from one day to the next",
    };
    Ok(Some(Line::Warning(format!("the solution reads the date. {consequence}. Make the date a part of the input"))))
}

fn check_generator(first: &[Case], second: &[Case]) -> Line {
    let differing = first.iter().zip(second).find(|(first, second)| first.input != second.input);
    let problem = differing.map(|(case, _)| format!("{} differs between two runs with the same seed", case.name));
    Line::of("the generator is deterministic", problem)
}

/// Why `output` is not a right answer to `case`, if it is not.
fn objection(exact_check: &ExactCheck<'_>, case: &Case, output: &str) -> Option<String> {
    let outcome = exact_check.outcome(case, &RunOutput::printing(output));
    if outcome.is_right() {
        return None;
    }
    Some(format!("{}: {}", case.name, outcome.message()))
}

/// Says what the values judge looks for, and warns where the cases cannot show that.
fn check_values(exercise: &Exercise, cases: &[Case], settings: &Settings) -> Result<Vec<Line>> {
    let expected = exercise.values_judge(cases.to_vec(), settings)?.expected;
    let mut lines: Vec<Line> =
        expected.describe().into_iter().map(|value| Line::Ok(format!("it looks for {value}"))).collect();

    let answers: BTreeSet<&str> = cases.iter().map(|case| case.answer.text()).collect();
    let is_given_something = cases.iter().any(|case| !case.input.is_empty() || !case.args.is_empty());
    if is_given_something && answers.len() < LEAST_ANSWERS {
        let count = plural(answers.len(), "different case");
        lines.push(Line::Warning(format!(
            "with only {count}, the grader cannot tell values from wording; add cases, with each kind of answer among them"
        )));
    } else if is_given_something && expected.is_all_alike() {
        lines.push(Line::Warning(
            "the solution gives the same answer in every case, so a program that always does would pass".to_owned(),
        ));
    }
    for constant in expected.constants().take(MOST_CONSTANT_WARNINGS) {
        lines.push(Line::Warning(format!(
            "the numbers in \"{constant}\" are the same in every case, so they are taken for wording"
        )));
    }
    Ok(lines)
}

/// Runs the reference on each case, and compares its outputs with each other and with the stored answers.
fn check_reference_outputs(
    custom: &CustomExercise,
    cases: &[Case],
    exact_check: &ExactCheck<'_>,
    settings: &Settings,
    workspace: &Workspace,
) -> Result<Vec<Line>> {
    let Some(solution) = custom.solution(settings, workspace)? else { return Ok(Vec::new()) };
    let is_judged_by_values = settings.judge == Judge::Values;
    let exact_settings = Settings { judge: Judge::Exact, ..settings.clone() };
    let mut variation = None;
    let mut disagreements = Vec::new();
    for case in cases {
        let outputs: Result<Vec<String>> =
            (0..REFERENCE_RUNS).map(|_| custom.answer_of(&solution, case, &exact_settings)).collect();
        // A solution that is made for a terminal may not take piped input, and then shows nothing here.
        if outputs.is_err() && is_judged_by_values {
            return Ok(Vec::new());
        }
        let outputs = outputs?;
        if variation.is_none() && outputs.iter().any(|output| *output != outputs[0]) {
            variation = Some(format!("it gives different outputs for {}", case.name));
        }
        if !is_judged_by_values && custom.answered().any(|name| name == case.name) {
            disagreements.extend(objection(exact_check, case, &outputs[0]));
        }
    }

    let claim = format!("the solution is deterministic on {}", plural(cases.len(), "case"));
    let mut lines = vec![Line::of(claim, variation)];
    let stored_answers = custom.answered().count();
    if stored_answers > 0 && !is_judged_by_values {
        let claim = format!("the solution agrees with {}", plural(stored_answers, "stored answer"));
        let problem = if disagreements.is_empty() { None } else { Some(disagreements.join("; ")) };
        lines.push(Line::of(claim, problem));
    }
    Ok(lines)
}

fn is_over_a_limit(case: &CaseResult) -> bool {
    matches!(case.verdict, Verdict::TimeLimit | Verdict::MemoryLimit)
}

/// Students get the real limits and the real judge, so the reference must pass those too. With plain cases and the
/// exact judge, its full marks go without saying.
pub fn check_graded_reference(graded: &Graded, is_plain: bool) -> Vec<Line> {
    let over_a_limit = graded.failures().find(|case| is_over_a_limit(case));
    let problem = over_a_limit.map(|case| format!("on {} it {}", case.name, case.message));
    let mut lines = vec![Line::of("the solution keeps within the limits", problem)];

    let other_failure = graded.failures().find(|case| !is_over_a_limit(case));
    let problem = graded.about.reason.clone().or(other_failure.map(|case| format!("{}: {}", case.name, case.message)));
    if !is_plain || problem.is_some() {
        lines.push(Line::of("the solution gets full marks", problem));
    }
    lines
}
