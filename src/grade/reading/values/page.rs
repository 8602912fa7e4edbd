//! All that one program said in all its runs, as lines that are sorted into families by their wording.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

use super::token::{Kind, Notation, Token};
use super::vocabulary::is_filler;
use crate::grade::reading::escapes;
use crate::grade::reading::transcript::{END_OF_INPUT, End, Role, Transcript};

/// Stands for a number, or for several in a row, in a template.
pub const NUMBERS: &str = "\u{1}";
/// With more templates than this, they are data and not wording, and are not compared in pairs.
const MOST_TEMPLATES: usize = 400;

#[derive(Clone, Debug)]
pub struct Printed {
    pub text: String,
    /// Its line in the transcript, from 1.
    pub row: usize,
    pub is_prompt: bool,
}

/// What a run was given, and what it said that could answer that.
#[derive(Clone, Debug, Default)]
pub struct PrintedText {
    pub given: Vec<String>,
    pub lines: Vec<Printed>,
    /// Its questions.
    pub asked: String,
}

fn is_prompt(line: &str, is_open: bool) -> bool {
    let plain = line.trim().to_lowercase();
    let asks = ["enter ", "please ", "input ", "type ", "give "].iter().any(|start| plain.starts_with(start));
    line.contains(char::is_alphabetic) && (is_open || asks || plain.ends_with([':', '?', '>']))
}

impl PrintedText {
    /// A text that answers `given` as a whole.
    pub fn of_text(given: Vec<String>, text: &str) -> Self {
        Self::of(given, &Transcript { tail: text.to_owned(), ..Transcript::default() }, false)
    }

    /// With `after_input`, what comes before the first of the case's lines answers nothing.
    pub fn of(given: Vec<String>, transcript: &Transcript, after_input: bool) -> Self {
        let first = transcript.turns.iter().position(|turn| matches!(turn.role, Role::Move(_)));
        let skipped = if after_input { first.map_or(usize::MAX, |at| at + 1) } else { 0 };
        let (mut said, mut row) = (Self { given, ..Self::default() }, 0);
        for (at, text) in transcript.said().map(escapes::without).enumerate() {
            let turn = transcript.turns.get(at);
            let waits = turn.map_or(transcript.end == End::Left, |turn| turn.typed != END_OF_INPUT);
            let last = text.trim_end().matches('\n').count();
            for (number, line) in text.split('\n').enumerate() {
                row += 1;
                let is_prompt =
                    waits && number == last && is_prompt(line, !text[text.trim_end().len()..].contains('\n'));
                said.asked.extend(is_prompt.then(|| format!("{line}\n")));
                if at >= skipped && !line.trim().is_empty() {
                    said.lines.push(Printed { text: line.to_owned(), row, is_prompt });
                }
            }
        }
        said
    }
}

#[derive(Clone, Debug)]
pub struct Line {
    pub printed: Printed,
    pub tokens: Vec<Token>,
    /// Its tokens, with each row of numbers as one: their keys, and which tokens they are.
    pub template: Vec<(String, Range<usize>)>,
    pub family: usize,
    /// The part of `template` in which it differs from the rest of its family.
    pub middle: Range<usize>,
    /// Whether every run has just as many lines like it.
    pub is_steady: bool,
}

pub struct Page {
    pub runs: Vec<Vec<Line>>,
    /// The numbers that each run was given.
    pub given: Vec<Vec<f64>>,
    /// Whether its runs differ, so that wording can be told from values.
    pub has_contrast: bool,
}

fn template(tokens: &[Token]) -> Vec<(String, Range<usize>)> {
    let mut parts: Vec<(String, Range<usize>)> = Vec::new();
    let mut at = 0;
    while let Some(token) = tokens.get(at) {
        let start = at;
        at += 1;
        let is_between = |token: &Token| token.is_separator() || ["and", "or"].contains(&token.key.as_str());
        while let Some(gap) =
            tokens[at..].iter().position(|next| !is_between(next)).filter(|_| token.number().is_some())
            && tokens[at + gap].number().is_some()
        {
            at += gap + 1;
        }
        parts.push((if token.number().is_some() { NUMBERS.to_owned() } else { token.key.clone() }, start..at));
    }
    parts
}

impl Line {
    fn new(printed: Printed, tokens: Vec<Token>) -> Self {
        let template = template(&tokens);
        Self { printed, tokens, middle: 0..template.len(), template, family: 0, is_steady: false }
    }

    pub fn keys(&self) -> Vec<&str> {
        self.template.iter().map(|(key, _)| key.as_str()).collect()
    }

    pub fn has_numbers(&self) -> bool {
        self.tokens.iter().any(|token| token.number().is_some())
    }

    pub fn is_bare(&self) -> bool {
        self.has_numbers() && self.tokens.iter().all(|token| token.number().is_some() || token.is_separator())
    }

    pub fn middle_tokens(&self) -> Range<usize> {
        let start = |at: usize| self.template.get(at).map_or(self.tokens.len(), |(_, tokens)| tokens.start);
        start(self.middle.start)..start(self.middle.end)
    }

    /// Where one of its tokens stands in the transcript.
    pub fn place(&self, token: usize) -> (usize, usize) {
        let at = self.tokens.get(token).map_or(self.printed.text.len(), |token| token.at);
        (self.printed.row, self.printed.text[..at].chars().count() + 1)
    }
}

/// Some tokens of each of several lines, by their run and their row.
pub type Spans = BTreeMap<(usize, usize), Range<usize>>;

type Lexed = Vec<Vec<(Printed, Vec<Token>)>>;

/// Where the tokens of `text` stand together in `lines`.
fn occurrences(lines: &[(Printed, Vec<Token>)], text: &[Token]) -> Vec<(usize, usize)> {
    let within = |(line, (_, tokens)): (usize, &(Printed, Vec<Token>))| {
        let is_it = |own: &[Token]| own.iter().map(|token| &token.text).eq(text.iter().map(|token| &token.text));
        let places = tokens.windows(text.len().max(1)).enumerate().filter(|(_, own)| is_it(own));
        places.map(|(at, _)| (line, at)).collect::<Vec<_>>()
    };
    lines.iter().enumerate().flat_map(within).collect()
}

/// Marks a typed text that every run says again, as often as every run does.
fn mask_echoes(lexed: &mut Lexed, runs: &[PrintedText], notation: Notation) {
    const MOST_LINES: usize = 8;
    for at in 0..runs.iter().map(|run| run.given.len()).min().unwrap_or(0).min(MOST_LINES) {
        let texts: Vec<Vec<Token>> = runs.iter().map(|run| notation.tokens(&run.given[at])).collect();
        if runs.iter().all(|run| run.given[at] == runs[0].given[at]) || !texts.iter().flatten().any(Token::is_word) {
            continue;
        }
        let counts = lexed.iter().zip(&texts).filter(|(_, text)| !text.is_empty());
        let count = counts.map(|(lines, text)| occurrences(lines, text).len()).min().unwrap_or(0);
        for (lines, text) in lexed.iter_mut().zip(&texts).filter(|(_, text)| !text.is_empty()) {
            for _ in 0..count {
                let Some(&(line, start)) = occurrences(lines, text).first() else { break };
                let tokens = &mut lines[line].1;
                let echo = Token::echo(tokens[start].at);
                tokens.splice(start..start + text.len(), [echo]);
            }
        }
    }
}

/// A list of words and numbers on one line, as in `1 2 Fizz 4`, is read as if each had a line.
fn split_mixed_lists(lexed: &mut Lexed) {
    const LEAST_NUMBERS: usize = 6;
    let repeated = |tokens: &Vec<Token>| {
        let is_list = tokens.iter().filter(|token| token.number().is_some()).count() >= LEAST_NUMBERS
            && template(tokens).iter().any(|(_, tokens)| tokens.len() > 1)
            && tokens.iter().all(|token| token.kind != Kind::Mark || token.is_separator());
        let mut seen = BTreeSet::new();
        let again = tokens.iter().filter(|token| is_list && token.is_content() && !seen.insert(&token.key));
        again.map(|token| token.key.clone()).collect::<Vec<_>>()
    };
    let words: BTreeSet<String> = lexed.iter().flatten().flat_map(|(_, tokens)| repeated(tokens)).collect();
    for lines in lexed.iter_mut().filter(|_| !words.is_empty()) {
        let split = |(printed, tokens): (Printed, Vec<Token>)| {
            if !tokens.iter().any(|token| words.contains(&token.key)) {
                return vec![(printed, tokens)];
            }
            tokens
                .into_iter()
                .filter(|token| !token.is_separator())
                .map(|token| (printed.clone(), vec![token]))
                .collect()
        };
        *lines = std::mem::take(lines).into_iter().flat_map(split).collect();
    }
}

pub fn shared_start<T: PartialEq>(one: impl IntoIterator<Item = T>, other: impl IntoIterator<Item = T>) -> usize {
    one.into_iter().zip(other).take_while(|(own, its)| own == its).count()
}

/// How many keys all of `templates` share at their starts, and then at their ends.
fn frame(templates: &[&Vec<String>]) -> (usize, usize) {
    let (first, all) = (templates[0], || templates.iter());
    let start = all().map(|own| shared_start(first, *own)).min().unwrap_or(0);
    let end = all().map(|own| shared_start(first[start..].iter().rev(), own[start..].iter().rev())).min();
    (start, end.unwrap_or(0))
}

/// Templates, each with how often each run has it.
type Counts = Vec<(Vec<String>, Vec<usize>)>;

fn is_steady(counts: &[usize]) -> bool {
    counts.iter().all(|count| *count == counts[0])
}

/// Sorts templates into families: those that take each other's place, and differ only in some words.
fn families(counts: &Counts) -> Vec<Vec<usize>> {
    let are_siblings = |(one, own): &(Vec<String>, Vec<usize>), (other, its): &(Vec<String>, Vec<usize>)| {
        let (start, end) = frame(&[one, other]);
        let holds_numbers = |keys: &[String]| keys[start..keys.len() - end].iter().any(|key| key == NUMBERS);
        let is_telling = |key: &String| key == NUMBERS || key.starts_with(char::is_alphabetic);
        let take_turns =
            own.iter().zip(its).all(|(own, its)| own * its == 0) || own.iter().chain(its).any(|count| *count > 1);
        // Rows that each have a name of their own come together, and in no fixed number.
        let are_rows = own != its
            && start + end + 1 == one.len()
            && one.len() == other.len()
            && own.iter().chain(its).sum::<usize>() <= 3;
        // With only a number in common, as in "Pass: 85" and "Fail: 40", one word must stand for another.
        let names = |keys: &[String]| {
            keys.iter()
                .filter(|key| key.starts_with(char::is_alphabetic) && !is_filler(key))
                .cloned()
                .collect::<Vec<_>>()
        };
        let is_framed =
            one[..start].iter().chain(&one[one.len() - end..]).any(|key| key.starts_with(char::is_alphabetic));
        let are_swapped = names(one).len() == 1 && names(other).len() == 1;
        !is_steady(own)
            && !is_steady(its)
            && (is_framed || are_swapped)
            && (take_turns && own != its || are_rows)
            && !holds_numbers(one)
            && !holds_numbers(other)
            && one[..start].iter().chain(&one[one.len() - end..]).any(is_telling)
    };
    let mut families: Vec<Vec<usize>> = Vec::new();
    for (at, template) in counts.iter().enumerate() {
        let is_kin = |family: &&mut Vec<usize>| {
            // Two labels that always come together, such as an area and a volume, are no choice of words.
            let is_pair = |other: &usize| counts[*other].1 == template.1 && template.1.iter().sum::<usize>() > 1;
            counts.len() <= MOST_TEMPLATES
                && family.iter().any(|other| are_siblings(&counts[*other], template))
                && !family.iter().any(is_pair)
        };
        match families.iter_mut().find(is_kin) {
            Some(family) => family.push(at),
            None => families.push(vec![at]),
        }
    }
    families
}

/// The templates of words that stand among the numbers of a list, and so are items of it.
fn listed(runs: &[Vec<Line>]) -> BTreeSet<Vec<String>> {
    const LEAST_ITEMS: usize = 4;
    let mut found = BTreeSet::new();
    for lines in runs {
        let bare: Vec<usize> = (0..lines.len()).filter(|&at| lines[at].is_bare()).collect();
        let gaps = bare.windows(2).filter(|pair| bare.len() >= LEAST_ITEMS && pair[1] - pair[0] <= 3);
        let items = gaps.flat_map(|pair| &lines[pair[0] + 1..pair[1]]);
        let items = items
            .filter(|line| !line.printed.is_prompt && line.tokens.len() <= 2 && line.tokens.iter().all(Token::is_word));
        found.extend(items.map(|line| line.keys().into_iter().map(str::to_owned).collect()));
    }
    found
}

impl Page {
    pub fn new(runs: &[PrintedText], notation: Notation, masks_echoes: bool) -> Self {
        let lex =
            |run: &PrintedText| run.lines.iter().map(|line| (line.clone(), notation.tokens(&line.text))).collect();
        let mut lexed: Lexed = runs.iter().map(lex).collect();
        if masks_echoes {
            mask_echoes(&mut lexed, runs, notation);
        }
        split_mixed_lists(&mut lexed);
        let numbers = |run: &PrintedText| {
            let tokens = run.given.iter().flat_map(|line| Notation::Parts.tokens(line));
            tokens.filter_map(|token| Some(token.number()?.value)).collect()
        };
        let lines = |lines: Vec<(Printed, Vec<Token>)>| {
            lines.into_iter().map(|(printed, tokens)| Line::new(printed, tokens)).collect()
        };
        let mut page = Self {
            runs: lexed.into_iter().map(lines).collect(),
            given: runs.iter().map(numbers).collect(),
            has_contrast: runs.iter().any(|run| run.given != runs[0].given),
        };
        page.sort_lines();
        page
    }

    /// Takes out the lines that something else has read.
    pub fn retain(&mut self, keeps: impl Fn(&Line) -> bool) {
        self.runs.iter_mut().for_each(|lines| lines.retain(&keeps));
        self.sort_lines();
    }

    /// Hides the tokens that something else has read, by their run and their row.
    pub fn mask(&mut self, read: &Spans) {
        for (run, lines) in self.runs.iter_mut().enumerate() {
            for line in lines {
                let Some(range) = read.get(&(run, line.printed.row)).filter(|range| range.end <= line.tokens.len())
                else {
                    continue;
                };
                let at = line.tokens.get(range.start).map_or(line.printed.text.len(), |token| token.at);
                line.tokens.splice(range.clone(), [Token::echo(at)]);
                *line = Line::new(line.printed.clone(), std::mem::take(&mut line.tokens));
            }
        }
        self.sort_lines();
    }

    fn sort_lines(&mut self) {
        let owned = |line: &Line| line.keys().into_iter().map(str::to_owned).collect::<Vec<_>>();
        let mut counts = BTreeMap::<Vec<String>, Vec<usize>>::new();
        for (run, lines) in self.runs.iter().enumerate() {
            lines
                .iter()
                .for_each(|line| counts.entry(owned(line)).or_insert_with(|| vec![0; self.runs.len()])[run] += 1);
        }
        let (counts, listed): (Counts, _) = (counts.into_iter().collect(), listed(&self.runs));
        let mut sorted = BTreeMap::new();
        for (family, members) in families(&counts).into_iter().enumerate() {
            let templates: Vec<&Vec<String>> = members.iter().map(|&at| &counts[at].0).collect();
            let (start, end) = if members.len() > 1 { frame(&templates) } else { (0, 0) };
            for (keys, counts) in members.into_iter().map(|at| &counts[at]) {
                sorted.insert(keys, (family, start..keys.len() - end, is_steady(counts) && !listed.contains(keys)));
            }
        }
        for line in self.runs.iter_mut().flatten() {
            (line.family, line.middle, line.is_steady) = sorted[&owned(line)].clone();
        }
    }
}
