//! A stored class, held in memory with the decisions on it, and kept in step with whoever else uses its folder.

use std::path::{Path, PathBuf};
use std::time::SystemTime;

use anyhow::{Result, bail};

use crate::grade::fingerprint;
use crate::grade::intake::Files;
use crate::grade::marks::layout::MARKS;
use crate::grade::marks::store::{Store, stored_submission};
use crate::grade::marks::{Journal, Marks, Step};
use crate::grade::model::results::{self, Graded, Results};

/// A file's size and time, which change whenever it is replaced. It is `None` for a file that is missing.
type FileStamp = Option<(u64, Option<SystemTime>)>;

fn stamps(folder: &Path) -> [FileStamp; 2] {
    [results::FILE, MARKS].map(|name| {
        let metadata = folder.join(name).metadata().ok()?;
        Some((metadata.len(), metadata.modified().ok()))
    })
}

/// A short token that changes when `value` does.
fn token(value: &impl serde::Serialize) -> String {
    fingerprint([serde_json::to_vec(value).unwrap_or_default()])[..16].to_owned()
}

pub struct OpenClass {
    pub folder: PathBuf,
    /// The class, sorted by name, with every decision applied.
    pub results: Results,
    pub marks: Marks,
    pub journal: Journal,
    /// Grows by one with each step, and each time that the results are read anew.
    pub epoch: u64,
    /// Who is marking, if that is known.
    pub marker: Option<String>,
    /// How the files were when they were read. There is none while they are being written from this very state.
    stamps: Option<[FileStamp; 2]>,
}

impl OpenClass {
    /// Refuses what is not an `--out` folder.
    pub fn check_folder(folder: &Path) -> Result<()> {
        if !folder.join(results::FILE).is_file() {
            bail!("{} holds no {}; name the folder that you gave to --out", folder.display(), results::FILE);
        }
        Ok(())
    }

    pub fn open(folder: &Path) -> Result<Self> {
        Self::check_folder(folder)?;
        let stamps = Some(stamps(folder));
        let mut results = Store::read_results(folder)?;
        let (mut marks, journal) = Marks::read_with_journal(folder)?;
        marks.adopt(&results);
        marks.apply(&mut results);
        results.submissions.sort_by(|a, b| a.name.cmp(&b.name));
        Ok(Self { folder: dunce::canonicalize(folder)?, results, marks, journal, epoch: 0, marker: None, stamps })
    }

    /// Takes in what others have done to the folder. If they have done nothing, no file is read.
    pub fn refresh(&mut self) -> Result<()> {
        let were_files_replaced = self.stamps.is_some_and(|known| known != stamps(&self.folder));
        if were_files_replaced || self.journal.has_shrunk() {
            *self = Self { epoch: self.epoch + 1, marker: self.marker.clone(), ..Self::open(&self.folder)? };
        }
        for step in self.journal.read_new_steps()?.to_vec() {
            self.replay(&step);
        }
        Ok(())
    }

    fn replay(&mut self, step: &Step) {
        self.marks.replay(step);
        self.epoch += 1;
        for name in step.students.keys() {
            let position = self.search(name);
            // One who handed in nothing is in the class only for as long as a decision says so.
            let absentee = self.marks.absent_result(name, &self.results);
            let Results { run, submissions, .. } = &mut self.results;
            let index = match position {
                Ok(index) if !submissions[index].is_absent() => {
                    self.marks.apply_to_one(&mut submissions[index], run);
                    continue;
                }
                Ok(index) => {
                    submissions.remove(index);
                    index
                }
                Err(index) => index,
            };
            if let Some(absentee) = absentee {
                submissions.insert(index, absentee);
            }
        }
    }

    /// Says that this process holds the folder and is about to write it. What it writes need not be read again.
    pub fn begin_writing(&mut self) -> Result<()> {
        self.refresh()?;
        self.stamps = None;
        Ok(())
    }

    pub fn end_writing(&mut self) {
        self.stamps = Some(stamps(&self.folder));
    }

    fn search(&self, name: &str) -> Result<usize, usize> {
        self.results.submissions.binary_search_by(|graded| graded.name.as_str().cmp(name))
    }

    pub fn get(&self, name: &str) -> Option<&Graded> {
        self.search(name).ok().map(|index| &self.results.submissions[index])
    }

    /// The student called `name`, or an error that offers the nearest names.
    pub fn student(&self, name: &str) -> Result<&Graded> {
        let index = self.search(name).or_else(|_| self.results.position(name))?;
        Ok(&self.results.submissions[index])
    }

    pub fn files(&self, graded: &Graded) -> Option<Files> {
        stored_submission(&self.folder, graded)?.files().ok()
    }

    /// Stands for all that a teacher saw of `graded` before deciding: the work, its result, and the decisions so far.
    pub fn version(&self, graded: &Graded) -> String {
        let decisions = self.marks.decisions_of(&graded.name);
        token(&(decisions, &graded.about.hash, &graded.about.file, graded.grader_result().score, graded.max_score))
    }

    /// The same for the lessons of the class.
    pub fn lessons_version(&self) -> String {
        token(&self.marks.lessons)
    }
}
