//! Where a folder's results came from. The paths are kept out of the results, which are the same on any machine.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use anyhow::Result;
use serde::{Deserialize, Serialize};

use super::folder::Store;
use crate::grade::marks::disk::{read_optional_json, replace_with_json};
use crate::grade::marks::layout::INTERNAL;
use crate::grade::spec::Assignment;

const FILE: &str = "origin";

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct InputPaths {
    /// The assignment's folder or zip, unless it is built in.
    pub assignment: Option<PathBuf>,
    /// What the assignment was made of, as [`Assignment::part_hashes`] gives it.
    #[serde(default)]
    pub part_hashes: BTreeSet<String>,
    /// Where the submissions were. No program may read there.
    pub submissions: Vec<PathBuf>,
}

impl InputPaths {
    /// The paths of `assignment`, with no submissions.
    pub fn of(assignment: &Assignment) -> Self {
        Self {
            assignment: assignment.path().map(Path::to_owned),
            part_hashes: assignment.part_hashes(),
            submissions: Vec::new(),
        }
    }

    /// Whether this is the `earlier` assignment, which may have been edited, moved or copied since.
    pub(super) fn is_same_assignment(&self, earlier: &Self, has_same_name: bool) -> bool {
        let is_built_in = |paths: &Self| paths.assignment.is_none() && paths.part_hashes.is_empty();
        if is_built_in(self) || is_built_in(earlier) {
            return has_same_name && is_built_in(self) == is_built_in(earlier);
        }
        if !self.part_hashes.is_empty() && self.part_hashes == earlier.part_hashes {
            return true;
        }
        let shared = self.part_hashes.intersection(&earlier.part_hashes).count();
        let is_mostly_unchanged = shared > 0 && 2 * shared >= earlier.part_hashes.len();
        if self.assignment == earlier.assignment {
            return has_same_name || is_mostly_unchanged;
        }
        match earlier.assignment.as_deref().and_then(|folder| Assignment::at(folder).ok()) {
            // Next week's assignment often starts as a copy of this week's, so only an exact copy is the same.
            Some(still_there) => still_there.part_hashes() == self.part_hashes,
            None => is_mostly_unchanged || (has_same_name && earlier.part_hashes.is_empty()),
        }
    }

    /// The paths that the `--out` folder has recorded.
    pub fn read(folder: &Path) -> Option<Self> {
        read_optional_json(&folder.join(INTERNAL).join(FILE))
    }
}

impl Store {
    /// Records `paths`. The places of earlier submissions stay on the list.
    pub fn record_input_paths(&self, mut paths: InputPaths) -> Result<()> {
        if let Some(earlier) = InputPaths::read(self.folder()) {
            paths.submissions.extend(earlier.submissions);
        }
        // JSON cannot hold a path that is not Unicode.
        paths.submissions.retain(|path| path.to_str().is_some());
        paths.assignment.take_if(|path| path.to_str().is_none());
        paths.submissions.sort();
        paths.submissions.dedup();
        replace_with_json(&self.internal_folder().join(FILE), &paths)
    }
}
