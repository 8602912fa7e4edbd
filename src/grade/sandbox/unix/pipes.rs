//! Feeds a program a fixed input through a pipe, and collects what it prints.

use std::io::{self, PipeReader, PipeWriter, Write};
use std::os::fd::OwnedFd;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use rustix::event::{PollFd, PollFlags};
use rustix::process::Pid;

use super::streams::{Stderr, Streams, read_some};
use crate::grade::model::run::Printed;

/// Our ends, each until it is done with.
pub struct Pipes<'i> {
    stdin: Option<PipeWriter>,
    unsent: &'i [u8],
    stdout: Option<PipeReader>,
    printed: Printed,
}

impl<'i> Pipes<'i> {
    /// Our ends, and the program's.
    pub fn open(input: &'i [u8]) -> io::Result<(Self, [OwnedFd; 2])> {
        let (programs_stdin, stdin) = io::pipe()?;
        let (stdout, programs_stdout) = io::pipe()?;
        Ok((Self::new(input, stdin, stdout)?, [programs_stdin.into(), programs_stdout.into()]))
    }

    pub fn new(input: &'i [u8], stdin: PipeWriter, stdout: PipeReader) -> io::Result<Self> {
        rustix::io::ioctl_fionbio(&stdin, true)?;
        rustix::io::ioctl_fionbio(&stdout, true)?;
        Ok(Self { stdin: Some(stdin), unsent: input, stdout: Some(stdout), printed: Printed::new(usize::MAX) })
    }
}

impl Streams for Pipes<'_> {
    fn pump(&mut self) -> bool {
        if let Some(stdin) = &mut self.stdin {
            match stdin.write(self.unsent) {
                Ok(count) => self.unsent = &self.unsent[count..],
                Err(error) if matches!(error.kind(), io::ErrorKind::WouldBlock | io::ErrorKind::Interrupted) => {}
                // A program is free to ignore its input.
                Err(_) => self.unsent = &[],
            }
            if self.unsent.is_empty() {
                self.stdin = None;
            }
        }
        read_some(&mut self.stdout, |bytes| self.printed.add(bytes))
    }

    fn printed(&mut self) -> &mut Printed {
        &mut self.printed
    }

    fn ends(&self) -> Vec<PollFd<'_>> {
        let stdout = self.stdout.iter().map(|end| PollFd::new(end, PollFlags::IN));
        stdout.chain(self.stdin.iter().map(|end| PollFd::new(end, PollFlags::OUT))).collect()
    }
}

/// Stands for streams whose other ends someone else attends to.
pub struct Linked<'a> {
    pub stop: &'a AtomicBool,
    pub printed: Printed,
}

impl Streams for Linked<'_> {
    fn pump(&mut self) -> bool {
        false
    }

    fn printed(&mut self) -> &mut Printed {
        &mut self.printed
    }

    fn ends(&self) -> Vec<PollFd<'_>> {
        Vec::new()
    }

    fn attend(&mut self, _group: Pid, _stderr: &mut Stderr) -> io::Result<Option<Duration>> {
        Ok((!self.stop.load(Ordering::SeqCst)).then_some(Duration::MAX))
    }
}
