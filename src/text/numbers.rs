//! Whole numbers as people type them.

use std::collections::VecDeque;
use std::fmt;
use std::ops::RangeInclusive;

use super::{Error, Line, Lines, Result, excerpt};

/// How to take a comma that is followed by exactly three digits.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Commas {
    /// `1,500` could be one number or two, and is refused.
    Doubtful,
    /// No value here reaches 1000, so `10,200` is two numbers. `1,000` is still refused.
    Separate,
}

/// A whole number of any size, and where it stood.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Number {
    /// As it was written.
    pub text: String,
    /// Its line.
    pub line: u64,
    /// Its first column.
    pub column: usize,
}

impl Number {
    /// An error about this number.
    pub fn error(&self, message: impl Into<String>) -> Error {
        Error::at(self.line, self.column, message)
    }

    /// The value, if it is from 0 to 2^64 - 1.
    pub fn value(&self) -> Option<u64> {
        self.to_string().parse().ok()
    }

    /// The value, or an error that says what `name` may be.
    pub fn within(&self, name: &str, range: RangeInclusive<u64>) -> Result<u64> {
        self.value().filter(|value| range.contains(value) && !self.text.contains('$')).ok_or_else(|| {
            self.error(format!("{name} must be from {} to {}, not {}", range.start(), range.end(), excerpt(&self.text)))
        })
    }

    /// Whether it was written as digits alone.
    pub fn is_bare(&self) -> bool {
        is_digits(&self.text)
    }
}

/// The plain decimal form: no `$`, `+`, leading zero or `.0`.
impl fmt::Display for Number {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let whole = self.text.split('.').next().unwrap_or_default();
        match whole.trim_start_matches(['$', '+', '-', '0']) {
            "" => out.write_str("0"),
            digits => write!(out, "{}{digits}", if whole.contains('-') { "-" } else { "" }),
        }
    }
}

fn is_digits(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit())
}

/// Whether a first line that is no valid row or value may be skipped as a title.
pub fn is_title(text: &str) -> bool {
    !text.contains('*') && text.split(|c: char| !c.is_alphabetic()).any(|word| word.chars().count() >= 3)
}

/// The pieces of `text` between separators, each with the column at which it starts.
fn pieces(text: &str, column: usize, separator: impl Fn(char) -> bool) -> impl Iterator<Item = (usize, &str)> {
    let mut next = column;
    text.split(separator).filter_map(move |piece| {
        let column = next;
        next += piece.chars().count() + 1;
        (!piece.is_empty()).then_some((column, piece))
    })
}

fn has_thousands(word: &str, commas: Commas) -> bool {
    let whole = word.trim_matches(',').trim_start_matches(['$', '+', '-']).split('.').next().unwrap_or_default();
    let Some((head, tail)) = whole.split_once(',') else { return false };
    (is_digits(head) && head.len() <= 3 && !head.starts_with('0'))
        && tail.split(',').all(|group| is_digits(group) && group.len() == 3)
        && (commas == Commas::Doubtful || tail.split(',').any(|group| group.starts_with('0')))
}

fn number(text: &str, line: u64, column: usize) -> Result<Number> {
    let signs = ["-$", "$-", "+$", "$", "+", "-"];
    let unsigned = signs.iter().find_map(|sign| text.strip_prefix(sign)).unwrap_or(text);
    let (whole, fraction) = unsigned.split_once('.').unwrap_or((unsigned, "0"));
    let cause = if !is_digits(fraction) || !(is_digits(whole) || whole.is_empty() && unsigned.contains('.')) {
        if text.contains('\0') { "is not text; save the file as UTF-8" } else { "is not a number" }
    } else if whole.is_empty() || fraction.bytes().any(|digit| digit != b'0') {
        "is not a whole number"
    } else if fraction.len() == 3 && whole.len() <= 3 && !whole.starts_with('0') {
        "could be read in two ways; write it without the point"
    } else {
        return Ok(Number { text: text.to_owned(), line, column });
    };
    Err(Error::at(line, column, format!("\"{}\" {cause}", excerpt(text))))
}

/// The numbers on one line. A `#` starts a comment.
pub fn numbers_in(line: Line<'_>, commas: Commas) -> Result<Vec<Number>> {
    let text = line.text();
    let text = text.split('#').next().unwrap_or_default();
    let is_times = |c: char| matches!(c, 'x' | 'X' | '×');
    let mut numbers = Vec::new();
    // Where an `x` stands that still waits for its second number.
    let mut times = None;
    for (column, word) in pieces(text, 1, |c| c.is_whitespace() || c == ';' || c == '"') {
        if has_thousands(word, commas) {
            let cause = "could be one number or two; drop the comma, or put a space after it";
            return Err(Error::at(line.number, column, format!("\"{}\" {cause}", excerpt(word))));
        }
        for (column, piece) in pieces(word, column, |c| c == ',') {
            let is_size = !piece.starts_with("0x")
                && piece.chars().all(|c| c.is_ascii_digit() || is_times(c))
                && piece.matches(is_times).count() == 1
                && (!piece.starts_with(is_times) || !numbers.is_empty() && times.is_none());
            for (column, part) in pieces(piece, column, |c| is_size && is_times(c)) {
                numbers.push(number(part, line.number, column)?);
            }
            times = piece.ends_with(is_times).then_some(column);
        }
    }
    match times {
        Some(column) => Err(Error::at(line.number, column, "a number must follow the \"x\"")),
        None => Ok(numbers),
    }
}

/// A stream of numbers, read only as far as they are asked for.
pub struct Numbers<'l, 'a> {
    lines: &'l mut Lines<'a>,
    commas: Commas,
    pending: VecDeque<Number>,
    title_allowed: bool,
    crossed_blank: bool,
}

impl<'l, 'a> Numbers<'l, 'a> {
    /// Reads numbers from `lines`, skipping a title.
    pub fn new(lines: &'l mut Lines<'a>, commas: Commas) -> Self {
        Self { lines, commas, pending: VecDeque::new(), title_allowed: true, crossed_blank: false }
    }

    /// Reads numbers from `lines`, where words are a mistake even on the first line.
    pub fn untitled(lines: &'l mut Lines<'a>, commas: Commas) -> Self {
        Self { title_allowed: false, ..Self::new(lines, commas) }
    }

    /// The lines underneath.
    pub fn lines(&mut self) -> &mut Lines<'a> {
        self.lines
    }

    /// The numbers of the next line that has any, or the rest of the current one.
    pub fn next_row(&mut self) -> Result<Option<Vec<Number>>> {
        if !self.pending.is_empty() {
            return Ok(Some(self.pending.drain(..).collect()));
        }
        self.crossed_blank = false;
        while let Some(line) = self.lines.next_line()? {
            match numbers_in(line, self.commas) {
                Ok(numbers) if numbers.is_empty() => self.crossed_blank |= !line.bytes.contains(&b'#'),
                Ok(numbers) => {
                    self.title_allowed = false;
                    return Ok(Some(numbers));
                }
                Err(error) => {
                    let (number, text) = (line.number, line.text().into_owned());
                    let before_comment = text.split('#').next().unwrap_or_default();
                    if !std::mem::take(&mut self.title_allowed) || !is_title(before_comment) {
                        return Err(error);
                    }
                    self.lines.note_title(number, &text);
                }
            }
        }
        Ok(None)
    }

    /// Whether a blank line stood before the row last read.
    pub fn crossed_blank(&self) -> bool {
        self.crossed_blank
    }

    /// The next number, or `None` at the end.
    pub fn next_number(&mut self) -> Result<Option<Number>> {
        if self.pending.is_empty() {
            self.pending = self.next_row()?.unwrap_or_default().into();
        }
        Ok(self.pending.pop_front())
    }

    /// Refuses anything further. `expected` says what the input holds.
    pub fn finish(&mut self, expected: &str) -> Result<()> {
        match self.next_number()? {
            Some(extra) => Err(extra.error(format!("too many values: the input is {expected}"))),
            None => Ok(()),
        }
    }
}
