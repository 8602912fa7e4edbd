//! Sorts a class into groups by cause, with what needs a person first.

use std::collections::BTreeMap;

use serde::Serialize;

use crate::grade::fingerprint;
use crate::grade::model::name_forms;
use crate::grade::model::results::{Awaited, Choice, Graded, OpenQuestion, Results, Status, Verdict};

/// What a group has in common, in the order in which the groups are shown.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Kind {
    Disagreement,
    Changed,
    WhichFile,
    Question,
    Unreadable,
    CannotRun,
    NoProgram,
    GraderError,
    HowLate,
    EarlierAttempt,
    Rubric,
    OtherJudge,
    Fault,
    Late,
    Decided,
    FullMarks,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
pub struct Group {
    rank: u8,
    /// What `grade mark --group` calls it.
    pub id: String,
    pub title: String,
    pub needs_a_person: bool,
}

fn group(kind: Kind, id: &str, title: &str) -> Group {
    Group { rank: kind as u8, id: id.to_owned(), title: title.to_owned(), needs_a_person: kind <= Kind::Rubric }
}

/// A group for each different `text`.
fn by_text(kind: Kind, stem: &str, text: &str, title: &str) -> Group {
    group(kind, &format!("{stem}-{}", &fingerprint([text])[..6]), title)
}

/// The group of one that the grader could not mark, and nobody has since.
fn unmarked(graded: &Graded) -> Group {
    if let Some(exercise) = graded.exercise_without_score() {
        return unmarked_in_lab(exercise);
    }
    let about = &graded.about;
    let reason = about.reason.as_deref().unwrap_or_default();
    if graded.status == Status::GraderError {
        by_text(Kind::GraderError, "grader-error", reason, &format!("The grader failed: {reason}"))
    } else if let Some(question) = &about.question {
        by_text(Kind::Question, "question", &name_forms::key(question), &format!("Asks \"{question}\""))
    } else if let Some(question) = about.open_questions.first() {
        group(Kind::Question, &question.id, &question.text)
    } else if !graded.cases.is_empty() {
        group(Kind::Unreadable, "unreadable", "The grader cannot mark it, so give your own mark")
    } else if about.has_several_programs {
        group(Kind::WhichFile, "which-file", "Which file is the program?")
    } else if about.file.is_none() {
        group(Kind::NoProgram, "no-program", "No program to run")
    } else {
        by_text(Kind::CannotRun, "cannot-run", reason, &format!("Cannot be run: {reason}"))
    }
}

/// The group of one whose lab has no mark because of this `exercise`.
fn unmarked_in_lab(exercise: &Graded) -> Group {
    let group = unmarked(exercise);
    // A question is asked once for the whole lab.
    if group.rank == Kind::Question as u8 {
        return Group { title: format!("In {}: {}", exercise.name, group.title), ..group };
    }
    of_exercise(exercise, group)
}

/// `group`, for those who are in it over this `exercise` of a lab.
fn of_exercise(exercise: &Graded, group: Group) -> Group {
    let name = &exercise.name;
    Group { id: format!("{name}/{}", group.id), title: format!("In {name}: {}", group.title), ..group }
}

/// The group of what the grader found wrong, if anything.
fn fault(graded: &Graded) -> Option<Group> {
    if graded.is_lab() {
        let exercise = graded.exercise_with_fault()?;
        return Some(of_exercise(exercise, fault(exercise)?));
    }
    if graded.about.not_handed_in {
        return Some(group(Kind::Fault, "not-handed-in", "Not handed in"));
    }
    if graded.about.rules_judge_accepts || graded.about.values_judge_accepts {
        return Some(group(Kind::OtherJudge, "other-judge", "Right answers, in other wording"));
    }
    let verdict = graded.failures().next()?.verdict;
    let title = match verdict {
        Verdict::BuildError => "Does not build",
        Verdict::RuntimeError => "Crashes",
        Verdict::TimeLimit => "Takes too long",
        Verdict::MemoryLimit => "Takes too much memory",
        Verdict::OutputLimit => "Prints too much",
        Verdict::WrongAnswer => "Wrong answers",
        _ => "Not all cases were judged",
    };
    let fix = graded.hint().and_then(|hint| hint.fix.as_ref());
    Some(match (graded.mistake(), fix) {
        (Some(id), _) => group(Kind::Fault, id, &format!("Mistake: {id}")),
        (None, Some(fix)) => group(Kind::Fault, &format!("slip-{}", fix.id), &format!("Small slip: {}", fix.summary)),
        (None, None) => group(Kind::Fault, &verdict.to_string(), title),
    })
}

fn awaiting_rubric(graded: &Graded) -> Group {
    match fault(graded) {
        Some(fault) => {
            group(Kind::Rubric, &format!("rubric-{}", fault.id), &format!("Rubric to mark. {}", fault.title))
        }
        None => group(Kind::Rubric, "rubric", "Rubric to mark. All cases pass"),
    }
}

fn is_marked_by_teacher(graded: &Graded) -> bool {
    graded.decisions().iter().any(|applied| {
        matches!(applied.decision.choice, Choice::Total { .. } | Choice::Rule { .. } | Choice::Rubric { .. })
    })
}

pub fn group_of(graded: &Graded) -> Group {
    if graded.awaiting() == Some(Awaited::Agreement) {
        return group(Kind::Disagreement, "disagree", "Two markers disagree");
    }
    if graded.is_stale() {
        return group(Kind::Changed, "changed", "Changed since you decided");
    }
    match graded.awaiting() {
        Some(Awaited::Lateness) => return group(Kind::HowLate, "how-late", "How late is it?"),
        Some(Awaited::Rubric) => return awaiting_rubric(graded),
        Some(Awaited::Regrade) => return group(Kind::CannotRun, "outdated", "Graded with other cases or settings"),
        Some(Awaited::Attempt) => {
            return group(Kind::EarlierAttempt, "earlier-attempt", "An earlier attempt may be the best");
        }
        Some(Awaited::Agreement) | None => {}
    }
    if graded.status != Status::Graded {
        unmarked(graded)
    } else if is_marked_by_teacher(graded) {
        group(Kind::Decided, "decided", "Marked by you")
    } else if let Some(group) = fault(graded) {
        group
    } else if graded.penalty().is_some() {
        group(Kind::Late, "late", "Right, but late")
    } else {
        group(Kind::FullMarks, "full-marks", "Full marks")
    }
}

/// Each group and who is in it.
pub fn groups(results: &Results) -> BTreeMap<Group, Vec<&Graded>> {
    // The members of a group may word its title differently, and the first one's stands.
    let mut by_id = BTreeMap::<String, (Group, Vec<&Graded>)>::new();
    for graded in &results.submissions {
        let group = group_of(graded);
        by_id.entry(group.id.clone()).or_insert((group, Vec::new())).1.push(graded);
    }
    by_id.into_values().collect()
}

/// Each question that keeps someone from a mark, and who they are. The most widely shared comes first.
pub fn open_questions(results: &Results) -> Vec<(&OpenQuestion, Vec<&Graded>)> {
    let mut by_id = BTreeMap::<&str, (&OpenQuestion, Vec<&Graded>)>::new();
    for graded in results.submissions.iter().filter(|graded| graded.status != Status::Graded) {
        for question in &graded.about.open_questions {
            by_id.entry(&question.id).or_insert((question, Vec::new())).1.push(graded);
        }
    }
    let mut questions: Vec<_> = by_id.into_values().collect();
    questions.sort_by_key(|(_, students)| std::cmp::Reverse(students.len()));
    questions
}
