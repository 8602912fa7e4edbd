//! The runner of the system that this is built for.

#[cfg(target_os = "linux")]
pub use super::linux::{CleanupProcess, HostProcess, Runner, available, is_disk_full};
#[cfg(not(target_os = "linux"))]
pub use super::portable::{CleanupProcess, HostProcess, Runner, available, is_disk_full};
