//! All that is particular to Linux: Landlock for files, seccomp for the rest, `/proc` for the meters.
//! None of it needs root, a daemon, a container or a cgroup.

mod bpf;
mod confinement;
mod filter;
mod landlock_rules;
mod meter;
mod spawn;
mod waiting;

pub use self::confinement::{Confinement, available};
pub use self::meter::{graders_peak_memory, usage, usage_at_rest};
pub use self::spawn::start;
pub use self::waiting::WaitDetector;

/// The variables that every program gets on this system.
pub fn environment() -> Vec<(&'static str, std::ffi::OsString)> {
    ["LANG", "LC_ALL"].map(|name| (name, "C.UTF-8".into())).to_vec()
}
