//! The sentences about one submission that several formats share.

use super::formatting::{fraction, safe_line};
use super::{decision_text, lab_summary};
use crate::grade::model::results::{Choice, Graded, Status, Verdict};
use crate::grade::model::visible;
use crate::text::plural;

const LONGEST_SHORT_DIAGNOSIS: usize = 300;
const RULES_JUDGE_ACCEPTS: &str =
    "The exact judge fails it, but its outputs obey the assignment: the rules judge (--judge rules) accepts them.";
const VALUES_JUDGE_ACCEPTS: &str =
    "The exact judge fails it, but it prints the right values: the values judge (--judge values) accepts it.";

/// `40 / 100`, or that there is no mark.
pub fn mark(graded: &Graded) -> String {
    match graded.score {
        Some(score) => fraction(score, graded.max_score),
        None => format!("no mark ({})", graded.status),
    }
}

/// `3 of 10 cases accepted`.
pub fn cases_accepted(graded: &Graded) -> String {
    let accepted = graded.cases.len() - graded.failures().count();
    format!("{accepted} of {} accepted", plural(graded.cases.len(), "case"))
}

/// Whether it has cases whose verdicts say something about the program.
pub fn has_judged_cases(graded: &Graded) -> bool {
    graded.status != Status::GraderError && !graded.cases.is_empty()
}

/// Why it has no mark.
pub fn reason(graded: &Graded) -> Option<&str> {
    if graded.status == Status::Graded {
        return None;
    }
    let awaited = graded.about.breakdown.as_ref().and_then(|breakdown| breakdown.reason.as_deref());
    awaited.or(graded.about.reason.as_deref())
}

/// What a reader should know of a submission before its cases, most important first.
pub fn remarks(graded: &Graded) -> Vec<String> {
    remarks_on_the_whole(graded).into_iter().chain(lab_summary::marks(graded)).collect()
}

/// The remarks for a report that goes through a lab's exercises one by one.
pub fn remarks_on_the_whole(graded: &Graded) -> Vec<String> {
    let mut remarks = Vec::new();
    if let Some(notice) = no_mark_notice(graded) {
        remarks.push(safe_line(&notice));
    }
    remarks.extend(decision_text::sentences(graded, |_| true));
    if graded.about.rules_judge_accepts {
        remarks.push(RULES_JUDGE_ACCEPTS.to_owned());
    }
    if graded.about.values_judge_accepts {
        remarks.push(VALUES_JUDGE_ACCEPTS.to_owned());
    }
    remarks.extend(notes(graded));
    remarks
}

/// The remarks for the student's own page, which shows the comments on lines apart.
pub fn remarks_for_student(graded: &Graded) -> Vec<String> {
    let mut remarks = Vec::from_iter(no_mark_notice(graded).map(|notice| safe_line(&notice)));
    remarks.extend(decision_text::sentences_for_student(graded, |applied| {
        !matches!(applied.choice(), Choice::Comment { .. })
    }));
    if graded.about.rules_judge_accepts || graded.about.values_judge_accepts {
        remarks.push("The answers are right, but they are not printed exactly as the assignment asks.".to_owned());
    }
    remarks.extend(notes(graded));
    remarks
}

fn notes(graded: &Graded) -> impl Iterator<Item = String> {
    graded.about.notes.iter().map(|note| safe_line(&format!("Note: {note}.")))
}

fn no_mark_notice(graded: &Graded) -> Option<String> {
    let reason = reason(graded).unwrap_or("no reason is stored");
    match graded.status {
        Status::Graded => None,
        Status::NeedsReview => Some(format!("This is not a mark. A teacher must look at it: {reason}")),
        Status::GraderError => Some(format!("This is not a mark. The fault is the grader's: {reason}")),
    }
}

/// What a student should fix, in a sentence or two for each exercise. The hidden cases must be out of `graded` already.
pub fn short_diagnosis(graded: &Graded) -> Vec<String> {
    if graded.has_full_marks() || graded.grader_result().score.is_none() && !graded.is_lab() {
        return Vec::new();
    }
    if !graded.is_lab() {
        return Vec::from_iter(what_to_fix(graded));
    }
    let mut sentences = Vec::new();
    for exercise in &graded.about.exercises {
        if graded.points_of_exercise(exercise).is_some_and(|points| points < exercise.max_score) {
            let advice = what_to_fix(exercise).filter(|_| exercise.score.is_some()).unwrap_or_default();
            sentences.push(
                format!("In {}: {}. {advice}", exercise.name, lab_summary::mark(graded, exercise))
                    .trim_end()
                    .to_owned(),
            );
        }
    }
    sentences
}

fn what_to_fix(graded: &Graded) -> Option<String> {
    let diagnosis = graded.diagnosis.as_ref()?;
    let hint = diagnosis.hint.as_ref().map_or(String::new(), |hint| format!(" Hint: {}", hint.text));
    Some(visible::line(&format!("What to fix: {}", diagnosis.message), LONGEST_SHORT_DIAGNOSIS) + &hint)
}

/// The few words that stand for a submission in a class's table.
pub fn table_note(graded: &Graded) -> String {
    let finding = match reason(graded) {
        Some(reason) => reason.to_owned(),
        // The teacher's whole mark replaces what the grader found.
        None if graded.about.teacher.is_some() => String::new(),
        None => graders_findings(graded).join("; "),
    };
    let decisions = decision_text::sentences(graded, decision_text::belongs_in_class_table).join(" ");
    let mut parts = vec![finding, decisions];
    parts.retain(|part| !part.is_empty());
    safe_line(&parts.join(". "))
}

fn graders_findings(graded: &Graded) -> Vec<String> {
    if graded.is_lab() {
        let findings = graded.about.exercises.iter().map(|exercise| (&exercise.name, graders_findings(exercise)));
        let found = findings.filter(|(_, findings)| !findings.is_empty());
        return found.map(|(name, findings)| format!("{name}: {}", findings.join(", "))).collect();
    }
    let mut findings = Vec::new();
    if graded.about.not_handed_in {
        findings.push("not handed in".to_owned());
    } else if let Some(mistake) = graded.mistake() {
        findings.push(mistake.to_owned());
    } else if let Some(case) = graded.failures().next() {
        findings.push(match case.verdict {
            Verdict::BuildError => case.verdict.to_string(),
            verdict => format!("{verdict} on {}", case.name),
        });
    }
    if graded.about.rules_judge_accepts {
        findings.push("the rules judge accepts it".to_owned());
    } else if graded.about.values_judge_accepts {
        findings.push("the values judge accepts it".to_owned());
    }
    findings
}
