//! Every number that an answer to a guess could be giving: in figures, or as so many pegs, letters or lines.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use regex::Regex;

use crate::grade::reading::contrast::{self, wording};
use crate::grade::reading::transcript::{Role, Transcript};
use crate::grade::reading::{escapes, words};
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

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Mark {
    Character(char),
    Word(String),
    Line(String),
    /// A line whose words, whatever they are, call a peg black (true) or gray.
    Called(bool),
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
            Self::Count(Mark::Called(true)) => "black",
            Self::Count(Mark::Called(false)) => "gray",
            _ => "",
        }
    }
}

pub static BLACK: LazyLock<Regex> =
    LazyLock::new(|| regex(r"\b(?:black|bull|exact|well plac|(?:right|correct) (?:plac|position|spot|location))"));
pub static GRAY: LazyLock<Regex> =
    LazyLock::new(|| regex(r"\b(?:gr[ae]y|whit|cow|misplac|partial|wrong|incorrect|not in|only|clo\b|[wg] [:=])"));

/// `said` with a character of its own for each colour that is switched on, since a peg may be told by colour alone.
fn with_colours_as_marks(said: &str) -> String {
    const PRIVATE_USE: u32 = 0xE000;
    static COLOUR: LazyLock<Regex> = LazyLock::new(|| regex(r"\x1b\[(?:[0-9]+;)*([0-9]{2,3})(?:;[0-9])?m"));
    let mark = |found: &regex::Captures<'_>| {
        found[1]
            .parse()
            .ok()
            .and_then(|colour: u32| char::from_u32(PRIVATE_USE + colour))
            .map(String::from)
            .unwrap_or_default()
    };
    COLOUR.replace_all(said, mark).into_owned()
}

/// What the program said before the first guess, and then after each, in lower case.
pub fn answers(transcript: &Transcript) -> Vec<String> {
    let mut answers = vec![String::new()];
    for (at, said) in transcript.said().enumerate() {
        match at.checked_sub(1).map(|last| transcript.turns[last].role) {
            Some(Role::Move(number)) if number + 1 == answers.len() => answers.push(String::new()),
            Some(Role::Leave) => break,
            _ => {}
        }
        answers
            .last_mut()
            .into_iter()
            .for_each(|answer| *answer += &(words::plain(&escapes::without(&with_colours_as_marks(said))) + "\n"));
    }
    answers
}

fn marks(text: &str) -> BTreeMap<Mark, i64> {
    // A letter is a peg only in a word that is no word, such as `BBW`.
    let is_pegs = |word: &&str| {
        word.chars().collect::<std::collections::BTreeSet<_>>().len() <= 3 && !word.contains(['a', 'e', 'i', 'u'])
    };
    let all_words = text.split(|c: char| !c.is_alphabetic()).filter(|word| !word.is_empty());
    let letters = all_words.clone().filter(is_pegs).flat_map(str::chars);
    let characters =
        text.chars().filter(|c| !c.is_alphabetic() && !c.is_whitespace()).chain(letters).map(Mark::Character);
    let lines = text.lines().map(wording).filter(|line| !line.is_empty()).map(Mark::Line);
    let called = text.lines().map(wording).filter_map(|line| {
        [(&GRAY, false), (&BLACK, true)]
            .into_iter()
            .find(|(words, _)| words.is_match(&line))
            .map(|(_, is_black)| Mark::Called(is_black))
    });
    let mut counts = BTreeMap::new();
    characters
        .chain(all_words.map(|word| Mark::Word(word.to_owned())))
        .chain(lines)
        .chain(called)
        .for_each(|mark| *counts.entry(mark).or_default() += 1);
    counts
}

/// The lines of `answer` that `earlier` did not have, with the first showing of the `guess` taken out.
fn fresh_part(answer: &str, earlier: &str, guess: &[&str]) -> String {
    let mut old: Vec<&str> = earlier.lines().collect();
    let is_new = |line: &&str| old.iter().position(|own| own == line).map(|at| old.swap_remove(at)).is_none();
    let fresh = answer.lines().filter(is_new).collect::<Vec<_>>().join("\n");
    let is_gap = |c: char| !c.is_alphanumeric() && c != '\n';
    let echo_at = |start: usize| {
        let mut pegs = guess.iter().map(|peg| peg.to_ascii_lowercase());
        let rest = fresh[start..].strip_prefix(&pegs.next()?)?;
        let rest = pegs.try_fold(rest, |rest, peg| rest.trim_start_matches(is_gap).strip_prefix(&peg))?;
        Some(format!("{} {rest}", &fresh[..start]))
    };
    fresh.char_indices().find_map(|(start, _)| echo_at(start)).unwrap_or_else(|| fresh.clone())
}

/// The features of `answer` to `guess`, which came after `earlier`.
pub fn of(guess: &[&str], answer: &str, earlier: &str) -> Features {
    let (mut features, before) = (of_text(answer), marks(earlier));
    let growth = marks(answer).into_iter().map(|(mark, count)| {
        let grown = count - before.get(&mark).unwrap_or(&0);
        (Feature::Growth(mark), grown)
    });
    features.extend(growth);
    let fresh = of_text(&fresh_part(answer, earlier, guess));
    features.extend(fresh.into_iter().map(|(feature, value)| (Feature::Fresh(Box::new(feature)), value)));
    features
}

fn of_text(answer: &str) -> Features {
    let (tokens, mut features) = (contrast::tokens(answer, true), Features::new());
    for (at, token) in tokens.iter().enumerate() {
        let (before, after) = (&token.slot.before, &token.slot.after);
        let (left, right): (Vec<&str>, Vec<&str>) = (before.split(' ').collect(), after.split(' ').collect());
        let ends =
            [1, 2, 3, left.len()].map(|count| Feature::After(left[left.len().saturating_sub(count)..].join(" ")));
        let starts = [1, 2, 3, right.len()].map(|count| Feature::Before(right[..count.min(right.len())].join(" ")));
        let places = [at as isize, at as isize - tokens.len() as isize]
            .into_iter()
            .filter(|place| place.unsigned_abs() <= MOST_PLACES)
            .map(Feature::Place);
        features.extend(
            ends.into_iter()
                .chain(starts)
                .chain(places)
                .chain([Feature::Between(before.clone(), after.clone())])
                .map(|feature| (feature, token.value)),
        );
    }
    features.extend(marks(answer).into_iter().map(|(mark, count)| (Feature::Count(mark), count)));
    features
}
