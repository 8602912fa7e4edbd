//! Our ends of a program's streams. Windows cannot wait on several pipes at once, so each has a thread.

use std::fs::File;
use std::io::{self, PipeReader, PipeWriter, Read, Write};
use std::os::windows::io::OwnedHandle;
use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::time::Duration;

use crate::grade::sandbox::long_stderr::keep_ends;
use crate::grade::sandbox::replacer::Replacer;

/// A program that prints faster than it is read is held up once this many pieces wait.
const MOST_WAITING_PIECES: usize = 256;

/// Makes a program's line ends what they would be on any other system.
fn line_end_replacer() -> Replacer {
    Replacer::new(b"\r\n", b"\n")
}

pub struct Stdout(Receiver<Vec<u8>>);

impl Stdout {
    /// Our end and the program's.
    pub fn open() -> io::Result<(Self, PipeWriter)> {
        let (mut reader, writer) = io::pipe()?;
        let (pieces, received) = mpsc::sync_channel(MOST_WAITING_PIECES);
        std::thread::Builder::new().spawn(move || {
            let mut line_ends = line_end_replacer();
            let mut buffer = [0; 1 << 14];
            while let Ok(count @ 1..) = reader.read(&mut buffer) {
                pieces.send(line_ends.pass(&buffer[..count]))?;
            }
            pieces.send(line_ends.take_held())
        })?;
        Ok((Self(received), writer))
    }

    /// The next piece of output, if one comes within `patience`.
    pub fn next_piece(&self, patience: Duration) -> Result<Vec<u8>, RecvTimeoutError> {
        self.0.recv_timeout(patience)
    }
}

/// It is closed when it is dropped.
pub struct Stdin {
    pieces: Sender<Vec<u8>>,
    /// How many pieces the program has not read to their end.
    unread: Arc<AtomicUsize>,
}

impl Stdin {
    /// Our end and the program's.
    pub fn open() -> io::Result<(Self, PipeReader)> {
        let (reader, writer) = io::pipe()?;
        let mut writer = File::from(OwnedHandle::from(writer));
        let (pieces, received) = mpsc::channel::<Vec<u8>>();
        let stdin = Self { pieces, unread: Arc::default() };
        let unread = Arc::clone(&stdin.unread);
        std::thread::Builder::new().spawn(move || {
            for piece in received {
                writer.write_all(&piece)?;
                // On a pipe, this returns once all of it has been read.
                writer.sync_all()?;
                unread.fetch_sub(1, Ordering::SeqCst);
            }
            io::Result::Ok(())
        })?;
        Ok((stdin, reader))
    }

    pub fn write(&self, bytes: Vec<u8>) {
        self.unread.fetch_add(1, Ordering::SeqCst);
        // A program is free to ignore its input.
        let _ = self.pieces.send(bytes);
    }

    pub fn has_unread(&self) -> bool {
        self.unread.load(Ordering::SeqCst) > 0
    }
}

/// Stderr goes to a file. So when a program waits, all that it has written there can be read at once.
pub struct Stderr {
    file: File,
    line_ends: Replacer,
    pub kept: Vec<u8>,
    pub total: u64,
}

impl Stderr {
    /// Our end and the program's.
    pub fn open(path: &Path) -> io::Result<(Self, File)> {
        let programs_end = File::create(path)?;
        Ok((Self { file: File::open(path)?, line_ends: line_end_replacer(), kept: Vec::new(), total: 0 }, programs_end))
    }

    /// Reads what has been written so far.
    pub fn catch_up(&mut self) -> io::Result<()> {
        let unread = self.file.metadata()?.len().saturating_sub(self.total);
        let mut bytes = Vec::new();
        self.total += (&self.file).take(unread).read_to_end(&mut bytes)? as u64;
        keep_ends(&mut self.kept, &self.line_ends.pass(&bytes));
        Ok(())
    }
}
