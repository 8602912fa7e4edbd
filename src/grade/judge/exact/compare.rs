//! Compares an output with the answer, and spells out the first difference, however hard it is to see.

use crate::grade::model::settings::Compare;
use crate::grade::model::visible;
use crate::text::plural;

/// How many characters of a line a message quotes, and how many of them come before a difference far along it.
const QUOTED: usize = 100;
const LEAD: usize = 20;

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

/// The lines that count under `lines`.
fn trimmed_lines(text: &[u8]) -> Vec<&[u8]> {
    let trim = |line: &[u8]| {
        let line = line.strip_suffix(b"\r").unwrap_or(line);
        line.iter().rposition(|&byte| byte != b' ').map_or(0, |last| last + 1)
    };
    let mut lines: Vec<&[u8]> = text.split(|&byte| byte == b'\n').map(|line| &line[..trim(line)]).collect();
    lines.truncate(lines.iter().rposition(|line| !line.is_empty()).map_or(0, |last| last + 1));
    lines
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

/// The first character of `rest`, by name if it cannot be seen.
fn first_character(rest: &[u8]) -> (String, bool) {
    let Some(chunk) = rest.utf8_chunks().next() else { return ("the end of the line".to_owned(), true) };
    let name = match chunk.valid().chars().next() {
        None => return (format!("{}, a byte that is not UTF-8", visible::text(&rest[..1])), true),
        Some(' ') => "a space",
        Some('\t') => "a tab",
        Some('\n') => "a newline",
        Some('\r') => "a carriage return (\\r)",
        Some('\0') => "a null character (\\x00)",
        Some('\x1B') => "an escape code (\\x1b), such as a colour or a cleared screen",
        Some('\u{A0}') => "a no-break space",
        Some('\u{FEFF}') => "a byte-order mark",
        Some(plain) if plain.is_ascii_graphic() => return (plain.to_string(), false),
        Some(other) => return (format!("{} (U+{:04X})", visible::line(&other.to_string(), 10), other as u32), true),
    };
    (name.to_owned(), true)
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
            Compare::Lines => self.by_lines(&trimmed_lines(expected), &trimmed_lines(actual)),
            Compare::Bytes => {
                let [expected, actual] =
                    [expected, actual].map(|text| text.split_inclusive(|&byte| byte == b'\n').collect::<Vec<_>>());
                self.by_lines(&expected, &actual)
            }
            Compare::Tokens => self.by_tokens(expected, actual),
        }
    }

    fn same_word(&self, expected: &[u8], actual: &[u8]) -> bool {
        let number = |word: &[u8]| str::from_utf8(word).ok()?.parse::<f64>().ok().filter(|number| number.is_finite());
        // A whole number in the answer is a count, and must be met exactly.
        let is_decimal = expected.iter().any(|byte| b".eE".contains(byte));
        expected == actual
            || match (self.tolerance, number(expected), number(actual)) {
                (Some(tolerance), Some(expected), Some(actual)) if is_decimal => {
                    (expected - actual).abs() <= tolerance * expected.abs().max(1.0) * (1.0 + 1e-9)
                }
                _ => false,
            }
    }

    fn same_line(&self, expected: &[u8], actual: &[u8]) -> bool {
        let (wanted, given) = (expected.split(|&byte| byte == b' '), actual.split(|&byte| byte == b' '));
        expected == actual
            || self.compare == Compare::Lines
                && self.tolerance.is_some()
                && wanted.clone().count() == given.clone().count()
                && wanted.zip(given).all(|(expected, actual)| self.same_word(expected, actual))
    }

    fn by_lines(&self, expected: &[&[u8]], actual: &[&[u8]]) -> Option<Difference> {
        let same = |at: usize| {
            expected.get(at).zip(actual.get(at)).is_some_and(|(expected, actual)| self.same_line(expected, actual))
        };
        let at = (0..expected.len().max(actual.len())).find(|&at| !same(at))?;
        let (line, unit) = (at + 1, if self.is_board { "row" } else { "line" });
        let whole = |text: &[u8]| {
            if text.trim_ascii().is_empty() { "a blank line".to_owned() } else { quoted(text.trim_ascii_end()) }
        };
        let (wanted, given) = match (expected.get(at), actual.get(at)) {
            (Some(wanted), Some(given)) if wanted.is_empty() == given.is_empty() => (wanted, given),
            (wanted, given) => {
                let end = || format!("the end of the output ({} in all)", plural(expected.len(), unit));
                let given = given.map_or("the end of the output".to_owned(), |text| whole(text));
                let message =
                    format!("{unit} {line}: expected {}, got {given}", wanted.map_or_else(end, |text| whole(text)));
                return Some(Difference { line, column: 1, message });
            }
        };
        let mut shared = wanted.iter().zip(given.iter()).take_while(|(a, b)| a == b).count();
        while shared > 0 && wanted.get(shared).is_some_and(|byte| byte & 0xC0 == 0x80) {
            shared -= 1;
        }
        let column = column_after(&given[..shared]);
        let ((own, own_unseen), (other, other_unseen)) =
            (first_character(&wanted[shared..]), first_character(&given[shared..]));
        // A long line is quoted from a little before the difference.
        let from = (0..=shared.saturating_sub(LEAD))
            .rfind(|&at| wanted.get(at).is_none_or(|byte| byte & 0xC0 != 0x80))
            .unwrap_or(0);
        let around = |text: &[u8]| {
            if shared < QUOTED - LEAD { whole(text) } else { quoted(&[b"...", text[from..].trim_ascii_end()].concat()) }
        };
        let is_square = self.is_board && wanted.len() == given.len();
        let detail = match (is_square, own_unseen || other_unseen) {
            (true, _) => format!("expected {own}, got {other}"),
            (false, true) => format!("expected {own}, got {other}, in {}", around(given)),
            (false, false) => format!("expected {}, got {}", around(wanted), around(given)),
        };
        Some(Difference { line, column, message: format!("{unit} {line}, column {column}: {detail}") })
    }

    fn by_tokens(&self, expected: &[u8], actual: &[u8]) -> Option<Difference> {
        let (mut wanted, mut given) = (words(expected), words(actual));
        let (wanted, given) = loop {
            match (wanted.next(), given.next()) {
                (None, None) => return None,
                (Some(wanted), Some(given)) if self.same_word(wanted, given) => {}
                pair => break pair,
            }
        };
        let before = &actual
            [..given.map_or(actual.trim_ascii_end().len(), |word| word.as_ptr().addr() - actual.as_ptr().addr())];
        let lines = || before.split(|&byte| byte == b'\n');
        let (line, column) = (lines().count(), column_after(lines().next_back().unwrap_or_default()));
        let [wanted, given] = [wanted, given].map(|word| word.map_or("the end of the output".to_owned(), quoted));
        Some(Difference {
            line,
            column,
            message: format!("line {line}, column {column}: expected {wanted}, got {given}"),
        })
    }
}
