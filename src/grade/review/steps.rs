//! The three ways to change a class: decide, teach and undo. Each is checked whole, and then stored as one step.

use std::collections::BTreeMap;

use anyhow::{Context, Result, bail, ensure};
use serde::Deserialize;

use super::OpenClass;
use crate::grade::marks::{Change, DecisionChange, Step, apply_changes};
use crate::grade::model::results::{Choice, Decision, Graded, Lesson};
use crate::grade::model::visible;
use crate::text::plural;

const LONGEST_PHRASE: usize = 200;

/// What was to be changed is no longer as it was seen.
#[derive(Debug)]
pub(super) struct Conflict(pub String);

impl std::fmt::Display for Conflict {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        out.write_str(&self.0)
    }
}

impl std::error::Error for Conflict {}

#[derive(Deserialize)]
pub struct Target {
    pub name: String,
    /// The [`OpenClass::version`] that the teacher saw. The command line shows nothing first, and so has none.
    pub version: Option<String>,
}

/// The same edits for each of some students.
#[derive(Deserialize)]
pub struct Order {
    pub students: Vec<Target>,
    pub edits: Vec<DecisionChange>,
}

/// A change to the lessons of the class.
#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Teaching {
    pub learn: Vec<Lesson>,
    /// The subjects of the lessons to drop.
    pub forget: Vec<String>,
    pub version: Option<String>,
}

impl Order {
    /// Whether it names a file to run, which is of use only if that can be graded.
    pub fn chooses_a_file(&self) -> bool {
        self.edits.iter().any(|edit| matches!(edit, DecisionChange::Set(Choice::File { .. })))
    }
}

fn describe(students: &BTreeMap<String, Change<Decision>>) -> String {
    let mut slots = Vec::new();
    for Change { before, after } in students.values() {
        for own in after.iter().chain(before).filter(|own| before.contains(own) != after.contains(own)) {
            let slot = own.choice.label();
            slots.extend((!slots.contains(&slot)).then_some(slot));
        }
    }
    let who = match students.keys().collect::<Vec<_>>()[..] {
        [only] => only.clone(),
        ref all => plural(all.len(), "student"),
    };
    visible::line(&format!("{} for {who}", slots.join(", ")), 300)
}

fn checked(lesson: &Lesson) -> Result<Lesson> {
    let line = |text: &str, what: &str| {
        let is_one_line = !text.contains(char::is_control) && text.chars().count() <= LONGEST_PHRASE;
        ensure!(is_one_line, "{what} must be one line of at most {LONGEST_PHRASE} characters");
        Ok(text.to_owned())
    };
    let phrase = |text: &str, what: &str| {
        ensure!(!text.trim().is_empty(), "{what} must not be empty");
        line(text.trim(), what)
    };
    Ok(match lesson {
        Lesson::Answer { prompt, reply } => {
            Lesson::Answer { prompt: phrase(prompt, "the question")?, reply: line(reply, "the reply")? }
        }
        Lesson::Word { word, other } => {
            Lesson::Word { word: phrase(word, "the judge's word")?, other: phrase(other, "the word to accept")? }
        }
        Lesson::File { .. } => bail!("a file is chosen for one student, not for the class"),
    })
}

impl OpenClass {
    /// Stores the step that `make` draws up from the folder's very latest state. It is on the disk when this returns.
    fn commit(&mut self, make: impl FnOnce(&Self) -> Result<Step>) -> Result<Step> {
        let turn = self.journal.lock()?;
        self.refresh()?;
        let step = Step { number: self.marks.step + 1, ..make(self)? };
        if !step.changes_nothing() {
            self.journal.append(&turn, &step)?;
            self.refresh()?;
        }
        Ok(step)
    }

    /// The student whom `target` names, who is new if `edits` say that nothing was handed in.
    fn aimed_at(&self, target: &Target, edits: &[DecisionChange]) -> Result<Graded> {
        let (run, name) = (&self.results.run, visible::line(target.name.trim(), 300));
        if let Some(DecisionChange::Set(Choice::Absent { id })) =
            edits.iter().find(|edit| matches!(edit, DecisionChange::Set(Choice::Absent { .. })))
        {
            ensure!(run.class, "this folder holds one submission, not a class, so nobody can be missing from it");
            ensure!(!name.is_empty(), "the student needs a name");
            let is_same = |own: &&Graded| own.name == name || id.is_some() && own.about.id == *id;
            if let Some(own) = self.results.submissions.iter().filter(|own| !own.is_absent()).find(is_same) {
                bail!("{} has handed something in; give the mark to that", own.name);
            } else if self.get(&name).is_none() {
                return Ok(Graded::absent(&name, None, run));
            }
        }
        let graded = self.student(&target.name)?;
        if target.version.as_ref().is_some_and(|seen| *seen != self.version(graded)) {
            bail!(Conflict(format!("{name} was changed elsewhere since you looked, so nothing was saved")));
        }
        Ok(graded.clone())
    }

    /// Makes the edits for all of the students, or for none.
    pub fn decide(&mut self, Order { students: targets, edits }: &Order) -> Result<Step> {
        let needs_source =
            |edit: &DecisionChange| matches!(edit, DecisionChange::Set(Choice::Comment { .. } | Choice::File { .. }));
        self.commit(|desk| {
            let mut students = BTreeMap::new();
            for target in targets {
                let graded = desk.aimed_at(target, edits)?;
                let files = edits.iter().any(needs_source).then(|| desk.files(&graded)).flatten();
                let before = desk.marks.decisions_of(&graded.name);
                let after = apply_changes(before.clone(), edits, &graded, &desk.results.run.policy, files.as_ref())
                    .with_context(|| graded.name.clone())?;
                students.extend((before != after).then_some((graded.name, Change { before, after })));
            }
            Ok(Step { what: describe(&students), students, ..Step::default() })
        })
    }

    pub fn teach(&mut self, teaching: &Teaching) -> Result<Step> {
        self.commit(|desk| {
            if teaching.version.as_ref().is_some_and(|seen| *seen != desk.lessons_version()) {
                bail!(Conflict("the lessons were changed elsewhere since you looked, so nothing was saved".to_owned()));
            }
            let (before, mut what) = (desk.marks.lessons.clone(), Vec::new());
            let mut after = before.clone();
            let mut take = |subject: &str| {
                let at = after.iter().position(|own| own.subject().to_lowercase() == subject.trim().to_lowercase());
                at.map(|at| after.remove(at))
            };
            for subject in &teaching.forget {
                let lesson = take(subject).with_context(|| format!("no lesson is about {subject:?}"))?;
                what.push(format!("no longer {lesson}"));
            }
            for lesson in &teaching.learn {
                let lesson = checked(lesson)?;
                after.retain(|own| own.subject().to_lowercase() != lesson.subject().to_lowercase());
                what.push(lesson.to_string());
                after.push(lesson);
            }
            let lessons = (before != after).then_some(Change { before, after });
            Ok(Step { what: what.join("; "), lessons, ..Step::default() })
        })
    }

    /// The number of the latest step that can be undone, among those on the student called `name` if there is one.
    pub fn last_step(&self, name: Option<&str>) -> Option<u64> {
        let is_on = |step: &&Step| name.is_none_or(|name| step.students.contains_key(name));
        self.journal.undoable_steps().find(is_on).map(|step| step.number)
    }

    /// Takes back the step of this `number`, unless a later one has built on it.
    pub fn undo(&mut self, number: u64) -> Result<Step> {
        self.commit(|desk| {
            let gone = || Conflict("that has been undone already".to_owned());
            let step = desk.journal.undoable_steps().find(|step| step.number == number).ok_or_else(gone)?;
            let student = step.students.iter().find(|(name, swap)| desk.marks.decisions_of(name) != swap.after);
            let lessons = step.lessons.as_ref().filter(|swap| swap.after != desk.marks.lessons);
            if let Some(changed) = student.map(|(name, _)| name.as_str()).or(lessons.map(|_| "the lessons")) {
                bail!(Conflict(format!("there is a later change to {changed}; undo that first")));
            }
            Ok(Step {
                what: step.what.clone(),
                students: step.students.iter().map(|(name, swap)| (name.clone(), swap.reversed())).collect(),
                lessons: step.lessons.as_ref().map(Change::reversed),
                undoes: Some(number),
                ..Step::default()
            })
        })
    }
}
