//! One run at a keyboard, on any system: what the program has printed, and whether it has said that it waits.

use std::time::{Duration, Instant};

use super::invocation::Timing;
use super::keyboard::Keyboard;
use super::replacer::Replacer;
use crate::grade::model::run::{Move, Printed};

/// What a program's input hook prints before it waits for a line, and the variable that tells it so.
pub const READ_MARK: &str = "\x1b_answerkey-reads\x1b\\";
pub const READ_MARK_VARIABLE: &str = "ANSWERKEY_READ_MARK";
/// Ctrl-D.
pub const END_OF_INPUT: &[u8] = b"\x04";
/// A terminal takes no longer line.
const LONGEST_LINE: usize = if cfg!(target_os = "macos") { 1000 } else { 4000 };
/// Where nothing else tells, a program that has been idle for this long is taken to be waiting.
const SILENCE: Duration = Duration::from_millis(if cfg!(windows) { 80 } else { 30 });
const SILENCE_AT_FIRST_START: Duration = Duration::from_secs(2);
/// A person is shown an unfinished line after this long.
const PAUSE_TO_SHOW: Duration = Duration::from_millis(30);

/// As much of `line` as can be typed.
pub fn typable(line: &str) -> &str {
    &line[..line.floor_char_boundary(LONGEST_LINE)]
}

pub struct KeyboardSession<'a> {
    keyboard: &'a mut dyn Keyboard,
    pub printed: Printed,
    /// Takes the read marks out of the output and counts them, if the program announces its reads.
    read_marks: Option<Replacer>,
    replies: usize,
    /// When the program last printed, was answered, or was seen to work.
    pub last_active: Instant,
    pub timing: Timing,
    /// Whether the system may still be checking the program, as it does before a new one first starts.
    is_first_start: bool,
}

impl<'a> KeyboardSession<'a> {
    pub fn new(keyboard: &'a mut dyn Keyboard, most_lines: usize, announces_reads: bool) -> Self {
        Self {
            keyboard,
            printed: Printed::new(most_lines),
            read_marks: announces_reads.then(|| Replacer::new(READ_MARK.as_bytes(), b"")),
            replies: 0,
            last_active: Instant::now(),
            timing: Timing::WhenItWaited,
            is_first_start: false,
        }
    }

    /// The same session, for a program that may never have run before.
    pub fn with_first_start(self, is_first_start: bool) -> Self {
        Self { is_first_start, ..self }
    }

    /// Whether the program seems to wait, going by whether it `is_awake` now and has been before.
    pub fn seems_to_wait(&mut self, is_awake: bool, has_unread_input: bool) -> bool {
        self.timing = self.timing.max(Timing::AfterSilence);
        if is_awake {
            self.last_active = Instant::now();
        }
        let may_not_have_started = self.is_first_start && self.printed.total == 0 && self.replies == 0;
        let is_silent =
            self.last_active.elapsed() >= if may_not_have_started { SILENCE_AT_FIRST_START } else { SILENCE };
        if is_silent && has_unread_input {
            self.timing = Timing::DuringAPause;
        }
        is_silent && !has_unread_input
    }

    pub fn add_output(&mut self, bytes: &[u8]) {
        match &mut self.read_marks {
            Some(marks) => self.printed.add(&marks.pass(bytes)),
            None => self.printed.add(bytes),
        }
        self.last_active = Instant::now();
    }

    /// Adds what could have been the start of a read mark, once the program has ended.
    pub fn end_output(&mut self) {
        if let Some(marks) = &mut self.read_marks {
            self.printed.add(&marks.take_held());
        }
    }

    /// Whether the program has announced a read that is not answered yet. It is `None` if it announces none.
    pub fn has_announced_read(&self) -> Option<bool> {
        self.read_marks.as_ref().map(|marks| marks.count > self.replies)
    }

    /// Whether a person watches the screen, so that errors belong among the output.
    pub fn is_watched(&self) -> bool {
        self.keyboard.is_watching()
    }

    /// Shows a busy program's output to anyone who watches, and returns whether the program may go on. An unfinished
    /// line waits for a pause, so that no character is cut in two.
    pub fn show_progress(&mut self) -> bool {
        if !self.is_watched() {
            return true;
        }
        let fresh = &mut self.printed.fresh;
        let whole_lines = fresh.iter().rposition(|&byte| byte == b'\n').map_or(0, |end| end + 1);
        let ready = if self.last_active.elapsed() >= PAUSE_TO_SHOW { fresh.len() } else { whole_lines };
        let shown: Vec<u8> = fresh.drain(..ready).collect();
        self.keyboard.watch(&shown)
    }

    /// The reply to a program that waits. Its `stderr` is taken too, since Python and shells write their prompts there.
    pub fn reply(&mut self, stderr: &mut Vec<u8>) -> Move {
        let printed = [self.printed.take(usize::MAX), std::mem::take(stderr)].concat();
        let reply = self.keyboard.reply(&printed);
        self.replies += 1;
        self.last_active = Instant::now();
        reply
    }
}
