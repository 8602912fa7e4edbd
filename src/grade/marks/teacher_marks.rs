//! `marks.json`: a teacher's own marks, decisions and lessons.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::Path;

use anyhow::{Context, Result, bail};
use serde::{Deserialize, Serialize};

use super::absence::Absentee;
use super::final_mark::set_final_mark;
use super::journal::{Journal, Step, chosen_files};
use super::layout::{INTERNAL, JOURNAL, MARKS, RESULTS};
use crate::grade::model::results::{
    self, Choice, ChosenFile, Decision, Graded, Lesson, MarkingPolicy, Results, Run, Signature,
};

/// A whole mark that a teacher gave in place of the grader's.
#[derive(Clone, Debug, Serialize, Deserialize)]
struct WholeMark {
    score: f64,
    /// The full mark when it was given.
    max_score: f64,
    note: String,
    /// The submission's hash when it was given.
    hash: String,
    #[serde(flatten)]
    signature: Signature,
}

/// All that a teacher has decided for a class.
#[derive(Debug, Serialize, Deserialize)]
pub struct Marks {
    version: u64,
    /// The whole marks, by student. They are apart from the other decisions because every release reads them here.
    #[serde(rename = "marks")]
    whole_marks: BTreeMap<String, WholeMark>,
    /// All other decisions, by student.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    decisions: BTreeMap<String, Vec<Decision>>,
    /// The slots that were emptied, by student. Results from before that must not fill them again.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    withdrawn: BTreeMap<String, BTreeSet<String>>,
    /// The answers and words that hold for the whole class.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub lessons: Vec<Lesson>,
    /// The lessons on which two markers disagreed. None of them holds.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    disputed_lessons: Vec<Lesson>,
    /// The number of the last step of the journal that is included.
    #[serde(default)]
    pub step: u64,
}

impl Default for Marks {
    fn default() -> Self {
        Self {
            version: results::VERSION,
            whole_marks: BTreeMap::new(),
            decisions: BTreeMap::new(),
            withdrawn: BTreeMap::new(),
            lessons: Vec::new(),
            disputed_lessons: Vec::new(),
            step: 0,
        }
    }
}

impl Marks {
    /// The marks stored in `folder`. There are none until a teacher has decided something.
    pub fn read(folder: &Path) -> Result<Self> {
        let (marks, _) = Self::read_with_journal(folder)?;
        Ok(marks)
    }

    /// The marks stored in `folder`, and the steps that led to them.
    pub fn read_with_journal(folder: &Path) -> Result<(Self, Journal)> {
        let path = folder.join(MARKS);
        let mut marks = match Self::read_file(&path) {
            Err(error) if error.is::<serde_json::Error>() => Self::start_of_rebuilding(folder).with_context(|| {
                format!(
                    "{} is damaged or not the grader's ({error}), and there is no {JOURNAL} to rebuild it from; mend \
                     it, or remove it to go on with the marks in {RESULTS}",
                    path.display()
                )
            })?,
            read => read.with_context(|| format!("cannot read {}", path.display()))?,
        };
        let mut journal = Journal::in_folder(folder);
        for step in journal.read_new_steps()? {
            marks.replay(step);
        }
        Ok((marks, journal))
    }

    /// What the journal is replayed on when `marks.json` is damaged. The backup also has what came from shards.
    fn start_of_rebuilding(folder: &Path) -> Option<Self> {
        let backup = folder.join(INTERNAL).join(MARKS);
        let from_backup = backup.exists().then(|| Self::read_file(&backup).ok()).flatten();
        from_backup.or_else(|| folder.join(JOURNAL).exists().then(Self::default))
    }

    /// Whether the file at `path` holds something, and that is not marks.
    pub(super) fn is_damaged(path: &Path) -> bool {
        Self::read_file(path).is_err_and(|error| error.is::<serde_json::Error>())
            && path.metadata().is_ok_and(|file| file.len() > 0)
    }

    fn read_file(path: &Path) -> Result<Self> {
        if !path.exists() {
            return Ok(Self::default());
        }
        let value: serde_json::Value = serde_json::from_slice(&fs::read(path)?)?;
        if value["version"].is_u64() && value["version"] != results::VERSION {
            bail!(
                "it is version {}, and this release reads version {}; install a newer answerkey",
                value["version"],
                results::VERSION
            );
        }
        Ok(serde_json::from_value(value)?)
    }

    /// Applies a step of the journal, unless it is included already.
    pub fn replay(&mut self, step: &Step) {
        if step.number <= self.step {
            return;
        }
        self.step = step.number;
        for (name, change) in &step.students {
            self.set_decisions(name, change.after.clone());
        }
        if let Some(change) = &step.lessons {
            self.lessons.clone_from(&change.after);
        }
    }

    /// All that is decided for the student called `name`, with the whole mark first.
    pub fn decisions_of(&self, name: &str) -> Vec<Decision> {
        let mut decisions = Vec::new();
        if let Some(mark) = self.whole_marks.get(name) {
            decisions.push(Decision {
                choice: Choice::Total { points: mark.score, note: mark.note.clone() },
                hash: mark.hash.clone(),
                out_of: Some(mark.max_score),
                signature: mark.signature.clone(),
                is_disputed: false,
            });
        }
        if let Some(others) = self.decisions.get(name) {
            decisions.extend_from_slice(others);
        }
        decisions
    }

    /// The slots that hold a decision for the student called `name`, or once did.
    fn used_slots(&self, name: &str) -> BTreeSet<String> {
        let mut slots = self.withdrawn.get(name).cloned().unwrap_or_default();
        slots.extend(self.decisions_of(name).iter().map(|decision| decision.choice.slot()));
        slots
    }

    pub(super) fn has_ever_decided_on(&self, name: &str) -> bool {
        !self.used_slots(name).is_empty()
    }

    pub fn set_decisions(&mut self, name: &str, decisions: Vec<Decision>) {
        let mut withdrawn = self.used_slots(name);
        self.withdrawn.remove(name);
        self.whole_marks.remove(name);
        self.decisions.remove(name);
        for decision in decisions {
            withdrawn.remove(&decision.choice.slot());
            match decision {
                Decision {
                    choice: Choice::Total { points, note },
                    hash,
                    out_of: Some(max_score),
                    signature,
                    is_disputed: false,
                } if !self.whole_marks.contains_key(name) => {
                    self.whole_marks
                        .insert(name.to_owned(), WholeMark { score: points, max_score, note, hash, signature });
                }
                other => self.decisions.entry(name.to_owned()).or_default().push(other),
            }
        }
        if !withdrawn.is_empty() {
            self.withdrawn.insert(name.to_owned(), withdrawn);
        }
    }

    /// The files that the teacher has chosen as the programs of the student called `name`.
    pub fn chosen_files(&self, name: &str) -> Vec<ChosenFile> {
        self.decisions.get(name).map(|decisions| chosen_files(decisions)).unwrap_or_default()
    }

    /// Takes in the lessons of `other`, and returns whether any was new. Where the two disagree, neither lesson holds.
    pub fn adopt_lessons(&mut self, other: &Self) -> bool {
        let before = (self.lessons.clone(), self.disputed_lessons.clone());
        for lesson in other.lessons.iter().chain(&other.disputed_lessons) {
            let subject = lesson.subject();
            if self.lessons.iter().chain(&self.disputed_lessons).any(|known| known.says_the_same_as(lesson)) {
                continue;
            }
            self.disputed_lessons.extend(self.lessons.extract_if(.., |known| known.is_about(subject)));
            let is_disputed = self.disputed_lessons.iter().any(|known| known.is_about(subject));
            if is_disputed || !other.lessons.contains(lesson) {
                self.disputed_lessons.push(lesson.clone());
            } else {
                self.lessons.push(lesson.clone());
            }
        }
        before != (self.lessons.clone(), self.disputed_lessons.clone())
    }

    /// A sentence for each lesson on which markers disagreed, until a teacher has taught one again.
    pub fn lesson_disputes(&self) -> Vec<String> {
        let mut by_subject = BTreeMap::<&str, Vec<String>>::new();
        for disputed in &self.disputed_lessons {
            if !self.lessons.iter().any(|lesson| lesson.is_about(disputed.subject())) {
                by_subject.entry(disputed.subject()).or_default().push(disputed.to_string());
            }
        }
        let told = by_subject.into_values().map(|lessons| lessons.join(", and another to "));
        told.map(|both| format!("one marker told the grader to {both}; neither holds until you decide")).collect()
    }

    /// Takes in the decisions that `results` bring from elsewhere, such as a shard's folder. Returns whether there
    /// were any.
    pub fn adopt(&mut self, results: &Results) -> bool {
        let mut has_adopted = false;
        for graded in &results.submissions {
            let used_slots = self.used_slots(&graded.name);
            let mut brought: Vec<Decision> = graded.decisions().into_iter().map(|applied| applied.decision).collect();
            brought.retain(|decision| !used_slots.contains(&decision.choice.slot()));
            if !brought.is_empty() {
                self.set_decisions(&graded.name, [self.decisions_of(&graded.name), brought].concat());
                has_adopted = true;
            }
        }
        self.join_absences_to_work(results) || has_adopted
    }

    /// Moves what was decided for each absent student to the work that has since come under another form of the name.
    /// Returns whether there was any.
    pub fn join_absences_to_work(&mut self, results: &Results) -> bool {
        let mut joins = Vec::new();
        for (name, decisions) in &self.decisions {
            let Some(absentee) = decisions.iter().find_map(|decision| Absentee::of(name, &decision.choice)) else {
                continue;
            };
            let has_own_work = results.submissions.iter().any(|graded| graded.name == *name && !graded.is_absent());
            let work: Vec<&Graded> =
                results.submissions.iter().filter(|graded| absentee.has_handed_in(graded)).collect();
            if !has_own_work && let [graded] = work[..] {
                joins.push((name.clone(), &graded.name));
            }
        }
        for (absent_name, name) in &joins {
            let used_slots = self.used_slots(name);
            let mut moved = self.decisions_of(absent_name);
            moved.retain(|decision| !used_slots.contains(&decision.choice.slot()));
            self.set_decisions(absent_name, Vec::new());
            self.set_decisions(name, [self.decisions_of(name), moved].concat());
        }
        !joins.is_empty()
    }

    /// Puts these marks in place of the grader's, and of any marks that `results` held before.
    pub fn apply(&self, results: &mut Results) {
        if results.run.class {
            results.submissions.retain(|graded| !graded.is_absent());
        }
        for graded in &mut results.submissions {
            self.apply_to_one(graded, &results.run);
        }
        if results.run.class {
            self.add_absent_students(results);
        }
    }

    /// Gives one result its final mark.
    pub fn apply_to_one(&self, graded: &mut Graded, run: &Run) {
        let decisions = self.decisions_of(&graded.name);
        // One submission alone is a student's own run, where `[rubric]` and `[late]` play no part until a teacher
        // decides something about it.
        let is_students_own_run = !run.class && decisions.is_empty();
        let policy = if is_students_own_run { &MarkingPolicy::default() } else { &run.policy };
        set_final_mark(graded, policy, decisions);
    }

    fn add_absent_students(&self, results: &mut Results) {
        let present: BTreeSet<&String> = results.submissions.iter().map(|graded| &graded.name).collect();
        let other_names = self.decisions.keys().filter(|name| !present.contains(name));
        let absent: Vec<Graded> = other_names.filter_map(|name| self.absent_result(name, results)).collect();
        if !absent.is_empty() {
            results.submissions.extend(absent);
            results.submissions.sort_by(|a, b| a.name.cmp(&b.name));
        }
    }

    /// The result of a student who handed in nothing, if the teacher has put one of this name in the class.
    pub fn absent_result(&self, name: &str, results: &Results) -> Option<Graded> {
        let id = self.decisions.get(name)?.iter().find_map(|decision| match &decision.choice {
            Choice::Absent { id, .. } => Some(id),
            _ => None,
        })?;
        let mut graded = Graded::absent(name, id.clone(), &results.run);
        self.apply_to_one(&mut graded, &results.run);
        Some(graded)
    }
}
