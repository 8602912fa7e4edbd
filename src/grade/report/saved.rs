//! The reports that an `--out` folder keeps beside its results.

use std::collections::BTreeSet;
use std::fs;

use anyhow::{Context, Result};

use super::{Format, html};
use crate::grade::marks::store::{STUDENTS, Store, replace};
use crate::grade::marks::{JOURNAL, Marks};
use crate::grade::model::results::{self, Results};

impl Store {
    /// Applies the teacher's marks, and stores the results with their reports.
    pub fn save(&self, results: &mut Results) -> Result<()> {
        let mut marks = Marks::read(self.folder())?;
        if marks.adopt(results) || self.folder().join(JOURNAL).exists() {
            self.save_marks(&marks)?;
        }
        marks.apply(results);
        let results = &*results;
        replace(&self.folder().join(results::FILE), true, |file| crate::grade::report::write_json(results, file))?;
        self.back_up()?;
        replace(&self.folder().join("marks.csv"), false, |file| {
            crate::grade::report::write(Format::Csv, results, &crate::grade::report::Options::default(), file)
        })?;
        let (pages, folder) = (html::page_names(results), self.folder().join(STUDENTS));
        replace(&self.folder().join("report.html"), false, |file| html::write_class(results, Some(&pages), file))?;
        fs::create_dir_all(&folder).with_context(|| format!("cannot write {}", folder.display()))?;
        for (graded, page) in results.submissions.iter().zip(&pages) {
            replace(&folder.join(page), false, |file| html::write_student(results, graded, file))?;
        }
        // A page of ours for someone who is no longer in the class would show a mark that no longer holds.
        let current: BTreeSet<&String> = pages.iter().collect();
        for entry in fs::read_dir(&folder)?
            .flatten()
            .filter(|entry| !current.contains(&entry.file_name().to_string_lossy().into_owned()))
        {
            if fs::read_to_string(entry.path()).is_ok_and(|page| page.contains(html::SIGNATURE)) {
                fs::remove_file(entry.path())?;
            }
        }
        self.export_sources(results)
    }
}
