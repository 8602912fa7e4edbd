//! Where a folder's results came from. The paths are kept out of the results, which are the same on any machine.

use std::path::{Path, PathBuf};

use anyhow::Result;
use serde::{Deserialize, Serialize};

use super::folder::Store;
use crate::grade::marks::disk::{read_optional_json, replace_with_json};
use crate::grade::marks::layout::INTERNAL;

const FILE: &str = "origin";

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct InputPaths {
    /// The assignment's folder, unless it is built in.
    pub assignment: Option<PathBuf>,
    /// Where the submissions were. No program may read there.
    pub submissions: Vec<PathBuf>,
}

impl InputPaths {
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
