//! Reads the cells of one row of a board.

use super::{Error, Line, MAX_ROW, Result, excerpt};

/// The characters that a board is drawn with.
#[derive(Clone, Copy, Debug)]
pub struct Alphabet {
    /// The characters of a full square.
    pub full: &'static str,
    /// The characters of an empty square.
    pub empty: &'static str,
    /// Whether `0` to `8` are empty squares too, as in a field that is already counted.
    pub counts: bool,
    /// The user's own empty square, in place of [`empty`](Self::empty). Rows are then taken exactly as they are.
    pub exact: Option<char>,
    /// How to describe the squares in an error.
    pub hint: &'static str,
}

/// What a row held besides its cells.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Seen {
    /// The column of the first space that might have been meant as a square.
    pub space: Option<usize>,
    /// An empty square that was written out.
    pub empty: Option<char>,
    pub full: Option<char>,
    /// Whether an empty spreadsheet cell stood for a square.
    pub gap: bool,
}

impl Alphabet {
    /// Whether `symbol` is a full square, an empty one, or (`None`) no square.
    fn square(&self, symbol: char) -> Option<bool> {
        let is_empty = match self.exact {
            Some(empty) => symbol == empty,
            None => self.empty.contains(symbol) || symbol == '·',
        };
        if is_empty || self.counts && matches!(symbol, '0'..='8') {
            return Some(false);
        }
        self.full.contains(symbol).then_some(true)
    }

    /// Reads `line` into `cells`, 1 for full and 0 for empty. With `tab_cells`, tabs part spreadsheet cells.
    pub(super) fn read(&self, line: Line<'_>, tab_cells: bool, cells: &mut Vec<u8>) -> Result<Seen> {
        let text = line.text();
        let loose = self.exact.is_none();
        let has_commas = loose && text.contains([',', ';']);
        let by_tabs = loose && tab_cells && !has_commas;
        let delimited = has_commas || by_tabs && text.contains('\t');
        let mut seen = Seen::default();
        // How many squares the current spreadsheet cell has held.
        let mut held = 0;
        cells.clear();
        for (column, symbol) in (1..).zip(text.chars()) {
            let (full, count) = match (self.square(symbol), symbol) {
                (Some(full), _) => (full, 1),
                (None, '…') if loose => (false, 3),
                (None, ',' | ';' | '\t') if delimited && (symbol == '\t') == by_tabs => {
                    seen.gap |= held == 0;
                    cells.extend((held == 0).then_some(0));
                    held = 0;
                    continue;
                }
                (None, '"' | '\t') if loose => continue,
                (None, _) if loose && symbol.is_whitespace() => {
                    seen.space = seen.space.or((!has_commas).then_some(column));
                    continue;
                }
                (None, _) => return Err(Error::at(line.number, column, self.unknown(symbol))),
            };
            held += count;
            if delimited && held > 1 {
                return Err(Error::at(line.number, column, "more than one square between two separators"));
            }
            cells.extend(std::iter::repeat_n(u8::from(full), count));
            if count == 1 {
                *(if full { &mut seen.full } else { &mut seen.empty }) = Some(symbol);
            } else {
                seen.empty = Some('.');
            }
            if cells.len() > MAX_ROW {
                break;
            }
        }
        if delimited && held == 0 {
            seen.gap = true;
            cells.push(0);
        }
        Ok(seen)
    }

    fn unknown(&self, symbol: char) -> String {
        let shown = excerpt(&symbol.to_string());
        match self.exact {
            _ if symbol == '\0' => "this is not text; save the file as UTF-8".to_owned(),
            Some(empty) => format!("unknown character '{shown}'; with --empty, a square is '*' or '{empty}'"),
            None => format!("unknown character '{shown}'; {}", self.hint),
        }
    }
}

/// The fast path: reads a row that holds only the two bytes given, and says whether it did.
#[inline(always)]
pub(super) fn read_pair(bytes: &[u8], (full, empty): (u8, u8), cells: &mut [u8]) -> bool {
    let mut other = 0;
    for (cell, &byte) in cells.iter_mut().zip(bytes) {
        *cell = u8::from(byte == full);
        other |= u8::from(byte != full) & u8::from(byte != empty);
    }
    other == 0
}
