//! Looks for one of the solution's texts in a program's runs. It must stand in the same wording in each.

use std::collections::BTreeSet;
use std::ops::Range;
use std::sync::LazyLock;

use regex::Regex;

use super::text::{Text, TextKind};
use crate::grade::judge::values::page::{Line, Page, spans_of};
use crate::grade::judge::values::value_outcome::{Likely, ValueOutcome, fault, quoted};
use crate::grade::judge::values::words::statement::quotable;
use crate::grade::model::outcome::{Fault, Place};
use crate::grade::reading::token::naming_words;
use crate::grade::regex;

/// What may stand between the items of a list.
const LIST_MARKS: &str = " \t,;[]{}()'\"|";

/// The wording of a line around a text, without its digits. An echo stands in it as [`echo_mark`].
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
struct Frame {
    before: String,
    after: String,
}

/// A place at which a run holds a text.
struct Sighting {
    line: usize,
    span: Range<usize>,
    frame: Frame,
}

fn echo_mark(given: usize) -> char {
    // These characters are set aside for private use, so no program prints them.
    char::from_u32(0xE000 + given as u32).unwrap_or_default()
}

/// The `part` of a line, as it would be in any run.
fn wording(page: &Page, line: &Line, part: Range<usize>) -> String {
    let mut text = line.text[part.clone()].to_owned();
    let echoes = page.echoes_on(line);
    for echo in echoes.iter().rev().filter(|echo| part.start <= echo.span.start && echo.span.end <= part.end) {
        text.replace_range(
            echo.span.start - part.start..echo.span.end - part.start,
            &echo_mark(echo.given).to_string(),
        );
    }
    // A minus goes with its number.
    let words = text.split_whitespace().map(|word| match word.strip_prefix('-') {
        Some(rest) if rest.starts_with(|c: char| c.is_ascii_digit()) => rest,
        _ => word,
    });
    words.collect::<Vec<_>>().join(" ").replace(|c: char| c.is_ascii_digit(), "").trim().to_owned()
}

impl Frame {
    fn around(page: &Page, line: &Line, span: &Range<usize>) -> Self {
        Self { before: wording(page, line, 0..span.start), after: wording(page, line, span.end..line.text.len()) }
    }

    fn is_bare(&self) -> bool {
        self.before.is_empty() && self.after.is_empty()
    }

    /// What stands in this frame on `line`, if the line has this frame.
    fn content<'l>(&self, page: &Page, line: &'l Line) -> Option<&'l str> {
        let text = &line.text;
        let token_ends = line.tokens.iter().map(|token| token.span.end).take(self.before.len() + 1);
        let start = [0].into_iter().chain(token_ends).find(|&end| wording(page, line, 0..end) == self.before)?;
        let token_starts = line.tokens.iter().rev().map(|token| token.span.start).take(self.after.len() + 1);
        let mut ends = [text.len()].into_iter().chain(token_starts).filter(|&end| end >= start);
        let end = ends.find(|&end| wording(page, line, end..text.len()) == self.after)?;
        Some(text[start..end].trim())
    }
}

/// Looks for one text in all the runs of one program.
struct Search<'a> {
    text: &'a Text,
    pages: &'a [Page],
    /// For each run, where it holds the text. A list has no sightings.
    sightings: Vec<Vec<Sighting>>,
    /// The frame that holds the text in the most runs.
    usual_frame: Option<Frame>,
    /// The words that every run has.
    steady_words: BTreeSet<String>,
}

/// The outcome in one run, and the parts of its lines that hold the text.
struct Found {
    outcome: ValueOutcome,
    spans: Vec<(usize, Range<usize>)>,
}

impl Text {
    fn spans_on(&self, wanted: &str, line: &Line) -> Vec<Range<usize>> {
        if self.kind != TextKind::Numeral {
            return spans_of(wanted, &line.text);
        }
        static BASE_PREFIX: LazyLock<Regex> = LazyLock::new(|| regex(r"\b0(?:[xX]|[bo]([0-7]))"));
        let capitals = BASE_PREFIX.replace_all(&line.text, "  $1").to_ascii_uppercase();
        spans_of(&wanted.to_ascii_uppercase(), &capitals)
    }

    /// Its items in `case`: its lines, or the parts of a line that lists them with commas.
    fn items(&self, case: usize) -> Vec<&str> {
        let lines = self.by_case[case].iter();
        lines.flat_map(|line| line.split(", ")).map(|item| item.trim_matches(['\'', '"', '[', ']'])).collect()
    }

    fn is_a_list(&self) -> bool {
        self.by_case.iter().any(|lines| lines.len() > 1)
    }

    fn sightings(&self, page: &Page) -> Vec<Sighting> {
        let [wanted] = &self.by_case[page.case][..] else { return Vec::new() };
        let mut sightings = Vec::new();
        for (number, line) in page.lines.iter().enumerate() {
            for span in self.spans_on(wanted, line).into_iter().take(8) {
                sightings.push(Sighting { line: number, frame: Frame::around(page, line, &span), span });
            }
        }
        sightings
    }
}

fn words_of(page: &Page) -> BTreeSet<String> {
    page.lines.iter().flat_map(|line| naming_words(&line.text)).collect()
}

impl<'a> Search<'a> {
    fn new(text: &'a Text, pages: &'a [Page]) -> Self {
        let steady_words = pages.iter().map(words_of).reduce(|all, words| &all & &words).unwrap_or_default();
        let sightings = pages.iter().map(|page| text.sightings(page)).collect();
        let mut search = Self { text, pages, sightings, usual_frame: None, steady_words };
        let frames = search.sightings.iter().flatten().map(|sighting| &sighting.frame);
        search.usual_frame = frames.max_by_key(|frame| search.runs_agreeing_in(frame)).cloned();
        search
    }

    fn runs_agreeing_in(&self, frame: &Frame) -> usize {
        self.sightings.iter().filter(|of_run| of_run.iter().any(|sighting| sighting.frame == *frame)).count()
    }

    /// The lines of `run` that are no prompts, and that not every run has.
    fn changing_lines(&self, run: usize) -> impl Iterator<Item = &'a Line> {
        let pages = self.pages;
        pages[run].statements().filter(move |line| {
            pages.len() == 1 || !pages.iter().all(|page| page.lines.iter().any(|other| other.text == line.text))
        })
    }

    /// The line of `run` that has the usual frame, and what stands in it.
    fn in_usual_frame(&self, run: usize) -> Option<(&'a Line, &'a str)> {
        let frame = self.usual_frame.as_ref()?;
        let page = &self.pages[run];
        self.changing_lines(run).find_map(|line| Some((line, frame.content(page, line)?)))
    }

    /// The lines of `run` that stand for the text. For a list, those are the ones that repeat some of the input.
    fn lines_to_quote(&self, run: usize) -> Vec<&'a Line> {
        let mut lines: Vec<&Line> = self.changing_lines(run).collect();
        let repeats_input = |line: &&Line| !self.pages[run].echoes_on(line).is_empty();
        if self.text.is_a_list() && lines.iter().any(repeats_input) {
            lines.retain(repeats_input);
        }
        lines.truncate(8);
        lines
    }

    /// The wordings of those lines, each once. Programs that word a list alike share a question about it.
    fn quoted_wordings(&self, run: usize) -> String {
        let wordings: BTreeSet<String> =
            self.lines_to_quote(run).iter().map(|line| quotable(&self.pages[run], line)).collect();
        quoted(&Vec::from_iter(wordings).join(" / "))
    }

    /// How and where `run` shows `wanted` with other capitals, if it does.
    fn in_other_capitals(&self, run: usize, wanted: &str) -> Option<(&'a str, Place)> {
        self.changing_lines(run).find_map(|line| {
            let span = spans_of(&wanted.to_ascii_lowercase(), &line.text.to_ascii_lowercase()).pop()?;
            (line.text[span.clone()] != *wanted).then(|| (&line.text[span.clone()], line.place(span.start)))
        })
    }

    /// Whether the solution only picks the text out of its input, so that the task may not be about its capitals.
    fn is_picked_from_the_input(&self) -> bool {
        self.pages.iter().all(|page| {
            self.text.by_case[page.case].iter().all(|text| page.given.iter().any(|line| line.contains(text)))
        })
    }

    fn fault(&self, run: usize) -> Fault {
        let wanted = self.text.by_case[self.pages[run].case].join(" / ");
        let should = format!("{} should be \"{wanted}\"", self.text.name);
        if let Some((line, content)) = self.in_usual_frame(run).filter(|_| !self.text.is_a_list()) {
            return fault(format!("{should}, and yours is \"{content}\""), Some(line.place(0)));
        }
        if let Some((shown, place)) = self.in_other_capitals(run, &wanted) {
            return fault(format!("{should}, and yours is \"{shown}\", with other capitals"), Some(place));
        }
        let lines = self.lines_to_quote(run);
        let Some(first) = lines.first() else { return fault(format!("{should}, and yours does not show it"), None) };
        let texts: Vec<&str> = lines.iter().map(|line| line.text.trim()).collect();
        fault(format!("{should}, and yours says {}", quoted(&texts.join(" / "))), Some(first.place(0)))
    }

    fn ask(&self, run: usize, how: &str, likely: Likely) -> ValueOutcome {
        ValueOutcome::ask(
            format!("The program shows {} {how}. Is that right too?", self.text.name),
            likely,
            self.fault(run),
        )
    }

    /// Whether the wording around a sighting is the program's own, and not a part of a wrong text.
    fn is_wording(&self, frame: &Frame) -> bool {
        let ends_the_only_run = self.pages.len() == 1 && frame.after.is_empty() && frame.before.ends_with([':', '=']);
        let is_in_every_run = self.pages.len() > 1
            && self.pages.iter().all(|page| page.lines.iter().any(|line| frame.content(page, line).is_some()));
        frame.is_bare() || self.runs_agreeing_in(frame) > 1 || is_in_every_run || ends_the_only_run
    }

    /// How many lines of `run` have some other part of the input in `frame`.
    fn count_rivals(&self, run: usize, frame: &Frame) -> usize {
        let page = &self.pages[run];
        let wanted = &self.text.by_case[page.case];
        let is_in = |line: &str, content: &str| {
            if content.chars().count() == 1 { line.contains(content) } else { !spans_of(content, line).is_empty() }
        };
        let is_a_rival = |content: &&str| {
            !content.is_empty()
                && !wanted.iter().any(|text| text.contains(content))
                && page.given.iter().any(|line| line.trim() != *content && is_in(line, content))
        };
        page.lines.iter().filter_map(|line| frame.content(page, line)).filter(is_a_rival).count()
    }

    /// Whether `run` has more rivals of the text than another run, as a program has that prints each best so far.
    fn is_among_rivals(&self, run: usize, frame: &Frame) -> bool {
        let count = self.count_rivals(run, frame);
        count > 0 && (0..self.pages.len()).any(|other| self.count_rivals(other, frame) < count)
    }

    fn at_sighting(&self, run: usize, sighting: &Sighting) -> Found {
        let line = &self.pages[run].lines[sighting.line];
        let is_usual = self.usual_frame.as_ref() == Some(&sighting.frame);
        let has_a_better_frame =
            !is_usual && self.usual_frame.as_ref().is_some_and(|frame| self.runs_agreeing_in(frame) > 1);
        let contradiction = if has_a_better_frame { self.in_usual_frame(run) } else { None };
        let outcome = if let Some((_, content)) = contradiction {
            if content.trim_matches([',', ';', ' ']) == &line.text[sighting.span.clone()] {
                self.ask(run, "with a stray comma or semicolon", Likely::Unknown)
            } else {
                ValueOutcome::Wrong(self.fault(run))
            }
        } else if line.has_null_bytes {
            let text = format!(
                "The program prints null bytes, which cannot be seen, in {}. Is that right too?",
                self.text.name
            );
            let message = format!("{} holds null bytes (\\0), which cannot be seen", self.text.name);
            ValueOutcome::ask(text, Likely::No, fault(message, Some(line.place(sighting.span.start))))
        } else if self.is_among_rivals(run, &sighting.frame) {
            self.ask(run, "and other parts of the input in the same words", Likely::No)
        } else if self.is_wording(&sighting.frame) {
            ValueOutcome::Right
        } else {
            let mut around = line.text.clone();
            around.replace_range(sighting.span.clone(), "…");
            self.ask(run, &format!("inside {}", quoted(&around)), Likely::Unknown)
        };
        Found { outcome, spans: vec![(sighting.line, sighting.span.clone())] }
    }

    /// Where the items of the solution's list, or the words of the input, stand in `run`. Each block is the items of
    /// one line, or of neighbouring lines that have one each.
    fn blocks_of_items(&self, run: usize, items: &[&str]) -> Vec<Vec<(usize, Range<usize>)>> {
        let page = &self.pages[run];
        let given_words =
            page.given.iter().flat_map(|line| line.split([' ', ','])).filter(|word| word.contains(char::is_alphabetic));
        let mut known: Vec<&str> = items.iter().copied().chain(given_words).collect();
        known.sort_by_key(|item| std::cmp::Reverse(item.len()));
        known.dedup();
        let mut blocks: Vec<Vec<(usize, Range<usize>)>> = Vec::new();
        let mut continues_at = None;
        for (number, line) in page.lines.iter().enumerate().filter(|(_, line)| !line.is_prompt) {
            let mut spans: Vec<Range<usize>> = Vec::new();
            for span in known.iter().flat_map(|item| self.text.spans_on(item, line)) {
                if spans.iter().all(|taken| taken.end <= span.start || span.end <= taken.start) {
                    spans.push(span);
                }
            }
            spans.sort_by_key(|span| span.start);
            let is_one_item = spans.len() == 1;
            let found = spans.into_iter().map(|span| (number, span));
            match blocks.last_mut() {
                Some(block) if is_one_item && continues_at == Some(number) => block.extend(found),
                _ => blocks.push(found.collect()),
            }
            continues_at = if is_one_item { Some(number + 1) } else { None };
        }
        blocks
    }

    /// Whether the lines of `block` hold nothing but its items, wording, and what parts or numbers a list.
    fn has_only_items(&self, page: &Page, block: &[(usize, Range<usize>)]) -> bool {
        block.chunk_by(|one, next| one.0 == next.0).all(|of_line| {
            let mut rest = page.lines[of_line[0].0].clone();
            for (_, span) in of_line {
                rest.blank(span.clone());
            }
            let between = &rest.text[of_line[0].1.end..of_line[of_line.len() - 1].1.end];
            between.replace("and", "").chars().all(|c| LIST_MARKS.contains(c))
                && naming_words(&rest.text).iter().all(|word| self.steady_words.contains(word))
        })
    }

    fn as_list(&self, run: usize) -> Found {
        let page = &self.pages[run];
        let items = self.text.items(page.case);
        let mut has_just_the_items = false;
        for block in self.blocks_of_items(run, &items) {
            let shown: Vec<String> =
                block.iter().map(|(line, span)| page.lines[*line].text[span.clone()].to_owned()).collect();
            has_just_the_items |= shown == items;
            if shown == items && self.has_only_items(page, &block) {
                return Found { outcome: ValueOutcome::Right, spans: block };
            }
        }
        let mut all: String = self.changing_lines(run).map(|line| line.text.as_str()).collect::<Vec<_>>().join(" ");
        let is_there_in_order = items.iter().all(|item| match all.find(item) {
            Some(at) => {
                all.drain(..at + item.len());
                true
            }
            None => false,
        });
        let outcome = if is_there_in_order {
            // A list with further items must not share its question with a right one in the same words.
            let others = if has_just_the_items { "other text" } else { "other words of the input" };
            self.ask(run, &format!("among {others}, in {}", self.quoted_wordings(run)), Likely::Unknown)
        } else {
            ValueOutcome::Wrong(self.fault(run))
        };
        Found { outcome, spans: Vec::new() }
    }

    /// The outcome where the text is empty. A place that is only known from other runs may be left out.
    fn of_empty_text(&self, run: usize) -> ValueOutcome {
        match self.in_usual_frame(run) {
            Some((_, "")) => ValueOutcome::Right,
            Some((_, content)) if content.contains(' ') => {
                self.ask(run, &format!("as {} where it is empty", quoted(content)), Likely::Unknown)
            }
            Some(_) => ValueOutcome::Wrong(self.fault(run)),
            None if self.usual_frame.is_some() => ValueOutcome::Right,
            None => ValueOutcome::Wrong(self.fault(run)),
        }
    }

    /// The outcome where the text does not stand anywhere as it should.
    fn of_missing_text(&self, run: usize, wanted: &str) -> ValueOutcome {
        let without_spaces = |text: &str| text.replace(char::is_whitespace, "");
        let lines: Vec<&str> = self.changing_lines(run).map(|line| line.text.as_str()).collect();
        let is_ever_found = self.usual_frame.as_ref().is_some_and(|frame| self.runs_agreeing_in(frame) > 1);
        // "Result:abc" cannot be told from a longer word, and letters may be printed one by one.
        if !is_ever_found && !wanted.contains(' ') && without_spaces(&lines.concat()).contains(wanted) {
            return self.ask(run, "joined to other letters, or in pieces", Likely::Unknown);
        }
        if self.is_picked_from_the_input() && self.in_other_capitals(run, wanted).is_some() {
            return self.ask(run, "with other capitals than were typed", Likely::Unknown);
        }
        ValueOutcome::Wrong(self.fault(run))
    }

    fn in_run(&self, run: usize) -> Option<Found> {
        let wanted = self.text.by_case[self.pages[run].case].first()?;
        if self.text.is_a_list() {
            return Some(self.as_list(run));
        }
        let sightings = self.sightings[run].iter();
        if let Some(sighting) = sightings.max_by_key(|sighting| self.runs_agreeing_in(&sighting.frame)) {
            return Some(self.at_sighting(run, sighting));
        }
        if wanted.contains(", ") && self.in_usual_frame(run).is_none_or(|(_, content)| !content.contains(", ")) {
            let found = self.as_list(run);
            // The commas may be part of a sentence, and not of a list.
            if found.outcome.is_right() && !wanted.contains(['\'', '[']) {
                return Some(Found { outcome: self.ask(run, "as a list of its parts", Likely::Yes), ..found });
            }
            return Some(found);
        }
        let outcome = if wanted.is_empty() { self.of_empty_text(run) } else { self.of_missing_text(run, wanted) };
        Some(Found { outcome, spans: Vec::new() })
    }
}

/// The outcome of `text` in each run whose case has it. Where it is found, it is blanked in `pages`.
pub fn take(text: &Text, pages: &mut [Page]) -> Vec<Option<ValueOutcome>> {
    let search = Search::new(text, pages);
    let found: Vec<Option<Found>> = (0..pages.len()).map(|run| search.in_run(run)).collect();
    for (page, found) in pages.iter_mut().zip(&found) {
        for (line, span) in found.iter().flat_map(|found| &found.spans) {
            page.lines[*line].blank(span.clone());
        }
    }
    found.into_iter().map(|found| found.map(|found| found.outcome)).collect()
}
