//! Streams a board row by row. What only the whole board can tell (is the first line a title or a size? are
//! tabs spreadsheet cells?) is decided from the preview.

use super::cells::{Alphabet, Seen, read_pair};
use super::{Commas, Error, Line, Lines, Number, Result, is_title, numbers_in, plural};
use crate::board::Board;
use crate::simd::Level;

/// The most cells that a row may hold.
pub const MAX_ROW: usize = 1 << 24;

const SPACES_HINT: &str = "if the spaces are empty squares, use --empty ' '";

/// The rows of a board.
pub struct Rows<'l, 'a> {
    lines: &'l mut Lines<'a>,
    alphabet: Alphabet,
    level: Level,
    /// The size line's two numbers.
    size: Option<(Number, Number)>,
    tab_cells: bool,
    /// Whether the preview shows an empty square.
    shows_empty: bool,
    /// The line and width of the first row.
    first: Option<(u64, usize)>,
    count: u64,
    /// The full and empty characters last seen, for the fast path.
    pair: (u8, u8),
    /// The first blank line since the last row.
    blank: Option<u64>,
    /// The first space that might be a square.
    space: Option<(u64, usize)>,
    /// Blank lines of spaces, by length, which might be rows.
    spaced_blank: Option<(u64, usize)>,
    has_empty: bool,
    /// Whether the user has been told that an empty cell counts as a square.
    told_of_gap: bool,
}

/// The first line ahead that is not blank, with its number.
fn first_line(lines: &mut Lines<'_>) -> Result<Option<(u64, Vec<u8>)>> {
    while let Some(line) = lines.next_line()? {
        if !line.text().trim().is_empty() {
            return Ok(Some((line.number, line.bytes.to_vec())));
        }
    }
    Ok(None)
}

fn skip_title(lines: &mut Lines<'_>, alphabet: &Alphabet) -> Result<()> {
    let Some((number, bytes)) = first_line(&mut lines.preview()?)? else { return Ok(()) };
    let line = Line { number, bytes: &bytes };
    let is_value = numbers_in(line, Commas::Doubtful).is_ok_and(|numbers| !numbers.is_empty());
    if is_title(&line.text()) && !is_value && alphabet.read(line, false, &mut Vec::new()).is_err() {
        lines.skip_through(number)?;
        lines.note_title(number, &line.text());
    }
    Ok(())
}

/// Consumes the next line if it holds `count` numbers and is not the board's first row.
fn header(lines: &mut Lines<'_>, alphabet: &Alphabet, count: usize) -> Result<Option<Vec<Number>>> {
    let mut ahead = lines.preview()?;
    let Some((number, bytes)) = first_line(&mut ahead)? else { return Ok(None) };
    let line = Line { number, bytes: &bytes };
    // Longer lines are rows, and would be costly to split into numbers.
    let numbers = (bytes.len() < 4096).then(|| numbers_in(line, Commas::Doubtful).ok()).flatten();
    let Some(numbers) = numbers.filter(|numbers| numbers.len() == count) else { return Ok(None) };
    let mut cells = Vec::new();
    if alphabet.read(line, true, &mut cells).is_ok() && reads_as_row(line, cells.len(), &mut ahead, alphabet)? {
        return Ok(None);
    }
    drop(ahead);
    lines.skip_through(number)?;
    Ok(Some(numbers))
}

/// `1 0` and `2X2` are numbers and rows alike. They are rows when the lines under them are drawn the same way.
fn reads_as_row(line: Line<'_>, width: usize, ahead: &mut Lines<'_>, alphabet: &Alphabet) -> Result<bool> {
    let Some((number, bytes)) = first_line(ahead)? else { return Ok(true) };
    let mut cells = Vec::new();
    if alphabet.read(Line { number, bytes: &bytes }, true, &mut cells).is_err() || cells.len() != width {
        return Ok(false);
    }
    let has_digit = |bytes: &[u8]| bytes.iter().any(u8::is_ascii_digit);
    let (mut digits, mut only_x) = (has_digit(&bytes), bytes.iter().all(|&byte| byte == b'X'));
    while let Some(next) = ahead.next_line()? {
        digits |= has_digit(next.bytes);
        only_x &= next.bytes.iter().all(|&byte| byte == b'X');
    }
    let spaces_are_squares = alphabet.exact == Some(' ') && alphabet.counts;
    Ok(digits || only_x && line.bytes.contains(&b'X') || spaces_are_squares)
}

/// Skips a title, then consumes a line that holds one number and stands above a board.
pub fn leading_number(lines: &mut Lines<'_>, alphabet: &Alphabet) -> Result<Option<Number>> {
    skip_title(lines, alphabet)?;
    Ok(header(lines, alphabet, 1)?.and_then(|mut numbers| numbers.pop()))
}

/// Whether the preview shows an empty square, and whether its tabs part spreadsheet cells.
fn survey(lines: &mut Lines<'_>, alphabet: &Alphabet) -> Result<(bool, bool)> {
    let mut ahead = lines.preview()?;
    let (mut cells, mut fits, mut tabs) = (Vec::new(), true, false);
    while let Some(line) = ahead.next_line()? {
        if alphabet.read(line, false, &mut cells).is_ok_and(|seen| seen.empty.is_some() || seen.gap) {
            return Ok((true, false));
        }
        let has_tab = line.bytes.contains(&b'\t');
        tabs |= has_tab;
        fits &= !has_tab || alphabet.read(line, true, &mut cells).is_ok();
    }
    Ok((false, tabs && fits))
}

impl<'l, 'a> Rows<'l, 'a> {
    /// Starts on a board, skipping a title and taking in a size line.
    pub fn new(lines: &'l mut Lines<'a>, alphabet: Alphabet, level: Level) -> Result<Self> {
        skip_title(lines, &alphabet)?;
        Self::below_title(lines, alphabet, level)
    }

    /// Starts on a board where the place for a title has passed.
    pub fn below_title(lines: &'l mut Lines<'a>, mut alphabet: Alphabet, level: Level) -> Result<Self> {
        let size = header(lines, &alphabet, 2)?.map(|numbers| (numbers[0].clone(), numbers[1].clone()));
        alphabet.counts &= size.is_none();
        let (shows_empty, tab_cells) = survey(lines, &alphabet)?;
        Ok(Self {
            lines,
            alphabet,
            level,
            size,
            tab_cells,
            shows_empty,
            first: None,
            count: 0,
            pair: (b'*', b'*'),
            blank: None,
            space: None,
            spaced_blank: None,
            has_empty: false,
            told_of_gap: false,
        })
    }

    /// Whether the input is too long to be judged whole before anything is printed.
    pub fn is_long(&self) -> bool {
        self.lines.is_long()
    }

    /// Reads the next row into `cells`, 1 for full and 0 for empty. It gives `false` after the last row.
    pub fn next_row(&mut self, cells: &mut Vec<u8>) -> Result<bool> {
        while let Some(line) = self.lines.next_line()? {
            let (number, length) = (line.number, line.bytes.len());
            if self.blank.is_none() && self.first.is_some_and(|(_, width)| width == length) {
                cells.resize(length, 0);
                let pair = self.pair;
                if self.level.run(
                    #[inline(always)]
                    || read_pair(line.bytes, pair, cells),
                ) {
                    self.count += 1;
                    return Ok(true);
                }
            }
            let seen = self.alphabet.read(line, self.tab_cells, cells)?;
            if cells.is_empty() {
                self.blank = self.blank.or(self.first.map(|_| number));
                self.spaced_blank = seen.space.map(|_| (number, length)).or(self.spaced_blank);
                continue;
            }
            self.accept(number, cells.len(), seen)?;
            return Ok(true);
        }
        self.finish().map(|()| false)
    }

    /// Reads all the rows that are left.
    pub fn into_board(mut self) -> Result<Board> {
        let (mut all, mut cells) = (Vec::new(), Vec::new());
        while self.next_row(&mut cells)? {
            all.extend_from_slice(&cells);
        }
        let cols = self.first.map_or(1, |(_, width)| width);
        Ok(Board::from_fn(all.len() / cols, cols, |row, col| all[row * cols + col] == 1))
    }

    fn accept(&mut self, number: u64, width: usize, seen: Seen) -> Result<()> {
        self.space = self.space.or(seen.space.map(|column| (number, column)));
        self.has_empty |= seen.empty.is_some() || seen.gap;
        // Beside written squares, an empty cell may be a stray separator.
        if seen.gap && seen.empty.is_some() && !std::mem::replace(&mut self.told_of_gap, true) {
            self.lines.note(format!("line {number}: an empty cell is read as an empty square"));
        }
        let ascii = |symbol: Option<char>| symbol.filter(char::is_ascii).map(|symbol| symbol as u8);
        let empty = ascii(seen.empty).or((self.pair.0 != self.pair.1).then_some(self.pair.1));
        let full = ascii(seen.full).unwrap_or(self.pair.0);
        self.pair = (full, empty.unwrap_or(full));
        if self.tab_cells && seen.empty.is_some() {
            return Err(Error::on(number, "an empty square is written out here, but empty cells stood for them above"));
        }
        if width > MAX_ROW {
            return Err(Error::on(number, format!("too long: a line holds at most {MAX_ROW} cells")));
        }
        if let Some(blank) = self.blank {
            return Err(self.misshapen(blank, "a blank line between rows; give one board at a time".to_owned()));
        }
        let (first_line, first_width) = *self.first.get_or_insert((number, width));
        if width != first_width {
            let cause = format!("{}, but line {first_line} has {first_width}", plural(width, "cell"));
            return Err(self.misshapen(number, cause));
        }
        self.count += 1;
        Ok(())
    }

    /// A board drawn with spaces loses its shape when they are dropped, so the error says how to keep them.
    fn misshapen(&self, line: u64, cause: String) -> Error {
        let has_spaces = self.space.is_some() || self.spaced_blank.is_some();
        Error::on(line, if has_spaces && !self.shows_empty { format!("{cause}; {SPACES_HINT}") } else { cause })
    }

    fn finish(&self) -> Result<()> {
        let Some((_, width)) = self.first else {
            return Err(match (&self.size, self.spaced_blank) {
                (Some((rows, _)), _) => Error::on(rows.line, "a size line, but no board under it"),
                (None, Some(_)) => Error::new(format!("no input but spaces; {SPACES_HINT}")),
                (None, None) => Error::new(format!("no input: expected a board; {}", self.alphabet.hint)),
            });
        };
        let blank_row = self.spaced_blank.filter(|&(_, length)| length == width).map(|(line, _)| (line, 1));
        if let Some((line, column)) = self.space.or(blank_row).filter(|_| !self.has_empty) {
            let cause = format!("the board holds spaces but no empty square; {SPACES_HINT}, or else remove them");
            return Err(Error::at(line, column, cause));
        }
        match &self.size {
            Some((rows, cols)) if (rows.value(), cols.value()) != (Some(self.count), Some(width as u64)) => {
                let (rows_given, cols_given) = (super::excerpt(&rows.text), super::excerpt(&cols.text));
                let actual = format!("{} of {}", plural(self.count, "row"), plural(width, "cell"));
                Err(Error::on(
                    rows.line,
                    format!("the size line says {rows_given} by {cols_given}, but the board has {actual}"),
                ))
            }
            _ => Ok(()),
        }
    }
}
