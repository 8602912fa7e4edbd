//! Stdout, buffered, and held back while the input may still be refused.

use std::io::{self, Write};

/// How much is gathered before a write.
const BATCH: usize = 1 << 17;

#[derive(Default)]
pub struct Output {
    /// What has not been written yet. Kernels append to it directly.
    pub pending: Vec<u8>,
    /// While set, nothing is written.
    pub held: bool,
    started: bool,
}

impl Output {
    pub fn text(&mut self, text: &str) -> io::Result<()> {
        self.write_all(text.as_bytes())
    }

    /// Writes what is pending, if it is enough to be worth a system call.
    pub fn spill(&mut self) -> io::Result<()> {
        if self.held || self.pending.len() < BATCH {
            return Ok(());
        }
        if !self.started {
            widen_pipe();
        }
        self.flush()
    }

    /// Whether anything has reached stdout.
    pub fn has_started(&self) -> bool {
        self.started
    }
}

impl Write for Output {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.pending.extend_from_slice(bytes);
        self.spill().map(|()| bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        self.started |= !self.pending.is_empty();
        let mut stdout = io::stdout().lock();
        let written = stdout.write_all(&self.pending).and_then(|()| stdout.flush());
        self.pending.clear();
        written
    }
}

/// A pipe's usual 64 KiB makes writer and reader take turns; with 1 MiB they work at the same time.
fn widen_pipe() {
    #[cfg(target_os = "linux")]
    let _ = rustix::pipe::fcntl_setpipe_size(io::stdout(), 1 << 20);
}
