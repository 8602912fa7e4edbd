//! Finds boards whose squares hold names, which are too long to be read as symbols.

use std::collections::BTreeSet;
use std::sync::LazyLock;

use regex::Regex;

use super::characters::is_ruled;
use super::frame::Shape;
use crate::grade::regex;

/// Besides names, a row holds a mark for an empty square, and one or two for a square that is taken.
const MOST_OTHER_TEXTS: usize = 3;

/// One board.
pub struct Table {
    /// What each square shows, row by row.
    pub cells: Vec<String>,
    /// For each square, which of the names it holds.
    pub names: Vec<Option<usize>>,
    /// The text between it and the next board, or the end.
    pub after: String,
}

/// Whether `name` stands in `text` as a word, or its plural, in any letter case.
pub fn mentions(text: &str, name: &str) -> bool {
    let text = text.to_lowercase();
    let name = name.to_lowercase();
    text.match_indices(&name).any(|(at, _)| {
        let rest = &text[at + name.len()..];
        !text[..at].ends_with(char::is_alphabetic)
            && !rest.strip_prefix('s').unwrap_or(rest).starts_with(char::is_alphabetic)
    })
}

/// The index of the longest of `names` that `cell` mentions.
fn name_in(cell: &str, names: &[String]) -> Option<usize> {
    (0..names.len()).filter(|&index| mentions(cell, &names[index])).max_by_key(|&index| names[index].len())
}

/// The cells between the delimiters of `line`, which may also stand at either end of a row of `cols` squares.
fn delimited(line: &str, delimiter: char, cols: usize) -> Vec<&str> {
    let mut cells: Vec<&str> = line.split(delimiter).collect();
    cells.pop_if(|last| last.trim().is_empty());
    if cells.len() > cols && cells[0].trim().is_empty() {
        cells.remove(0);
    }
    cells
}

/// The cells of `line`, if it can be a row of `cols` squares.
fn read_row(line: &str, cols: usize, names: &[String]) -> Option<Vec<String>> {
    static BRACKETED: LazyLock<Regex> = LazyLock::new(|| regex(r"\[+[^\[\]]*\]+"));
    let splits: [Vec<&str>; 6] = [
        delimited(line, '|', cols),
        delimited(line, '\t', cols),
        delimited(line, ',', cols),
        BRACKETED.find_iter(line).map(|cell| cell.as_str()).collect(),
        line.split_whitespace().collect(),
        line.split("  ").filter(|cell| !cell.trim().is_empty()).collect(),
    ];
    for split in splits.iter().filter(|split| split.len() == cols) {
        let cells: Vec<String> = split.iter().map(|cell| cell.trim().to_owned()).collect();
        let other_texts: BTreeSet<&String> = cells.iter().filter(|cell| name_in(cell, names).is_none()).collect();
        if other_texts.len() <= MOST_OTHER_TEXTS {
            return Some(cells);
        }
    }
    None
}

/// Whether `line` is a border. Dashes with spaces between them may be a row of empty squares.
fn is_border(line: &str) -> bool {
    is_ruled(line) && (line.contains('+') || !line.trim().contains([' ', '\t']))
}

/// The boards in `text`. The first holds some of the `names`.
pub fn tables(text: &str, (rows, cols): Shape, names: &[String]) -> Vec<Table> {
    let mut tables: Vec<Table> = Vec::new();
    let mut cells = Vec::new();
    // The lines since the last board, and how many bytes of them are surely not rows of the next one.
    let mut since_last = String::new();
    let mut prose_length = 0;
    for line in text.lines().filter(|line| !line.trim().is_empty() && !is_border(line)) {
        since_last += line;
        since_last.push('\n');
        match read_row(line, cols, names) {
            Some(row) => cells.extend(row),
            None => {
                cells.clear();
                prose_length = since_last.len();
            }
        }
        if cells.len() < rows * cols {
            continue;
        }
        if let Some(last) = tables.last_mut() {
            last.after = since_last[..prose_length].to_owned();
        }
        since_last.clear();
        prose_length = 0;
        let names = cells.iter().map(|cell| name_in(cell, names)).collect();
        let table = Table { cells: std::mem::take(&mut cells), names, after: String::new() };
        if !tables.is_empty() || table.names.iter().any(Option::is_some) {
            tables.push(table);
        }
    }
    if let Some(last) = tables.last_mut() {
        last.after = since_last;
    }
    tables
}
