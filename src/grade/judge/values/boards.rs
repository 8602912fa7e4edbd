//! Boards and shapes: lines with no words, whose marks are the answer.

use std::cmp::Ordering;
use std::collections::BTreeSet;

use super::page::{Line, Page};
use super::value_outcome::{Likely, ValueOutcome, fault, quoted};
use crate::grade::reading::token::Token;
use crate::grade::reading::words_or_cells::has_word;
use crate::text::plural;

/// These part or frame the cells of a row, and are not cells.
const SEPARATORS: &str = "|,[]'";
const RULES: &str = "-=+_~─";
pub const NAME: &str = "the board";

/// The cells of one row, and the column of each.
#[derive(Clone, Debug, PartialEq, Eq)]
struct Row {
    text: String,
    cells: Vec<char>,
    columns: Vec<usize>,
}

#[derive(Clone, Debug)]
pub struct Board {
    symbols: BTreeSet<char>,
    by_case: Vec<Vec<Row>>,
}

impl Row {
    fn of(line: &Line) -> Self {
        let marks = line.text.chars().enumerate().filter(|(_, c)| !c.is_whitespace() && !SEPARATORS.contains(*c));
        let (columns, cells) = marks.unzip();
        Self { text: line.text.trim_end().to_owned(), cells, columns }
    }

    /// Whether some of its cells are further apart than the closest two of the board, which are `least_step` apart.
    fn has_gap(&self, least_step: usize) -> bool {
        self.columns.windows(2).any(|pair| pair[1] - pair[0] > least_step)
    }
}

fn could_be_a_row(line: &Line) -> bool {
    let cells = Row::of(line).cells;
    let is_ruled = cells.len() > 2 && cells.iter().all(|&cell| RULES.contains(cell));
    !has_word(&line.text) && !cells.is_empty() && !is_ruled && !line.is_prompt
}

/// The tokens of `line`, with all numbers alike.
fn pattern_of(line: &Line) -> Vec<&str> {
    line.tokens.iter().map(|token| if token.number().is_some() { "0" } else { token.key.as_str() }).collect()
}

/// Whether rows that stand together are drawn, and are not a table of numbers or a list of letters.
fn is_drawn(block: &[Line]) -> bool {
    let is_a_mark = |token: &Token| token.number().is_none() && !token.is_mark_in(",;|[]{}()'\"$€£%:");
    let rows_with_marks = block.iter().filter(|line| line.tokens.iter().any(is_a_mark)).count();
    let is_a_table = block.iter().all(|line| {
        line.tokens.iter().any(|token| token.number().is_some()) && pattern_of(line) == pattern_of(&block[0])
    });
    let are_letters =
        block.iter().all(|line| matches!(&line.tokens[..], [one] if one.is_word() && one.text.len() == 1));
    block.len() > 1 && 2 * rows_with_marks >= block.len() && !is_a_table && !are_letters
}

/// The column of every cell, counted from the leftmost.
fn columns_of(rows: &[Row]) -> Vec<usize> {
    let columns = rows.iter().flat_map(|row| &row.columns);
    let leftmost = columns.clone().min().copied().unwrap_or(0);
    columns.map(|column| column - leftmost).collect()
}

/// Whether the two boards have their cells in the same places, but for an even stretch.
fn has_same_spacing(wanted: &[Row], shown: &[Row]) -> bool {
    let wanted = columns_of(wanted);
    let shown = columns_of(shown);
    let wanted_width = wanted.iter().max().copied().unwrap_or(0);
    let shown_width = shown.iter().max().copied().unwrap_or(0);
    (wanted_width == 0) == (shown_width == 0)
        && wanted.iter().zip(&shown).all(|(wanted, shown)| wanted * shown_width == shown * wanted_width)
}

/// For each row, whether it starts to the left of the one above, under it or to its right, and whether it has a gap.
fn outline(rows: &[Row]) -> Vec<(Ordering, bool)> {
    let steps = rows.iter().flat_map(|row| row.columns.windows(2)).map(|pair| pair[1] - pair[0]);
    let least_step = steps.min().unwrap_or(1);
    let mut outline = Vec::new();
    for (number, row) in rows.iter().enumerate() {
        let above = &rows[number.saturating_sub(1)];
        outline.push((row.columns[0].cmp(&above.columns[0]), row.has_gap(least_step)));
    }
    outline
}

fn compare(wanted: &[Row], lines: &[&Line]) -> ValueOutcome {
    let shown: Vec<Row> = lines.iter().map(|line| Row::of(line)).collect();
    let fault_in_row = |at: usize| {
        let message = format!(
            "row {} of the board should be \"{}\", and yours is \"{}\"",
            at + 1,
            wanted[at].text,
            shown[at].text
        );
        fault(message, Some(lines[at].place(0)))
    };
    if let Some(at) = wanted.iter().zip(&shown).position(|(wanted, shown)| wanted.cells != shown.cells) {
        return ValueOutcome::Wrong(fault_in_row(at));
    }
    if wanted.len() != shown.len() {
        let message = format!("the board should have {}, and yours has {}", plural(wanted.len(), "row"), shown.len());
        return ValueOutcome::Wrong(fault(message, lines.get(wanted.len()).map(|line| line.place(0))));
    }
    if has_same_spacing(wanted, &shown) {
        return ValueOutcome::Right;
    }
    if let Some(at) = outline(wanted).iter().zip(outline(&shown)).position(|(wanted, shown)| *wanted != shown) {
        return ValueOutcome::Wrong(fault_in_row(at));
    }
    let at = wanted.iter().zip(&shown).position(|(wanted, shown)| wanted.text != shown.text).unwrap_or(0);
    let text = "The program's board has the right symbols, with other spaces between them. Is that right too?";
    ValueOutcome::ask(text.to_owned(), Likely::Unknown, fault_in_row(at))
}

/// Whether `lines`, which have other symbols than the `wanted` rows, cannot be that board under any other symbols: they
/// have as many cells, and two places that differ in the one are alike in the other.
fn is_another_board(wanted: &[Row], lines: &[&Line]) -> bool {
    let wanted: Vec<char> = wanted.iter().flat_map(|row| row.cells.clone()).collect();
    let shown: Vec<char> = lines.iter().flat_map(|line| Row::of(line).cells).collect();
    let pairs: BTreeSet<(char, char)> = wanted.iter().copied().zip(shown.iter().copied()).collect();
    let count_kinds = |cells: &[char]| cells.iter().collect::<BTreeSet<_>>().len();
    wanted.len() == shown.len() && pairs.len() > count_kinds(&shown)
}

impl Board {
    /// The solution's board, if it draws one. With `has_contrast`, one that never changes is only wording.
    pub fn learn(pages: &[Page], has_contrast: bool) -> Option<Self> {
        let blocks = pages.iter().flat_map(|page| page.lines.split(|line| !could_be_a_row(line)));
        let drawn = blocks.filter(|block| is_drawn(block)).flatten();
        let mut board = Self { symbols: drawn.flat_map(|line| Row::of(line).cells).collect(), by_case: Vec::new() };
        if board.symbols.iter().any(char::is_ascii_digit) {
            board.symbols.extend('0'..='9');
        }
        board.by_case = pages
            .iter()
            .map(|page| page.lines.iter().filter(|line| board.holds(line)).map(Row::of).collect())
            .collect();
        let changes = board.by_case.iter().any(|rows| *rows != board.by_case[0]);
        if !board.symbols.is_empty() && (changes || !has_contrast) { Some(board) } else { None }
    }

    fn holds(&self, line: &Line) -> bool {
        could_be_a_row(line) && Row::of(line).cells.iter().all(|cell| self.symbols.contains(cell))
    }

    pub fn remove_from(&self, pages: &mut [Page]) {
        for page in pages {
            page.lines.retain(|line| !self.holds(line));
        }
    }

    pub fn describe(&self) -> String {
        let symbols: Vec<String> = self.symbols.iter().take(16).map(char::to_string).collect();
        format!("{NAME}, which is made of {}", symbols.join(" "))
    }

    /// Whether `line` only decorates the output: every run has it, and it is far longer than a row could be.
    fn is_a_border(line: &Line, pages: &[Page], wanted: &[Row]) -> bool {
        let cells = Row::of(line).cells;
        let shortest_row = wanted.iter().map(|row| row.cells.len()).min().unwrap_or(0);
        cells.len() > 2 * shortest_row + 4
            && wanted.iter().all(|row| row.cells != cells)
            && pages.iter().all(|page| page.lines.iter().any(|other| other.text == line.text))
    }

    /// The outcome in `run`, unless neither the solution nor the program draws a board there.
    pub fn outcome(&self, pages: &[Page], run: usize) -> Option<ValueOutcome> {
        let page = &pages[run];
        let wanted = &self.by_case[page.case];
        let rows = page.lines.iter().filter(|line| could_be_a_row(line) && !Self::is_a_border(line, pages, wanted));
        let (held, others): (Vec<&Line>, Vec<&Line>) = rows.partition(|line| self.holds(line));
        if wanted.is_empty() && held.is_empty() {
            return None;
        }
        let outcome = compare(wanted, &held);
        let ValueOutcome::Wrong(fault) = &outcome else { return Some(outcome) };
        if held.len() >= wanted.len() {
            return Some(outcome);
        }
        let new_symbols: BTreeSet<char> = others.iter().flat_map(|line| Row::of(line).cells).collect();
        let text = if held.len() + others.len() >= wanted.len() {
            let symbols: String = new_symbols.difference(&self.symbols).collect();
            if is_another_board(wanted, &others) {
                return Some(outcome);
            }
            format!("The program draws the board with other symbols: {}. Is that right too?", quoted(&symbols))
        } else if wanted.iter().all(|row| page.lines.iter().any(|line| line.text.contains(row.text.trim())))
            && page.lines.iter().filter(|line| line.text.contains(|c| self.symbols.contains(&c))).count()
                >= wanted.len()
        {
            "The program prints the rows of the board beside other text. Is that right too?".to_owned()
        } else {
            return Some(outcome);
        };
        Some(ValueOutcome::ask(text, Likely::Unknown, fault.clone()))
    }
}
