//! What every thread of a review needs.

use std::sync::atomic::Ordering;
use std::sync::{Mutex, MutexGuard, PoisonError};

use crate::grade::model::interruption::INTERRUPTED;

/// Takes the lock even if a thread has panicked with it. That thread has left nothing half done, because the class
/// changes only by replaying the journal.
pub fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Whether the teacher has pressed Ctrl-C.
pub fn is_closing() -> bool {
    INTERRUPTED.load(Ordering::Relaxed)
}
