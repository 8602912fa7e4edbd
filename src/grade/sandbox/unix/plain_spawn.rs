//! Starts a process with nothing but what every Unix has: a process group of its own, and resource limits.

#![allow(unsafe_code)]

use std::ffi::{OsString, c_int};
use std::io;
use std::os::fd::BorrowedFd;
use std::os::unix::process::CommandExt;

use rustix::process::{Pid, Resource, Rlimit};

use crate::grade::model::confinement::Limits;
use crate::grade::sandbox::command::Command;
use crate::grade::sandbox::limit_meter::SPARE_CPU;

/// The files that the grader may have open lie below this number.
const MOST_OPEN_FILES: c_int = 1024;

/// The meters enforce `limits`. The kernel's own lie a little beyond them, as a backstop.
pub fn kernel_limits(limits: &Limits) -> [(Resource, u64); 5] {
    [
        (Resource::Cpu, (limits.cpu + SPARE_CPU).as_secs()),
        (Resource::Fsize, limits.disk + 1),
        (Resource::Core, 0),
        (Resource::Nofile, 512),
        (Resource::Stack, 64 << 20),
    ]
}

/// Sets a limit of this process for good. It does not allocate.
pub fn set_limit(resource: Resource, wanted: u64) -> rustix::io::Result<()> {
    let limit = Some(rustix::process::getrlimit(resource).maximum.map_or(wanted, |most| most.min(wanted)));
    rustix::process::setrlimit(resource, Rlimit { current: limit, maximum: limit })
}

/// Starts `command` as the leader of a new process group, with `streams` as its stdin, stdout and stderr. The words of
/// `wrapper` come first, and must run the rest in their own place.
pub fn start(wrapper: &[OsString], command: &Command, streams: &[BorrowedFd<'_>], limits: &Limits) -> io::Result<Pid> {
    let words = [wrapper, &command.words].concat();
    let mut process = std::process::Command::new(&words[0]);
    process
        .args(&words[1..])
        .env_clear()
        .envs(command.env.iter().cloned())
        .current_dir(command.folder.as_deref().unwrap_or("/".as_ref()))
        .stdin(streams[0].try_clone_to_owned()?)
        .stdout(streams[1].try_clone_to_owned()?)
        .stderr(streams[2].try_clone_to_owned()?);
    let kernel_limits = kernel_limits(limits);
    // SAFETY: the closure only makes system calls, and neither allocates nor locks.
    unsafe { process.pre_exec(move || prepare_child(kernel_limits)) };
    match process.spawn() {
        Ok(child) => Ok(Pid::from_child(&child)),
        Err(error) => Err(io::Error::other(format!("cannot start {}: {error}", words[0].display()))),
    }
}

fn prepare_child(kernel_limits: [(Resource, u64); 5]) -> io::Result<()> {
    rustix::process::setsid()?;
    // Nothing that the grader has open may pass on, not even a pipe that another thread is just making.
    for file in libc::STDERR_FILENO + 1..MOST_OPEN_FILES {
        // SAFETY: the call takes plain numbers, and fails harmlessly where no file is open.
        unsafe { libc::fcntl(file, libc::F_SETFD, libc::FD_CLOEXEC) };
    }
    for (resource, wanted) in kernel_limits {
        // macOS refuses some sizes of stack. The meters hold the program to its limits in any case.
        let _ = set_limit(resource, wanted);
    }
    Ok(())
}
