//! Checks what a teacher asks for, and makes decisions of it. The command line and the page both come here.

use anyhow::{Context, Result, bail, ensure};
use serde::Deserialize;

use super::tally;
use crate::grade::build::language;
use crate::grade::intake::Files;
use crate::grade::model::results::{Choice, Decision, Graded, Terms, hundredths};
use crate::grade::model::visible;
use crate::grade::spec::terms::MOST_DAYS;

const LONGEST_TEXT: usize = 2000;

/// One change to what is decided for a student.
#[derive(Clone, Debug, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Edit {
    Set(Choice),
    /// Takes away the decision in this slot.
    Remove(String),
    /// Takes away all points, notes and comments.
    Clear,
    /// Lets the decisions stand for the submission as it is now.
    Confirm,
}

fn listed<'a>(names: impl Iterator<Item = &'a str>) -> String {
    let names: Vec<&str> = names.collect();
    if names.is_empty() { "there are none".to_owned() } else { format!("there are: {}", names.join(", ")) }
}

fn check_points(choice: &mut Choice, graded: &Graded, terms: &Terms) -> Result<()> {
    let (most, parts) = (tally::out_of(choice, graded, terms), graded.parts());
    let (what, least) = match &*choice {
        Choice::Rule { id, .. } => {
            let unknown = || format!("no rule or case is called {id:?}; {}", listed(parts.iter().map(|part| part.id)));
            // What a bad ending forfeits is below 0.
            (id.as_str(), parts.iter().find(|part| part.id == id).with_context(unknown)?.points.score.min(0.0))
        }
        Choice::Rubric { id, .. } => {
            let ids = terms.rubric.iter().map(|item| item.id.as_str());
            ensure!(most.is_some(), "[rubric] has no item called {id:?}; {}", listed(ids));
            (id.as_str(), 0.0)
        }
        Choice::Bonus { .. } => ("a bonus", 0.0),
        _ => ("the score", 0.0),
    };
    let what = what.to_owned();
    let Some((points, most)) = choice.points_mut().zip(most) else { return Ok(()) };
    // A rule that is worth 33.3333 is shown as 33.33, and that is what a teacher types for all of it.
    if *points == hundredths(most) {
        *points = most;
    }
    let range = format!("from {} to {}", hundredths(least), hundredths(most));
    ensure!((least.min(hundredths(least))..=most).contains(points), "{what} must be {range}, not {points}");
    Ok(())
}

fn source_of<'f>(files: Option<&'f Files>, path: &str) -> Result<&'f str> {
    let files = files.context("its source is not kept here; grade it again with this --out")?;
    let unknown = || format!("it has no source file {path:?}; {}", listed(files.source.keys().map(String::as_str)));
    files.source.get(path).map(String::as_str).with_context(unknown)
}

/// `choice`, ready to be stored.
fn checked(mut choice: Choice, graded: &Graded, terms: &Terms, files: Option<&Files>) -> Result<Choice> {
    check_points(&mut choice, graded, terms)?;
    match &mut choice {
        Choice::Note { text } | Choice::Comment { text, .. } => {
            ensure!(!text.trim().is_empty(), "a note or a comment needs some text");
            ensure!(text.chars().count() <= LONGEST_TEXT, "a note or a comment has at most {LONGEST_TEXT} characters");
            *text = visible::line(text.trim(), usize::MAX);
        }
        Choice::Total { note, .. } => *note = visible::line(note, LONGEST_TEXT),
        Choice::DaysLate { days } | Choice::Extension { days } => {
            ensure!(terms.late.is_some(), "the assignment has no [late], so lateness costs nothing");
            ensure!(*days <= MOST_DAYS, "the days must be from 0 to {MOST_DAYS}, not {days}");
        }
        Choice::File { path } => {
            source_of(files, path)?;
            ensure!(language::of(path).is_some(), "no program can start in {path}");
        }
        Choice::Absent { id } => {
            *id = id.as_deref().map(|id| visible::line(id.trim(), 100)).filter(|id| !id.is_empty());
        }
        Choice::Rule { .. } | Choice::Rubric { .. } | Choice::Bonus { .. } => {}
    }
    if let Choice::Comment { file, line, code, .. } = &mut choice {
        let mut lines = source_of(files, file)?.lines();
        let count = lines.clone().count();
        let found = line.checked_sub(1).and_then(|at| lines.nth(at));
        *code = visible::line(found.with_context(|| format!("{file} has lines 1 to {count}, not {line}"))?.trim(), 200);
    }
    Ok(choice)
}

/// `decision` as if it were made today; nothing if its points have no rule or item any more.
fn confirmed(decision: Decision, graded: &Graded, terms: &Terms) -> Option<Decision> {
    let counted = tally::count(decision, graded, terms);
    let mut choice = counted.decision.choice;
    if let Some(points) = choice.points_mut() {
        *points = counted.counts?.score;
    }
    let is_past = matches!(choice, Choice::Absent { .. }) && !graded.is_absent();
    let out_of = counted.counts.map(|points| points.max_score);
    (!is_past).then(|| Decision { choice, hash: graded.about.hash.clone(), out_of })
}

/// What is decided for `graded` once `edits` are made to `decisions`. `files` are its own, if they are kept.
pub fn edited(
    mut decisions: Vec<Decision>,
    edits: &[Edit],
    graded: &Graded,
    terms: &Terms,
    files: Option<&Files>,
) -> Result<Vec<Decision>> {
    for edit in edits {
        let count = decisions.len();
        match edit {
            Edit::Set(choice) => {
                let choice = checked(choice.clone(), graded, terms, files)?;
                decisions.retain(|own| own.choice.slot() != choice.slot());
                let out_of = tally::out_of(&choice, graded, terms);
                decisions.push(Decision { choice, hash: graded.about.hash.clone(), out_of });
            }
            Edit::Remove(slot) => {
                let slots: Vec<String> = decisions.iter().map(|own| own.choice.slot()).collect();
                let others = listed(slots.iter().map(String::as_str));
                ensure!(slots.contains(slot), "no decision is called {slot:?}; {others}");
                decisions.retain(|own| own.choice.slot() != *slot);
            }
            Edit::Clear => {
                use Choice::{DaysLate, Extension, File};
                decisions.retain(|own| matches!(own.choice, File { .. } | DaysLate { .. } | Extension { .. }));
                if decisions.len() == count {
                    bail!("there is no mark of yours to clear");
                }
            }
            Edit::Confirm => {
                decisions = decisions.into_iter().filter_map(|own| confirmed(own, graded, terms)).collect();
            }
        }
    }
    // A student who is here only by the teacher's word leaves nothing behind.
    if graded.is_absent() && !decisions.iter().any(|own| matches!(own.choice, Choice::Absent { .. })) {
        decisions.clear();
    }
    decisions.sort_by_key(|own| !matches!(own.choice, Choice::Total { .. }));
    Ok(decisions)
}
