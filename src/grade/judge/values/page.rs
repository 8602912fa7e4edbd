//! What one run printed on the screen or in one file, as lines that could hold an answer.

use std::collections::BTreeSet;
use std::ops::Range;

use crate::grade::dialogue::Prompt;
use crate::grade::model::outcome::Place;
use crate::grade::reading::token::{self, Notation, Number, Token};
use crate::grade::reading::transcript::{END_OF_INPUT, End, Role, Transcript};
use crate::grade::reading::{english, escapes};

/// Stands for a null byte, which a terminal does not show.
const NULL_BYTE: &str = "␀";
/// A longer input is data, and its later lines are not looked for in the output.
const MOST_ECHOED_LINES: usize = 200;

#[derive(Clone, Debug)]
pub struct Line {
    pub text: String,
    /// Its line in the transcript, from 1.
    pub row: usize,
    /// Whether it asks for input, or is an entry of a menu that does.
    pub is_prompt: bool,
    /// Whether more of the case's input was typed after it.
    pub is_before_more_input: bool,
    /// The last line that was typed before it.
    pub last_typed: String,
    pub has_null_bytes: bool,
    /// Empty until [`Page::tokenized`] fills it.
    pub tokens: Vec<Token>,
}

/// A line of the input, said again.
pub struct Echo {
    /// Its number among [`Page::given`].
    pub given: usize,
    pub span: Range<usize>,
}

#[derive(Clone, Debug, Default)]
pub struct Page {
    /// The number of the case.
    pub case: usize,
    /// The arguments, the typed lines and the lines of the files that the run was given.
    pub given: Vec<String>,
    pub lines: Vec<Line>,
    /// What was printed before the first input, and so answers nothing.
    pub opening: BTreeSet<String>,
}

impl Line {
    /// The place of the byte at `offset`.
    pub fn place(&self, offset: usize) -> Place {
        (self.row, self.text[..self.text.floor_char_boundary(offset)].chars().count() + 1)
    }

    /// Its text with each number replaced by `#`, so that it is the same in every case.
    pub fn without_numbers(&self) -> String {
        let mut text = self.text.clone();
        for token in self.tokens.iter().rev().filter(|token| token.number().is_some()) {
            text.replace_range(token.span.clone(), "#");
        }
        text.trim().to_owned()
    }

    /// Whether the token at `at` stands in round brackets, as the rate does in "Tax (5%): 3.50".
    pub fn is_in_brackets(&self, at: usize) -> bool {
        let is_a_bracket = |token: &&Token| token.is_mark_in("()");
        self.tokens[..at].iter().rfind(is_a_bracket).is_some_and(|bracket| bracket.text == "(")
            && self.tokens[at..].iter().find(is_a_bracket).is_some_and(|bracket| bracket.text == ")")
    }

    /// Overwrites a part that has been accounted for. All else keeps its place.
    pub fn blank(&mut self, span: Range<usize>) {
        let spaces = " ".repeat(span.len());
        self.tokens.retain(|token| token.span.end <= span.start || token.span.start >= span.end);
        self.text.replace_range(span, &spaces);
    }
}

/// Whether the part of `text` at `span` is not glued to a longer word or number.
pub fn stands_alone(text: &str, span: &Range<usize>) -> bool {
    let part = &text[span.clone()];
    let is_glued_before =
        part.starts_with(char::is_alphanumeric) && text[..span.start].ends_with(char::is_alphanumeric);
    let is_glued_after = part.ends_with(char::is_alphanumeric) && text[span.end..].starts_with(char::is_alphanumeric);
    !is_glued_before && !is_glued_after
}

/// Where `part` stands alone in `text`.
pub fn spans_of(part: &str, text: &str) -> Vec<Range<usize>> {
    if part.is_empty() {
        return Vec::new();
    }
    text.match_indices(part).map(|(at, _)| at..at + part.len()).filter(|span| stands_alone(text, span)).collect()
}

/// How many of the last lines of `output` that are not blank ask for the `reply`: a prompt, and a menu above it.
fn count_prompt_lines(output: &str, reply: &str) -> usize {
    let lines: Vec<&str> = output.lines().filter(|line| !line.trim().is_empty()).collect();
    let Some(last) = lines.last() else { return 0 };
    let has_prompt = english::ends_with_prompt(output) && (last.contains(char::is_alphabetic) || last.contains('>'));
    let prompt_lines = usize::from(has_prompt);
    let Some(menu) = Prompt::read(output).menu.filter(|menu| menu.is_of_actions() || menu.has_key(reply)) else {
        return prompt_lines;
    };
    let above = lines[..lines.len() - prompt_lines].iter().rev();
    prompt_lines + above.take_while(|line| menu.has_entry_on(line)).count()
}

impl Page {
    /// The screen of a run. If `answers_typed_input`, the answer starts after the first of the case's lines.
    pub fn of_screen(case: usize, given: Vec<String>, transcript: &Transcript, answers_typed_input: bool) -> Self {
        let moves: Vec<usize> =
            (0..transcript.turns.len()).filter(|&at| matches!(transcript.turns[at].role, Role::Move(_))).collect();
        let opening_turns = if answers_typed_input { moves.first().map_or(usize::MAX, |first| first + 1) } else { 0 };
        let mut page = Self { case, given, ..Self::default() };
        let mut row = 0;
        let mut last_typed = "";
        for (turn_number, output) in transcript.said().enumerate() {
            let output = escapes::without(&output.replace('\0', NULL_BYTE));
            let reply = transcript.turns.get(turn_number).map(|turn| turn.typed.as_str());
            let prompt_lines = match reply {
                Some(END_OF_INPUT) if output.ends_with('\n') && turn_number == 0 => 0,
                Some(reply) => count_prompt_lines(&output, reply),
                None if transcript.end == End::Left => count_prompt_lines(&output, ""),
                None => 0,
            };
            let mut lines_left = output.lines().filter(|line| !line.trim().is_empty()).count();
            for text in output.split('\n') {
                row += 1;
                if text.trim().is_empty() {
                    continue;
                }
                if turn_number < opening_turns {
                    page.opening.insert(text.trim().to_owned());
                } else {
                    page.lines.push(Line {
                        text: text.replace(NULL_BYTE, ""),
                        row,
                        is_prompt: lines_left <= prompt_lines,
                        is_before_more_input: moves.last().is_some_and(|&last| turn_number <= last),
                        last_typed: last_typed.to_owned(),
                        has_null_bytes: text.contains(NULL_BYTE),
                        tokens: Vec::new(),
                    });
                }
                lines_left -= 1;
            }
            last_typed = reply.unwrap_or_default();
        }
        page
    }

    /// A file that a run wrote, which is shown below `rows_above` lines.
    pub fn of_file(case: usize, given: Vec<String>, text: &str, rows_above: usize) -> Self {
        let mut page =
            Self::of_screen(case, given, &Transcript { tail: text.to_owned(), ..Transcript::default() }, false);
        for line in &mut page.lines {
            line.row += rows_above;
        }
        page
    }

    pub fn tokenized(mut self, notation: Notation) -> Self {
        for line in &mut self.lines {
            line.tokens = token::tokens(&line.text, notation);
        }
        self
    }

    /// The numbers that the run was given, in order.
    pub fn given_numbers(&self) -> Vec<Number> {
        self.given.iter().flat_map(|line| numbers_in(line)).collect()
    }

    /// Where `line` repeats a line of the input that is not just numbers, and which of those that is.
    pub fn echoes_on(&self, line: &Line) -> Vec<Echo> {
        let mut echoes: Vec<Echo> = Vec::new();
        for (given, text) in self.given.iter().map(|text| text.trim()).enumerate().take(MOST_ECHOED_LINES) {
            if text.split_whitespace().all(|word| word.parse::<f64>().is_ok()) {
                continue;
            }
            for span in spans_of(text, &line.text) {
                let is_a_sign = text == "-" && line.text[span.end..].starts_with(|next: char| next.is_ascii_digit());
                let overlaps = echoes.iter().any(|echo| echo.span.start < span.end && span.start < echo.span.end);
                if !is_a_sign && !overlaps {
                    echoes.push(Echo { given, span });
                }
            }
        }
        echoes.sort_by_key(|echo| echo.span.start);
        echoes
    }

    /// The lines that are no prompts.
    pub fn statements(&self) -> impl Iterator<Item = &Line> {
        self.lines.iter().filter(|line| !line.is_prompt)
    }
}

pub fn numbers_in(typed: &str) -> Vec<Number> {
    token::tokens(typed, Notation::Lists).iter().filter_map(Token::number).cloned().collect()
}

/// Whether `pages` come from more than one input, so that what they share can be told from what changes.
pub fn have_contrast(pages: &[Page]) -> bool {
    pages.iter().any(|page| page.given != pages[0].given)
}

/// Drops what a program prints before any input and then again unchanged, such as its menu. A line that comes again
/// with other numbers, such as a balance, stays.
pub fn drop_repeated_opening(pages: &mut [Page]) {
    let mut changing = BTreeSet::new();
    for page in pages.iter() {
        let new_lines = page.lines.iter().filter(|line| !page.opening.contains(line.text.trim()));
        changing.extend(new_lines.map(|line| without_digits(&line.text)));
    }
    for Page { lines, opening, .. } in pages {
        lines.retain(|line| !opening.contains(line.text.trim()) || changing.contains(&without_digits(&line.text)));
    }
}

fn without_digits(text: &str) -> String {
    text.trim().replace(|c: char| c.is_ascii_digit(), "")
}

/// Takes the dash out of `:-` where a program uses that as punctuation, which shows when no number follows it.
pub fn drop_dashes_after_colons(pages: &mut [Page]) {
    let mut texts = pages.iter().flat_map(|page| page.lines.iter().map(|line| &line.text).chain(&page.opening));
    let is_punctuation = texts.any(|text| {
        text.split(":-").skip(1).any(|after| !after.starts_with(|c: char| c.is_ascii_digit() || "$€£.)".contains(c)))
    });
    if is_punctuation {
        for line in pages.iter_mut().flat_map(|page| &mut page.lines) {
            line.text = line.text.replace(":-", ": ");
        }
    }
}
