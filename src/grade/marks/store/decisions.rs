//! Stores the teacher's marks and lessons, and brings them to bear on a run.

use std::fs;
use std::path::Path;

use anyhow::{Context, Result};

use super::folder::Store;
use crate::grade::fingerprint;
use crate::grade::intake::Submission;
use crate::grade::marks::disk::{replace_durably, replace_with_json, write_json};
use crate::grade::marks::layout::{JOURNAL, MARKS};
use crate::grade::marks::student_names::{TakenNames, stored_name};
use crate::grade::marks::teacher_marks::Marks;
use crate::grade::model::results::{Results, Run};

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

    /// Copies the lessons of another `--out` folder, such as a shard's, unless one here is on the same subject.
    pub fn take_lessons(&self, other_folder: &Path) -> Result<()> {
        let mut marks = Marks::read(self.folder())?;
        let mut brought = Marks::read(other_folder)?.lessons;
        brought.retain(|lesson| marks.lessons.iter().all(|known| known.subject() != lesson.subject()));
        if brought.is_empty() {
            return Ok(());
        }
        marks.lessons.extend(brought);
        self.write_marks(&marks)
    }

    /// Tells each of `submissions` which file the teacher has chosen as its program.
    pub fn choose_files(&self, marks: &Marks, submissions: &mut [Submission]) {
        if !marks.has_chosen_files() {
            return;
        }
        let earlier = self.earlier_results(&Run::default()).unwrap_or_default();
        let taken_names = TakenNames::of(&earlier.submissions);
        for submission in submissions {
            let name = taken_names.name_for(&stored_name(&submission.name), submission.id.as_deref());
            submission.entry = marks.chosen_file(&name).map(str::to_owned);
        }
    }
}
