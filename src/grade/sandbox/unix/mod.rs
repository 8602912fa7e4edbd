//! Runs a program on Linux or macOS, in a process group of its own, on pipes or a terminal.

mod cleanup;
#[cfg(target_os = "linux")]
mod host_process;
#[cfg(target_os = "linux")]
mod host_streams;
#[cfg(target_os = "linux")]
mod linux;
#[cfg(target_os = "macos")]
mod macos;
mod pipes;
mod plain_spawn;
mod reaping;
mod runner;
#[cfg(any(test, target_os = "macos"))]
mod seatbelt;
mod streams;
mod system;
mod terminal;
mod watch;

pub use self::cleanup::CleanupProcess;
#[cfg(target_os = "linux")]
pub use self::host_process::HostProcess;
pub use self::runner::Runner;
pub use self::system::{available, environment};
