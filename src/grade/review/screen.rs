//! What the page is told of a class and of one student. `page/api.js` describes the same shapes.

use serde::Serialize;
use serde_json::{Value, json};

use super::highlight::listing;
use super::{OpenClass, queue};
use crate::grade::build::language;
use crate::grade::intake::Files;
use crate::grade::marks::lateness;
use crate::grade::model::results::{Evidence, Graded, Verdict};
use crate::grade::report::html::run_view::RunView;
use crate::grade::report::{class_summary, decision_text, student_summary};

/// One line of the queue.
#[derive(Serialize)]
pub(super) struct Entry<'g> {
    name: &'g str,
    score: Option<f64>,
    /// What lateness has taken from the score.
    penalty: Option<f64>,
    version: String,
    group: queue::Group,
}

#[derive(Serialize)]
struct Run<'g> {
    name: &'g str,
    verdict: Option<Verdict>,
    message: &'g str,
    view: Option<RunView>,
}

pub(super) fn entry<'g>(desk: &OpenClass, graded: &'g Graded) -> Entry<'g> {
    let penalty = graded.penalty().map(|late| late.points);
    Entry {
        name: &graded.name,
        score: graded.score,
        penalty,
        version: desk.version(graded),
        group: queue::group_of(graded),
    }
}

/// The step that Undo would take back.
pub(super) fn last_step(desk: &OpenClass) -> Option<Value> {
    desk.journal.undoable_steps().next().map(|step| json!({ "number": step.number, "what": step.what }))
}

pub(super) fn class(desk: &OpenClass) -> Value {
    let results = &desk.results;
    let lessons = desk.marks.lessons.iter().map(|own| json!({ "subject": own.subject(), "text": own.to_string() }));
    json!({
        "assignment": results.assignment,
        "points": results.run.settings.points,
        "epoch": desk.epoch,
        "entries": results.submissions.iter().map(|graded| entry(desk, graded)).collect::<Vec<_>>(),
        "totals": class_summary::overview(results),
        "warnings": class_summary::settings_doubt(results).into_iter().chain(class_summary::warnings(results)).collect::<Vec<_>>(),
        "terms": results.run.policy,
        "lessons": lessons.collect::<Vec<_>>(),
        "lessons_version": desk.lessons_version(),
        "last_step": last_step(desk),
    })
}

/// The smallest failing run first, and then each case that failed.
fn runs(graded: &Graded) -> Vec<Run<'_>> {
    let diagnosed = graded.diagnosis.as_ref().filter(|diagnosis| diagnosis.evidence != Evidence::default());
    let first = diagnosed.map(|diagnosis| Run {
        name: "The smallest failing run",
        verdict: None,
        message: &diagnosis.detail,
        view: Some(RunView::new(&diagnosis.evidence)),
    });
    let failures = graded.failures().filter(|case| !matches!(case.verdict, Verdict::BuildError) || first.is_none());
    let cases: Vec<Run<'_>> = failures
        .map(|case| Run {
            name: &case.name,
            verdict: Some(case.verdict),
            message: &case.message,
            view: case.evidence.as_deref().map(RunView::new),
        })
        .collect();
    first.into_iter().chain(cases).collect()
}

/// The file to show first: the one that was asked for, or else the program.
fn shown<'f>(graded: &Graded, files: &'f Files, wanted: Option<&str>) -> Option<(&'f String, &'f String)> {
    let named =
        wanted.into_iter().chain(graded.about.file.as_deref()).find_map(|path| files.source.get_key_value(path));
    named.or_else(|| files.source.iter().find(|(path, _)| language::of(path).is_some())).or(files.source.iter().next())
}

pub(super) fn student(desk: &OpenClass, graded: &Graded, file: Option<&str>) -> Value {
    let (files, grader) = (desk.files(graded), graded.grader_result());
    let decisions = graded.decisions().into_iter().map(|own| {
        let (choice, points) = (&own.decision.choice, own.counts.map(|points| points.score));
        json!({ "slot": choice.slot(), "text": decision_text::sentence(graded, &own), "stale": own.stale, "points": points, "choice": choice })
    });
    let parts = graded
        .parts()
        .into_iter()
        .map(|part| json!({ "id": part.id, "score": part.points.score, "max_score": part.points.max_score }));
    let paths = files.iter().flat_map(|files| files.source.keys());
    json!({
        "entry": entry(desk, graded),
        "mark": student_summary::mark(graded),
        "max_score": graded.max_score,
        "grader_score": grader.score,
        "grader_max": grader.max_score,
        "passed": (!graded.cases.is_empty()).then(|| student_summary::cases_accepted(graded)),
        "reason": student_summary::reason(graded),
        "advice": graded.diagnosis.as_ref().map(|diagnosis| &diagnosis.message),
        "notes": graded.about.notes,
        "question": graded.about.question,
        "arrival": graded.about.arrival.as_ref().map(lateness::describe_arrival),
        "penalty": decision_text::penalty(graded),
        "has_rules": !graded.about.rules.is_empty(),
        "parts": parts.collect::<Vec<_>>(),
        "decisions": decisions.collect::<Vec<_>>(),
        "runs": runs(graded),
        "is_absent": graded.is_absent(),
        "is_kept": files.is_some(),
        "program": graded.about.file,
        "files": paths.map(|path| json!({ "path": path, "can_start": language::of(path).is_some() })).collect::<Vec<_>>(),
        "other_files": files.as_ref().map_or(&[][..], |files| &files.others[..files.others.len().min(20)]),
        "listing": files.as_ref().and_then(|files| shown(graded, files, file)).map(|(path, text)| listing(path, text)),
    })
}
