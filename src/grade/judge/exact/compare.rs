//! Compares an output with the answer, and spells out the first difference, however hard it is to see.

use crate::grade::model::settings::Compare;
use crate::grade::model::visible;
use crate::text::plural;

/// How many characters of a line a message quotes, and how many of them come before a difference far along it.
const QUOTED: usize = 100;
const LEAD: usize = 20;
const END_OF_OUTPUT: &str = "the end of the output";

/// A way to compare.
#[derive(Clone, Copy, Debug, Default)]
pub struct Comparison {
    /// What is forgiven.
    pub compare: Compare,
    /// How far a decimal may be from the answer's: absolutely, or in proportion to it.
    pub tolerance: Option<f64>,
    /// Whether the answer is a bare board, so that places are rows and not lines.
    pub is_board: bool,
}

/// The first place at which an output is wrong.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Difference {
    /// The output's line, from 1.
    pub line: usize,
    /// The column on that line, from 1.
    pub column: usize,
    /// The place, and what is wrong there.
    pub message: String,
}

fn without_line_ending(line: &[u8]) -> &[u8] {
    let mut line = line.strip_suffix(b"\r").unwrap_or(line);
    while let [shorter @ .., b' ' | b'\t'] = line {
        line = shorter;
    }
    line
}

/// The lines that count when lines are compared: each without its last spaces, and with no blank ones at the end.
fn trimmed_lines(text: &[u8]) -> Vec<&[u8]> {
    let mut lines: Vec<&[u8]> = text.split(|&byte| byte == b'\n').map(without_line_ending).collect();
    while lines.last().is_some_and(|line| line.is_empty()) {
        lines.pop();
    }
    lines
}

fn whole_lines(text: &[u8]) -> Vec<&[u8]> {
    text.split_inclusive(|&byte| byte == b'\n').collect()
}

pub fn finite_number(word: &[u8]) -> Option<f64> {
    let number: f64 = str::from_utf8(word).ok()?.parse().ok()?;
    number.is_finite().then_some(number)
}

fn words(text: &[u8]) -> impl Iterator<Item = &[u8]> {
    text.split(u8::is_ascii_whitespace).filter(|word| !word.is_empty())
}

/// The column, in characters, that follows `before`.
fn column_after(before: &[u8]) -> usize {
    visible::text(before).chars().count() + 1
}

fn quoted(text: &[u8]) -> String {
    format!("\"{}\"", visible::line(&visible::text(text), QUOTED))
}

/// A line for a message, or the end of the output if there is no such line.
fn describe_line(line: Option<&[u8]>) -> String {
    match line {
        None => END_OF_OUTPUT.to_owned(),
        Some(line) if line.trim_ascii().is_empty() => "a blank line".to_owned(),
        Some(line) => quoted(line.trim_ascii_end()),
    }
}

/// The nearest position in `line`, at or before `at`, that is not inside a character.
fn character_start(line: &[u8], mut at: usize) -> usize {
    while at > 0 && line.get(at).is_some_and(|byte| byte & 0xC0 == 0x80) {
        at -= 1;
    }
    at
}

/// A character, as a message names it.
struct Character {
    name: String,
    /// Whether a reader could not tell it from a quotation of its line.
    is_hard_to_see: bool,
}

fn first_character(rest: &[u8]) -> Character {
    let Some(chunk) = rest.utf8_chunks().next() else {
        return Character { name: "the end of the line".to_owned(), is_hard_to_see: true };
    };
    let name = match chunk.valid().chars().next() {
        Some(plain) if plain.is_ascii_graphic() => {
            // A sign without quotes would be taken for the message's own punctuation.
            let name = if plain.is_ascii_alphanumeric() { plain.to_string() } else { quoted(&rest[..1]) };
            return Character { name, is_hard_to_see: false };
        }
        Some(' ') => "a space".to_owned(),
        Some('\t') => "a tab".to_owned(),
        Some('\n') => "a newline".to_owned(),
        Some('\r') => "a carriage return (\\r)".to_owned(),
        Some('\0') => "a null character (\\x00)".to_owned(),
        Some('\x1B') => "an escape code (\\x1b), such as a colour or a cleared screen".to_owned(),
        Some('\u{A0}') => "a no-break space".to_owned(),
        Some('\u{FEFF}') => "a byte-order mark".to_owned(),
        Some(other) => format!("{} (U+{:04X})", visible::line(&other.to_string(), 10), other as u32),
        None => format!("{}, a byte that is not UTF-8", visible::text(&rest[..1])),
    };
    Character { name, is_hard_to_see: true }
}

/// The first place at which two lists of words differ. The `actual` words must be slices of `output`.
pub fn first_differing_word<'t>(
    mut expected: impl Iterator<Item = &'t [u8]>,
    mut actual: impl Iterator<Item = &'t [u8]>,
    output: &[u8],
    is_same: impl Fn(&[u8], &[u8]) -> bool,
) -> Option<Difference> {
    let (expected_word, actual_word) = loop {
        match (expected.next(), actual.next()) {
            (None, None) => return None,
            (Some(expected), Some(actual)) if is_same(expected, actual) => {}
            differing => break differing,
        }
    };
    let offset = match actual_word {
        Some(word) => word.as_ptr().addr() - output.as_ptr().addr(),
        None => output.trim_ascii_end().len(),
    };
    let lines_so_far: Vec<&[u8]> = output[..offset].split(|&byte| byte == b'\n').collect();
    let line = lines_so_far.len();
    let column = column_after(lines_so_far[line - 1]);
    let expected = expected_word.map_or(END_OF_OUTPUT.to_owned(), quoted);
    let actual = actual_word.map_or(END_OF_OUTPUT.to_owned(), quoted);
    let message = format!("line {line}, column {column}: expected {expected}, got {actual}");
    Some(Difference { line, column, message })
}

impl Comparison {
    /// The first difference, or `None` if `actual` is right.
    pub fn difference(&self, expected: &[u8], actual: &[u8]) -> Option<Difference> {
        if expected == actual {
            return None;
        }
        if actual.is_empty() && words(expected).next().is_some() {
            return Some(Difference { line: 1, column: 1, message: "printed nothing".to_owned() });
        }
        match self.compare {
            Compare::Lines => self.first_differing_line(&trimmed_lines(expected), &trimmed_lines(actual)),
            Compare::Bytes => self.first_differing_line(&whole_lines(expected), &whole_lines(actual)),
            Compare::Tokens => first_differing_word(words(expected), words(actual), actual, |expected, actual| {
                self.is_same_word(expected, actual)
            }),
        }
    }

    fn is_same_word(&self, expected: &[u8], actual: &[u8]) -> bool {
        if expected == actual {
            return true;
        }
        // A whole number in the answer is a count, and must be met exactly.
        let is_decimal = expected.iter().any(|byte| b".eE".contains(byte));
        match (self.tolerance, finite_number(expected), finite_number(actual)) {
            (Some(tolerance), Some(expected), Some(actual)) if is_decimal => {
                (expected - actual).abs() <= tolerance * expected.abs().max(1.0) * (1.0 + 1e-9)
            }
            _ => false,
        }
    }

    fn is_same_line(&self, expected: &[u8], actual: &[u8]) -> bool {
        if self.compare != Compare::Lines || self.tolerance.is_none() {
            return expected == actual;
        }
        let expected_words = expected.split(|&byte| byte == b' ');
        let actual_words = actual.split(|&byte| byte == b' ');
        expected_words.clone().count() == actual_words.clone().count()
            && expected_words.zip(actual_words).all(|(expected, actual)| self.is_same_word(expected, actual))
    }

    /// What a message calls a line of the output.
    fn line_word(&self) -> &'static str {
        if self.is_board { "row" } else { "line" }
    }

    fn first_differing_line(&self, expected: &[&[u8]], actual: &[&[u8]]) -> Option<Difference> {
        let alike = expected.iter().zip(actual).take_while(|(expected, actual)| self.is_same_line(expected, actual));
        let at = alike.count();
        let line = at + 1;
        let expected_line = expected.get(at).copied();
        let actual_line = actual.get(at).copied();
        let wanted = match (expected_line, actual_line) {
            (None, None) => return None,
            (Some(expected), Some(actual)) if expected.is_empty() == actual.is_empty() => {
                return Some(self.difference_within(line, expected, actual));
            }
            (None, Some(_)) => format!("{END_OF_OUTPUT} ({} in all)", plural(expected.len(), self.line_word())),
            (Some(_), _) => describe_line(expected_line),
        };
        let message = format!("{} {line}: expected {wanted}, got {}", self.line_word(), describe_line(actual_line));
        Some(Difference { line, column: 1, message })
    }

    /// Spells out where two lines differ.
    fn difference_within(&self, line: usize, expected: &[u8], actual: &[u8]) -> Difference {
        let same_bytes = expected.iter().zip(actual).take_while(|(expected, actual)| expected == actual).count();
        let at = character_start(expected, same_bytes);
        let column = column_after(&actual[..at]);
        let wanted = first_character(&expected[at..]);
        let got = first_character(&actual[at..]);
        let detail = if self.is_board && expected.len() == actual.len() {
            format!("expected {}, got {}", wanted.name, got.name)
        } else if wanted.is_hard_to_see || got.is_hard_to_see {
            format!("expected {}, got {}, in {}", wanted.name, got.name, quoted_around(actual, at))
        } else {
            format!("expected {}, got {}", quoted_around(expected, at), quoted_around(actual, at))
        };
        Difference { line, column, message: format!("{} {line}, column {column}: {detail}", self.line_word()) }
    }
}

/// Quotes `line` so that the position `at` shows. A long line is quoted from a little before that.
fn quoted_around(line: &[u8], at: usize) -> String {
    if at < QUOTED - LEAD {
        return describe_line(Some(line));
    }
    let start = character_start(line, at - LEAD);
    quoted(&[b"...", line[start..].trim_ascii_end()].concat())
}
