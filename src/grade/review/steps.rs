//! The three ways to change a class: decide, teach, and undo or redo. Each is checked whole, and then stored as one step.

use std::collections::BTreeMap;

use anyhow::{Context, Result, bail, ensure};
use serde::Deserialize;

use super::conflict::Conflict;
use super::open_class::OpenClass;
use crate::grade::marks::absence::Absentee;
use crate::grade::marks::student_names::stored_name;
use crate::grade::marks::{Change, DecisionChange, Step, apply_changes};
use crate::grade::model::results::{Choice, Decision, Graded, Lesson, MINUTES_A_DAY, Signature};
use crate::grade::model::visible;
use crate::text::plural;

const LONGEST_PHRASE: usize = 200;

/// A student to decide on.
#[derive(Deserialize)]
pub struct Target {
    pub name: String,
    /// The [`OpenClass::version`] that the teacher saw. The command line shows nothing first, and so has none.
    pub version: Option<String>,
}

/// The same edits for each of some students.
#[derive(Deserialize)]
pub struct DecisionRequest {
    pub students: Vec<Target>,
    pub edits: Vec<DecisionChange>,
    /// Whether it yields to what was decided for a student before, as a decision for a group does.
    #[serde(default)]
    pub keeps_earlier: bool,
}

/// A change to the lessons of the class.
#[derive(Default, Deserialize)]
#[serde(default)]
pub struct LessonRequest {
    pub learn: Vec<Lesson>,
    /// The subjects of the lessons to drop.
    pub forget: Vec<String>,
    /// The [`OpenClass::lessons_version`] that the teacher saw, if any.
    pub version: Option<String>,
}

impl DecisionRequest {
    /// Whether it names a file to run, which is of use only if that can be graded.
    pub fn chooses_a_file(&self) -> bool {
        self.edits.iter().any(|edit| matches!(edit, DecisionChange::Set(Choice::File(_))))
    }

    fn edits_for(&self, graded: &Graded) -> Vec<DecisionChange> {
        // Whoever takes decisions away in the same step means to start afresh.
        let keeps_earlier = self.keeps_earlier && !self.edits.iter().any(|edit| matches!(edit, DecisionChange::Clear));
        let yields = |edit: &DecisionChange| matches!(edit, DecisionChange::Set(choice) if overrules(choice, graded));
        self.edits.iter().filter(|edit| !(keeps_earlier && yields(edit))).cloned().collect()
    }
}

/// Whether `choice` would undo something else that the teacher has decided on this very work, or granted its author.
fn overrules(choice: &Choice, graded: &Graded) -> bool {
    let granted_minutes = graded.about.arrival.as_ref().map_or(0, |arrival| arrival.extension_minutes);
    if matches!(choice, Choice::Extension { days } if i64::from(*days) * MINUTES_A_DAY < granted_minutes) {
        return true;
    }
    graded.decisions().iter().filter(|applied| !applied.stale).any(|applied| match (choice, applied.choice()) {
        (Choice::Total { .. }, Choice::Rule { .. } | Choice::Rubric { .. }) => true,
        (_, earlier) => earlier.slot() == choice.slot() && earlier != choice,
    })
}

impl OpenClass {
    /// Makes the edits for all of the students, or for none.
    pub fn decide(&mut self, request: &DecisionRequest) -> Result<Step> {
        self.commit(|class| class.decision_step(request))
    }

    pub fn teach(&mut self, request: &LessonRequest) -> Result<Step> {
        self.commit(|class| class.lesson_step(request))
    }

    /// Takes back the step of this `number`, unless a later one has built on it.
    pub fn undo(&mut self, number: u64) -> Result<Step> {
        self.commit(|class| class.undo_step(number))
    }

    /// Makes the step of this `number` again, after it was undone.
    pub fn redo(&mut self, number: u64) -> Result<Step> {
        self.commit(|class| class.redo_step(number))
    }

    /// The students for whom `request` would leave out an edit, because an earlier decision is kept.
    pub fn kept_by(&self, request: &DecisionRequest) -> Vec<String> {
        let students = request.students.iter().filter_map(|target| self.get(&target.name));
        let keeps_some = |graded: &&Graded| request.edits_for(graded).len() < request.edits.len();
        students.filter(keeps_some).map(|graded| graded.name.clone()).collect()
    }

    /// The number of the latest step that can be undone, among those on the student called `name` if there is one.
    pub fn last_step(&self, name: Option<&str>) -> Option<u64> {
        let step = self.journal.undoable_steps().find(|step| name.is_none_or(|name| step.students.contains_key(name)));
        step.map(|step| step.number)
    }

    /// Stores the step that `make` draws up from the folder's very latest state. It is on the disk when this returns.
    fn commit(&mut self, make: impl FnOnce(&Self) -> Result<Step>) -> Result<Step> {
        let journal_lock = self.journal.lock()?;
        self.refresh()?;
        let step =
            Step { number: self.marks.step + 1, signature: Signature::now(self.marker.as_deref()), ..make(self)? };
        if !step.changes_nothing() {
            self.journal.append(&journal_lock, &step)?;
            self.refresh()?;
        }
        Ok(step)
    }

    fn decision_step(&self, request: &DecisionRequest) -> Result<Step> {
        let edits = &request.edits;
        let needs_source = edits.iter().any(|edit| {
            matches!(edit, DecisionChange::Set(Choice::Comment { .. } | Choice::File(_)) | DecisionChange::Confirm)
        });
        let signature = Signature::now(self.marker.as_deref());
        let mut students = BTreeMap::new();
        for target in &request.students {
            let graded = self.result_to_edit(target, edits)?;
            let files = if needs_source { self.files(&graded) } else { None };
            let before = self.marks.decisions_of(&graded.name);
            let after = apply_changes(
                before.clone(),
                &request.edits_for(&graded),
                &graded,
                &self.results.run.policy,
                files.as_ref(),
                &signature,
            )
            .with_context(|| graded.name.clone())?;
            if before != after {
                students.insert(graded.name, Change { before, after });
            }
        }
        Ok(Step { what: describe(&students), students, ..Step::default() })
    }

    /// The student whom `target` names, who is new if `edits` say that nothing was handed in.
    fn result_to_edit(&self, target: &Target, edits: &[DecisionChange]) -> Result<Graded> {
        let name = stored_name(target.name.trim());
        let absentee = edits.iter().find_map(|edit| match edit {
            DecisionChange::Set(choice) => Absentee::of(&name, choice),
            _ => None,
        });
        if let Some(absentee) = absentee {
            self.check_can_be_absent(&name, &absentee)?;
            if self.get(&name).is_none() {
                return Ok(Graded::absent(&name, None, &self.results.run));
            }
        }
        let graded = self.student(&target.name)?;
        if target.version.as_ref().is_some_and(|seen| *seen != self.version(graded)) {
            bail!(Conflict::new(format!("{name} was changed elsewhere since you looked, so nothing was saved")));
        }
        Ok(graded.clone())
    }

    fn check_can_be_absent(&self, name: &str, absentee: &Absentee<'_>) -> Result<()> {
        ensure!(
            self.results.run.class,
            "this folder holds one submission, not a class, so nobody can be missing from it"
        );
        ensure!(!name.is_empty(), "the student needs a name");
        for graded in self.results.submissions.iter().filter(|graded| !graded.is_absent()) {
            if graded.name == name || absentee.has_handed_in(graded) {
                bail!("{} has handed something in; give the mark to that", graded.name);
            }
            ensure!(
                !absentee.may_have_handed_in(graded),
                "{} has handed something in, and may be {name}. If not, choose the gradebook under Finish and give \
                 the mark in its list, or add --id",
                graded.name
            );
        }
        Ok(())
    }

    pub(super) fn lesson_step(&self, request: &LessonRequest) -> Result<Step> {
        if request.version.as_ref().is_some_and(|seen| *seen != self.lessons_version()) {
            bail!(Conflict::new("the lessons were changed elsewhere since you looked, so nothing was saved"));
        }
        let before = self.marks.lessons.clone();
        let mut after = before.clone();
        let mut descriptions = Vec::new();
        for subject in &request.forget {
            let index = after.iter().position(|lesson| lesson.is_about(subject.trim()));
            let index = index.with_context(|| format!("no lesson is about {subject:?}"))?;
            descriptions.push(format!("no longer {}", after.remove(index)));
        }
        for lesson in &request.learn {
            let lesson = match lesson {
                Lesson::Question { id, is_yes, .. } => self.answer_to(id, *is_yes)?,
                other => checked_lesson(other)?,
            };
            after.retain(|earlier| !earlier.is_about(lesson.subject()));
            descriptions.push(lesson.to_string());
            after.push(lesson);
        }
        let lessons = (before != after).then_some(Change { before, after });
        Ok(Step { what: descriptions.join("; "), lessons, ..Step::default() })
    }

    /// The lesson that answers the question with this `id`, which is open or has been answered before.
    pub fn answer_to(&self, id: &str, is_yes: bool) -> Result<Lesson> {
        let mut open = self.results.submissions.iter().flat_map(|graded| &graded.about.open_questions);
        let answered = self.marks.lessons.iter().find_map(|lesson| match lesson {
            Lesson::Question { id: answered, text, .. } if answered == id => Some(text),
            _ => None,
        });
        let text = open.find(|question| question.id == id).map(|question| &question.text).or(answered);
        let text =
            text.with_context(|| format!("no question has the id {id:?}; `grade review DIR --list` lists them"))?;
        Ok(Lesson::Question { id: id.to_owned(), text: visible::line(text, 1000), is_yes })
    }

    fn undo_step(&self, number: u64) -> Result<Step> {
        let Some(step) = self.journal.undoable_steps().find(|step| step.number == number) else {
            bail!(Conflict::new("that has been undone already"));
        };
        if let Some(changed) = self.changed_since(step) {
            bail!(Conflict::new(format!("there is a later change to {changed}; undo that first")));
        }
        Ok(Step { undoes: Some(number), ..reversal_of(step) })
    }

    fn redo_step(&self, number: u64) -> Result<Step> {
        let undoing = self.journal.steps.iter().rfind(|step| step.undoes == Some(number));
        let undoing = undoing.context("that has not been undone")?;
        if let Some(changed) = self.changed_since(undoing) {
            bail!(Conflict::new(format!("there is a later change to {changed}, so that cannot be redone")));
        }
        Ok(reversal_of(undoing))
    }

    /// The first thing that is no longer as `step` left it.
    fn changed_since<'s>(&self, step: &'s Step) -> Option<&'s str> {
        for (name, change) in &step.students {
            if self.marks.decisions_of(name) != change.after {
                return Some(name);
            }
        }
        let lessons = step.lessons.as_ref()?;
        (lessons.after != self.marks.lessons).then_some("the lessons")
    }
}

fn reversal_of(step: &Step) -> Step {
    Step {
        what: step.what.clone(),
        students: step.students.iter().map(|(name, change)| (name.clone(), change.reversed())).collect(),
        lessons: step.lessons.as_ref().map(Change::reversed),
        ..Step::default()
    }
}

/// Says which kinds of decision have changed, and for whom.
fn describe(students: &BTreeMap<String, Change<Decision>>) -> String {
    let mut labels = Vec::new();
    for Change { before, after } in students.values() {
        for decision in after.iter().chain(before) {
            let label = decision.choice.label();
            let has_changed = before.contains(decision) != after.contains(decision);
            if has_changed && !labels.contains(&label) {
                labels.push(label);
            }
        }
    }
    let names: Vec<&String> = students.keys().collect();
    let who = match names[..] {
        [only] => only.clone(),
        _ => plural(names.len(), "student"),
    };
    visible::line(&format!("{} for {who}", labels.join(", ")), 300)
}

/// The lesson with its phrases trimmed, or why it cannot be taught.
fn checked_lesson(lesson: &Lesson) -> Result<Lesson> {
    match lesson {
        Lesson::Answer { prompt, reply } => Ok(Lesson::Answer {
            prompt: checked_phrase(prompt, "the question")?,
            reply: checked_line(reply, "the reply")?,
        }),
        Lesson::Word { word, other } => Ok(Lesson::Word {
            word: checked_phrase(word, "the judge's word")?,
            other: checked_phrase(other, "the word to accept")?,
        }),
        Lesson::Question { .. } => Ok(lesson.clone()),
        Lesson::File(_) => bail!("a file is chosen for one student, not for the class"),
    }
}

fn checked_phrase(text: &str, what: &str) -> Result<String> {
    ensure!(!text.trim().is_empty(), "{what} must not be empty");
    checked_line(text.trim(), what)
}

fn checked_line(text: &str, what: &str) -> Result<String> {
    let is_one_line = !text.contains(char::is_control) && text.chars().count() <= LONGEST_PHRASE;
    ensure!(is_one_line, "{what} must be one line of at most {LONGEST_PHRASE} characters");
    Ok(text.to_owned())
}
