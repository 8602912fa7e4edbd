//! What one run of a program did.

use std::time::Duration;

/// How a run ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ending {
    /// By itself, with this code.
    Exit(i32),
    /// By this signal.
    Signal(i32),
    /// At the CPU limit.
    Cpu,
    /// At the backstop.
    Asleep,
    /// At the memory limit.
    Memory,
    /// At the output limit.
    Output,
    /// At the limit on files.
    Disk,
    /// At the limit on processes or threads.
    Processes,
}

/// What a run did.
#[derive(Clone, Debug)]
pub struct RunOutput {
    /// How it ended.
    pub ending: Ending,
    /// Its output, up to the limit.
    pub stdout: Vec<u8>,
    /// The start and the end of its stderr.
    pub stderr: String,
    /// Its CPU time and its time asleep: what it would take on an idle machine.
    pub time: Duration,
}

impl RunOutput {
    /// A run that printed `stdout` and ended well.
    pub fn printing(stdout: impl Into<Vec<u8>>) -> Self {
        Self { ending: Ending::Exit(0), stdout: stdout.into(), stderr: String::new(), time: Duration::ZERO }
    }
}

/// What is done when a program waits.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Move {
    /// These characters and Enter.
    Line(String),
    /// Ctrl-D.
    EndOfInput,
    /// Enough is seen, so the program is ended.
    Stop,
}

/// A program's output, up to its last line that is read.
pub struct Printed {
    /// What the keyboard has not been shown yet.
    pub fresh: Vec<u8>,
    /// All bytes so far.
    pub total: usize,
    lines_left: usize,
    is_blank: bool,
    pub is_cut: bool,
}

impl Printed {
    pub fn new(most_lines: usize) -> Self {
        Self { fresh: Vec::new(), total: 0, lines_left: most_lines, is_blank: true, is_cut: false }
    }

    /// The cut falls at the same byte however the output arrives.
    pub fn add(&mut self, bytes: &[u8]) {
        for line in bytes.split_inclusive(|&byte| byte == b'\n') {
            self.is_cut |= self.lines_left == 0;
            if self.is_cut {
                return;
            }
            self.fresh.extend_from_slice(line);
            self.total += line.len();
            self.is_blank &= line.trim_ascii().is_empty();
            if line.ends_with(b"\n") && !std::mem::replace(&mut self.is_blank, true) {
                self.lines_left -= 1;
            }
        }
    }

    /// Takes what is fresh, up to `limit` bytes in all.
    pub fn take(&mut self, limit: usize) -> Vec<u8> {
        self.fresh.truncate(self.fresh.len().saturating_sub(self.total.saturating_sub(limit)));
        std::mem::take(&mut self.fresh)
    }
}
