//! What is started.

use std::ffi::OsString;
use std::path::PathBuf;

/// A run with this variable is one under the sanitizers, which must be able to read their own process's map.
pub const SANITIZER_OPTIONS: &str = "ASAN_OPTIONS";

/// A program and how to start it.
#[derive(Clone, Debug, Default)]
pub struct Command {
    /// The executable's absolute path, then its arguments.
    pub words: Vec<OsString>,
    /// Folders to search before the system's.
    pub path: Vec<PathBuf>,
    /// Variables to set besides the fixed ones.
    pub env: Vec<(&'static str, OsString)>,
    /// Where it starts; the scratch folder when `None`.
    pub folder: Option<PathBuf>,
    /// Whether the program has a hook that prints the mark in `ANSWERKEY_READ_MARK` each time that it waits for a line.
    pub announces_reads: bool,
}
