//! The names of what an `--out` folder holds.

use std::path::{Path, PathBuf};

pub use crate::grade::model::results::FILE as RESULTS;

/// The teacher's marks, decisions and lessons.
pub const MARKS: &str = "marks.json";
/// Every change that the teacher has made.
pub const JOURNAL: &str = "decisions.jsonl";
/// The marks for a spreadsheet.
pub const MARKS_CSV: &str = "marks.csv";
/// The teacher's report.
pub const CLASS_PAGE: &str = "report.html";
/// The folder with a page for each student.
pub const STUDENT_PAGES: &str = "students";
/// The folder with each student's source.
pub const SOURCES: &str = "sources";
/// The folder of what only the grader reads: locks, cached results, the source as graded, and a backup.
pub const INTERNAL: &str = ".finished";

/// What no submission may read in an `--out` folder. The folder alone would not do, as it may be the current one.
pub fn secrets_in(folder: &Path) -> Vec<PathBuf> {
    let names = ["", RESULTS, MARKS, JOURNAL, INTERNAL, STUDENT_PAGES, SOURCES, CLASS_PAGE];
    names.map(|name| folder.join(name)).to_vec()
}
