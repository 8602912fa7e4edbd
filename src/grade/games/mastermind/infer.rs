//! What the runs of a solution to Mastermind show of its settings.

use std::sync::LazyLock;

use regex::Regex;
use toml::Table;

use crate::grade::games::setting_candidates::{
    Proof, SettingCandidates, distinct, integer, numbers_in, opening_text, table,
};
use crate::grade::reading::transcript::{Role, Transcript};
use crate::grade::regex;

/// The ranges that are tried for a program that names none, the narrowest first.
const USUAL_RANGES: [(char, char); 5] = [('1', '6'), ('0', '5'), ('1', '8'), ('1', '9'), ('0', '9')];

fn symbols_in_range((first, last): (char, char)) -> Vec<String> {
    (first..=last).map(String::from).collect()
}

/// The items of a list, or the letters of one word such as `RGBYOW`.
fn symbols_in_list(list: &str) -> Vec<String> {
    if list.chars().all(char::is_alphabetic) {
        return list.chars().map(String::from).collect();
    }
    let words = list.split(|c: char| !c.is_alphanumeric());
    words.filter(|word| !["", "and", "or"].contains(word)).map(str::to_owned).collect()
}

/// The ranges, such as `A to F`, and the lists in `text`.
fn stated_symbols(text: &str) -> Vec<Vec<String>> {
    static RANGE: LazyLock<Regex> = LazyLock::new(|| regex(r"\b([01Aa]) ?(?:-|to|and|through|\.\.+) ?([3-9C-Zc-z])\b"));
    static LIST: LazyLock<Regex> = LazyLock::new(|| {
        regex(r#"\b\w+(?:['"]?(?:,|,? (?:and|or)|/) ?['"]?\w+){3,}|\b\w(?: \w\b){3,}|\b[A-Z]{5,10}\b"#)
    });
    let mut stated = Vec::new();
    for range in RANGE.captures_iter(text) {
        let ends = range[1].chars().next().zip(range[2].chars().next());
        stated.extend(ends.map(symbols_in_range));
    }
    stated.extend(LIST.find_iter(text).map(|list| symbols_in_list(list.as_str())));
    stated
}

fn kinds_of_code(opening: &str) -> Vec<Table> {
    let lengths = distinct([4].into_iter().chain(numbers_in(opening, 3..=6)));
    let mut alphabets = stated_symbols(opening);
    if alphabets.is_empty() {
        alphabets.extend(USUAL_RANGES.map(symbols_in_range));
    }
    let mut kinds = Vec::new();
    for symbols in alphabets {
        for &pegs in &lengths {
            kinds.push(table([("symbols", symbols.clone().into()), ("pegs", integer(pegs))]));
        }
    }
    kinds
}

fn guesses_taken(run: &Transcript) -> usize {
    (0..).take_while(|&number| run.count(Role::Move(number)) > 0).count()
}

pub fn candidates(runs: &[Transcript]) -> Vec<SettingCandidates> {
    let opening = opening_text(runs);
    let mut limits = Vec::from_iter(runs.iter().map(guesses_taken).max());
    limits.extend(numbers_in(&opening, 7..=30));
    limits.extend([15, 20, 0]);
    vec![
        SettingCandidates::joint(&["symbols", "pegs"], Proof::First, kinds_of_code(&opening)),
        SettingCandidates::of("guesses", Proof::First, limits.into_iter().map(integer)),
        SettingCandidates::of("points", Proof::First, [true, false]),
        SettingCandidates::of("repeats", Proof::First, [false, true]),
        SettingCandidates::of("gray", Proof::First, ["once", "guess", "code", "none"]),
    ]
}
