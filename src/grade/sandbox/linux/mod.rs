//! All that is particular to Linux: Landlock for files, seccomp for the rest, `/proc` for the meters.
//! None of it needs root, a daemon, a container or a cgroup.

mod bpf;
mod cleanup;
mod confinement;
mod filter;
mod host_process;
mod host_streams;
mod landlock_rules;
mod meter;
mod pipes;
mod reaping;
mod runner;
mod spawn;
mod streams;
mod terminal;
mod waiting;
mod watch;

pub use self::cleanup::CleanupProcess;
pub use self::confinement::available;
pub use self::host_process::HostProcess;
pub use self::meter::is_disk_full;
pub use self::runner::Runner;
