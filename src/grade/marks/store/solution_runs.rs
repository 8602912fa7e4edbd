//! What the solution printed for each case, so that the grader can be set up again without running it.

use std::collections::BTreeMap;
use std::path::Path;

use anyhow::Result;

use super::folder::Store;
use crate::grade::marks::disk::replace;
use crate::grade::marks::layout::INTERNAL;

/// It lies in the internal folder, which no submission may read.
const FILE: &str = "solution.json";
/// Longer answers than this, in all, are not kept.
const MOST_BYTES: usize = 16 << 20;

impl Store {
    /// Keeps `answers`, each by a hash of all that it depends on.
    pub fn keep_solution_runs(&self, answers: &BTreeMap<String, String>) -> Result<()> {
        let json = serde_json::to_vec(answers)?;
        if answers.is_empty() || json.len() > MOST_BYTES {
            return Ok(());
        }
        replace(&self.internal_folder().join(FILE), |file| Ok(file.write_all(&json)?))
    }

    /// The answers that are kept in `out_folder`. There are none if the file is missing or damaged.
    pub fn solution_runs(out_folder: &Path) -> BTreeMap<String, String> {
        let bytes = std::fs::read(out_folder.join(INTERNAL).join(FILE)).unwrap_or_default();
        serde_json::from_slice(&bytes).unwrap_or_default()
    }
}
