//! What the solution has printed, so that it is run only once on each input.

use std::collections::BTreeMap;
use std::sync::{Mutex, MutexGuard, PoisonError};

/// The solution's answers, each by a hash of all that it depends on.
pub type KnownAnswers = BTreeMap<String, String>;

#[derive(Debug, Default)]
pub struct SolutionRuns(Mutex<KnownAnswers>);

impl SolutionRuns {
    pub fn known(&self) -> MutexGuard<'_, KnownAnswers> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
