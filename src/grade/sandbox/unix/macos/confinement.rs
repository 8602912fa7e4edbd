//! Starts a process under `sandbox-exec`.

use std::ffi::OsString;
use std::io;
use std::os::fd::BorrowedFd;
use std::path::PathBuf;
use std::process::Stdio;

use rustix::process::Pid;

use crate::grade::model::confinement::{Limits, Protections};
use crate::grade::sandbox::access::Access;
use crate::grade::sandbox::command::Command;
use crate::grade::sandbox::unix::{plain_spawn, seatbelt};
use crate::grade::sandbox::unprivileged_user::UnprivilegedUser;

/// The protections of Seatbelt, if a program can start under our profile at all.
pub fn available() -> Protections {
    let protections = seatbelt::PROTECTIONS.into();
    let wrapper = seatbelt::wrapper(&Access::system(Vec::new()), &protections);
    let mut trial = std::process::Command::new(&wrapper[0]);
    trial.args(&wrapper[1..]).arg("/usr/bin/true").current_dir("/").stdout(Stdio::null()).stderr(Stdio::null());
    if trial.status().is_ok_and(|status| status.success()) { protections } else { Protections::new() }
}

/// What a process is held to. It is made once for a sandbox, and applied to each of its runs.
pub struct Confinement {
    /// The words that come before a program's own.
    wrapper: Vec<OsString>,
}

impl Confinement {
    pub fn new(access: &Access, protections: &Protections) -> io::Result<Self> {
        Ok(Self { wrapper: if protections.is_empty() { Vec::new() } else { seatbelt::wrapper(access, protections) } })
    }

    /// Programs run as whoever grades, so the folders are theirs already.
    pub fn lend(&self, _folders: &[PathBuf]) -> io::Result<()> {
        Ok(())
    }

    pub fn run_as(&mut self, _user: Option<UnprivilegedUser>) {}
}

pub fn start(
    confinement: &Confinement,
    command: &Command,
    streams: &[BorrowedFd<'_>],
    limits: &Limits,
) -> io::Result<Pid> {
    plain_spawn::start(&confinement.wrapper, command, streams, limits)
}
