//! Every change that a teacher has made, one on each line. A change is confirmed only once its line is on the disk.

use std::collections::{BTreeMap, BTreeSet};
use std::fs::{self, File};
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, Result, bail};
use serde::{Deserialize, Serialize};

use super::disk::lock_within;
use super::layout::JOURNAL;
use crate::grade::model::results::{ChosenFile, Decision, Lesson, Signature};

/// Another writer holds the journal only while one line reaches the disk, so this is ample.
const LOCK_TIMEOUT: Duration = Duration::from_secs(30);

/// A list as it was before a step, and after it.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Change<T> {
    pub before: Vec<T>,
    pub after: Vec<T>,
}

impl<T: Clone> Change<T> {
    pub fn reversed(&self) -> Self {
        Self { before: self.after.clone(), after: self.before.clone() }
    }
}

/// One change, to one student or to many, which is made and undone as a whole.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Step {
    pub number: u64,
    /// The change in a few words.
    pub what: String,
    pub students: BTreeMap<String, Change<Decision>>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub lessons: Option<Change<Lesson>>,
    /// The number of the step that this one takes back.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub undoes: Option<u64>,
    #[serde(flatten)]
    pub signature: Signature,
}

impl Step {
    pub fn changes_nothing(&self) -> bool {
        self.students.is_empty() && self.lessons.is_none()
    }

    /// Whether the grader must run again after this step.
    pub fn needs_regrade(&self) -> bool {
        self.lessons.is_some()
            || self.students.values().any(|change| chosen_files(&change.before) != chosen_files(&change.after))
    }
}

/// The files that `decisions` choose as programs.
pub(super) fn chosen_files(decisions: &[Decision]) -> Vec<ChosenFile> {
    decisions.iter().filter_map(|decision| decision.choice.file_to_run()).cloned().collect()
}

pub struct Journal {
    folder: PathBuf,
    /// The length of the whole lines that have been read.
    bytes_read: u64,
    pub steps: Vec<Step>,
}

/// The right to add to a journal.
pub struct JournalLock {
    _file: File,
}

impl Journal {
    /// The journal of an `--out` folder, of which nothing is read yet.
    pub fn in_folder(folder: &Path) -> Self {
        Self { folder: folder.to_owned(), bytes_read: 0, steps: Vec::new() }
    }

    fn path(&self) -> PathBuf {
        self.folder.join(JOURNAL)
    }

    /// Whether the file no longer holds all that was read from it.
    pub fn has_shrunk(&self) -> bool {
        fs::metadata(self.path()).map_or(0, |file| file.len()) < self.bytes_read
    }

    /// Reads the steps that were added since the last call.
    pub fn read_new_steps(&mut self) -> Result<&[Step]> {
        let path = self.path();
        let bytes = self.unread_bytes().with_context(|| format!("cannot read {}", path.display()))?;
        let first_new = self.steps.len();
        for line in bytes.split_inclusive(|&byte| byte == b'\n') {
            // A last line with no end was never confirmed.
            if !line.ends_with(b"\n") {
                break;
            }
            let line_number = self.steps.len() + 1;
            let step = serde_json::from_slice(line)
                .with_context(|| format!("{}: line {line_number} is damaged; mend or remove it", path.display()))?;
            self.steps.push(step);
            self.bytes_read += line.len() as u64;
        }
        Ok(&self.steps[first_new..])
    }

    fn unread_bytes(&self) -> io::Result<Vec<u8>> {
        let mut file = match File::open(self.path()) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => return Ok(Vec::new()),
            opened => opened?,
        };
        file.seek(SeekFrom::Start(self.bytes_read))?;
        let mut bytes = Vec::new();
        file.read_to_end(&mut bytes)?;
        Ok(bytes)
    }

    /// Waits until nobody else is adding a step.
    pub fn lock(&self) -> Result<JournalLock> {
        match lock_within(&self.folder, "journal-lock", LOCK_TIMEOUT)? {
            Some(file) => Ok(JournalLock { _file: file }),
            None => bail!("another grade is writing {}", self.path().display()),
        }
    }

    /// Adds `step`, and waits until it is on the disk. The journal must have been read to its end under this lock.
    pub fn append(&self, _lock: &JournalLock, step: &Step) -> Result<()> {
        let line = serde_json::to_string(step)? + "\n";
        self.write_line(&line).with_context(|| format!("nothing is saved: cannot write {}", self.path().display()))
    }

    fn write_line(&self, line: &str) -> io::Result<()> {
        let mut file = File::options().write(true).create(true).truncate(false).open(self.path())?;
        // This drops any unfinished line that a killed writer left.
        file.set_len(self.bytes_read)?;
        file.seek(SeekFrom::Start(self.bytes_read))?;
        if let Err(error) = file.write_all(line.as_bytes()).and_then(|()| file.sync_data()) {
            let _ = file.set_len(self.bytes_read);
            return Err(error);
        }
        // A new file survives a power cut only once its folder is synced. Windows cannot do that, and has no need to.
        if self.bytes_read == 0 && cfg!(unix) {
            File::open(&self.folder)?.sync_all()?;
        }
        Ok(())
    }

    /// The steps that can still be undone, the latest first.
    pub fn undoable_steps(&self) -> impl Iterator<Item = &Step> {
        let mut undone = BTreeSet::new();
        self.steps.iter().rev().filter(move |step| match step.undoes {
            Some(number) => {
                undone.insert(number);
                false
            }
            None => !undone.contains(&step.number),
        })
    }
}
