//! What a program says in words, with the cases in which it says it.

use std::collections::BTreeMap;

use super::negation;
use crate::grade::judge::values::page::{self, Line, Page};
use crate::grade::model::outcome::Place;
use crate::grade::reading::token::{Token, TokenKind};

/// These marks can be an answer, as in "B+" and "3 < 5".
const SIGNS: &str = "+-<>=";
/// These marks come and go with the numbers and the length of a list.
const PUNCTUATION: &str = ".,:;!?'\"[]{}$€£%|";

/// One or more sentences, without their numbers and their echoes.
#[derive(Clone, Debug)]
pub struct Statement {
    /// As it is quoted, with `#` for a number and `…` for an echo.
    pub text: String,
    pub tokens: Vec<Token>,
    /// How often each run has it.
    pub counts: Vec<usize>,
    /// For each run, where it first comes.
    pub first: Vec<Option<Sighting>>,
    /// Whether it is always a prompt.
    pub is_prompt: bool,
    /// Whether it is always followed by more input.
    pub is_before_more_input: bool,
}

#[derive(Clone, Debug)]
pub struct Sighting {
    /// The number of its line in the page.
    pub line: usize,
    pub place: Place,
    /// That line as it was printed.
    pub text: String,
    /// The inputs that the line repeats, in its order.
    pub inputs: Vec<String>,
    pub numbers: usize,
}

/// Whether the token at `at` can be part of an answer. "I" is a word for nothing, unless it stands last.
pub fn is_meaningful(tokens: &[Token], at: usize) -> bool {
    let token = &tokens[at];
    let is_a_numeral = token.text == "I" && !tokens.get(at + 1).is_some_and(Token::is_word);
    let is_a_symbol = token.kind == TokenKind::Mark
        && (token.is_mark_in(SIGNS) || !token.text.is_ascii() && !token.is_mark_in(PUNCTUATION));
    // "A score of 85 is a B" starts with an article.
    let is_an_article = token.text == "A"
        && at == 0
        && tokens.get(1).is_some_and(Token::is_word)
        && tokens[1..].iter().any(|later| later.text.len() == 1 && later.text.starts_with(char::is_uppercase));
    token.names_something() && !is_an_article || is_a_numeral || is_a_symbol
}

/// The tokens of `line` that are no numbers and no echoes.
pub fn spoken_tokens(page: &Page, line: &Line) -> Vec<Token> {
    let echoes = page.echoes_on(line);
    let is_spoken =
        |token: &&Token| token.number().is_none() && echoes.iter().all(|echo| !echo.span.contains(&token.span.start));
    line.tokens.iter().filter(is_spoken).cloned().collect()
}

/// `line` with `#` for each number and `…` for each echo.
pub fn quotable(page: &Page, line: &Line) -> String {
    let mut parts: Vec<_> = page.echoes_on(line).into_iter().map(|echo| (echo.span, "…")).collect();
    for token in line.tokens.iter().filter(|token| token.number().is_some()) {
        if parts.iter().all(|(span, _)| span.end <= token.span.start || token.span.end <= span.start) {
            parts.push((token.span.clone(), "#"));
        }
    }
    parts.sort_by_key(|(span, _)| std::cmp::Reverse(span.start));
    let mut text = line.text.clone();
    for (span, mark) in parts {
        text.replace_range(span, mark);
    }
    text.split_whitespace().collect::<Vec<_>>().join(" ")
}

fn sighting(page: &Page, number: usize) -> Sighting {
    let line = &page.lines[number];
    let given = page.given_numbers();
    let mut inputs: Vec<(usize, String)> =
        page.echoes_on(line).into_iter().map(|echo| (echo.span.start, line.text[echo.span].to_owned())).collect();
    for token in &line.tokens {
        if let Some(shown) = token.number().filter(|shown| given.iter().any(|input| input.value == shown.value)) {
            inputs.push((token.span.start, shown.value.to_string()));
        }
    }
    inputs.sort();
    Sighting {
        line: number,
        text: line.text.clone(),
        place: line.place(line.text.len() - line.text.trim_start().len()),
        inputs: inputs.into_iter().map(|(_, input)| input).collect(),
        numbers: page::numbers_in(&line.text).len(),
    }
}

/// Each different line of `pages` as a statement, in the order in which they first come.
pub fn sentences(pages: &[Page]) -> Vec<Statement> {
    let mut all: Vec<Statement> = Vec::new();
    let mut index_of = BTreeMap::new();
    for (run, page) in pages.iter().enumerate() {
        for (number, line) in page.lines.iter().enumerate() {
            let tokens = spoken_tokens(page, line);
            let key: Vec<String> =
                tokens.iter().filter(|token| !token.is_mark_in(PUNCTUATION)).map(|token| token.key.clone()).collect();
            if key.is_empty() {
                continue;
            }
            // The entry "2. Inches" of a menu is not the result "12 inches".
            let is_an_entry = line.is_prompt && line.tokens[0].number().is_some();
            let index = *index_of.entry((key, is_an_entry)).or_insert(all.len());
            if index == all.len() {
                all.push(Statement {
                    text: quotable(page, line),
                    tokens,
                    counts: vec![0; pages.len()],
                    first: vec![None; pages.len()],
                    is_prompt: true,
                    is_before_more_input: true,
                });
            }
            let statement = &mut all[index];
            statement.counts[run] += 1;
            statement.first[run].get_or_insert_with(|| sighting(page, number));
            statement.is_prompt &= line.is_prompt;
            statement.is_before_more_input &= line.is_before_more_input;
        }
    }
    all
}

/// Joins the sentences that always come together, since another program may say all that in one.
pub fn merged(sentences: Vec<Statement>) -> Vec<Statement> {
    let mut all: Vec<Statement> = Vec::new();
    for sentence in sentences {
        let together =
            all.iter_mut().find(|known| known.counts == sentence.counts && known.is_prompt == sentence.is_prompt);
        let Some(known) = together else {
            all.push(sentence);
            continue;
        };
        known.text = format!("{} / {}", known.text, sentence.text);
        known.tokens.push(Token { kind: TokenKind::Mark, text: ".".to_owned(), key: ".".to_owned(), span: 0..0 });
        known.tokens.extend(sentence.tokens);
        known.is_before_more_input &= sentence.is_before_more_input;
    }
    all
}

impl Statement {
    pub fn is_a_refusal(&self) -> bool {
        negation::is_a_refusal(&self.tokens)
    }

    pub fn is_in(&self, run: usize) -> bool {
        self.counts[run] > 0
    }

    /// How a student is shown it: its first line as `run` printed it, if its text has a mark in place of something.
    pub fn as_printed_in(&self, run: usize) -> &str {
        self.first[run].as_ref().filter(|_| self.text.contains(['#', '…'])).map_or(&self.text, |first| &first.text)
    }

    pub fn runs(&self) -> impl Iterator<Item = usize> {
        (0..self.counts.len()).filter(|&run| self.is_in(run))
    }

    /// Whether every run has it equally often.
    pub fn is_steady(&self) -> bool {
        self.counts.iter().all(|count| *count == self.counts[0])
    }

    /// The keys of its meaningful tokens.
    pub fn words(&self) -> Vec<&str> {
        (0..self.tokens.len())
            .filter(|&at| is_meaningful(&self.tokens, at))
            .map(|at| self.tokens[at].key.as_str())
            .collect()
    }

    /// Its [`words`](Self::words) on each of its lines, which are several if it is [`merged`].
    pub fn words_by_line(&self) -> Vec<Vec<&str>> {
        let mut lines = vec![Vec::new()];
        for (at, token) in self.tokens.iter().enumerate() {
            match lines.last_mut() {
                Some(line) if is_meaningful(&self.tokens, at) => line.push(token.key.as_str()),
                _ if token.span.is_empty() => lines.push(Vec::new()),
                _ => {}
            }
        }
        lines
    }

    pub fn ever_comes_with(&self, other: &Self) -> bool {
        self.runs().any(|run| other.is_in(run))
    }

    pub fn is_ever_repeated(&self) -> bool {
        self.counts.iter().any(|count| *count > 1)
    }
}
