//! Run-length encoding: `b` dead, `o` alive, `$` next row, `!` the end, each after an optional count.

use std::io::{self, Write};

use super::canvas::{Canvas, REACH, position};
use super::{CheckRule, Pattern};
use crate::puzzle::life::{Bounds, Edge, Rect, Rule, Word};
use crate::text::{Error, Lines, Result, excerpt};

const LINE_LENGTH: usize = 70;

pub fn is_header(text: &str) -> bool {
    text.strip_prefix(['x', 'X']).is_some_and(|rest| rest.trim_start().starts_with('='))
}

/// Whether a line is cells with no header above them, as forums often quote a pattern.
pub fn is_bare_data(text: &str) -> bool {
    text.chars().all(|c| matches!(c, '0'..='9' | 'b' | 'o' | '$' | '!'))
        && text.contains('o')
        && text.contains(['$', '!'])
}

/// The rows and columns that a header gives, and its rule.
fn header(line: u64, text: &str) -> Result<(u64, u64, Option<String>)> {
    let packed: String = text.split_whitespace().collect();
    let rule_at = packed.to_ascii_lowercase().find("rule=");
    let (sizes, rule) = packed.split_at(rule_at.unwrap_or(packed.len()));
    let sizes = sizes.to_ascii_lowercase();
    let side = |key: &str| sizes.split(',').find_map(|part| part.strip_prefix(key)?.parse::<u64>().ok());
    match (side("y="), side("x=")) {
        (Some(rows), Some(cols)) => Ok((rows, cols, rule.get(5..).filter(|name| !name.is_empty()).map(str::to_owned))),
        _ => {
            Err(Error::on(line, format!("\"{}\" is not a header like \"x = 3, y = 3, rule = B3/S23\"", excerpt(text))))
        }
    }
}

pub fn read(lines: &mut Lines<'_>, check: CheckRule<'_>, max_memory: u64) -> Result<Pattern> {
    let mut canvas = Canvas::new(max_memory);
    let (mut origin, mut size, mut rule) = (None, None, None);
    let (mut row, mut col, mut count, mut started) = (0, 0, None::<i64>, false);
    'file: while let Some(line) = lines.next_line()? {
        let (number, whole) = (line.number, line.text());
        let text = whole.trim();
        if !started && text.starts_with("#CXRLE") {
            let place = text.split_whitespace().find_map(|part| part.strip_prefix("Pos="));
            origin = place.map(|place| position(number, place)).transpose()?.or(origin);
        } else if let Some(name) = text.strip_prefix("#r ").filter(|_| !started) {
            rule = Some(check(number, name)?);
        } else if !started && is_header(text) {
            let (rows, cols, name) = header(number, text)?;
            size = Some((rows, cols)).filter(|_| rows.min(cols) > 0 && rows.max(cols) <= REACH as u64);
            rule = name.map(|name| check(number, &name)).transpose()?.or(rule);
        } else if !text.starts_with('#') {
            let (left, top) = origin.unwrap_or((0, 0));
            for (column, symbol) in (1..).zip(whole.chars()).filter(|(_, symbol)| !symbol.is_whitespace()) {
                started = true;
                let too_far = || Error::at(number, column, "the pattern reaches more than 2^61 cells from its corner");
                if let Some(digit) = symbol.to_digit(10) {
                    let longer = count.unwrap_or(0).saturating_mul(10).saturating_add(digit.into());
                    count = Some(Some(longer).filter(|&longer| longer <= REACH).ok_or_else(too_far)?);
                    continue;
                }
                let length = count.take().unwrap_or(1).max(1);
                match symbol {
                    'b' | '.' => col += length,
                    'o' | 'A' => {
                        canvas.run(number, top + row, left + col, length)?;
                        col += length;
                    }
                    '$' => (row, col) = (row + length, 0),
                    '!' => break 'file,
                    _ => {
                        let cause = format!("unknown character '{}' in two-state RLE", excerpt(&symbol.to_string()));
                        return Err(Error::at(number, column, cause));
                    }
                }
                if row.max(col) > REACH {
                    return Err(too_far());
                }
            }
        }
    }
    if let Some(count) = count {
        return Err(Error::new(format!("the RLE ends in the count {count}; is the file cut short?")));
    }
    let (left, top) = origin.unwrap_or((0, 0));
    let frame = size.map(|(rows, cols)| Rect::new(top, left, rows, cols));
    Ok(Pattern { rule, frame, positioned: origin.is_some(), ..canvas.into_pattern() })
}

/// Writes runs, breaking lines between them.
struct Runs<'w, W> {
    out: &'w mut W,
    line: String,
}

impl<W: Write> Runs<'_, W> {
    fn put(&mut self, count: u64, symbol: char) -> io::Result<()> {
        let run = match count {
            0 => return Ok(()),
            1 => symbol.to_string(),
            _ => format!("{count}{symbol}"),
        };
        if self.line.len() + run.len() > LINE_LENGTH {
            writeln!(self.out, "{}", std::mem::take(&mut self.line))?;
        }
        self.line += &run;
        Ok(())
    }
}

/// Writes `words`, which are in reading order and fill `rect`.
pub fn write(
    rect: Option<Rect>,
    words: impl Iterator<Item = Word>,
    rule: Rule,
    bounds: Option<Bounds>,
    out: &mut impl Write,
) -> io::Result<()> {
    let suffix = bounds.map_or(String::new(), |Bounds { edge, rows, cols }| {
        format!(":{}{cols},{rows}", if edge == Edge::Wrap { 'T' } else { 'P' })
    });
    let Some(rect) = rect else { return write!(out, "#CXRLE Pos=0,0\nx = 0, y = 0, rule = {rule}{suffix}\n!\n") };
    // Golly puts the origin in the centre of a bounded grid.
    let (up, back) = bounds.map_or((0, 0), |bounds| (bounds.rows as i64 / 2, bounds.cols as i64 / 2));
    writeln!(out, "#CXRLE Pos={},{}", rect.left - back, rect.top - up)?;
    writeln!(out, "x = {}, y = {}, rule = {rule}{suffix}", rect.cols(), rect.rows())?;
    let mut runs = Runs { out, line: String::new() };
    // The cell after the run that is being counted, and that run's length.
    let (mut next, mut length) = ((rect.top, rect.left), 0);
    for (row, col) in words.flat_map(|word| word.columns().map(move |col| (word.row, col))) {
        if (row, col) != next {
            runs.put(std::mem::take(&mut length), 'o')?;
            runs.put(row.abs_diff(next.0), '$')?;
            runs.put(col.abs_diff(if row == next.0 { next.1 } else { rect.left }), 'b')?;
        }
        (next, length) = ((row, col + 1), length + 1);
    }
    runs.put(length, 'o')?;
    runs.put(1, '!')?;
    writeln!(runs.out, "{}", runs.line)
}
