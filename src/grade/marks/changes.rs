//! Checks what a teacher asks for, and turns it into decisions. The command line and the review page both use it.

use anyhow::{Context, Result, bail, ensure};
use serde::Deserialize;

use super::final_mark::{apply_decision, out_of};
use super::{absence, copies, lateness};
use crate::grade::build::language;
use crate::grade::intake::Files;
use crate::grade::model::results::{Choice, ChosenFile, Decision, Graded, MarkingPolicy, Signature, hundredths};
use crate::grade::model::visible;
use crate::text::plural;

const MAX_TEXT_LENGTH: usize = 2000;
const MAX_ID_LENGTH: usize = 100;
const MAX_QUOTED_CODE_LENGTH: usize = 200;

/// One change to what is decided for a student.
#[derive(Clone, Debug, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum DecisionChange {
    Set(Choice),
    /// Takes away the decision in this slot.
    Remove(String),
    /// Takes away all points, notes and comments.
    Clear,
    /// Lets the decisions stand for the submission as it is now, or else accepts the date that a file suggests.
    Confirm,
}

/// What is decided for `graded` once `changes` are made to `decisions`. `files` are its source, if that is stored.
pub fn apply_changes(
    mut decisions: Vec<Decision>,
    changes: &[DecisionChange],
    graded: &Graded,
    policy: &MarkingPolicy,
    files: Option<&Files>,
    signature: &Signature,
) -> Result<Vec<Decision>> {
    let decision_of = |choice: Choice| Decision {
        out_of: out_of(&choice, graded, policy),
        choice,
        hash: graded.about.hash.clone(),
        signature: signature.clone(),
        is_disputed: false,
    };
    for change in changes {
        match change {
            DecisionChange::Set(choice) => {
                let new = decision_of(checked_choice(choice.clone(), graded, policy, files)?);
                let replaced: Vec<Decision> =
                    decisions.extract_if(.., |decision| decision.choice.slot() == new.choice.slot()).collect();
                decisions.push(match &replaced[..] {
                    [old] if old.says_the_same_as(&new) && !old.is_disputed => old.clone(),
                    _ => new,
                });
            }
            DecisionChange::Remove(slot) => remove_slot(&mut decisions, slot)?,
            DecisionChange::Clear => clear_marks(&mut decisions)?,
            DecisionChange::Confirm => {
                if absence::came_after_absence(graded, &decisions) {
                    decisions.retain(|decision| !absence::is_for_no_work(decision));
                }
                check_quoted_lines(&mut decisions, graded, files);
                // Keeping earlier decisions on work that has changed must not also accept a date unseen.
                if !graded.is_stale()
                    && let Some(days) = lateness::suggested_days(graded.about.arrival.as_ref(), &graded.decisions())
                {
                    decisions.push(decision_of(Choice::DaysLate { days }));
                }
                decisions = decisions.into_iter().filter_map(|decision| confirmed(decision, graded, policy)).collect();
            }
        }
    }
    // A student who is in the class only by the teacher's word leaves nothing behind when that is taken back.
    if graded.is_absent() && !decisions.iter().any(|decision| matches!(decision.choice, Choice::Absent { .. })) {
        decisions.clear();
    }
    copies::clear_settled_disputes(&mut decisions);
    // The whole mark goes first, as it does when decisions are read back.
    decisions.sort_by_key(|decision| !matches!(decision.choice, Choice::Total { .. }));
    Ok(decisions)
}

fn remove_slot(decisions: &mut Vec<Decision>, slot: &str) -> Result<()> {
    let slots: Vec<String> = decisions.iter().map(|decision| decision.choice.slot()).collect();
    ensure!(slots.iter().any(|used| used == slot), "no decision is called {slot:?}; {}", list_of_options(&slots));
    decisions.retain(|decision| decision.choice.slot() != slot);
    Ok(())
}

/// Keeps only the decisions that state a fact: which file is the program, and how late it came.
fn clear_marks(decisions: &mut Vec<Decision>) -> Result<()> {
    let count_before = decisions.len();
    decisions.retain(|decision| {
        matches!(decision.choice, Choice::File(_) | Choice::DaysLate { .. } | Choice::Extension { .. })
    });
    ensure!(decisions.len() < count_before, "there is no mark of yours to clear");
    Ok(())
}

/// `decision` as if it were made on the current result. It is dropped if its points have no rule or rubric item
/// any more, or if it records an absence and the student has since handed in.
fn confirmed(decision: Decision, graded: &Graded, policy: &MarkingPolicy) -> Option<Decision> {
    if matches!(decision.choice, Choice::Absent { .. }) && !graded.is_absent() {
        return None;
    }
    let applied = apply_decision(decision, graded, policy);
    let mut choice = applied.decision.choice.clone();
    if let Some(points) = choice.points_mut() {
        *points = applied.counts?.score;
    }
    let out_of = applied.counts.map(|points| points.max_score);
    Some(Decision { choice, hash: graded.about.hash.clone(), out_of, ..applied.decision })
}

/// Notes which comments quote a line that the current work does not have in that place.
fn check_quoted_lines(decisions: &mut [Decision], graded: &Graded, files: Option<&Files>) {
    for decision in decisions.iter_mut().filter(|decision| decision.hash != graded.about.hash) {
        if let Choice::Comment { file, line, code, is_on_earlier_version, .. } = &mut decision.choice {
            *is_on_earlier_version = !quoted_line(files, file, *line).is_ok_and(|current| current == *code);
        }
    }
}

/// `choice`, ready to be stored.
fn checked_choice(
    mut choice: Choice,
    graded: &Graded,
    policy: &MarkingPolicy,
    files: Option<&Files>,
) -> Result<Choice> {
    check_points(&mut choice, graded, policy)?;
    match &mut choice {
        Choice::Total { note, .. } => {
            *note = visible::text(note.replace("\r\n", "\n")).chars().take(MAX_TEXT_LENGTH).collect()
        }
        Choice::Note { text } => *text = checked_text(text)?,
        Choice::Comment { file, line, text, code, .. } => {
            *text = checked_text(text)?;
            *code = quoted_line(files, file, *line)?;
        }
        Choice::DaysLate { days } | Choice::Extension { days } => lateness::check_days(*days, policy.late.as_ref())?,
        Choice::File(ChosenFile { path, exercise }) => {
            check_exercise(exercise.as_deref(), graded)?;
            source_of(files, path)?;
            ensure!(language::of(path).is_some(), "no program can start in {path}");
        }
        Choice::Absent { id, .. } => {
            *id = id.as_deref().map(|id| visible::line(id.trim(), MAX_ID_LENGTH)).filter(|id| !id.is_empty());
        }
        Choice::Rule { .. } | Choice::Rubric { .. } | Choice::Attempt { .. } | Choice::Bonus { .. } => {}
    }
    Ok(choice)
}

/// In a lab, a file is chosen for one of the exercises. Elsewhere there are none to name.
fn check_exercise(exercise: Option<&str>, graded: &Graded) -> Result<()> {
    let names: Vec<&str> = graded.about.exercises.iter().map(|exercise| exercise.name.as_str()).collect();
    match exercise {
        Some(name) => ensure!(names.contains(&name), "no exercise is called {name:?}; {}", list_of_options(&names)),
        None => {
            ensure!(names.is_empty(), "name the exercise too, as in --file EXERCISE=PATH; {}", list_of_options(&names))
        }
    }
    Ok(())
}

/// Refuses points that are out of range, or that are for a rule or rubric item that does not exist.
fn check_points(choice: &mut Choice, graded: &Graded, policy: &MarkingPolicy) -> Result<()> {
    let highest = out_of(choice, graded, policy);
    let mut lowest = 0.0;
    let subject = match &*choice {
        Choice::Rule { id, .. } => {
            let parts = graded.parts();
            let Some(part) = parts.iter().find(|part| part.id == id) else {
                let kind = if graded.is_lab() { "exercise" } else { "rule or case" };
                bail!("no {kind} is called {id:?}; {}", list_of_options(parts.iter().map(|part| part.id)));
            };
            // The part that holds what a bad ending forfeits has a score below 0.
            lowest = part.points.score.min(0.0);
            id.clone()
        }
        Choice::Rubric { id, .. } => {
            ensure!(highest.is_some(), "[rubric] has no item called {id:?}; {}", list_of_options(policy.rubric_ids()));
            id.clone()
        }
        Choice::Attempt { id, .. } => {
            let count = plural(graded.about.earlier_attempts.len(), "earlier attempt");
            ensure!(highest.is_some(), "there is no earlier attempt {id}; it has {count}");
            ensure!(
                !policy.attempts.is_latest(),
                "only the latest attempt counts, unless the assignment has attempts = \"best\""
            );
            format!("attempt {id}")
        }
        Choice::Bonus { .. } => "a bonus".to_owned(),
        _ => "the score".to_owned(),
    };
    let (Some(points), Some(highest)) = (choice.points_mut(), highest) else { return Ok(()) };
    // A rule that is worth 33.3333 is shown as 33.33, and that is what a teacher types for all of it.
    if *points == hundredths(highest) {
        *points = highest;
    }
    let allowed = lowest.min(hundredths(lowest))..=highest;
    ensure!(
        allowed.contains(points),
        "{subject} must be from {} to {}, not {points}",
        hundredths(lowest),
        hundredths(highest)
    );
    Ok(())
}

fn checked_text(text: &str) -> Result<String> {
    ensure!(!text.trim().is_empty(), "a note or a comment needs some text");
    ensure!(text.chars().count() <= MAX_TEXT_LENGTH, "a note or a comment has at most {MAX_TEXT_LENGTH} characters");
    Ok(visible::text(text.trim().replace("\r\n", "\n")))
}

/// The code on line `number` of `file`, counted from 1.
fn quoted_line(files: Option<&Files>, file: &str, number: usize) -> Result<String> {
    let lines: Vec<&str> = source_of(files, file)?.lines().collect();
    ensure!((1..=lines.len()).contains(&number), "{file} has lines 1 to {}, not {number}", lines.len());
    Ok(visible::line(lines[number - 1].trim(), MAX_QUOTED_CODE_LENGTH))
}

fn source_of<'f>(files: Option<&'f Files>, path: &str) -> Result<&'f str> {
    let files = files.context("its source is not kept here; grade it again with this --out")?;
    match files.source.get(path) {
        Some(text) => Ok(text),
        None => bail!("it has no source file {path:?}; {}", list_of_options(files.source.keys())),
    }
}

fn list_of_options(names: impl IntoIterator<Item = impl ToString>) -> String {
    let names: Vec<String> = names.into_iter().map(|name| name.to_string()).collect();
    if names.is_empty() { "there are none".to_owned() } else { format!("there are: {}", names.join(", ")) }
}
