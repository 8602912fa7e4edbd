//! Each result is stored as soon as it is finished, so that a rerun skips whatever has not changed.

use std::fs;
use std::path::PathBuf;

use anyhow::Result;

use super::folder::Store;
use crate::grade::fingerprint;
use crate::grade::marks::disk::{read_optional_json, replace_with_json};
use crate::grade::model::results::Graded;

/// A result, after the key under which it was stored.
type CachedResult = (String, Graded);

/// The folder, inside the internal one, for the results of earlier attempts.
const ATTEMPTS: &str = "attempts";

/// Where a result is stored.
#[derive(Clone, Copy)]
pub enum CacheSlot {
    /// A student has one latest attempt, so a new one replaces it.
    LatestAttempt,
    /// The earlier attempt at this position.
    EarlierAttempt(usize),
}

impl Store {
    fn cache_path(&self, name: &str, slot: CacheSlot) -> PathBuf {
        let student = &fingerprint([name])[..32];
        match slot {
            CacheSlot::LatestAttempt => self.internal_folder().join(format!("{student}.json")),
            CacheSlot::EarlierAttempt(position) => {
                self.internal_folder().join(ATTEMPTS).join(format!("{student}-{position}.json"))
            }
        }
    }

    /// The result for `name`, if it was stored under the same `key`.
    pub fn finished(&self, name: &str, slot: CacheSlot, key: &str) -> Option<Graded> {
        let (stored_key, graded): CachedResult = read_optional_json(&self.cache_path(name, slot))?;
        (stored_key == key).then_some(graded)
    }

    /// Stores one result. `key` must change whenever the result could.
    pub fn finish(&self, slot: CacheSlot, key: &str, graded: &Graded) -> Result<()> {
        if let CacheSlot::EarlierAttempt(_) = slot {
            fs::create_dir_all(self.internal_folder().join(ATTEMPTS))?;
        }
        replace_with_json(&self.cache_path(&graded.name, slot), &(key, graded))
    }

    pub(super) fn all_cached_results(&self) -> Vec<Graded> {
        let Ok(entries) = fs::read_dir(self.internal_folder()) else { return Vec::new() };
        let cached = entries.flatten().filter_map(|entry| read_optional_json::<CachedResult>(&entry.path()));
        cached.map(|(_, graded)| graded).collect()
    }
}
