//! Stdout, buffered, and held back while the input may still be refused.

use std::io::{self, Write};
use std::sync::mpsc::{self, Receiver, SyncSender};

/// How much is gathered before a write.
const BATCH: usize = 1 << 17;
/// How many batches may wait to be written.
const IN_HAND: usize = 3;

#[derive(Default)]
pub struct Output {
    /// What has not been written yet. Kernels append to it directly.
    pub pending: Vec<u8>,
    /// While set, nothing is written.
    pub held: bool,
    started: bool,
    scribe: Option<Scribe>,
}

/// A thread that writes one batch while the next is made.
struct Scribe {
    batches: SyncSender<Vec<u8>>,
    /// Each batch comes back empty, once it is written.
    written: Receiver<io::Result<Vec<u8>>>,
    /// How many have not come back.
    out: usize,
}

fn write_out(bytes: &[u8]) -> io::Result<()> {
    let mut stdout = io::stdout().lock();
    stdout.write_all(bytes).and_then(|()| stdout.flush())
}

impl Scribe {
    fn start() -> Option<Self> {
        let ((batches, to_write), (done, written)) = (mpsc::sync_channel::<Vec<u8>>(IN_HAND), mpsc::channel());
        let work = move || {
            for mut batch in to_write {
                let result = write_out(&batch);
                batch.clear();
                let _ = done.send(result.map(|()| batch));
            }
        };
        std::thread::Builder::new().spawn(work).ok().map(|_| Self { batches, written, out: 0 })
    }

    fn take_back(&mut self) -> io::Result<Vec<u8>> {
        self.out -= 1;
        self.written.recv().map_err(io::Error::other)?
    }

    fn write(&mut self, batch: &mut Vec<u8>) -> io::Result<()> {
        let empty = if self.out < IN_HAND { Vec::new() } else { self.take_back()? };
        self.out += 1;
        self.batches.send(std::mem::replace(batch, empty)).map_err(io::Error::other)
    }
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
            self.scribe = Scribe::start();
        }
        self.started = true;
        match &mut self.scribe {
            // Several copies of one very long row would take too much memory.
            Some(scribe) if self.pending.len() < 2 * BATCH => scribe.write(&mut self.pending),
            _ => self.flush(),
        }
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
        let earlier = self
            .scribe
            .iter_mut()
            .try_for_each(|scribe| (0..scribe.out).try_for_each(|_| scribe.take_back().map(drop)));
        let written = earlier.and_then(|()| write_out(&self.pending));
        self.pending.clear();
        written
    }
}

/// A pipe's usual 64 KiB makes writer and reader take turns; with 1 MiB they work at the same time.
fn widen_pipe() {
    #[cfg(target_os = "linux")]
    let _ = rustix::pipe::fcntl_setpipe_size(io::stdout(), 1 << 20);
}
