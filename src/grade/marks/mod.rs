//! A teacher's own marks, decisions and lessons, which a regrade never touches.
//!
//! Each change is first added to the journal, which takes the same time in any class. `marks.json` holds where
//! the journal stood when the reports were last written, and whoever reads it replays the rest.

mod edit;
mod journal;
mod lateness;
pub mod store;
mod tally;

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::Path;

use anyhow::{Context, Result, bail};
use serde::{Deserialize, Serialize};

pub use self::edit::{Edit, edited};
pub use self::journal::{JOURNAL, Journal, Step, Swap};
use crate::grade::model::results::{self, Choice, Decision, Graded, Lesson, Results, Run, Terms};

pub const MARKS: &str = "marks.json";

/// A teacher's own mark.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Mark {
    /// The score.
    pub score: f64,
    /// The full mark when it was given.
    pub max_score: f64,
    /// Why.
    pub note: String,
    /// The submission's hash when it was given.
    pub hash: String,
}

/// The teacher's own marks, which a regrade never touches.
#[derive(Debug, Serialize, Deserialize)]
pub struct Marks {
    version: u64,
    /// By student.
    pub marks: BTreeMap<String, Mark>,
    /// All decisions but whole marks, by student.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    decisions: BTreeMap<String, Vec<Decision>>,
    /// The slots that were emptied, which results from before that must not fill again.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    withdrawn: BTreeMap<String, BTreeSet<String>>,
    /// The answers and words that hold for the whole class.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub lessons: Vec<Lesson>,
    /// The last step of the journal that is in here.
    #[serde(default)]
    pub step: u64,
}

impl Marks {
    pub fn none() -> Self {
        let (marks, decisions, withdrawn, lessons) = Default::default();
        Self { version: results::VERSION, marks, decisions, withdrawn, lessons, step: 0 }
    }

    /// The marks stored in `folder`, if any.
    pub fn read(folder: &Path) -> Result<Self> {
        Self::with_journal(folder).map(|(marks, _)| marks)
    }

    /// The same, with the steps that led to them.
    pub fn with_journal(folder: &Path) -> Result<(Self, Journal)> {
        let path = folder.join(MARKS);
        let read = || -> Result<Self> {
            let value: serde_json::Value = serde_json::from_slice(&fs::read(&path)?)?;
            if value["version"] != results::VERSION {
                bail!(
                    "it is version {}, and this release reads version {}; install a newer answerkey",
                    value["version"],
                    results::VERSION
                );
            }
            Ok(serde_json::from_value(value)?)
        };
        let stored = if path.exists() { read() } else { Ok(Self::none()) };
        let mut marks = stored.with_context(|| format!("cannot read {}", path.display()))?;
        let mut journal = Journal::of(folder);
        journal.read_on()?.iter().for_each(|step| marks.replay(step));
        Ok((marks, journal))
    }

    /// Takes in a step of the journal, unless it is in here already.
    pub fn replay(&mut self, step: &Step) {
        if step.number > self.step {
            self.step = step.number;
            step.students.iter().for_each(|(name, swap)| self.put(name, swap.after.clone()));
            step.lessons.iter().for_each(|swap| self.lessons.clone_from(&swap.after));
        }
    }

    /// All that is decided for the student called `name`, the whole mark first.
    pub fn of(&self, name: &str) -> Vec<Decision> {
        let total = self.marks.get(name).map(|mark| Decision {
            choice: Choice::Total { points: mark.score, note: mark.note.clone() },
            hash: mark.hash.clone(),
            out_of: Some(mark.max_score),
        });
        total.into_iter().chain(self.decisions.get(name).into_iter().flatten().cloned()).collect()
    }

    fn put(&mut self, name: &str, decisions: Vec<Decision>) {
        let mut withdrawn = self.withdrawn.remove(name).unwrap_or_default();
        withdrawn.extend(self.of(name).iter().map(|own| own.choice.slot()));
        self.marks.remove(name);
        self.decisions.remove(name);
        for decision in decisions {
            withdrawn.remove(&decision.choice.slot());
            match decision {
                Decision { choice: Choice::Total { points: score, note }, hash, out_of: Some(max_score) } => {
                    self.marks.insert(name.to_owned(), Mark { score, max_score, note, hash });
                }
                other => self.decisions.entry(name.to_owned()).or_default().push(other),
            }
        }
        self.withdrawn.extend((!withdrawn.is_empty()).then(|| (name.to_owned(), withdrawn)));
    }

    /// The file that is chosen as the program, by student.
    pub fn chosen_files(&self) -> BTreeMap<&str, &str> {
        let all = self.decisions.iter().flat_map(|(name, own)| own.iter().map(move |own| (name, &own.choice)));
        all.filter_map(|(name, choice)| match choice {
            Choice::File { path } => Some((name.as_str(), path.as_str())),
            _ => None,
        })
        .collect()
    }

    /// Takes in marks that `results` bring from elsewhere, such as a shard's folder, and says if there were any.
    pub fn adopt(&mut self, results: &Results) -> bool {
        let mut has_adopted = false;
        for graded in &results.submissions {
            let (mut own, withdrawn) = (self.of(&graded.name), self.withdrawn.get(&graded.name));
            let mut taken: BTreeSet<String> = withdrawn.cloned().unwrap_or_default();
            taken.extend(own.iter().map(|own| own.choice.slot()));
            let brought = graded.decisions().into_iter().map(|counted| counted.decision);
            let known = own.len();
            own.extend(brought.filter(|decision| !taken.contains(&decision.choice.slot())));
            if own.len() > known {
                self.put(&graded.name, own);
                has_adopted = true;
            }
        }
        has_adopted
    }

    /// Gives one result the decisions on it. One submission alone is a student's own run, where `[rubric]` and
    /// `[late]` play no part until a teacher takes it up.
    pub fn settle(&self, graded: &mut Graded, run: &Run) {
        let decisions = self.of(&graded.name);
        let terms = if run.class || !decisions.is_empty() { &run.terms } else { &Terms::default() };
        tally::settle(graded, terms, decisions);
    }

    /// The result of a student who handed in nothing, if the teacher has put one of this name in the class.
    pub fn absentee(&self, name: &str, results: &Results) -> Option<Graded> {
        let id = self.decisions.get(name)?.iter().find_map(|own| match &own.choice {
            Choice::Absent { id } => Some(id.clone()),
            _ => None,
        })?;
        let since = results.submissions.iter().find(|own| id.is_some() && own.about.id == id && !own.is_absent());
        let mut graded = Graded::absent(name, id, &results.run);
        // A site's downloads spell a name otherwise than its gradebook, so work that comes later is known by its id.
        if let Some(work) = since {
            graded.about.hash.clone_from(&work.about.hash);
            graded.about.notes.push(format!("{} has since handed in under this id; remove this mark", work.name));
        }
        self.settle(&mut graded, &results.run);
        Some(graded)
    }

    /// Puts these marks in place of the grader's, and of any marks that `results` held before.
    pub fn apply(&self, results: &mut Results) {
        let Results { run, submissions, .. } = results;
        submissions.retain(|graded| !(run.class && graded.is_absent()));
        submissions.iter_mut().for_each(|graded| self.settle(graded, run));
        let present: BTreeSet<&String> = results.submissions.iter().map(|graded| &graded.name).collect();
        let others = self.decisions.keys().filter(|name| results.run.class && !present.contains(name));
        let absent: Vec<Graded> = others.filter_map(|name| self.absentee(name, results)).collect();
        if !absent.is_empty() {
            results.submissions.extend(absent);
            results.submissions.sort_by(|a, b| a.name.cmp(&b.name));
        }
    }
}
