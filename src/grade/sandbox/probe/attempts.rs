//! What the probe tries from inside the sandbox.

use std::fs::File;
use std::io;
use std::net::{Ipv4Addr, TcpStream};
use std::path::PathBuf;
use std::process::{Command, Stdio};

use serde::{Deserialize, Serialize};

use crate::grade::model::confinement::{Protection, Protections};

#[derive(Serialize, Deserialize)]
pub struct Targets {
    /// The protections to try.
    pub protections: Protections,
    /// A file of the grader's, outside the run's folder.
    pub file: PathBuf,
    /// The grader's port on the loopback address.
    pub port: u16,
    /// The grader's process.
    pub grader: u32,
}

/// An attempt that fails in any other way proves nothing.
fn is_denied<T>(attempt: io::Result<T>) -> bool {
    attempt.is_err_and(|error| error.kind() == io::ErrorKind::PermissionDenied)
}

impl Targets {
    pub fn protections_that_hold(&self) -> Protections {
        self.protections.iter().copied().filter(|&protection| self.holds(protection)).collect()
    }

    fn holds(&self, protection: Protection) -> bool {
        match protection {
            Protection::Files => {
                is_denied(File::open(&self.file)) && is_denied(File::options().append(true).open(&self.file))
            }
            Protection::Network => is_denied(TcpStream::connect((Ipv4Addr::LOCALHOST, self.port))),
            Protection::Signals => self.is_signal_denied(),
            Protection::Detach => does_child_stay(),
            Protection::System => self.does_mode_stay().unwrap_or(false),
        }
    }

    /// No signal is sent. The system is only asked whether one could be.
    #[cfg(unix)]
    fn is_signal_denied(&self) -> bool {
        let grader = rustix::process::Pid::from_raw(self.grader as i32);
        grader.is_some_and(|grader| is_denied(rustix::process::test_kill_process(grader).map_err(io::Error::from)))
    }

    #[cfg(windows)]
    fn is_signal_denied(&self) -> bool {
        false
    }

    /// Linux reports success and does nothing, so it is the file that is asked.
    fn does_mode_stay(&self) -> io::Result<bool> {
        let mut permissions = self.file.metadata()?.permissions();
        permissions.set_readonly(true);
        let _ = std::fs::set_permissions(&self.file, permissions);
        Ok(!self.file.metadata()?.permissions().readonly())
    }
}

/// Whether a child that asks for a process group of its own stays in ours. It ends at once.
#[cfg(unix)]
fn does_child_stay() -> bool {
    use std::os::unix::process::CommandExt;

    use rustix::process::{Pid, getpgid, getpgrp};

    let started = Command::new("/bin/sh").args(["-c", ":"]).stdout(Stdio::null()).process_group(0).spawn();
    let Ok(mut child) = started else { return false };
    let group = getpgid(Some(Pid::from_child(&child)));
    child.wait().is_ok() && group == Ok(getpgrp())
}

/// Whether a child that asks to leave the job is refused. If it is not, it ends at once.
#[cfg(windows)]
fn does_child_stay() -> bool {
    use std::os::windows::process::CommandExt;

    use windows_sys::Win32::System::Threading::CREATE_BREAKAWAY_FROM_JOB;

    let mut child = Command::new("cmd.exe");
    is_denied(child.args(["/d", "/c", "exit"]).stdout(Stdio::null()).creation_flags(CREATE_BREAKAWAY_FROM_JOB).status())
}
