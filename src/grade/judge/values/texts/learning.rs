//! Finds the texts in the solution's runs: what is left of a changing line without the start and the end that most
//! runs share, if that is made from the input.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

use super::text::{Text, TextKind};
use crate::grade::judge::values::numbers::quantity::Echoes;
use crate::grade::judge::values::page::{Line, Page};
use crate::grade::judge::values::words::negation::is_a_refusal;
use crate::grade::reading::token::{Notation, Token, tokens};

/// Only so many lines of each run are searched for the wording that a line shares with them.
const MOST_COMPARED: usize = 40;
const ROMAN_DIGITS: &str = "IVXLCDM";

/// A token, or a whole echo.
struct Piece {
    /// What it is compared by.
    key: String,
    span: Range<usize>,
}

/// A line that not every run has.
struct ChangingLine {
    number: usize,
    pieces: Vec<Piece>,
}

/// The part of a line that is not wording.
struct Middle {
    run: usize,
    line: usize,
    span: Range<usize>,
    text: String,
    /// The wording before it, as it is printed.
    lead: String,
}

/// Whether the token at `at` runs on into letters, as the 1 of "1A" does.
fn is_glued_to_a_word(line: &Line, at: usize) -> bool {
    line.text[line.tokens[at].span.end..].starts_with(char::is_alphabetic)
}

fn pieces_of(page: &Page, line: &Line, echoes: Echoes) -> Vec<Piece> {
    let mut echoed = if echoes == Echoes::AreOptional { page.echoes_on(line) } else { Vec::new() };
    let is_echoed = |token: &Token| echoed.iter().any(|echo| echo.span.contains(&token.span.start));
    // A line that holds nothing but input, such as one of some sorted names, is no sentence about it.
    if !line.tokens.iter().any(|token| token.is_word() && !is_echoed(token)) {
        echoed.clear();
    }
    let last_word = line.tokens.iter().rposition(Token::is_word).unwrap_or(0);
    let mut pieces: Vec<Piece> = Vec::new();
    for (at, token) in line.tokens.iter().enumerate() {
        match echoed.iter().find(|echo| echo.span.contains(&token.span.start)) {
            Some(echo) if pieces.last().is_some_and(|piece| piece.span == echo.span) => {}
            Some(echo) => pieces.push(Piece { key: format!("<input {}>", echo.given), span: echo.span.clone() }),
            // A number before a word may lead a text, as a line's own number does. A later one may be the text.
            None if token.number().is_some() && at < last_word && !is_glued_to_a_word(line, at) => {
                pieces.push(Piece { key: "<number>".to_owned(), span: token.span.clone() });
            }
            None => pieces.push(Piece { key: token.key.clone(), span: token.span.clone() }),
        }
    }
    pieces
}

fn changing_lines(pages: &[Page], echoes: Echoes) -> Vec<Vec<ChangingLine>> {
    let texts: Vec<BTreeSet<&str>> =
        pages.iter().map(|page| page.lines.iter().map(|line| line.text.trim()).collect()).collect();
    let mut runs = Vec::new();
    for page in pages {
        let mut changing = Vec::new();
        for (number, line) in page.lines.iter().enumerate() {
            if !line.is_prompt && !texts.iter().all(|run| run.contains(line.text.trim())) {
                changing.push(ChangingLine { number, pieces: pieces_of(page, line, echoes) });
            }
        }
        runs.push(changing);
    }
    runs
}

fn count_shared<'p>(one: impl Iterator<Item = &'p Piece>, other: impl Iterator<Item = &'p Piece>) -> usize {
    one.zip(other).take_while(|(one, other)| one.key == other.key).count()
}

/// The greatest `length` that two runs in three reach with some line.
fn shared_by_most(runs: &[Vec<ChangingLine>], length: impl Fn(&[Piece]) -> usize) -> usize {
    let of_run = |lines: &Vec<ChangingLine>| lines.iter().take(MOST_COMPARED).map(|line| length(&line.pieces)).max();
    let mut lengths: Vec<usize> = runs.iter().filter_map(of_run).collect();
    lengths.sort_unstable();
    lengths.get(lengths.len().saturating_sub(1) / 3).copied().unwrap_or(0)
}

/// How many of a line's `pieces` at its start, and how many at its end, are wording.
fn wording_around(pieces: &[Piece], runs: &[Vec<ChangingLine>]) -> (usize, usize) {
    let start = shared_by_most(runs, |other| count_shared(pieces.iter(), other.iter()));
    let end = shared_by_most(runs, |other| {
        count_shared(pieces[start..].iter().rev(), other.get(start..).unwrap_or_default().iter().rev())
    });
    (start, end)
}

/// Whether each of the changing lines is made of characters that its run was given, so that none has any wording.
fn are_all_from_the_input(runs: &[Vec<ChangingLine>], pages: &[Page]) -> bool {
    runs.iter().zip(pages).all(|(lines, page)| {
        let given = page.given.join(" ");
        lines.iter().all(|line| page.lines[line.number].text.trim().chars().all(|c| given.contains(c)))
    })
}

/// The middle of each changing line, grouped by the wording before it.
fn middles_by_lead(pages: &[Page], echoes: Echoes) -> BTreeMap<Vec<String>, Vec<Middle>> {
    let runs = changing_lines(pages, echoes);
    let has_wording = !are_all_from_the_input(&runs, pages);
    let mut groups = BTreeMap::<Vec<String>, Vec<Middle>>::new();
    for (run, lines) in runs.iter().enumerate() {
        for ChangingLine { number, pieces } in lines {
            let (start, end) = if has_wording { wording_around(pieces, &runs) } else { (0, 0) };
            let line = &pages[run].lines[*number].text;
            let span = match &pieces[start..pieces.len() - end] {
                [] => 0..0,
                middle => middle[0].span.start..middle[middle.len() - 1].span.end,
            };
            let lead_words = pieces[..start].iter().filter(|piece| !piece.key.starts_with('<'));
            let lead_words: Vec<&str> = lead_words.map(|piece| &line[piece.span.clone()]).collect();
            let lead = lead_words.join(" ").trim_end_matches([' ', ':', ',', '=']).to_owned();
            let middle = Middle { run, line: *number, text: line[span.clone()].to_owned(), span, lead };
            groups.entry(pieces[..start].iter().map(|piece| piece.key.clone()).collect()).or_default().push(middle);
        }
    }
    groups
}

/// Whether `text` is made of the letters that were `given`, or has one letter for each letter of a given line.
fn is_made_from(text: &str, given: &[String]) -> bool {
    let has_a_number =
        text.split_whitespace().any(|word| word.trim_matches([',', '.', '$', '%']).parse::<f64>().is_ok());
    let given_letters = given.concat().to_lowercase();
    let uses_given_letters =
        text.to_lowercase().chars().filter(|c| c.is_alphabetic()).all(|letter| given_letters.contains(letter));
    let has_given_shape =
        given.iter().any(|line| line.trim().chars().map(char::is_alphabetic).eq(text.chars().map(char::is_alphabetic)));
    let copies_a_line = given.iter().any(|line| line.contains(char::is_alphabetic) && line.len() == text.len());
    text.contains(char::is_alphabetic) && (uses_given_letters || has_given_shape) && (!has_a_number || copies_a_line)
}

/// The kind of text that `middles` are, if they are one.
fn kind_of(middles: &[Middle], pages: &[Page]) -> Option<TextKind> {
    let distinct: BTreeMap<&str, usize> = middles.iter().map(|middle| (middle.text.as_str(), middle.run)).collect();
    let characters = || distinct.keys().flat_map(|text| text.chars());
    if distinct.len() < 2 {
        return None;
    }
    if distinct.keys().all(|text| text.chars().count() <= 1) && characters().any(|c| !c.is_alphanumeric()) {
        return Some(TextKind::Character);
    }
    let is_hexadecimal = characters().all(|c| c.is_ascii_hexdigit())
        && characters().any(|c| c.is_ascii_digit())
        && characters().any(|c| c.is_ascii_alphabetic());
    let is_roman = characters().all(|c| ROMAN_DIGITS.contains(c)) && distinct.keys().any(|text| text.len() > 1);
    if (is_hexadecimal || is_roman) && !distinct.contains_key("") {
        return Some(TextKind::Numeral);
    }
    // Two wordings that take turns are two answers, even if the input happens to hold their letters.
    let is_a_choice = distinct.len() == 2 && middles.len() > 3;
    let made = distinct.iter().filter(|(text, run)| is_made_from(text, &pages[**run].given)).count();
    if !is_a_choice && 3 * made >= 2 * distinct.len() { Some(TextKind::Letters) } else { None }
}

/// Whether `middles` only repeat the input in its own order.
fn repeats_the_input(middles: &[Middle], pages: &[Page]) -> bool {
    (0..pages[middles[0].run].given.len()).any(|start| {
        middles.chunk_by(|one, next| one.run == next.run).all(|of_run| {
            let given = pages[of_run[0].run].given.get(start..).unwrap_or_default();
            of_run.len() <= given.len() && of_run.iter().zip(given).all(|(middle, line)| middle.text == line.trim())
        })
    })
}

/// Whether `middle` is a whole line that gives an earlier input again, as each line of a menu's list of names does.
fn is_an_earlier_input(middle: &Middle, pages: &[Page]) -> bool {
    let (page, text) = (&pages[middle.run], middle.text.as_str());
    let line = &page.lines[middle.line];
    line.text.trim() == text
        && text.contains(char::is_alphabetic)
        && line.last_typed.trim() != text
        && page.given.iter().any(|given| given.trim() == text)
}

/// Whether `middle` is a message such as "Invalid choice". A text that repeats or decodes a line of the input is none,
/// whatever it says.
fn is_an_error_message(middle: &Middle, pages: &[Page]) -> bool {
    let given = &pages[middle.run].given;
    let refuses = |text: &String| is_a_refusal(&tokens(text, Notation::Lists));
    let letter_count = |text: &String| text.chars().filter(|c| c.is_alphabetic()).count();
    let is_decoded =
        is_made_from(&middle.text, given) && given.iter().any(|line| letter_count(line) == letter_count(&middle.text));
    refuses(&middle.text) && !given.iter().any(refuses) && !is_decoded
}

/// The solution's texts, and the lines that held them by their run and number. The texts are blanked in `pages`.
pub fn take_texts(pages: &mut [Page], echoes: Echoes) -> (Vec<Text>, BTreeSet<(usize, usize)>) {
    let mut texts = Vec::new();
    let mut lines_with_text = BTreeSet::new();
    for mut middles in middles_by_lead(pages, echoes).into_values() {
        middles.retain(|middle| !is_an_error_message(middle, pages));
        let mut kind = kind_of(&middles, pages);
        if kind.is_none() {
            middles.retain(|middle| is_an_earlier_input(middle, pages));
            kind = kind_of(&middles, pages);
        }
        let Some(kind) = kind else { continue };
        let mut by_case = vec![Vec::new(); pages.len()];
        let mut line_by_case = vec![None; pages.len()];
        for middle in &middles {
            line_by_case[middle.run].get_or_insert(middle.line);
            by_case[middle.run].push(middle.text.clone());
            pages[middle.run].lines[middle.line].blank(middle.span.clone());
            lines_with_text.insert((middle.run, middle.line));
        }
        if echoes == Echoes::AreTheAnswer || !repeats_the_input(&middles, pages) {
            let name = if kind == TextKind::Character { "the character" } else { "the text" };
            texts.push(Text { name: name.to_owned(), kind, lead: middles[0].lead.clone(), line_by_case, by_case });
        }
    }
    (texts, lines_with_text)
}
