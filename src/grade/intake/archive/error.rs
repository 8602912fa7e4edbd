//! The limits on archives, and why one was not opened.

use std::io;

/// The most entries in one archive.
pub const MAX_ENTRIES: usize = 200_000;
/// The most that the archives in one submission may unpack to.
pub const ROOM: u64 = 256 << 20;
/// The same for an archive that holds a class.
pub const CLASS_ROOM: u64 = 16 * ROOM;

/// Why an archive was not opened.
pub enum OpenError {
    /// What it was taken for, and what its reader says.
    Damaged(&'static str, String),
    TooMany,
    TooLarge,
    /// The fault is this machine's.
    Machine(io::Error),
}

impl std::fmt::Display for OpenError {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Self::Damaged(kind, cause) => write!(out, "is not a {kind} that can be read ({cause})"),
            Self::TooMany => write!(out, "holds more than {MAX_ENTRIES} entries"),
            Self::TooLarge => write!(out, "is over the limit of {} MiB for what a submission unpacks to", ROOM >> 20),
            Self::Machine(error) => write!(out, "cannot be unpacked: {error}"),
        }
    }
}
