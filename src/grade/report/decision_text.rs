//! A teacher's decisions and a late penalty, in words.

use super::attempt_text;
use super::formatting::{fraction, number, number_or, safe_line};
use super::options::Reader;
use crate::grade::grader::BAD_ENDING;
use crate::grade::marks::lateness::describe_penalty;
use crate::grade::model::results::{AppliedDecision, Awaited, Choice, ChosenFile, Graded, Signature};
use crate::grade::model::visible;
use crate::text::plural;

const STALE_WARNING: &str = " (The submission or its full mark has changed since; check this mark.)";

/// One decision on `graded`, without a word on whether it is stale.
pub fn sentence(graded: &Graded, applied: &AppliedDecision) -> String {
    let text = wording(graded, applied, Reader::Teacher);
    match signature(&applied.decision.signature) {
        Some(signature) if applied.decision.is_disputed => safe_line(&format!("{text} ({signature})")),
        _ => safe_line(&text),
    }
}

/// Who made a decision and when, as far as that is known: `ada, 2027-03-01 17:05`.
pub fn signature(Signature { by, at }: &Signature) -> Option<String> {
    let time = at.as_deref().and_then(|time| chrono::DateTime::parse_from_rfc3339(time).ok());
    let parts: Vec<String> =
        by.iter().cloned().chain(time.map(|time| time.format("%Y-%m-%d %H:%M").to_string())).collect();
    (!parts.is_empty()).then(|| safe_line(&parts.join(", ")))
}

fn wording(graded: &Graded, applied: &AppliedDecision, reader: Reader) -> String {
    let score = number(applied.counts.map_or(0.0, |points| points.score));
    match applied.choice() {
        Choice::Total { points, .. } if applied.counts.is_none() => {
            format!("The mark of {} was for handing in nothing, and no longer counts.", number(*points))
        }
        Choice::Total { note, .. } => whole_mark_sentence(graded, &score, note, reader),
        Choice::Rule { id, points } | Choice::Rubric { id, points } => match applied.counts {
            Some(counts) => format!("The teacher gives {} for {id}.", fraction(counts.score, counts.max_score)),
            None => format!("The teacher's {} for {id} does not count, as there is no {id} now.", number(*points)),
        },
        Choice::Attempt { id, .. } => format!("The teacher gives {score} for attempt {id}."),
        Choice::Bonus { .. } => format!("The teacher adds a bonus of {score}."),
        Choice::Note { text } => format!("From the teacher: {text}"),
        Choice::Comment { file, line, text, is_on_earlier_version, .. } if *is_on_earlier_version || applied.stale => {
            format!("On line {line} of an earlier version of {file}: {text}")
        }
        Choice::Comment { file, line, text, .. } => format!("On line {line} of {file}: {text}"),
        Choice::DaysLate { days: 0 } => "The teacher takes it as on time.".to_owned(),
        Choice::DaysLate { days } => format!("The teacher takes it as {} late.", plural(days, "day")),
        Choice::Extension { days } => format!("The teacher allows {} more.", plural(days, "day")),
        Choice::File(ChosenFile { path, exercise: Some(exercise) }) => {
            format!("The teacher chose {path} for {exercise}.")
        }
        Choice::File(ChosenFile { path, .. }) => format!("The teacher chose {path} as the program."),
        Choice::Absent { .. } if graded.is_absent() => "Nothing was handed in.".to_owned(),
        Choice::Absent { .. } => "At first, nothing was handed in.".to_owned(),
    }
}

fn whole_mark_sentence(graded: &Graded, score: &str, note: &str, reader: Reader) -> String {
    let mut sentence = format!("Marked {score} by the teacher");
    if reader == Reader::Teacher && !graded.is_absent() {
        let grader = graded.grader_result();
        sentence += &format!(", in place of {}", number_or(grader.score, "no mark"));
    }
    if note.is_empty() { format!("{sentence}.") } else { format!("{sentence}: {note}") }
}

/// What lateness cost, beside the mark that was earned.
pub fn penalty(graded: &Graded) -> Option<String> {
    describe_penalty(graded).map(|text| safe_line(&text))
}

/// The decisions that `is_wanted` accepts, and then any late penalty.
pub(super) fn sentences(graded: &Graded, is_wanted: impl Fn(&AppliedDecision) -> bool) -> Vec<String> {
    let mut sentences = Vec::new();
    for applied in graded.decisions().into_iter().filter(is_wanted) {
        let mut text = sentence(graded, &applied);
        if applied.stale {
            text += STALE_WARNING;
        }
        sentences.push(text);
    }
    sentences.extend(penalty(graded).or(attempt_text::counted(graded)));
    sentences
}

/// The same for the student, who is not told of points that do not count, nor of what the teacher must check. A note
/// keeps its lines.
pub(super) fn sentences_for_student(graded: &Graded, is_wanted: impl Fn(&AppliedDecision) -> bool) -> Vec<String> {
    let mut sentences = decisions_for_student(graded, is_wanted);
    sentences.extend(penalty(graded).or(attempt_text::counted(graded)));
    sentences
}

/// The student's sentences on the decisions alone.
pub(super) fn decisions_for_student(graded: &Graded, is_wanted: impl Fn(&AppliedDecision) -> bool) -> Vec<String> {
    let counts = |applied: &AppliedDecision| match applied.choice() {
        _ if graded.awaiting() == Some(Awaited::Agreement) || applied.decision.is_disputed => false,
        Choice::Rule { .. } | Choice::Rubric { .. } | Choice::Attempt { .. } => {
            applied.counts.is_some() && graded.about.teacher.is_none()
        }
        Choice::Total { .. } | Choice::Bonus { .. } => applied.counts.is_some(),
        _ => true,
    };
    let told = graded.decisions().into_iter().filter(|applied| counts(applied) && is_wanted(applied));
    told.map(|applied| visible::text(wording(graded, &applied, Reader::Student))).collect()
}

/// A class's table has room only for decisions that bear on the mark itself, or that must be checked.
pub(super) fn belongs_in_class_table(applied: &AppliedDecision) -> bool {
    applied.stale
        || applied.decision.is_disputed
        || !matches!(applied.choice(), Choice::Comment { .. } | Choice::File(_) | Choice::Rubric { .. })
}

/// The name and the points of each rule as they count, and then of each rubric item. It is empty if there are no rules.
pub(super) fn points_by_rule(graded: &Graded) -> Vec<(String, String)> {
    if graded.about.rules.is_empty() {
        return Vec::new();
    }
    let mut rows = Vec::new();
    for rule in graded.about.rules.iter().filter(|rule| rule.max_score > 0.0 || rule.score < 0.0) {
        let score = graded.teacher_points(&Choice::rule_slot(&rule.rule)).unwrap_or(rule.score);
        rows.push(match rule.rule.as_str() {
            _ if rule.max_score > 0.0 => (safe_line(&rule.rule), fraction(score, rule.max_score)),
            BAD_ENDING => ("taken off for not ending properly".to_owned(), number(score.abs())),
            _ => ("taken off for breaking a rule about the source".to_owned(), number(score.abs())),
        });
    }
    for applied in graded.decisions() {
        if let (Choice::Rubric { id, .. }, Some(points)) = (applied.choice(), applied.counts) {
            rows.push((safe_line(id), fraction(points.score, points.max_score)));
        }
    }
    rows
}
