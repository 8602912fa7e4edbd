//! Where a folder's results came from. It is kept apart from them, since they are the same on any machine.

use std::path::{Path, PathBuf};

use anyhow::Result;
use serde::{Deserialize, Serialize};

use super::{FINISHED, Store, replace};

const FILE: &str = "origin";

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Origin {
    /// The assignment's folder, unless it is built in.
    pub assignment: Option<PathBuf>,
    /// Where the submissions were, which no program may read.
    pub submissions: Vec<PathBuf>,
}

impl Origin {
    pub fn of(folder: &Path) -> Option<Self> {
        serde_json::from_slice(&std::fs::read(folder.join(FINISHED).join(FILE)).ok()?).ok()
    }
}

impl Store {
    /// Notes that results came from `origin`, besides those that are here.
    pub fn note_origin(&self, mut origin: Origin) -> Result<()> {
        origin.submissions.extend(Origin::of(&self.folder).unwrap_or_default().submissions);
        // JSON cannot hold a path that is not Unicode.
        origin.submissions.retain(|path| path.to_str().is_some());
        origin.assignment.take_if(|path| path.to_str().is_none());
        origin.submissions.sort();
        origin.submissions.dedup();
        replace(&self.folder.join(FINISHED).join(FILE), false, |file| Ok(serde_json::to_writer(file, &origin)?))
    }
}
