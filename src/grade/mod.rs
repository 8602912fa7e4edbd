//! The grader: assignment → cases → submission → sandbox → judge → results → report.
//!
//! A wrong mark is the worst bug. So a fault of the machine or of ours is a `grader-error`, and what cannot be
//! told is `needs-review`; neither has a score.

pub mod assignment;
pub mod cli;
pub mod grader;
pub mod judge;
pub mod report;
pub mod results;
pub mod sandbox;
pub mod settings;
pub mod setup;
pub mod store;
pub mod submission;
pub mod visible;

use sha2::{Digest, Sha256};

/// Compiles a pattern that is part of the source.
fn regex(pattern: &str) -> regex::Regex {
    regex::Regex::new(pattern).unwrap_or_else(|error| unreachable!("{error}"))
}

/// The SHA-256 of `parts`, each after its length, in hexadecimal.
fn fingerprint<T: AsRef<[u8]>>(parts: impl IntoIterator<Item = T>) -> String {
    let mut hash = Sha256::new();
    for part in parts {
        hash.update((part.as_ref().len() as u64).to_le_bytes());
        hash.update(part);
    }
    hash.finalize().iter().map(|byte| format!("{byte:02x}")).collect()
}
