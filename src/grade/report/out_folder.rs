//! The reports that an `--out` folder keeps beside its results.

use std::fs;

use anyhow::{Context, Result};

use super::{csv, html};
use crate::grade::marks::layout::{CLASS_PAGE, MARKS_CSV, STUDENT_PAGES};
use crate::grade::marks::store::{Store, WrittenReports};
use crate::grade::model::results::Results;

fn looks_like_a_report(text: &str) -> bool {
    text.contains(html::SIGNATURE) || csv::has_our_headings(text)
}

fn student_page(page_name: &str) -> String {
    format!("{STUDENT_PAGES}/{page_name}")
}

impl Store {
    /// Refuses a folder in which a report of the class would replace somebody else's file.
    pub fn check_may_write_reports(&self) -> Result<()> {
        self.reports_to_replace(&[]).map(drop)
    }

    fn reports_to_replace(&self, page_names: &[String]) -> Result<WrittenReports> {
        let reports = self.written_reports(looks_like_a_report);
        reports.check_may_replace(MARKS_CSV)?;
        reports.check_may_replace(CLASS_PAGE)?;
        for page_name in page_names {
            reports.check_may_replace(&student_page(page_name))?;
        }
        Ok(reports)
    }

    /// Applies the teacher's marks, and stores the results with their reports.
    pub fn save(&self, results: &mut Results) -> Result<()> {
        self.apply_marks(results)?;
        let page_names = html::page_names(results);
        let reports = self.reports_to_replace(&page_names)?;
        self.write_results(results)?;
        self.write_reports(reports, results, &page_names)?;
        // The export needs the outdated sources, to tell its own files from the teacher's.
        self.export_sources(results)?;
        self.remove_outdated_sources(results)?;
        self.remove_outdated_runs(results)
    }

    fn write_reports(&self, mut reports: WrittenReports, results: &Results, page_names: &[String]) -> Result<()> {
        reports.write(MARKS_CSV, |file| csv::write(results, file))?;
        reports.write(CLASS_PAGE, |file| html::write_class(results, Some(page_names), file))?;

        let pages_folder = self.folder().join(STUDENT_PAGES);
        fs::create_dir_all(&pages_folder).with_context(|| format!("cannot write {}", pages_folder.display()))?;
        for (graded, page_name) in results.submissions.iter().zip(page_names) {
            reports.write(&student_page(page_name), |file| html::write_student(results, graded, file))?;
        }
        // The page of someone who has left the class would show a mark that no longer holds.
        reports.finish(STUDENT_PAGES)
    }
}
