//! Boards and shapes: lines with no words, whose marks are the answer.

use std::collections::BTreeSet;

use super::Fact;
use super::page::{Line, Page};
use super::token::Kind;
use crate::grade::reading::words_or_cells::has_word;
use crate::text::plural;

#[derive(Clone, Debug)]
pub struct Board {
    symbols: BTreeSet<char>,
    /// The rows of each run, as they were printed.
    runs: Vec<Vec<String>>,
}

fn cells(row: &str) -> Vec<char> {
    row.chars().filter(|c| !c.is_whitespace() && !"|,[]'".contains(*c)).collect()
}

fn could_be_a_row(line: &Line) -> bool {
    let cells = cells(&line.printed.text);
    let is_ruled = cells.len() > 2 && cells.iter().all(|c| "-=+_~─".contains(*c));
    !has_word(&line.printed.text) && !cells.is_empty() && !is_ruled && !line.printed.is_prompt
}

/// Whether rows that stand together are drawn, and are not a table of numbers with the same marks on each line.
fn is_drawn(block: &[Line]) -> bool {
    let has_marks = |line: &Line| line.tokens.iter().any(|token| token.number().is_none() && !token.is_separator());
    let is_table = block.iter().all(|line| line.has_numbers() && line.keys() == block[0].keys());
    let are_letters = block
        .iter()
        .all(|line| line.tokens.len() == 1 && line.tokens[0].kind == Kind::Word && line.tokens[0].text.len() == 1);
    block.len() > 1
        && 2 * block.iter().filter(|line| has_marks(line)).count() >= block.len()
        && !is_table
        && !are_letters
}

/// Whether each row starts to the left of the one above, under it or to the right.
fn slant<'r>(rows: impl Iterator<Item = &'r str>) -> Vec<std::cmp::Ordering> {
    let indents: Vec<usize> = rows.map(|row| row.len() - row.trim_start().len()).collect();
    indents.windows(2).map(|pair| pair[1].cmp(&pair[0])).collect()
}

impl Board {
    /// The solution's board, if it draws one that is not the same in every run.
    pub fn of(page: &Page) -> Option<Self> {
        let blocks = page.runs.iter().flat_map(|lines| lines.split(|line| !could_be_a_row(line)));
        let drawn = blocks.filter(|block| is_drawn(block)).flatten();
        let symbols = drawn.flat_map(|line| cells(&line.printed.text)).collect();
        let mut board = Self { symbols, runs: Vec::new() };
        if board.symbols.iter().any(char::is_ascii_digit) {
            board.symbols.extend('0'..='9');
        }
        let rows = |lines: &Vec<Line>| {
            lines.iter().filter(|line| board.holds(line)).map(|line| line.printed.text.clone()).collect()
        };
        let runs: Vec<Vec<String>> = page.runs.iter().map(rows).collect();
        let varies = runs.iter().any(|rows| *rows != runs[0]);
        (!board.symbols.is_empty() && (varies || !page.has_contrast)).then_some(Self { runs, ..board })
    }

    pub fn holds(&self, line: &Line) -> bool {
        could_be_a_row(line) && cells(&line.printed.text).iter().all(|cell| self.symbols.contains(cell))
    }

    pub fn describe(&self) -> String {
        format!("a board of {}", self.symbols.iter().take(16).map(char::to_string).collect::<Vec<_>>().join(" "))
    }

    fn compare(wanted: &[String], given: &[&Line]) -> Fact {
        let is_same =
            |at: &usize| wanted.get(*at).map(|row| cells(row)) == given.get(*at).map(|line| cells(&line.printed.text));
        let slants =
            (slant(wanted.iter().map(String::as_str)), slant(given.iter().map(|line| line.printed.text.as_str())));
        let (at, cause) = match (0..wanted.len().max(given.len())).find(|at| !is_same(at)) {
            Some(at) if at < wanted.len().min(given.len()) => (
                at,
                format!(
                    "row {} of the board should be \"{}\", and yours is \"{}\"",
                    at + 1,
                    wanted[at].trim(),
                    given[at].printed.text.trim()
                ),
            ),
            Some(at) => {
                (at, format!("the board should have {}, and yours has {}", plural(wanted.len(), "row"), given.len()))
            }
            None => match slants.0.iter().zip(&slants.1).position(|(own, its)| own != its) {
                Some(at) => (
                    at + 1,
                    format!("row {} of the board does not start where it should, under row {}", at + 2, at + 1),
                ),
                None => return Fact::right(),
            },
        };
        Fact::wrong(cause, given.get(at).map(|line| line.place(0)))
    }

    pub fn fact(&self, page: &Page, run: usize, case: usize) -> Option<Fact> {
        let (wanted, lines) = (&self.runs[case], &page.runs[run]);
        let given: Vec<&Line> = lines.iter().filter(|line| self.holds(line)).collect();
        // A line of stars that every run has may be a border, and so may one at either end where there is one run.
        let is_border = |line: &&Line| {
            let is_in = |others: &Vec<Line>| others.iter().any(|other| other.printed.text == line.printed.text);
            page.runs.iter().all(is_in)
                && cells(&line.printed.text).len()
                    > 2 * wanted.iter().map(|row| cells(row).len()).min().unwrap_or(0) + 4
                && !wanted.iter().any(|row| cells(row) == cells(&line.printed.text))
        };
        let fact = Self::compare(wanted, &given.iter().copied().filter(|line| !is_border(line)).collect::<Vec<_>>());
        let others: Vec<usize> =
            lines.iter().filter(|line| could_be_a_row(line)).map(|line| cells(&line.printed.text).len()).collect();
        if fact.fault.is_some()
            && given.len() < wanted.len()
            && others.iter().copied().eq(wanted.iter().map(|row| cells(row).len()))
        {
            return Some(Fact::doubt("its board has the right shape, but other symbols than the solution's", None));
        }
        Some(fact).filter(|fact| !wanted.is_empty() || fact.fault.is_some())
    }
}
