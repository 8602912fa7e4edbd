//! Waits for processes that have ended, and learns what they used.

#![allow(unsafe_code)]

use std::ffi::c_int;
use std::io;
use std::os::fd::OwnedFd;
use std::time::Duration;

use rustix::process::Pid;

/// On Linux, a wait must ask for children of every kind.
#[cfg(target_os = "linux")]
const ALL_CHILDREN: c_int = libc::__WALL;
#[cfg(not(target_os = "linux"))]
const ALL_CHILDREN: c_int = 0;
/// How many bytes are one unit of peak memory.
const PEAK_MEMORY_UNIT: u64 = if cfg!(target_os = "macos") { 1 } else { 1024 };

/// How a process group ended.
#[derive(Default)]
pub struct GroupEnd {
    /// The wait status of its first process.
    status: c_int,
    /// The CPU time of all its processes.
    pub cpu: Duration,
    /// The most memory that any one of them held, in bytes.
    pub peak_memory: u64,
}

impl GroupEnd {
    pub fn signal(&self) -> Option<i32> {
        libc::WIFSIGNALED(self.status).then(|| libc::WTERMSIG(self.status))
    }

    pub fn exit_code(&self) -> i32 {
        libc::WEXITSTATUS(self.status)
    }
}

/// A file that can be read once `process` has ended, where the system has such files.
#[cfg(target_os = "linux")]
pub fn exit_signal(process: Pid) -> Option<OwnedFd> {
    let file = rustix::process::pidfd_open(process, rustix::process::PidfdFlags::empty()).ok();
    file.filter(|_| crate::grade::sandbox::switches::has_linux_facilities())
}

#[cfg(not(target_os = "linux"))]
pub fn exit_signal(_process: Pid) -> Option<OwnedFd> {
    None
}

/// Waits until no process of `group` is left.
pub fn reap_group(group: Pid) -> GroupEnd {
    let mut end = GroupEnd::default();
    while let Some(reaped) = wait(-group.as_raw_pid()) {
        if reaped.id == group.as_raw_pid() {
            end.status = reaped.status;
        }
        end.cpu += duration_of(reaped.usage.ru_utime) + duration_of(reaped.usage.ru_stime);
        end.peak_memory = end.peak_memory.max(reaped.usage.ru_maxrss as u64 * PEAK_MEMORY_UNIT);
    }
    end
}

/// Waits for one process, which need not lead a group.
#[cfg(target_os = "linux")]
pub fn reap_process(process: Pid) {
    wait(process.as_raw_pid());
}

struct Reaped {
    id: i32,
    status: c_int,
    /// What it used, with the children that it has waited for.
    usage: libc::rusage,
}

/// Waits for the process `target`, or for any of the group `-target`. It gives `None` when there is none left.
fn wait(target: i32) -> Option<Reaped> {
    loop {
        let mut status = 0;
        // SAFETY: all zeros is a valid `rusage`.
        let mut usage: libc::rusage = unsafe { std::mem::zeroed() };
        // SAFETY: both pointers are to locals.
        let id = unsafe { libc::wait4(target, &raw mut status, ALL_CHILDREN, &raw mut usage) };
        if id > 0 {
            return Some(Reaped { id, status, usage });
        }
        if io::Error::last_os_error().kind() != io::ErrorKind::Interrupted {
            return None;
        }
    }
}

fn duration_of(time: libc::timeval) -> Duration {
    Duration::new(time.tv_sec as u64, time.tv_usec as u32 * 1000)
}

/// The process group of `id`: 0 for a kernel thread, which rustix's `getpgid` does not allow for; -1 if it is gone.
#[cfg(target_os = "linux")]
pub fn group_of(id: i32) -> i32 {
    // SAFETY: the call takes and gives plain numbers.
    unsafe { libc::getpgid(id) }
}
