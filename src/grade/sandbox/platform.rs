//! The runner of the system that this is built for.

#[cfg(not(target_os = "linux"))]
pub use super::no_host::HostProcess;
#[cfg(target_os = "linux")]
pub use super::unix::HostProcess;
#[cfg(unix)]
pub use super::unix::{CleanupProcess, Runner, available, environment};
#[cfg(windows)]
pub use super::windows::{CleanupProcess, Runner, available, environment};
