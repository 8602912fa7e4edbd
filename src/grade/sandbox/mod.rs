//! Runs one program within limits, confined as far as the platform allows. It knows nothing of assignments.

mod access;
mod command;
mod console;
mod disk_use;
mod hosted_runner;
mod invocation;
mod keyboard;
mod keyboard_session;
mod limit_meter;
mod long_stderr;
#[cfg(not(target_os = "linux"))]
mod no_host;
mod platform;
mod probe;
mod removal;
mod replacer;
mod runs;
mod steady;
mod switches;
#[cfg(unix)]
mod unix;
mod unprivileged_user;
#[cfg(windows)]
mod windows;
mod workdir_files;
mod workspace;

pub use self::access::Access;
pub use self::command::{Command, SANITIZER_OPTIONS};
pub use self::hosted_runner::{HostMode, HostedRunner};
pub use self::invocation::{Input, Invocation, Ran, Stopped, Timing};
pub use self::keyboard::{Keyboard, Restartable};
pub use self::probe::{act_as_probe, proved_protections};
pub use self::runs::Sandbox;
pub use self::switches::has_linux_facilities;
pub use self::workdir_files::{WorkdirFile, WorkdirFiles};
pub use self::workspace::{Folder, Workspace};
pub use crate::grade::model::confinement::{Limits, Protection};
