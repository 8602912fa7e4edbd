//! Stores the teacher's marks and lessons, and takes in those of other folders.

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;

use anyhow::{Context, Result};

use super::folder::Store;
use crate::grade::fingerprint;
use crate::grade::marks::copies::{MarkedCopy, combined_decisions};
use crate::grade::marks::disk::{replace_durably, replace_with_json, write_json};
use crate::grade::marks::journal::{Change, Journal, Step};
use crate::grade::marks::layout::{JOURNAL, MARKS};
use crate::grade::marks::student_names::TakenNames;
use crate::grade::marks::teacher_marks::Marks;
use crate::grade::model::results::{Graded, Results, Run, Signature};

impl Store {
    /// Stores `marks`, and a backup of them. A damaged file is kept under another name, as it may hold a teacher's edit.
    fn write_marks(&self, marks: &Marks) -> Result<()> {
        let path = self.folder().join(MARKS);
        if Marks::is_damaged(&path) {
            let hash = fingerprint(fs::read(&path));
            let copy = self.folder().join(format!("marks-damaged-{}.json", &hash[..8]));
            fs::copy(&path, &copy).with_context(|| format!("cannot write {}", copy.display()))?;
        }
        replace_durably(&path, |file| write_json(marks, file))?;
        replace_with_json(&self.internal_folder().join(MARKS), marks)
    }

    /// Gives `results` the teacher's marks, and brings `marks.json` up to date with both them and the journal.
    pub fn apply_marks(&self, results: &mut Results) -> Result<()> {
        let mut marks = Marks::read(self.folder())?;
        let has_adopted = marks.adopt(results);
        if has_adopted || [JOURNAL, MARKS].iter().any(|name| self.folder().join(name).exists()) {
            self.write_marks(&marks)?;
        }
        marks.apply(results);
        Ok(())
    }

    /// Takes in the lessons of another `--out` folder, such as a shard's.
    pub fn take_lessons(&self, other_folder: &Path) -> Result<()> {
        let mut marks = Marks::read(self.folder())?;
        if marks.adopt_lessons(&Marks::read(other_folder)?) { self.write_marks(&marks) } else { Ok(()) }
    }

    /// Joins what `results` bring from other `copies` of the class to what is decided here already. That is one step,
    /// which can be undone. For everyone else, the decisions are adopted when the results are saved.
    pub fn take_decisions(
        &self,
        results: &mut Results,
        mut copies: Vec<MarkedCopy>,
        signature: Signature,
    ) -> Result<()> {
        let lock = Journal::in_folder(self.folder()).lock()?;
        let (mut marks, journal) = Marks::read_with_journal(self.folder())?;
        let earlier = self.earlier_results(&Run::default()).unwrap_or_default();
        let taken_names = TakenNames::of(&earlier.submissions);
        let is_stored_under_its_name =
            |graded: &&Graded| taken_names.name_for(&graded.name, graded.about.id.as_deref()) == graded.name;
        let names = results.submissions.iter().filter(is_stored_under_its_name).map(|graded| &graded.name);
        let current: BTreeMap<_, _> = names.map(|name| (name.clone(), marks.decisions_of(name))).collect();
        copies.insert(0, MarkedCopy { current: current.clone(), ..MarkedCopy::default() }.with_history(&journal));

        let mut step = Step { number: marks.step + 1, what: "the merge".to_owned(), signature, ..Step::default() };
        for (name, before) in current.into_iter().filter(|(name, _)| marks.has_ever_decided_on(name)) {
            let after = combined_decisions(&copies, &name);
            if after != before {
                step.students.insert(name, Change { before, after });
            }
        }
        if !step.changes_nothing() {
            journal.append(&lock, &step)?;
            marks.replay(&step);
        }
        for graded in results.submissions.iter_mut().filter(|graded| step.students.contains_key(&graded.name)) {
            marks.apply_to_one(graded, &results.run);
        }
        Ok(())
    }
}
