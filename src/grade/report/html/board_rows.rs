//! Tells which lines look like rows of a board, so that a page can draw them as a grid. No mark depends on it.

/// A wider row is shown as a plain line.
const MAX_CELLS: usize = 62;
const MAX_DIGITS_IN_A_CELL: usize = 3;
/// Any other letter is taken for text.
const LETTERS_ON_BOARDS: &str = "XPOo";

pub struct Cell<'l> {
    pub text: &'l str,
    /// The number of characters in the line up to the cell's end.
    pub end: usize,
}

/// The cells of `line`, if it is a row of a board.
pub fn cells(line: &str) -> Option<Vec<Cell<'_>>> {
    let line = line.trim_end();
    // A blank cell is known only by its place, which a plain line keeps and a grid would lose.
    if line.contains("   ") {
        return None;
    }
    let texts: Vec<&str> = if line.contains(' ') { line.split_whitespace().collect() } else { characters(line) };
    if !(1..=MAX_CELLS).contains(&texts.len()) || !texts.iter().all(|text| is_cell(text)) {
        return None;
    }
    let mut cells = Vec::new();
    let mut byte_end = 0;
    for text in texts {
        byte_end += line[byte_end..].find(text)? + text.len();
        cells.push(Cell { text, end: line[..byte_end].chars().count() });
    }
    Some(cells)
}

/// Whether `line` is a row with a symbol in it. A row of numbers alone may be just numbers.
pub fn is_row_with_symbols(line: &str) -> bool {
    cells(line).is_some_and(|cells| cells.iter().any(|cell| cell.text.parse::<u32>().is_err()))
}

fn characters(line: &str) -> Vec<&str> {
    line.char_indices().map(|(at, c)| &line[at..at + c.len_utf8()]).collect()
}

fn is_cell(text: &str) -> bool {
    let is_symbol =
        text.chars().count() == 1 && (!text.contains(char::is_alphabetic) || LETTERS_ON_BOARDS.contains(text));
    let is_small_number = text.len() <= MAX_DIGITS_IN_A_CELL && text.bytes().all(|byte| byte.is_ascii_digit());
    is_symbol || is_small_number
}
