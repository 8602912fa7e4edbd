//! What a program may use, and what it is stopped from doing.

use std::collections::BTreeSet;
use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::system::for_this_system;

/// What one run may use.
#[derive(Clone, Copy, Debug)]
pub struct Limits {
    /// CPU time, over all its processes.
    pub cpu: Duration,
    /// The backstop: time with no thread running or waiting for a processor.
    pub asleep: Duration,
    /// Resident memory, in bytes.
    pub memory: u64,
    /// Bytes on stdout.
    pub output: usize,
    /// Bytes in one file, and in all its files together.
    pub disk: u64,
}

/// One thing that a program is stopped from doing.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Protection {
    /// Reading or writing files that it was not given.
    Files,
    /// Opening a socket.
    Network,
    /// Signalling a process that it did not start.
    Signals,
    /// Leaving its process group, and so outliving its case.
    Detach,
    /// Using root's powers, or changing modes, owners and the state of the kernel.
    System,
}

/// A set of protections.
pub type Protections = BTreeSet<Protection>;

impl Protection {
    /// Every protection.
    pub const ALL: [Self; 5] = [Self::Files, Self::Network, Self::Signals, Self::Detach, Self::System];

    /// Its name in results.
    pub fn name(self) -> &'static str {
        match self {
            Self::Files => "files",
            Self::Network => "network",
            Self::Signals => "signals",
            Self::Detach => "detach",
            Self::System => "system",
        }
    }

    /// Whether a class is refused without it. macOS cannot give `detach`, but a child that leaves stays confined there.
    pub fn is_needed(self) -> bool {
        self != Self::Detach || !cfg!(target_os = "macos")
    }

    /// What it stops, and what it needs on this system.
    pub fn describe(self) -> String {
        let stops = match self {
            Self::Files => "no reading or writing of other files",
            Self::Network => "no sockets",
            Self::Signals => "no signals to other processes",
            Self::Detach => "no child outlives its case",
            Self::System => "no root powers, no changes to modes or the kernel",
        };
        let needs = match self {
            Self::Files => for_this_system("Landlock, Linux 5.13", "sandbox-exec", "WSL2"),
            Self::Detach => for_this_system("seccomp", "Linux; a class can be graded without it", "a job object"),
            _ => for_this_system("seccomp", "sandbox-exec", "WSL2"),
        };
        format!("{stops} (needs {needs})")
    }
}

/// The most processes that a program may have at once.
pub const MAX_PROCESSES: usize = 64;
/// The most threads, over all its processes.
pub const MAX_THREADS: usize = 512;
/// The most files and folders that it may keep.
pub const MAX_FILES: usize = 4096;
