//! The sentences about one submission that several formats share.

use super::formatting::{fraction, safe_line};
use super::options::Reader;
use super::{decision_text, lab_summary};
use crate::grade::model::results::{AppliedDecision, Choice, Diagnosis, Evidence, Graded, Status, Verdict};
use crate::grade::model::visible;
use crate::grade::reading::transcript::TYPED;
use crate::text::plural;

const LONGEST_SHORT_DIAGNOSIS: usize = 300;
const RIGHT_BUT_NOT_EXACT: &str = "The answers are right, but they are not printed exactly as the assignment asks.";
const RULES_JUDGE_ACCEPTS: &str =
    "The exact judge fails it, but its outputs obey the assignment: the rules judge (--judge rules) accepts them.";
const VALUES_JUDGE_ACCEPTS: &str =
    "The exact judge fails it, but it prints the right values: the values judge (--judge values) accepts it.";

/// `40 / 100`, or that there is no mark.
pub fn mark(graded: &Graded) -> String {
    match graded.score {
        Some(score) => fraction(score, graded.max_score),
        None => "no mark yet".to_owned(),
    }
}

/// `3 of 10 cases passed`, and how many of the others earned a part of their points.
pub fn cases_accepted(graded: &Graded) -> String {
    let accepted = graded.cases.len() - graded.failures().count();
    let passed = format!("{accepted} of {} passed", plural(graded.cases.len(), "case"));
    match graded.failures().filter(|case| case.score > 0.0).count() {
        partly_right @ 1.. if graded.grader_result().score.is_some() => {
            format!("{passed}, and {partly_right} earned part marks")
        }
        _ => passed,
    }
}

/// Whether the teacher has given full marks in place of the grader's, so that what the grader found is no fault.
pub fn is_overruled(graded: &Graded) -> bool {
    graded.about.teacher.as_ref().is_some_and(|mark| mark.score >= graded.max_score)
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

/// What `reader` should know of a submission besides its cases, most important first.
pub fn remarks(graded: &Graded, reader: Reader) -> Vec<String> {
    let on_the_mark = remarks_on_the_mark(graded, reader).into_iter();
    on_the_mark.chain(comments(graded)).chain(notes(graded)).chain(lab_summary::marks(graded)).collect()
}

/// The teacher's comments on lines, for a report that does not show the source.
pub fn comments(graded: &Graded) -> Vec<String> {
    let comments =
        decision_text::decisions_for_student(graded, |applied| matches!(applied.choice(), Choice::Comment { .. }));
    comments.iter().map(|comment| safe_line(comment)).collect()
}

/// Why the mark is what it is, where the cases alone do not say.
pub fn remarks_on_the_mark(graded: &Graded, reader: Reader) -> Vec<String> {
    let mut remarks = Vec::from_iter(no_mark_notice(graded).map(|notice| safe_line(&notice)));
    let is_no_comment = |applied: &AppliedDecision| !matches!(applied.choice(), Choice::Comment { .. });
    let about = &graded.about;
    if reader == Reader::Teacher {
        remarks.extend(decision_text::sentences(graded, is_no_comment));
        remarks.extend(about.rules_judge_accepts.then(|| RULES_JUDGE_ACCEPTS.to_owned()));
        remarks.extend(about.values_judge_accepts.then(|| VALUES_JUDGE_ACCEPTS.to_owned()));
    } else {
        remarks.extend(decision_text::sentences_for_student(graded, is_no_comment));
        remarks
            .extend((about.rules_judge_accepts || about.values_judge_accepts).then(|| RIGHT_BUT_NOT_EXACT.to_owned()));
    }
    remarks
}

/// What the grader has noticed or forgiven, unless the diagnosis says it already.
pub fn notes(graded: &Graded) -> impl Iterator<Item = String> {
    let is_new = |note: &&String| graded.diagnosis.as_ref().is_none_or(|diagnosis| !diagnosis.message.contains(*note));
    graded.about.notes.iter().filter(is_new).map(|note| safe_line(&format!("Note: {}", visible::with_full_stop(note))))
}

fn no_mark_notice(graded: &Graded) -> Option<String> {
    let reason = reason(graded).unwrap_or("no reason is stored");
    let is_told_below = |program: &Graded| {
        program
            .diagnosis
            .as_ref()
            .is_some_and(|diagnosis| !diagnosis.detail.is_empty() && reason.ends_with(&diagnosis.detail))
    };
    match graded.status {
        Status::Graded => None,
        Status::NeedsReview if is_told_below(graded) => {
            Some("This is not a mark. A teacher must look at it first.".to_owned())
        }
        Status::NeedsReview => Some(format!("This is not a mark. A teacher must look at it: {reason}")),
        Status::GraderError => Some(format!("This is not a mark. The fault is the grader's, and not yours: {reason}")),
    }
}

/// The heading of a diagnosis. A program that waits for a teacher may have nothing to fix.
pub fn advice_title(graded: &Graded) -> &'static str {
    let is_undecided = graded.failures().any(|case| case.verdict == Verdict::Unreadable);
    if is_undecided { "What is unclear" } else { "What to fix" }
}

/// How to read the run in `evidence`, if that needs saying.
pub fn legend(evidence: &Evidence) -> Option<String> {
    let [open, close] = TYPED;
    let typing = evidence.actual.contains(close).then(|| format!("Typed input is shown {open}like this{close}."));
    let wording = evidence.is_wording_free.then(|| "Different wording costs no points.".to_owned());
    let sentences: Vec<String> = typing.into_iter().chain(wording).collect();
    (!sentences.is_empty()).then(|| sentences.join(" "))
}

/// The first fault of the diagnosed run, unless the message of `diagnosis` has told it.
pub fn further_detail(diagnosis: &Diagnosis) -> Option<String> {
    let Diagnosis { detail, message, evidence, .. } = diagnosis;
    // The last words of a crash, or a compiler's message, stand in the run.
    let is_in_the_run = evidence.stderr.contains(detail.trim_start_matches("crashed with "));
    let is_told = detail.is_empty() || message.to_lowercase().contains(&detail.to_lowercase()) || is_in_the_run;
    let title = if detail.starts_with("The ") && detail.ends_with('?') { "The teacher is asked" } else { "In detail" };
    (!is_told).then(|| format!("{title}: {detail}"))
}

/// The command that repeats the diagnosed run, if `reader` can run it.
pub fn command(diagnosis: &Diagnosis, reader: Reader) -> Option<&str> {
    let can_run =
        |command: &&str| !command.contains(".zip/") && (reader != Reader::Student || !command.contains("grade replay"));
    diagnosis.command.as_deref().filter(can_run)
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
            Verdict::BuildError => case.verdict.in_words().to_owned(),
            verdict => format!("{} in case {}", verdict.in_words(), case.name),
        });
    }
    if graded.about.rules_judge_accepts {
        findings.push("the rules judge accepts it".to_owned());
    } else if graded.about.values_judge_accepts {
        findings.push("the values judge accepts it".to_owned());
    }
    findings
}
