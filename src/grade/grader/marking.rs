//! Marks one program on one exercise: it is evaluated, diagnosed and scored.

use std::panic::{AssertUnwindSafe, catch_unwind};

use super::score::score;
use crate::grade::check::{Check, CheckContext, Stop, SubmissionInput};
use crate::grade::evaluate::{CheckResult, PreparedExercise, evaluate};
use crate::grade::explain::build_log;
use crate::grade::explain::diagnosis::{self, Explanation};
use crate::grade::explain::sanitize::Sanitizer;
use crate::grade::judge::finding::Finding;
use crate::grade::marks::store::KeptRuns;
use crate::grade::model::outcome::Outcome;
use crate::grade::model::problem::Problem;
use crate::grade::model::results::{Graded, LACKS_A_LIBRARY, Status, Verdict};
use crate::grade::model::settings::Judge;
use crate::grade::model::visible;

/// Stands for a reason that may quote what a program printed on a hidden case.
const CANNOT_BE_RUN: &str = "it could not be run here";

/// A result, and the runs behind it.
pub struct Marked {
    pub graded: Graded,
    pub runs: KeptRuns,
}

impl From<Graded> for Marked {
    fn from(graded: Graded) -> Self {
        Self { graded, runs: KeptRuns::default() }
    }
}

/// Marks `submission`. An error says why it could not be run.
pub fn mark(prepared: &PreparedExercise<'_>, submission: SubmissionInput<'_>) -> Result<Marked, Problem> {
    let mut context = prepared.context(submission);
    // A bug of ours on one odd output must not cost the rest of the class their marks.
    let result = catch_unwind(AssertUnwindSafe(|| evaluate_and_explain(prepared, &mut context)))
        .map_err(|_| Problem::Grader("answerkey has a bug; please report it".to_owned()))?;
    let mut marked = match result {
        Ok(marked) => marked,
        Err(problem @ (Problem::Review(_) | Problem::Grader(_))) if context.has_run => {
            let lacks_a_library = problem.to_string().starts_with("it needs the library");
            let mut graded = result_of_problem(prepared, problem);
            graded.about.hidden_reason = Some(if lacks_a_library { LACKS_A_LIBRARY } else { CANNOT_BE_RUN }.to_owned());
            graded.into()
        }
        Err(problem) => return Err(problem),
    };
    marked.graded.about.notes = context.notes;
    Ok(marked)
}

fn evaluate_and_explain(prepared: &PreparedExercise<'_>, context: &mut CheckContext<'_>) -> Result<Marked, Problem> {
    let checks = prepared.checks();
    let evaluation = evaluate(&checks, context, Stop::AfterAll)?;
    let mut findings = Vec::new();
    let mut explanation: Option<Explanation> = None;
    for (&check, result) in checks.iter().zip(evaluation.results) {
        match without_hidden_source(result, check, context) {
            CheckResult::DoesNotBuild(log) if checks.len() == 1 => return Err(Problem::Build(log)),
            CheckResult::DoesNotBuild(log) => {
                let diagnosis = diagnosis::of_build(&log);
                findings.extend(vec![Finding::wrong(Verdict::BuildError, &diagnosis.detail); check.items().len()]);
                explanation.get_or_insert(diagnosis.into());
            }
            CheckResult::Findings(mut found) => {
                // A failure that the student may see is of more use than an earlier one that is hidden.
                if explanation.as_ref().is_none_or(|known| known.is_hidden(prepared.settings))
                    && let Some(new) = diagnosis::diagnose(prepared, context, check, &found)?
                {
                    if check.exact_cases().is_some() && new.needs_a_terminal() {
                        ask_about_the_terminal(&mut found);
                    }
                    if explanation.is_none() || !new.is_hidden(prepared.settings) {
                        explanation = Some(new);
                    }
                }
                findings.extend(found);
            }
        }
    }
    sanitize_calls(prepared, context);
    let causes = sanitize_program(prepared, context, &findings);
    let likely_cause = causes.first().cloned();
    context.note(causes);
    let graded = conclude(prepared, &findings, explanation, likely_cause.as_deref());
    let program = context.program().map(|program| program.handed_in().to_owned());
    let runs = prepared.items().into_iter().zip(findings).map(|(item, finding)| (item.name, finding.run));
    Ok(Marked { graded, runs: KeptRuns::new(runs, program, likely_cause) })
}

/// Calls and tests are compiled together with the student's source, so a compiler's log may quote hidden ones.
fn without_hidden_source(result: CheckResult, check: &dyn Check, context: &CheckContext<'_>) -> CheckResult {
    match (result, context.handed) {
        (CheckResult::DoesNotBuild(log), SubmissionInput::Files(files))
            if check.items().iter().any(|item| item.is_hidden) && !context.program_failed_to_build() =>
        {
            CheckResult::DoesNotBuild(build_log::about_students_files(&log, files))
        }
        (result, _) => result,
    }
}

/// A program that fails only for want of a terminal may well be right at its author's.
fn ask_about_the_terminal(findings: &mut [Finding]) {
    for finding in findings.iter_mut().filter(|finding| finding.verdict() == Verdict::RuntimeError) {
        finding.outcome = Outcome::unclear("it works only at a terminal, and this assignment pipes its input in");
    }
}

/// Marks a program again from its `kept` runs, if every check can judge those. No program is built or run.
pub fn rejudge(prepared: &PreparedExercise<'_>, kept: &KeptRuns) -> Option<Graded> {
    let mut findings = Vec::new();
    let mut diagnosis = None;
    for check in prepared.checks() {
        let items = check.items();
        let runs: Vec<_> = items.iter().map(|item| kept.whole_run(&item.name).cloned()).collect::<Option<_>>()?;
        let found = check.rejudge(&runs)?;
        diagnosis = diagnosis.or_else(|| diagnosis::of_findings(prepared, &items, &found, kept.program.as_deref()));
        findings.extend(found);
    }
    Some(conclude(prepared, &findings, diagnosis.map(Explanation::from), kept.likely_cause.as_deref()))
}

/// Scores `findings`, and adds the explanation. The `likely_cause` is what the sanitizers have found.
fn conclude(
    prepared: &PreparedExercise<'_>,
    findings: &[Finding],
    explanation: Option<Explanation>,
    likely_cause: Option<&str>,
) -> Graded {
    let mut graded = score(&prepared.items(), findings, prepared.settings.points);
    let Some(Explanation { mut diagnosis, second_opinions }) = explanation else { return graded };
    if let Some(cause) = likely_cause {
        diagnosis.add_guess(&visible::with_full_stop(cause));
    }
    // A student who lacks the teacher's files cannot repeat a run.
    if !prepared.builder.build_options.support.is_empty() {
        diagnosis.command = None;
    }
    graded.diagnosis = Some(diagnosis);
    graded.about.rules_judge_accepts = second_opinions.rules_judge_accepts;
    graded.about.values_judge_accepts = second_opinions.values_judge_accepts;
    graded
}

/// Notes what the sanitizers find when the student's functions are called again.
fn sanitize_calls(prepared: &PreparedExercise<'_>, context: &mut CheckContext<'_>) {
    for runs in std::mem::take(&mut context.harness_runs) {
        let sanitizer = Sanitizer {
            prepared,
            program: &runs.program,
            files: &runs.files,
            inputs: runs.inputs.iter().collect(),
            has_failed: false,
            limits: runs.limits,
        };
        context.note(sanitizer.examine());
    }
}

/// What the sanitizers find when the program's runs are made again, the failing ones first. The runs of hidden cases
/// are left out, since a note could tell of them.
fn sanitize_program(prepared: &PreparedExercise<'_>, context: &CheckContext<'_>, findings: &[Finding]) -> Vec<String> {
    let (SubmissionInput::Files(files), Some(program)) = (context.handed, context.program()) else { return Vec::new() };
    let items = prepared.items();
    let shown = items.iter().zip(findings).filter(|(item, _)| !prepared.settings.may_hide(item.secrecy()));
    let mut ran: Vec<&Finding> = shown.map(|(_, finding)| finding).collect();
    ran.retain(|finding| finding.run.is_some() && finding.verdict() != Verdict::Skipped);
    // The rules judge has seen each trial pass in many runs, so a pass by luck is not looked for.
    if prepared.settings.judge == Judge::Rules {
        ran.retain(|finding| finding.evidence.is_some());
    }
    ran.sort_by_key(|finding| finding.is_right());
    let sanitizer = Sanitizer {
        prepared,
        program: &program,
        files: &prepared.builder.build_options.students_files(files),
        inputs: ran.iter().filter_map(|finding| finding.run.as_ref()).map(|run| &run.given).collect(),
        has_failed: ran.iter().any(|finding| !finding.is_right()),
        limits: prepared.settings.limits(0),
    };
    sanitizer.examine()
}

/// The result in which every case has this `outcome`.
pub fn with_every_case(prepared: &PreparedExercise<'_>, outcome: Outcome) -> Graded {
    let items = prepared.items();
    let scored = score(&items, &vec![Finding::of(outcome); items.len()], prepared.settings.points);
    Graded { cases: scored.cases, score: scored.score, max_score: scored.max_score, ..Graded::default() }
}

/// The result of a submission whose cases could not be run.
pub fn result_of_problem(prepared: &PreparedExercise<'_>, problem: Problem) -> Graded {
    let mut graded = match &problem {
        Problem::Build(log) => {
            let diagnosis = diagnosis::of_build(log);
            let graded = with_every_case(prepared, Outcome::wrong(Verdict::BuildError, &diagnosis.detail));
            return Graded { diagnosis: Some(diagnosis), ..graded };
        }
        Problem::Review(_) => {
            Graded { status: Status::NeedsReview, max_score: prepared.settings.points, ..Graded::default() }
        }
        Problem::Grader(_) => {
            Graded { status: Status::GraderError, ..with_every_case(prepared, Outcome::grader_fault("not graded")) }
        }
    };
    graded.about.reason = Some(visible::line(&problem.to_string(), 1000));
    graded
}
