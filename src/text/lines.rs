//! Splits input into lines, whatever ends them, holding no more than a preview or one line in memory.

use std::borrow::Cow;
use std::io::Read;

use super::source::Source;
use super::{Error, MAX_ROW, Result, excerpt};

/// How far a reader may look ahead. An input under this size is judged whole before anything is printed.
pub const PREVIEW: usize = 1 << 20;
const CHUNK: usize = 1 << 17;
const CTRL_Z: u8 = 0x1A;

/// One line, without its ending.
#[derive(Clone, Copy, Debug)]
pub struct Line<'a> {
    /// Its number, from 1.
    pub number: u64,
    /// Its bytes: UTF-8, or else Windows-1252.
    pub bytes: &'a [u8],
}

impl<'a> Line<'a> {
    /// The line as text.
    pub fn text(&self) -> Cow<'a, str> {
        match str::from_utf8(self.bytes) {
            Ok(text) => Cow::Borrowed(text),
            Err(_) => encoding_rs::WINDOWS_1252.decode_without_bom_handling(self.bytes).0,
        }
    }
}

/// A stream of lines.
pub struct Lines<'a> {
    source: Source<'a>,
    buffer: Vec<u8>,
    start: usize,
    end: usize,
    ended: bool,
    /// The last line ended in CR, so an LF that follows belongs to it.
    after_cr: bool,
    number: u64,
    notes: Vec<String>,
}

impl<'a> Lines<'a> {
    /// Reads lines from `reader`, which needs no buffer of its own.
    pub fn new(reader: impl Read + 'a) -> Self {
        let source = Source::new(Box::new(reader));
        Self { source, buffer: Vec::new(), start: 0, end: 0, ended: false, after_cr: false, number: 0, notes: vec![] }
    }

    /// The next line, or `None` at the end.
    pub fn next_line(&mut self) -> Result<Option<Line<'_>>> {
        if self.after_cr {
            if self.start == self.end {
                self.fill()?;
            }
            self.start += usize::from(self.unread().first() == Some(&b'\n'));
            self.after_cr = false;
        }
        let ending = self.find_ending()?;
        let length = ending.unwrap_or(self.end - self.start);
        let from = self.start;
        self.start += length + usize::from(ending.is_some());
        self.after_cr = ending.is_some() && self.buffer[from + length] == b'\r';
        let bytes = &self.buffer[from..from + length];
        let bytes = bytes.strip_suffix(&[CTRL_Z]).unwrap_or(bytes);
        if ending.is_none() && bytes.is_empty() {
            return Ok(None);
        }
        self.number += 1;
        Ok(Some(Line { number: self.number, bytes }))
    }

    /// A second stream over the lines that lie ahead, as far as [`PREVIEW`] reaches. Nothing is consumed.
    pub fn preview(&mut self) -> Result<Lines<'_>> {
        while !self.ended && self.end - self.start < PREVIEW {
            self.fill()?;
        }
        self.find_ending()?;
        let whole = match memchr::memrchr2(b'\n', b'\r', self.unread()) {
            Some(last) if !self.ended => last + 1,
            _ => self.end - self.start,
        };
        let mut ahead = Lines::new(&self.unread()[..whole]);
        (ahead.number, ahead.after_cr) = (self.number, self.after_cr);
        Ok(ahead)
    }

    /// Whether the input is known to be at least [`PREVIEW`] bytes long.
    pub fn is_long(&self) -> bool {
        self.source.taken >= PREVIEW as u64
    }

    /// Consumes the lines up to and including line `number`.
    pub fn skip_through(&mut self, number: u64) -> Result<()> {
        while self.number < number && self.next_line()?.is_some() {}
        Ok(())
    }

    /// Keeps a remark about the input for the user to see.
    pub fn note(&mut self, note: String) {
        self.notes.push(note);
    }

    /// Hands over the remarks kept so far.
    pub fn take_notes(&mut self) -> Vec<String> {
        std::mem::take(&mut self.notes)
    }

    pub(crate) fn note_title(&mut self, number: u64, title: &str) {
        self.note(format!("line {number}: skipped the title \"{}\"", excerpt(title.trim())));
    }

    /// The bytes that have been read but not consumed.
    fn unread(&self) -> &[u8] {
        &self.buffer[self.start..self.end]
    }

    /// Reads until the next line ending is in the buffer, and gives its offset; `None` if there is none.
    fn find_ending(&mut self) -> Result<Option<usize>> {
        let (mut searched, mut counted, mut marks) = (0, 0, 0);
        loop {
            let fresh = &self.unread()[searched..];
            if let Some(at) = memchr::memchr2(b'\n', b'\r', fresh) {
                return Ok(Some(searched + at));
            }
            if self.ended {
                return Ok(None);
            }
            // Separators and the tails of wide characters are no cells.
            searched += fresh.len();
            if searched > MAX_ROW {
                let is_mark = |byte: &&u8| !matches!(byte, 0..=b' ' | b',' | b';' | b'"' | 0x80..=0xC2);
                marks += self.unread()[std::mem::replace(&mut counted, searched)..].iter().filter(is_mark).count();
            }
            if marks > MAX_ROW || searched > 8 * MAX_ROW {
                return Err(Error::on(self.number + 1, format!("too long: a line holds at most {MAX_ROW} cells")));
            }
            self.fill()?;
        }
    }

    fn fill(&mut self) -> Result<()> {
        if self.ended {
            return Ok(());
        }
        if self.start > 0 {
            self.buffer.copy_within(self.start..self.end, 0);
            (self.start, self.end) = (0, self.end - self.start);
        }
        // A short input should not pay for a large buffer.
        let room = (self.source.taken as usize).clamp(4096, CHUNK);
        if self.buffer.len() < self.end + room {
            self.buffer.resize(self.end + room, 0);
        }
        let count = (self.source.read(&mut self.buffer[self.end..self.end + room]))
            .map_err(|error| Error::new(format!("cannot read the input: {error}")))?;
        self.end += count;
        self.ended = count == 0;
        Ok(())
    }
}
