//! The stdin, stdout and stderr of a host, which last for all of its runs.

use std::fs::File;
use std::io::{self, PipeReader};
use std::os::fd::{AsFd, AsRawFd, BorrowedFd, OwnedFd};

use rustix::fs::{FlockOperation, OFlags};

use super::pipes::Pipes;
use super::streams::{Stderr, read_some};
use super::terminal::Terminal;

/// One of the host's streams, as the host holds it.
struct SharedStream {
    file: OwnedFd,
    /// Its capacity at the start, if it is a pipe.
    pipe_size: Option<usize>,
}

pub struct HostStreams {
    shared: [SharedStream; 3],
    /// Our end of stdout, unless the host has a terminal.
    stdout: Option<PipeReader>,
    pub stderr: Stderr,
}

impl HostStreams {
    pub fn on_terminal(terminal: &Terminal) -> io::Result<Self> {
        let slave = terminal.slave()?;
        Self::new(slave.try_clone()?.into(), slave.into(), None)
    }

    pub fn on_pipes() -> io::Result<Self> {
        // Each run opens a writer of its own, so that its input can end.
        let (hosts_stdin, _) = io::pipe()?;
        let (stdout, hosts_stdout) = io::pipe()?;
        Self::new(hosts_stdin.into(), hosts_stdout.into(), Some(stdout))
    }

    fn new(hosts_stdin: OwnedFd, hosts_stdout: OwnedFd, stdout: Option<PipeReader>) -> io::Result<Self> {
        let (stderr, hosts_stderr) = Stderr::open()?;
        let shared = [hosts_stdin, hosts_stdout, hosts_stderr.into()].map(|file| {
            let pipe_size = rustix::pipe::fcntl_getpipe_size(&file).ok();
            SharedStream { file, pipe_size }
        });
        Ok(Self { shared, stdout, stderr })
    }

    /// The host's files 0, 1 and 2.
    pub fn hosts_ends(&self) -> [BorrowedFd<'_>; 3] {
        self.shared.each_ref().map(|stream| stream.file.as_fd())
    }

    /// Undoes what the last run may have done to the streams, and drops the input that it did not read.
    pub fn reset(&self) -> io::Result<()> {
        if self.stdout.is_some() {
            let stdin = &self.shared[0].file;
            rustix::fs::fcntl_setfl(stdin, OFlags::NONBLOCK)?;
            let mut unread = Some(File::from(stdin.try_clone()?));
            while read_some(&mut unread, |_| ()) {}
        }
        for stream in &self.shared {
            rustix::fs::fcntl_setfl(&stream.file, OFlags::empty())?;
            rustix::fs::flock(&stream.file, FlockOperation::Unlock)?;
            if let Some(size) = stream.pipe_size {
                rustix::pipe::fcntl_setpipe_size(&stream.file, size)?;
            }
        }
        Ok(())
    }

    /// Our ends for one piped run.
    pub fn pipes<'i>(&self, input: &'i [u8]) -> io::Result<Pipes<'i>> {
        let stdout = self.stdout.as_ref().ok_or(io::ErrorKind::Unsupported)?.try_clone()?;
        // Opening a pipe by its name in `/proc` gives it a writer again, after the last one was closed.
        let name = format!("/proc/self/fd/{}", self.shared[0].file.as_raw_fd());
        let stdin = OwnedFd::from(File::options().write(true).open(name)?);
        Pipes::new(input, stdin.into(), stdout)
    }
}
