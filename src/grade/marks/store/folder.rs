//! Opens an `--out` folder, and holds it against other runs.

use std::fs::File;
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, Result};

use crate::grade::marks::disk::lock_within;
use crate::grade::marks::layout::{INTERNAL, RESULTS, secrets_in};

/// How long a run waits for the folder. A mark is stored within this time, and a class is seldom graded in it.
const SHORT_WAIT: Duration = Duration::from_secs(5);
/// How long a mark waits for its turn, which may come only after a whole class.
const LONG_WAIT: Duration = Duration::from_secs(600);

/// An `--out` folder that no other run may write to.
pub struct Store {
    folder: PathBuf,
    _lock: File,
}

impl Store {
    /// Makes or opens `folder`.
    pub fn open(folder: &Path) -> Result<Self> {
        Self::open_within(folder, SHORT_WAIT)?.with_context(|| {
            format!(
                "another grade is using {}; give each shard a folder of its own, and merge them with `grade report`",
                folder.display()
            )
        })
    }

    /// Opens `folder` once whoever is using it has finished. `on_long_wait` is called if that takes a while.
    pub fn open_in_turn(folder: &Path, on_long_wait: impl FnOnce()) -> Result<Self> {
        if let Some(store) = Self::open_within(folder, SHORT_WAIT)? {
            return Ok(store);
        }
        on_long_wait();
        Self::open_within(folder, LONG_WAIT)?
            .with_context(|| format!("another grade is still using {}; try again when it has ended", folder.display()))
    }

    fn open_within(folder: &Path, timeout: Duration) -> Result<Option<Self>> {
        let Some(lock) = lock_within(folder, "lock", timeout)? else { return Ok(None) };
        Ok(Some(Self { folder: dunce::canonicalize(folder)?, _lock: lock }))
    }

    /// The `--out` folder that `path` is, or whose results file it is.
    pub fn folder_at(path: &Path) -> Option<&Path> {
        if path.is_dir() {
            Some(path)
        } else if path.ends_with(RESULTS) {
            path.parent()
        } else {
            None
        }
    }

    /// The folder's canonical path.
    pub fn folder(&self) -> &Path {
        &self.folder
    }

    /// The folder of what only the grader reads.
    pub(super) fn internal_folder(&self) -> PathBuf {
        self.folder.join(INTERNAL)
    }

    /// What no submission may read.
    pub fn secrets(&self) -> Vec<PathBuf> {
        secrets_in(&self.folder)
    }
}
