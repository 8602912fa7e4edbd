//! Every change that a teacher has made, a line each. A change is confirmed only once its line is on the disk.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, Result};
use serde::{Deserialize, Serialize};

use super::store::lock_within;
use crate::grade::model::results::{Decision, Lesson};

pub const JOURNAL: &str = "decisions.jsonl";
/// Another writer holds the journal only while one line reaches the disk.
const PATIENCE: Duration = Duration::from_secs(30);

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Swap<T> {
    pub before: Vec<T>,
    pub after: Vec<T>,
}

impl<T: Clone> Swap<T> {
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
    pub students: BTreeMap<String, Swap<Decision>>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub lessons: Option<Swap<Lesson>>,
    /// The step that this one takes back.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub undoes: Option<u64>,
}

pub struct Journal {
    folder: PathBuf,
    /// The length of the whole lines that have been read.
    length: u64,
    pub steps: Vec<Step>,
}

/// The right to add to a journal.
pub struct Turn {
    _lock: File,
}

impl Journal {
    pub fn of(folder: &Path) -> Self {
        Self { folder: folder.to_owned(), length: 0, steps: Vec::new() }
    }

    fn path(&self) -> PathBuf {
        self.folder.join(JOURNAL)
    }

    /// Whether the file no longer holds all that was read from it.
    pub fn has_shrunk(&self) -> bool {
        fs::metadata(self.path()).map_or(0, |file| file.len()) < self.length
    }

    /// Reads the steps that are new. A last line with no end was never confirmed, and is passed over.
    pub fn read_on(&mut self) -> Result<&[Step]> {
        let (path, known, mut bytes) = (self.path(), self.steps.len(), Vec::new());
        let read = File::open(&path)
            .and_then(|mut file| file.seek(SeekFrom::Start(self.length)).and_then(|_| file.read_to_end(&mut bytes)));
        if !read.as_ref().is_err_and(|error| error.kind() == io::ErrorKind::NotFound) {
            read.with_context(|| format!("cannot read {}", path.display()))?;
        }
        for line in bytes.split_inclusive(|&byte| byte == b'\n').filter(|line| line.ends_with(b"\n")) {
            let place = || format!("{}: line {} is damaged; mend or remove it", path.display(), self.steps.len() + 1);
            let step = serde_json::from_slice(line).with_context(place)?;
            self.steps.push(step);
            self.length += line.len() as u64;
        }
        Ok(&self.steps[known..])
    }

    /// Waits until nobody else is adding a step.
    pub fn turn(&self) -> Result<Turn> {
        let lock = lock_within(&self.folder, "journal-lock", PATIENCE)?;
        lock.map(|_lock| Turn { _lock }).with_context(|| format!("another grade is writing {}", self.path().display()))
    }

    /// Adds `step` for good. The journal must have been read to its end within this `turn`.
    pub fn append(&self, _turn: &Turn, step: &Step) -> Result<()> {
        let line = serde_json::to_string(step)? + "\n";
        let write = || -> io::Result<()> {
            let mut file = File::options().write(true).create(true).truncate(false).open(self.path())?;
            file.set_len(self.length)?;
            file.seek(SeekFrom::Start(self.length))?;
            let written = file.write_all(line.as_bytes()).and_then(|()| file.sync_data());
            written.inspect_err(|_| drop(file.set_len(self.length)))?;
            // A new file lasts only once its folder does. Windows cannot open a folder, and has no need to.
            if self.length == 0 && cfg!(unix) { File::open(&self.folder)?.sync_all() } else { Ok(()) }
        };
        write().with_context(|| format!("nothing is saved: cannot write {}", self.path().display()))
    }

    /// The steps that can still be undone, the latest first.
    pub fn standing(&self) -> impl Iterator<Item = &Step> {
        let mut undone = std::collections::BTreeSet::new();
        self.steps.iter().rev().filter(move |step| {
            undone.extend(step.undoes);
            step.undoes.is_none() && !undone.contains(&step.number)
        })
    }
}
