//! Our ends of a program's stdin, stdout and stderr.

use std::io::{self, PipeReader, Read};
use std::time::Duration;

use rustix::event::{PollFd, PollFlags};
use rustix::process::Pid;

use crate::grade::model::run::Printed;
use crate::grade::sandbox::invocation::Timing;
use crate::grade::sandbox::long_stderr::keep_ends;

/// Our ends of a program's stdin and stdout.
pub trait Streams {
    /// Moves what can be moved without waiting, and says whether anything was read.
    fn pump(&mut self) -> bool;

    fn printed(&mut self) -> &mut Printed;

    /// What to wait on before the next pump.
    fn ends(&self) -> Vec<PollFd<'_>>;

    /// Replies to the program of `group`, if it waits. It says how soon to be called again, or `None` to stop it.
    fn attend(&mut self, _group: Pid, _stderr: &mut Stderr) -> io::Result<Option<Duration>> {
        Ok(Some(Duration::MAX))
    }

    /// Whether the program's stderr is its stdout, so that the two keep their order.
    fn takes_errors(&self) -> bool {
        false
    }

    /// Makes a program that waits for input return from its read.
    #[cfg(target_os = "linux")]
    fn wake_reader(&mut self) {}

    /// Takes note that the program has printed all that it will.
    fn end_output(&mut self) {}

    fn timing(&self) -> Timing {
        Timing::WhenItWaited
    }
}

/// Reads what `source` holds into `keep`, and says whether it held anything. At its end, it is dropped.
pub fn read_some(source: &mut Option<impl Read>, keep: impl FnOnce(&[u8])) -> bool {
    let mut buffer = [0; 1 << 14];
    match source.as_mut().map(|source| source.read(&mut buffer)) {
        Some(Ok(count @ 1..)) => {
            keep(&buffer[..count]);
            return true;
        }
        Some(Err(error)) if matches!(error.kind(), io::ErrorKind::WouldBlock | io::ErrorKind::Interrupted) => {}
        _ => *source = None,
    }
    false
}

/// A program's stderr, which is a pipe unless [`Streams::takes_errors`].
pub struct Stderr {
    reader: Option<PipeReader>,
    pub kept: Vec<u8>,
}

impl Stderr {
    /// Our end and the program's.
    pub fn open() -> io::Result<(Self, io::PipeWriter)> {
        let (reader, writer) = io::pipe()?;
        rustix::io::ioctl_fionbio(&reader, true)?;
        Ok((Self { reader: Some(reader), kept: Vec::new() }, writer))
    }

    /// What to wait on before the next pump, unless the program has closed its end.
    pub fn end(&self) -> Option<PollFd<'_>> {
        self.reader.as_ref().map(|reader| PollFd::new(reader, PollFlags::IN))
    }

    pub fn pump(&mut self) -> bool {
        read_some(&mut self.reader, |bytes| keep_ends(&mut self.kept, bytes))
    }
}

/// Reads some of both outputs, and says whether either held anything.
pub fn pump_both(streams: &mut impl Streams, stderr: &mut Stderr) -> bool {
    let had_stdout = streams.pump();
    let had_stderr = stderr.pump();
    had_stdout || had_stderr
}

/// Reads what waits in the outputs. A thread or an escaped child could print for ever, so it stops after `most_reads`.
pub fn drain(streams: &mut impl Streams, stderr: &mut Stderr, most_reads: usize) {
    for _ in 0..most_reads {
        if !pump_both(streams, stderr) {
            break;
        }
    }
}

/// Reads what an ended run has left, which is no more than its pipes hold.
pub fn drain_after_end(streams: &mut impl Streams, stderr: &mut Stderr) {
    drain(streams, stderr, 128);
    streams.end_output();
}
