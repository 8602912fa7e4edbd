//! The formats that list their cells one by one: plaintext, Life 1.05 and Life 1.06.

use super::canvas::{Canvas, position};
use super::{CheckRule, Pattern};
use crate::puzzle::life::Rect;
use crate::text::{Error, Line, Lines, Result, excerpt};

/// Draws one row, which may stop at its last live cell, and gives its length.
fn draw(canvas: &mut Canvas, line: Line<'_>, row: i64, left: i64) -> Result<i64> {
    let mut col = left;
    for (column, symbol) in (1..).zip(line.text().chars()) {
        match symbol {
            'O' | 'o' | '*' => canvas.run(line.number, row, col, 1)?,
            '.' | '·' => {}
            '…' => col += 2,
            _ if symbol.is_whitespace() => continue,
            _ => {
                let cause = format!("unknown character '{}'; a cell is 'O', '*' or '.'", excerpt(&symbol.to_string()));
                return Err(Error::at(line.number, column, cause));
            }
        }
        col += 1;
    }
    Ok(col - left)
}

/// Lines that start with `!` are comments. A blank line inside the picture is a dead row.
pub fn read_plaintext(lines: &mut Lines<'_>, max_memory: u64) -> Result<Pattern> {
    let (mut canvas, mut row, mut frame) = (Canvas::new(max_memory), 0, None::<Rect>);
    while let Some(line) = lines.next_line()? {
        if line.text().trim_start().starts_with(['!', '#']) {
            continue;
        }
        let length = draw(&mut canvas, line, row, 0)?;
        let drawn = (length > 0).then(|| Rect::new(row, 0, 1, length as u64));
        frame = frame.into_iter().chain(drawn).reduce(Rect::union);
        row += i64::from(frame.is_some());
    }
    Ok(Pattern { frame, positioned: false, ..canvas.into_pattern() })
}

/// Life 1.05 has blocks of rows, each placed by `#P`. Life 1.06, the `listed` form, has a cell on each line.
pub fn read_life(lines: &mut Lines<'_>, listed: bool, check: CheckRule<'_>, max_memory: u64) -> Result<Pattern> {
    let (mut canvas, mut rule, mut left, mut row) = (Canvas::new(max_memory), None, 0, 0);
    while let Some(line) = lines.next_line()? {
        let text = line.text();
        let text = text.trim();
        if let Some(place) = text.strip_prefix("#P") {
            (left, row) = if place.is_empty() { (0, 0) } else { position(line.number, place)? };
        } else if let Some(name) = text.strip_prefix("#R") {
            rule = Some(check(line.number, name)?);
        } else if text.is_empty() || text.starts_with('#') {
            continue;
        } else if listed {
            let (col, row) = position(line.number, text)?;
            canvas.run(line.number, row, col, 1)?;
        } else {
            draw(&mut canvas, line, row, left)?;
            row += 1;
        }
    }
    Ok(Pattern { rule, ..canvas.into_pattern() })
}
