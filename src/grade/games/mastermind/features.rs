//! Every number that an answer to a guess could be giving: in figures, or as so many pegs, letters or lines.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::LazyLock;

use regex::Regex;

use crate::grade::reading::contrast::{self, Slot, wording};
use crate::grade::regex;

/// How far from either end of an answer a bare number is looked for.
const MOST_PLACES: usize = 4;

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Feature {
    /// The last number after these words.
    After(String),
    /// The last number before these words.
    Before(String),
    /// The last number between these and those.
    Between(String, String),
    /// The number at this place from the start, or if negative from the end.
    Place(isize),
    /// How often this is printed.
    Count(Mark),
    /// How much more often than in the answer before, for a program that shows the whole board each time.
    Growth(Mark),
    /// A feature of only those lines that the answer before did not have, less the guess that is printed back. That is
    /// the new row, in a table of all the guesses.
    Fresh(Box<Feature>),
}

/// Something whose occurrences can be counted.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Mark {
    Character(char),
    Word(String),
    Line(String),
    /// A line whose words, whatever they are, call a peg gray.
    GrayLine,
    BlackLine,
}

pub type Features = BTreeMap<Feature, i64>;

impl Feature {
    /// Whether it counts something that is printed, so that it may be above 0 when it means none.
    pub fn is_count(&self) -> bool {
        match self {
            Self::Fresh(feature) => feature.is_count(),
            _ => matches!(self, Self::Count(_) | Self::Growth(_)),
        }
    }

    /// The words that label it.
    pub fn label(&self) -> &str {
        match self {
            Self::After(words) | Self::Before(words) | Self::Count(Mark::Word(words)) => words,
            Self::Count(Mark::BlackLine) => "black",
            Self::Count(Mark::GrayLine) => "gray",
            _ => "",
        }
    }
}

/// The stems of the words for each kind of peg.
pub static BLACK_WORDS: LazyLock<Regex> =
    LazyLock::new(|| regex(r"\b(?:black|bull|exact|well plac|(?:right|correct) (?:plac|position|spot|location))"));
pub static GRAY_WORDS: LazyLock<Regex> =
    LazyLock::new(|| regex(r"\b(?:gr[ae]y|whit|cow|misplac|partial|wrong|incorrect|not in|only|clo\b|[wg] [:=])"));

/// A letter is a peg only in a word that is no word, such as `BBW`.
fn could_be_pegs(word: &str) -> bool {
    word.chars().collect::<BTreeSet<char>>().len() <= 3 && !word.contains(['a', 'e', 'i', 'u'])
}

fn count_marks(text: &str) -> BTreeMap<Mark, i64> {
    let mut marks: Vec<Mark> =
        text.chars().filter(|c| !c.is_alphabetic() && !c.is_whitespace()).map(Mark::Character).collect();
    for word in text.split(|c: char| !c.is_alphabetic()).filter(|word| !word.is_empty()) {
        if could_be_pegs(word) {
            marks.extend(word.chars().map(Mark::Character));
        }
        marks.push(Mark::Word(word.to_owned()));
    }
    for line in text.lines().map(wording).filter(|line| !line.is_empty()) {
        if GRAY_WORDS.is_match(&line) {
            marks.push(Mark::GrayLine);
        } else if BLACK_WORDS.is_match(&line) {
            marks.push(Mark::BlackLine);
        }
        marks.push(Mark::Line(line));
    }
    let mut counts = BTreeMap::new();
    for mark in marks {
        *counts.entry(mark).or_default() += 1;
    }
    counts
}

/// The ways to name a number by the words around it: the nearest one, two or three on a side, or all of them.
fn features_of_slot(slot: &Slot) -> Vec<Feature> {
    let before: Vec<&str> = slot.before.split(' ').collect();
    let after: Vec<&str> = slot.after.split(' ').collect();
    let mut features = vec![Feature::Between(slot.before.clone(), slot.after.clone())];
    for count in [1, 2, 3, usize::MAX] {
        features.push(Feature::After(before[before.len().saturating_sub(count)..].join(" ")));
        features.push(Feature::Before(after[..count.min(after.len())].join(" ")));
    }
    features
}

fn features_of_text(text: &str) -> Features {
    let numbers = contrast::tokens(text, true);
    let mut features = Features::new();
    for (index, number) in numbers.iter().enumerate() {
        for feature in features_of_slot(&number.slot) {
            features.insert(feature, number.value);
        }
        for place in [index as isize, index as isize - numbers.len() as isize] {
            if place.unsigned_abs() <= MOST_PLACES {
                features.insert(Feature::Place(place), number.value);
            }
        }
    }
    for (mark, count) in count_marks(text) {
        features.insert(Feature::Count(mark), count);
    }
    features
}

/// The lines of `answer` that `earlier` did not have.
fn new_lines(answer: &str, earlier: &str) -> String {
    let mut old_lines: Vec<&str> = earlier.lines().collect();
    let mut lines = Vec::new();
    for line in answer.lines() {
        if let Some(index) = old_lines.iter().position(|old| *old == line) {
            old_lines.swap_remove(index);
        } else {
            lines.push(line);
        }
    }
    lines.join("\n")
}

/// What follows the symbols of a guess, if `text` starts with them. Marks and spaces may stand between them.
fn after_echo<'t>(text: &'t str, symbols: &[String]) -> Option<&'t str> {
    let (first, others) = symbols.split_first()?;
    let mut rest = text.strip_prefix(first)?;
    for symbol in others {
        rest = rest.trim_start_matches(|c: char| !c.is_alphanumeric() && c != '\n').strip_prefix(symbol)?;
    }
    Some(rest)
}

/// `text` with the first showing of the `guess` taken out.
fn without_echo(text: String, guess: &[&str]) -> String {
    let symbols: Vec<String> = guess.iter().map(|symbol| symbol.to_ascii_lowercase()).collect();
    for (start, _) in text.char_indices() {
        if let Some(rest) = after_echo(&text[start..], &symbols) {
            return format!("{} {rest}", &text[..start]);
        }
    }
    text
}

/// The features of `answer` to `guess`, which came after the answer `earlier`.
pub fn of(guess: &[&str], answer: &str, earlier: &str) -> Features {
    let mut features = features_of_text(answer);
    let earlier_counts = count_marks(earlier);
    for (mark, count) in count_marks(answer) {
        let growth = count - earlier_counts.get(&mark).unwrap_or(&0);
        features.insert(Feature::Growth(mark), growth);
    }
    for (feature, value) in features_of_text(&without_echo(new_lines(answer, earlier), guess)) {
        features.insert(Feature::Fresh(Box::new(feature)), value);
    }
    features
}
