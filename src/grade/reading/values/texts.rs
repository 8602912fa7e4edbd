//! Text that is made from the input, such as a word reversed or a character that is worked out.

use std::collections::{BTreeMap, BTreeSet};

use super::Fact;
use super::page::{Line, NUMBERS, Page, PrintedText, Spans, shared_start};
use super::token::{Kind, Token};

/// Only so many lines of each run are searched for the wording that a line shares with them.
const MOST_COMPARED: usize = 40;

/// A line that changes, and how many tokens at its start and its end are wording.
struct Cut<'l> {
    line: &'l Line,
    start: usize,
    end: usize,
}

#[derive(Clone, Debug)]
pub struct Text {
    /// The wording before it.
    lead: String,
    /// What it is in each run, line by line; nothing in a run that lacks it.
    runs: Vec<Vec<String>>,
    /// Whether it is one character, which may be a comma or a space.
    is_character: bool,
    /// Whether it is a number with letters for digits, which may be in either case.
    is_code: bool,
}

fn keys(tokens: &[Token]) -> impl DoubleEndedIterator<Item = &str> {
    // A number may lead a text, as a line's own does, or be the text.
    tokens.iter().enumerate().map(|(at, token)| match token.key.as_str() {
        "an" => "a",
        _ if token.number().is_some() && tokens[at..].iter().any(Token::is_word) => NUMBERS,
        key => key,
    })
}

/// The lines of each run that change, each less the start and the end that most runs share.
fn cuts<'p>(page: &'p Page) -> Vec<Vec<Cut<'p>>> {
    let changing = |lines: &'p [Line]| lines.iter().filter(|line| !line.is_steady && !line.printed.is_prompt);
    let shared = |length: &dyn Fn(&Line) -> usize| {
        let best = page.runs.iter().filter_map(|lines| changing(lines).take(MOST_COMPARED).map(length).max());
        let mut best: Vec<usize> = best.collect();
        best.sort_unstable();
        best.get(best.len().saturating_sub(1) / 3).copied().unwrap_or(0)
    };
    let cut = |line: &'p Line| {
        let tokens = &line.tokens;
        let start = shared(&|other| shared_start(keys(tokens), keys(&other.tokens)));
        let end = shared(&|other| {
            shared_start(keys(&tokens[start..]).rev(), keys(other.tokens.get(start..).unwrap_or_default()).rev())
        });
        Cut { line, start, end }
    };
    page.runs.iter().map(|lines| changing(lines).map(cut).collect()).collect()
}

impl Cut<'_> {
    fn between(&self, start: usize, end: usize) -> &str {
        let Line { tokens, printed, .. } = self.line;
        let byte = |at: usize| tokens.get(at).map_or(printed.text.len(), |token| token.at);
        printed.text[byte(start)..byte(tokens.len() - end)].trim()
    }

    fn text(&self) -> &str {
        self.between(self.start, self.end)
    }

    fn tokens(&self) -> &[Token] {
        &self.line.tokens[self.start..self.line.tokens.len() - self.end]
    }

    fn lead(&self) -> String {
        keys(&self.line.tokens).take(self.start).collect::<Vec<_>>().join(" ")
    }
}

/// Whether `text` is made of the letters that were `given`, or has one letter for each of a line's.
fn is_made_from(text: &str, given: &[String]) -> bool {
    let letters = |text: &str| text.to_lowercase().chars().filter(|c| c.is_alphabetic()).collect::<Vec<_>>();
    let (own, all) = (letters(text), letters(&given.concat()));
    let shape = |text: &str| text.trim().chars().map(char::is_alphabetic).collect::<Vec<_>>();
    !own.is_empty()
        && (own.iter().all(|letter| all.contains(letter)) || given.iter().any(|line| shape(line) == shape(text)))
}

/// The solution's texts, and the tokens that hold them, by their run and their row.
pub fn texts(page: &Page, said: &[PrintedText]) -> (Vec<Text>, Spans) {
    let (cuts, mut groups) = (cuts(page), BTreeMap::<String, Vec<(usize, &Cut<'_>)>>::new());
    for (run, own) in cuts.iter().enumerate() {
        own.iter().for_each(|cut| groups.entry(cut.lead()).or_default().push((run, cut)));
    }
    let (mut texts, mut rows) = (Vec::new(), BTreeMap::new());
    for (lead, group) in groups {
        let distinct: BTreeMap<&str, (usize, &Cut<'_>)> = group.iter().map(|own| (own.1.text(), *own)).collect();
        let is_mark = |cut: &Cut<'_>| cut.tokens().iter().any(|token| token.kind == Kind::Mark);
        let is_character =
            distinct.keys().all(|text| text.chars().count() <= 1) && distinct.values().any(|(_, cut)| is_mark(cut));
        let is_made = |(text, (run, cut)): &(&&str, &(usize, &Cut<'_>))| {
            let has_number = |word: &str| word.trim_matches([',', '.', '$', '%']).parse::<f64>().is_ok();
            cut.tokens().iter().any(Token::is_word)
                && is_made_from(text, &said[*run].given)
                && !text.split_whitespace().any(has_number)
        };
        let holds = |text: &str, test: fn(&char) -> bool| text.chars().any(|c| test(&c));
        let is_code = distinct.keys().all(|text| !text.is_empty() && text.chars().all(|c| c.is_ascii_hexdigit()))
            && [char::is_ascii_digit as fn(&char) -> bool, char::is_ascii_alphabetic]
                .into_iter()
                .all(|test| distinct.keys().any(|text| holds(text, test)));
        let is_sentence = distinct.len() == 2 && group.len() > 3;
        if distinct.len() > 1
            && (is_character
                || is_code
                || !is_sentence && 3 * distinct.iter().filter(is_made).count() >= 2 * distinct.len())
        {
            let of_run =
                |run: usize| group.iter().filter(|own| own.0 == run).map(|(_, cut)| cut.text().to_owned()).collect();
            texts.push(Text { lead, runs: (0..said.len()).map(of_run).collect(), is_character, is_code });
            rows.extend(
                group
                    .iter()
                    .map(|(run, cut)| ((*run, cut.line.printed.row), cut.start..cut.line.tokens.len() - cut.end)),
            );
        }
    }
    (texts, rows)
}

impl Text {
    fn name(&self) -> &'static str {
        if self.is_character { "the character" } else { "the text" }
    }

    pub fn describe(&self) -> String {
        let lead: String = self.lead.chars().filter(|c| !c.is_control()).collect();
        let example = self.runs.iter().flatten().find(|text| !text.is_empty()).map_or("", String::as_str);
        let place = if lead.trim().is_empty() { String::new() } else { format!(" after \"{}\"", lead.trim()) };
        format!("{}{place}, such as \"{example}\"", self.name())
    }

    /// `text` without its spacing, and without what only parts or numbers a list's items.
    fn squeezed(&self, text: &str, wanted: &str) -> String {
        let is_layout = |c: char| !self.is_character && !wanted.contains(c) && ",;[]'\"".contains(c);
        let kept = text.chars().filter(|&c| !c.is_whitespace() && !is_layout(c));
        kept.map(|c| if self.is_code { c.to_ascii_uppercase() } else { c }).collect()
    }

    /// The lead under which `cuts` show `wanted`, and nothing else.
    fn shown_under(&self, wanted: &[String], cuts: &[Cut<'_>]) -> Option<String> {
        let whole = wanted.concat();
        let bare = |text: &str| self.squeezed(text, "");
        let is_it = |text: &str| {
            self.squeezed(text, &whole) == self.squeezed(&whole, &whole)
                || wanted.len() == 1 && whole.contains(", ") && bare(text) == bare(&whole)
        };
        let leads: BTreeSet<String> = cuts.iter().map(Cut::lead).collect();
        leads.into_iter().find(|lead| {
            let own: Vec<&Cut<'_>> = cuts.iter().filter(|cut| cut.lead() == *lead).collect();
            // What most runs share may still be part of the text.
            let holds = |cut: &&Cut<'_>| {
                (0..=cut.start).any(|start| {
                    (0..=cut.end)
                        .any(|end| is_it(cut.between(start, end)) && (!whole.is_empty() || cut.text().is_empty()))
                })
            };
            let items = own.iter().map(|cut| {
                cut.text().trim_start_matches(|c: char| !whole.contains(c) && "0123456789.):- ".contains(c))
            });
            own.iter().all(holds) && (wanted.len() == 1 || own.len() == 1)
                || own.len() > 1 && is_it(&items.collect::<String>())
        })
    }

    pub fn facts(&self, page: &Page, cases: &[usize]) -> Vec<Option<Fact>> {
        let cuts = cuts(page);
        let leads: Vec<Option<String>> =
            cuts.iter().zip(cases).map(|(own, &case)| self.shown_under(&self.runs[case], own)).collect();
        let usual =
            leads.iter().flatten().max_by_key(|lead| leads.iter().flatten().filter(|other| other == lead).count());
        let fact = |(run, &case): (usize, &usize)| {
            let (wanted, own) = (self.runs[case].join(" "), &cuts[run]);
            let holds_it = |line: &Line| !wanted.is_empty() && line.printed.text.contains(&wanted);
            if self.runs[case].is_empty() {
                return None;
            } else if leads[run].is_some() && leads[run].as_ref() == usual
                || wanted.is_empty() && own.is_empty() && usual.is_some_and(String::is_empty)
            {
                return Some(Fact::right());
            } else if !page.has_contrast {
                let is_last = page.runs[run].iter().any(|line| line.printed.text.trim_end().ends_with(&wanted));
                return Some(if is_last {
                    Fact::right()
                } else {
                    Fact::doubt(
                        format!("{} should be \"{wanted}\"; one output is too few to find yours", self.name()),
                        None,
                    )
                });
            }
            let should = format!("{} should be \"{wanted}\"", self.name());
            let given: Vec<&Cut<'_>> = own.iter().filter(|cut| usual.is_none_or(|lead| cut.lead() == *lead)).collect();
            let place = given.first().map(|cut| cut.line.place(cut.start));
            let shown = given.iter().take(8).map(|cut| cut.text()).collect::<Vec<_>>().join(" ");
            let message = if given.is_empty() {
                format!("{should}, and yours does not show it")
            } else {
                format!("{should}, and yours is \"{shown}\"")
            };
            // A program that has it somewhere on a line in every run may only word each line in its own way.
            let is_always_there = usual.is_none()
                && cuts.iter().zip(cases).all(|(own, &case)| {
                    let wanted = self.runs[case].join(" ");
                    own.iter().filter(|cut| cut.line.printed.text.contains(&wanted)).count() == 1
                        && own.len() == 1
                        && own[0].start == 0
                });
            Some(if leads[run].is_some() || is_always_there && own.iter().any(|cut| holds_it(cut.line)) {
                Fact::doubt(message, place)
            } else {
                Fact::wrong(message, place)
            })
        };
        cases.iter().enumerate().map(fact).collect()
    }
}
