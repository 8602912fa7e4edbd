//! Lines that have the solution's very wording, but another fixed number or another word for an input. Those parts earn no
//! points, yet they say what a value is: "$10 bills: 3" is not "$1 bills: 3".

use super::numbers::table::{Content, Table};
use super::page::{Line, Page};
use super::value_outcome::{Likely, ValueOutcome, fault, quoted};
use super::words::statement::quotable;
use crate::grade::reading::english;
use crate::grade::reading::token::Token;

/// Only this many lines of a run are compared.
const MOST_LINES: usize = 100;

/// One word, number or repeated input of a line.
#[derive(Clone, Debug, PartialEq)]
enum Part {
    Word(String),
    /// It is `None` in the solution's line if it changes from case to case.
    Number(Option<f64>),
    Input(String),
}

#[derive(Clone, Debug)]
struct SolutionsLine {
    parts: Vec<Part>,
    text: String,
    /// The line with nothing in it that differs between the cases.
    quotable: String,
}

/// The solution's lines in each case.
#[derive(Clone, Debug, Default)]
pub struct SolutionsLines(Vec<Vec<SolutionsLine>>);

/// The parts of `line`. `is_fixed` says whether the number at a position among its tokens is kept.
fn parts_of(page: &Page, line: &Line, is_fixed: impl Fn(usize) -> bool) -> Vec<Part> {
    let echoes = page.echoes_on(line);
    let part_of = |(at, token): (usize, &Token)| match echoes.iter().find(|echo| echo.span.contains(&token.span.start))
    {
        Some(echo) => {
            (echo.span.start == token.span.start).then(|| Part::Input(line.text[echo.span.clone()].to_owned()))
        }
        None if token.names_something() => Some(Part::Word(token.key.clone())),
        None => token.number().map(|number| {
            // The dash of "per-100" is a hyphen.
            let follows_a_letter = line.text[..token.span.start].ends_with(char::is_alphabetic);
            Part::Number(is_fixed(at).then_some(if follows_a_letter { number.value.abs() } else { number.value }))
        }),
    };
    line.tokens.iter().enumerate().filter_map(part_of).collect()
}

impl SolutionsLine {
    fn has_the_wording_of(&self, parts: &[Part]) -> bool {
        self.parts.len() == parts.len()
            && self.parts.iter().zip(parts).all(|pair| match pair {
                (Part::Number(_), Part::Number(_)) | (Part::Input(_), _) => true,
                (wanted, shown) => wanted == shown,
            })
    }

    /// The first of its parts that is another in `parts`, which have its wording.
    fn altered_in(&self, parts: &[Part]) -> Option<&Part> {
        let mut pairs = self.parts.iter().zip(parts);
        let is_altered = |pair: &(&Part, &Part)| match pair {
            (Part::Number(None), _) => false,
            (Part::Input(input), Part::Word(key)) => english::key(input) != *key,
            (wanted, shown) => wanted != shown,
        };
        pairs.find(is_altered).map(|(wanted, _)| wanted)
    }
}

impl SolutionsLines {
    pub fn learn(table: &Table<'_>) -> Self {
        let mut by_case = Vec::new();
        for (page, row) in table.pages.iter().zip(&table.rows) {
            let mut lines = Vec::new();
            for (number, line) in page.lines.iter().enumerate().filter(|(_, line)| !line.is_prompt).take(MOST_LINES) {
                let is_fixed = |token: usize| {
                    let cell = row.binary_search_by_key(&(number, token), |cell| (cell.line, cell.token));
                    cell.is_ok_and(|at| matches!(table.content(&row[at]), Content::Wording | Content::Unchanging))
                };
                let parts = parts_of(page, line, is_fixed);
                if parts.iter().any(|part| matches!(part, Part::Word(_))) {
                    lines.push(SolutionsLine { parts, text: line.text.clone(), quotable: quotable(page, line) });
                }
            }
            by_case.push(lines);
        }
        Self(by_case)
    }

    /// A question, if `page` has as many lines of some wording as the solution does, and yet lacks one of them.
    pub fn question_about(&self, page: &Page) -> Option<ValueOutcome> {
        let wanted_lines = self.0.get(page.case)?;
        let shown: Vec<(&Line, Vec<Part>)> =
            page.statements().take(MOST_LINES).map(|line| (line, parts_of(page, line, |_| true))).collect();
        wanted_lines.iter().find_map(|wanted| {
            let twins: Vec<_> = wanted_lines.iter().filter(|other| wanted.has_the_wording_of(&other.parts)).collect();
            let alike: Vec<_> = shown.iter().filter(|(_, parts)| wanted.has_the_wording_of(parts)).collect();
            if alike.len() != twins.len() || alike.iter().any(|(_, parts)| wanted.altered_in(parts).is_none()) {
                return None;
            }
            let (line, parts) = alike[twins.iter().position(|twin| std::ptr::eq(*twin, wanted))?];
            let difference = match wanted.altered_in(parts)? {
                Part::Number(Some(number)) => format!("has another number where the solution always has {number}"),
                _ => "has another word than the input that the solution repeats there".to_owned(),
            };
            let text = format!("In {}, the program {difference}. Is that right too?", quoted(&wanted.quotable));
            let message = format!("it should say {}, and yours says {}", quoted(&wanted.text), quoted(&line.text));
            Some(ValueOutcome::ask(text, Likely::No, fault(message, Some(line.place(0)))))
        })
    }
}
