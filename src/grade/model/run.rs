//! What one run of a program was given, and what it did.

use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::case::FileContents;
use super::shell::Shell;
use super::visible;

/// A report cuts a longer line, and a command that is cut is of no use.
const LONGEST_COMMAND: usize = 1900;

/// All that one run was given, which is enough to make it again.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct RunInput {
    pub args: Vec<String>,
    /// What lay in the working folder. It is not stored, since the assignment has it.
    #[serde(skip)]
    pub files: FileContents,
    pub input: String,
    /// Whether the lines of `input` were typed at a terminal, and not piped in.
    pub is_typed: bool,
    /// The number that decided the clock and the entropy of a run at a terminal.
    pub randomness: u64,
    /// The number of lines after which the grader stopped the program, if it did.
    pub stopped_after_lines: Option<usize>,
}

impl RunInput {
    /// The shell command that holds this conversation with `program` again. There is none for a run that was not
    /// typed, that needs files, or that is too long.
    pub fn replay_command(&self, program: &str) -> Option<String> {
        if !self.is_typed || !self.files.is_empty() {
            return None;
        }
        let keys = if self.input.trim().is_empty() {
            Shell::HERE.printing_empty_lines(self.input.lines().count())
        } else {
            Shell::HERE.printing(&self.input)
        };
        let mut command = format!("{keys} | grade replay --randomness {}", self.randomness);
        if let Some(lines) = self.stopped_after_lines {
            command += &format!(" --lines {lines}");
        }
        for word in &self.args {
            command += &format!(" --argument={}", Shell::HERE.word(word));
        }
        command += &format!(" {program}");
        (command.len() <= LONGEST_COMMAND).then(|| visible::line(&command, LONGEST_COMMAND))
    }
}

/// How a run ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Ending {
    /// By itself, with this code.
    Exit(i32),
    /// By this signal.
    Signal(i32),
    /// At the CPU limit.
    Cpu,
    /// At the limit on time spent asleep or waiting.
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

impl Ending {
    /// Whether the program ended or crashed, and was not stopped at a limit.
    pub fn is_within_limits(self) -> bool {
        matches!(self, Self::Exit(_) | Self::Signal(_))
    }
}

/// What a run did.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct RunOutput {
    pub ending: Ending,
    /// Its output, up to the limit. It is stored as text.
    #[serde(serialize_with = "write_as_text", deserialize_with = "read_from_text")]
    pub stdout: Vec<u8>,
    /// The start and the end of its stderr.
    pub stderr: String,
    /// Its CPU time and its time asleep: what it would take on an idle machine. It is not stored, so that the
    /// same work always gives the same bytes.
    #[serde(skip)]
    pub time: Duration,
}

fn write_as_text<S: serde::Serializer>(bytes: &[u8], serializer: S) -> Result<S::Ok, S::Error> {
    serializer.serialize_str(&String::from_utf8_lossy(bytes))
}

fn read_from_text<'de, D: serde::Deserializer<'de>>(deserializer: D) -> Result<Vec<u8>, D::Error> {
    String::deserialize(deserializer).map(String::into_bytes)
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

/// Collects a program's output, up to a number of lines that are not blank.
pub struct Printed {
    /// What the keyboard has not been shown yet.
    pub fresh: Vec<u8>,
    /// All bytes so far.
    pub total: usize,
    lines_left: usize,
    /// Whether the line that is being printed has only spaces so far.
    is_blank: bool,
    /// Whether there was more output than is read.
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
            if line.ends_with(b"\n") {
                if !self.is_blank {
                    self.lines_left -= 1;
                }
                self.is_blank = true;
            }
        }
    }

    /// Takes what is fresh, up to `limit` bytes in all.
    pub fn take(&mut self, limit: usize) -> Vec<u8> {
        let excess = self.total.saturating_sub(limit);
        self.fresh.truncate(self.fresh.len().saturating_sub(excess));
        std::mem::take(&mut self.fresh)
    }
}
