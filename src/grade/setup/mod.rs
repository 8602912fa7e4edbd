//! Writes the files that a course platform needs to grade an assignment.
//!
//! Every platform gets the same kit: the assignment, `install.sh`, `run.sh`, and the grader as a binary or a git URL.
//! Beside it go the few files with which that platform starts the kit.

mod binary;
mod kit;
mod output;
mod platform;

pub use self::kit::Setup;
pub use self::platform::Platform;
