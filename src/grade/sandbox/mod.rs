//! Runs one program within limits, confined as far as the platform allows. It knows nothing of assignments.

mod access;
mod command;
mod console;
mod hosted_runner;
mod invocation;
mod keyboard;
#[cfg(target_os = "linux")]
mod linux;
mod long_stderr;
mod platform;
#[cfg(any(test, not(target_os = "linux")))]
mod portable;
mod removal;
mod runs;
mod steady;
mod switches;
mod unprivileged_user;
mod workdir_files;
mod workspace;

pub use self::access::Access;
pub use self::command::{Command, SANITIZER_OPTIONS};
pub use self::hosted_runner::{HostMode, HostedRunner};
pub use self::invocation::{Input, Invocation, Ran, Stopped};
pub use self::keyboard::{Keyboard, Restartable};
pub use self::runs::Sandbox;
pub use self::workdir_files::{WorkdirFile, WorkdirFiles};
pub use self::workspace::{Folder, Workspace};
pub use crate::grade::model::confinement::{Limits, Protection};
