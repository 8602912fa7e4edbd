//! What each search for a hint has found, so that it is made only once.

use std::collections::BTreeMap;

use anyhow::Result;

use super::folder::Store;
use crate::grade::marks::disk::replace;
use crate::grade::model::results::Hint;

/// It lies in the internal folder, which no submission may read.
const FILE: &str = "hints.json";

/// The outcome of each search, by a hash of all that it depends on.
pub type KnownHints = BTreeMap<String, Option<Hint>>;

impl Store {
    /// Replaces what is kept with `hints`.
    pub fn keep_hints(&self, hints: &KnownHints) -> Result<()> {
        replace(&self.internal_folder().join(FILE), |file| Ok(serde_json::to_writer(file, hints)?))
    }

    /// There are none if the file is missing or damaged.
    pub fn known_hints(&self) -> KnownHints {
        serde_json::from_slice(&std::fs::read(self.internal_folder().join(FILE)).unwrap_or_default())
            .unwrap_or_default()
    }
}
