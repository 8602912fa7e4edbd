//! The reports that an `--out` folder keeps beside its results.

use std::collections::BTreeSet;
use std::fs;
use std::path::Path;

use anyhow::{Context, Result};

use super::{csv, html};
use crate::grade::marks::disk::replace;
use crate::grade::marks::layout::{CLASS_PAGE, MARKS_CSV, STUDENT_PAGES};
use crate::grade::marks::store::Store;
use crate::grade::model::results::Results;

impl Store {
    /// Applies the teacher's marks, and stores the results with their reports.
    pub fn save(&self, results: &mut Results) -> Result<()> {
        self.apply_marks(results)?;
        self.write_results(results)?;
        write_reports(self.folder(), results)?;
        self.remove_outdated_sources(results)?;
        self.remove_outdated_runs(results)?;
        self.export_sources(results)
    }
}

fn write_reports(folder: &Path, results: &Results) -> Result<()> {
    replace(&folder.join(MARKS_CSV), |file| csv::write(results, file))?;
    let page_names = html::page_names(results);
    replace(&folder.join(CLASS_PAGE), |file| html::write_class(results, Some(&page_names), file))?;

    let pages_folder = folder.join(STUDENT_PAGES);
    fs::create_dir_all(&pages_folder).with_context(|| format!("cannot write {}", pages_folder.display()))?;
    for (graded, page_name) in results.submissions.iter().zip(&page_names) {
        replace(&pages_folder.join(page_name), |file| html::write_student(results, graded, file))?;
    }
    remove_outdated_pages(&pages_folder, &page_names)
}

/// The page of someone who has left the class would show a mark that no longer holds. Files that the grader did not
/// write are left alone.
fn remove_outdated_pages(pages_folder: &Path, page_names: &[String]) -> Result<()> {
    let current: BTreeSet<&str> = page_names.iter().map(String::as_str).collect();
    for entry in fs::read_dir(pages_folder)?.flatten() {
        if current.contains(&*entry.file_name().to_string_lossy()) {
            continue;
        }
        if fs::read_to_string(entry.path()).is_ok_and(|page| page.contains(html::SIGNATURE)) {
            fs::remove_file(entry.path())?;
        }
    }
    Ok(())
}
