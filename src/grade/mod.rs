//! The grader. `docs/architecture.md` lists its parts, lowest first, and each imports only those before it.
//!
//! A wrong mark is the worst bug. So a fault of the machine or of ours is a `grader-error`, and what cannot be
//! told is `needs-review`; neither has a score.

mod authoring;
mod build;
mod check;
pub mod cli;
mod dialogue;
mod edits;
mod evaluate;
mod explain;
#[doc(hidden)]
pub mod fuzzing;
mod games;
mod grader;
mod intake;
mod judge;
mod marks;
mod model;
mod reading;
mod report;
mod review;
mod sandbox;
mod setup;
mod spec;
mod syntax;
#[doc(hidden)]
pub mod testing;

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

/// How many threads can run at once on this machine.
fn core_count() -> usize {
    std::thread::available_parallelism().map_or(1, std::num::NonZero::get)
}

/// The number of the line of `text` that holds the byte at `offset`, from 1.
fn line_at(text: &str, offset: usize) -> usize {
    text.bytes().take(offset).filter(|byte| *byte == b'\n').count() + 1
}
