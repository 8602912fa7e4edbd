//! What the page is told of a class and of one student. `page/api.js` describes the same shapes.

use serde::Serialize;
use serde_json::{Value, json};

use super::highlight::{Listing, listing};
use super::open_class::OpenClass;
use super::queue;
use crate::grade::build::language;
use crate::grade::intake::Files;
use crate::grade::marks::store::Store;
use crate::grade::marks::{Step, lateness};
use crate::grade::model::results::{
    AppliedDecision, CourseSite, Evidence, Graded, Hint, Lesson, MINUTES_A_DAY, Verdict,
};
use crate::grade::model::visible;
use crate::grade::report::html::run_view::RunView;
use crate::grade::report::{attempt_text, class_summary, decision_text, feedback, lab_summary, student_summary};

/// How many of the files that are not source are named.
const MOST_OTHER_FILES: usize = 20;
/// How much is shown of what a stored run printed.
const MOST_RUN_BYTES: usize = 16 << 10;

/// How much of a reason a group shows beside each student.
const LONGEST_REASON: usize = 300;

/// One line of the queue.
#[derive(Serialize)]
pub struct QueueEntry<'g> {
    name: &'g str,
    score: Option<f64>,
    /// What lateness has taken from the score.
    penalty: Option<f64>,
    version: String,
    group: queue::Group,
    /// Why it has no mark, or what it gets wrong.
    reason: Option<String>,
}

#[derive(Serialize)]
struct ListedRun<'g> {
    name: String,
    verdict: Option<Verdict>,
    message: &'g str,
    /// The run, if the results hold it. The page asks for any other when it is chosen.
    view: Option<RunView>,
}

pub fn queue_entry<'g>(class: &OpenClass, graded: &'g Graded) -> QueueEntry<'g> {
    QueueEntry {
        name: &graded.name,
        score: graded.score,
        penalty: graded.penalty().map(|late| late.points),
        version: class.version(graded),
        group: queue::group_of(graded),
        reason: student_summary::reason(graded).or(advice(graded)).map(|text| visible::line(text, LONGEST_REASON)),
    }
}

fn advice(graded: &Graded) -> Option<&str> {
    Some(&graded.diagnosis.as_ref()?.message)
}

/// The latest step that can be undone.
pub fn last_step(class: &OpenClass) -> Option<Value> {
    class.journal.undoable_steps().next().map(step)
}

/// The latest such step that the screen of `graded` shows: one on that student, or a lesson.
fn last_step_in_view(class: &OpenClass, graded: &Graded) -> Option<Value> {
    let mut steps = class.journal.undoable_steps().enumerate();
    // An older lesson is not taken back from here, since it would change the marks of others.
    steps
        .find(|(age, step)| step.students.contains_key(&graded.name) || *age == 0 && step.lessons.is_some())
        .map(|(_, found)| step(found))
}

fn step(step: &Step) -> Value {
    json!({ "number": step.number, "what": step.what, "students": Vec::from_iter(step.students.keys()) })
}

/// Whether the file at `path` is a program of its own, and not a part of another.
fn is_a_program(files: &Files, path: &str) -> bool {
    let is_imported = language::of(path).is_some_and(|language| language::is_imported(files, language, path));
    language::starts_a_program(path, &files.source[path]) && !is_imported
}

/// Each source file, and whether it can be tried or chosen as the program. If none is plainly a program, any code can.
fn source_files(files: &Files) -> Vec<Value> {
    let programs: Vec<&String> = files.source.keys().filter(|path| is_a_program(files, path)).collect();
    let can_start =
        |path: &String| if programs.is_empty() { language::of(path).is_some() } else { programs.contains(&path) };
    files
        .source
        .keys()
        .map(|path| json!({ "path": path, "can_start": can_start(path), "is_code": language::of(path).is_some() }))
        .collect()
}

pub fn class(class: &OpenClass) -> Value {
    let results = &class.results;
    let entries: Vec<QueueEntry<'_>> = results.submissions.iter().map(|graded| queue_entry(class, graded)).collect();
    let mut warnings = Vec::from_iter(class_summary::settings_doubt(results));
    warnings.extend(class_summary::warnings(results));
    warnings.extend(class.marks.lesson_disputes());
    let mut lessons = Vec::new();
    for lesson in &class.marks.lessons {
        lessons.push(json!({
            "subject": lesson.subject(),
            "text": lesson.to_string(),
            "answers_a_question": matches!(lesson, Lesson::Question { .. }),
        }));
    }
    json!({
        "assignment": results.assignment,
        "points": results.run.settings.points,
        "epoch": class.epoch,
        "entries": entries,
        "totals": class_summary::overview(results),
        "warnings": warnings,
        "feedback_site": feedback::site_of(results).filter(|site| feedback::takes_feedback(*site)).map(CourseSite::name),
        "terms": results.run.policy,
        "lessons": lessons,
        "lessons_version": class.lessons_version(),
        "last_step": last_step(class),
    })
}

pub fn student(class: &OpenClass, graded: &Graded, wanted_file: Option<&str>) -> Value {
    let stored_files = class.files(graded);
    let is_kept = stored_files.is_some();
    let files = stored_files.unwrap_or_default();
    let other_files: Vec<&String> = files.others.iter().take(MOST_OTHER_FILES).collect();

    let grader = graded.grader_result();
    let passed = if graded.cases.is_empty() { None } else { Some(student_summary::cases_accepted(graded)) };
    let decisions: Vec<Value> = graded.decisions().iter().map(|applied| decision(graded, applied)).collect();
    let mut parts = Vec::new();
    for part in graded.parts() {
        parts.push(json!({ "id": part.id, "score": part.points.score, "max_score": part.points.max_score, "is_settled": part.is_settled }));
    }
    json!({
        "entry": queue_entry(class, graded),
        "mark": student_summary::mark(graded),
        "max_score": graded.max_score,
        "grader_score": grader.score,
        "grader_max": grader.max_score,
        "passed": passed,
        "reason": student_summary::reason(graded),
        "advice": advice(graded),
        "notes": graded.about.notes,
        "question": graded.about.question,
        "open_questions": graded.about.open_questions,
        "arrival": graded.about.arrival.as_ref().map(lateness::describe_arrival),
        "granted_days": graded.about.arrival.as_ref().map_or(0.0, |came| came.extension_minutes as f64 / MINUTES_A_DAY as f64),
        "last_step": last_step_in_view(class, graded),
        "penalty": decision_text::penalty(graded),
        "has_rules": !graded.about.rules.is_empty() || graded.is_lab(),
        "exercises": exercises(graded),
        "hints": hints(graded),
        "attempts": earlier_attempts(class, graded),
        "counted_attempt": attempt_text::counted(graded),
        "parts": parts,
        "decisions": decisions,
        "runs": runs(graded),
        "work": format!("{} {}", graded.about.hash, graded.about.file.as_deref().unwrap_or_default()),
        "is_absent": graded.is_absent(),
        "is_kept": is_kept,
        "program": graded.about.file,
        "files": source_files(&files),
        "other_files": other_files,
        "listing": first_listing(graded, &files, wanted_file),
    })
}

/// The result of each exercise of a lab, or else `graded` alone.
fn programs_of(graded: &Graded) -> &[Graded] {
    if graded.is_lab() { &graded.about.exercises } else { std::slice::from_ref(graded) }
}

/// The hint of each program that has one, with its fix.
fn hints(graded: &Graded) -> Vec<&Hint> {
    programs_of(graded).iter().filter_map(|program| program.hint()).collect()
}

fn exercises(graded: &Graded) -> Vec<Value> {
    let mut exercises = Vec::new();
    for exercise in &graded.about.exercises {
        exercises.push(json!({
            "name": exercise.name,
            "file": exercise.about.file,
            "heading": lab_summary::heading(graded, exercise),
            "notes": exercise.about.notes,
        }));
    }
    exercises
}

/// The mark of each earlier attempt, with what was wrong in it and its source.
fn earlier_attempts(class: &OpenClass, graded: &Graded) -> Vec<Value> {
    let sentences = attempt_text::sentences(graded, &class.results.run.policy);
    let mut attempts = Vec::new();
    for (attempt, text) in graded.about.earlier_attempts.iter().zip(sentences) {
        let source = class.files(attempt).unwrap_or_default().source;
        let shown =
            source.into_iter().take(MOST_OTHER_FILES).map(|(path, text)| (path, visible::cut(&text, MOST_RUN_BYTES)));
        let finding = student_summary::reason(attempt).or(advice(attempt));
        attempts.push(json!({ "text": text, "finding": finding, "source": shown.collect::<Vec<_>>() }));
    }
    attempts
}

fn decision(graded: &Graded, applied: &AppliedDecision) -> Value {
    let choice = &applied.decision.choice;
    json!({
        "slot": choice.slot(),
        "text": decision_text::sentence(graded, applied),
        "signature": decision_text::signature(&applied.decision.signature),
        "is_disputed": applied.decision.is_disputed,
        "stale": applied.stale,
        "points": applied.counts.map(|points| points.score),
        "choice": choice,
    })
}

/// The smallest failing run first, then each case that failed, and then each that passed.
fn runs(graded: &Graded) -> Vec<ListedRun<'_>> {
    let mut runs = Vec::new();
    for program in programs_of(graded) {
        if let Some(diagnosis) = &program.diagnosis
            && diagnosis.evidence != Evidence::default()
        {
            let mut name = "The smallest failing run".to_owned();
            if graded.is_lab() {
                name += &format!(" of {}", program.name);
            }
            let view = Some(RunView::new(&diagnosis.evidence));
            runs.push(ListedRun { name, verdict: None, message: &diagnosis.detail, view });
        }
    }
    let has_diagnosis = !runs.is_empty();
    let passed = graded.cases.iter().filter(|case| case.verdict == Verdict::Accepted);
    for case in graded.failures().chain(passed) {
        // The diagnosis shows the compiler's messages, and each case would only repeat them.
        if case.verdict == Verdict::BuildError && has_diagnosis {
            continue;
        }
        let view = case.evidence.as_deref().map(RunView::new);
        runs.push(ListedRun { name: case.name.clone(), verdict: Some(case.verdict), message: &case.message, view });
    }
    runs
}

/// The run of the case called `case_name`, if the `--out` folder keeps it.
pub fn stored_run(class: &OpenClass, graded: &Graded, case_name: &str) -> Option<RunView> {
    let stored = Store::runs_of(&class.folder, graded)?;
    let run = stored.run(case_name)?;
    let evidence =
        Evidence::new(&run.given.input, None, run.shown().as_bytes(), &run.output.stderr, None, MOST_RUN_BYTES);
    Some(RunView::new(&evidence))
}

/// The file that was asked for, or else the program that most needs a look, or else any code, or else any text.
fn first_listing(graded: &Graded, files: &Files, wanted: Option<&str>) -> Option<Listing> {
    let source = &files.source;
    let exercise = graded.exercise_without_score().or(graded.exercise_with_fault());
    let programs = exercise.into_iter().chain([graded]).filter_map(|result| result.about.file.as_deref());
    let named = wanted.into_iter().chain(programs).find_map(|path| source.get_key_value(path));
    let (path, text) = named
        .or_else(|| source.iter().find(|(path, _)| language::of(path).is_some()))
        .or_else(|| source.first_key_value())?;
    Some(listing(path, text))
}
