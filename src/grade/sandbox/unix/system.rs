//! What Linux and macOS each do in their own way.

#[cfg(target_os = "linux")]
pub use super::linux::{Confinement, WaitDetector, available, environment, graders_peak_memory, start, usage};
#[cfg(target_os = "macos")]
pub use super::macos::{Confinement, WaitDetector, available, environment, graders_peak_memory, start, usage};
