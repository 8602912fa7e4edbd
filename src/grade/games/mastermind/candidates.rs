//! What a solution's runs show of its settings.

use std::sync::LazyLock;

use regex::Regex;

use crate::grade::games::setting_candidates::{
    Proof, SettingCandidates, distinct, integer as whole, numbers_in as numbers, opening_text as opening,
    table as option,
};
use crate::grade::reading::transcript::{Role, Transcript};
use crate::grade::regex;

/// The ranges that are tried for a program that names none, the narrowest first.
const USUAL_RANGES: [(char, char); 5] = [('1', '6'), ('0', '5'), ('1', '8'), ('1', '9'), ('0', '9')];

fn range((first, last): (char, char)) -> Vec<String> {
    (first..=last).map(String::from).collect()
}

/// The ranges, such as `A to F`, and the lists in `text`.
fn stated_symbols(text: &str) -> Vec<Vec<String>> {
    static RANGE: LazyLock<Regex> = LazyLock::new(|| regex(r"\b([01Aa]) ?(?:-|to|and|through|\.\.+) ?([3-9C-Zc-z])\b"));
    static LIST: LazyLock<Regex> = LazyLock::new(|| {
        regex(r#"\b\w+(?:['"]?(?:,|,? (?:and|or)|/) ?['"]?\w+){3,}|\b\w(?: \w\b){3,}|\b[A-Z]{5,10}\b"#)
    });
    let ends = |found: regex::Captures<'_>| Some(range((found[1].chars().next()?, found[2].chars().next()?)));
    let items = |list: regex::Match<'_>| match list.as_str() {
        packed if packed.chars().all(char::is_alphabetic) => packed.chars().map(String::from).collect(),
        list => list
            .split(|c: char| !c.is_alphanumeric())
            .filter(|word| !["", "and", "or"].contains(word))
            .map(str::to_owned)
            .collect(),
    };
    RANGE.captures_iter(text).filter_map(ends).chain(LIST.find_iter(text).map(items)).collect()
}

pub fn of(seen: &[Transcript]) -> Vec<SettingCandidates> {
    let said = opening(seen);
    let lengths = distinct([4].into_iter().chain(numbers(&said, 3..=6)));
    let stated = stated_symbols(&said);
    let usual = USUAL_RANGES.into_iter().filter(|_| stated.is_empty()).map(range);
    let codes = stated.iter().cloned().chain(usual).flat_map(|symbols| {
        lengths.iter().map(move |&pegs| option([("symbols", symbols.clone().into()), ("pegs", whole(pegs))]))
    });
    let made = |seen: &Transcript| (0..).take_while(|&number| seen.count(Role::Move(number)) > 0).count();
    let limits = seen.iter().map(made).max().into_iter().chain(numbers(&said, 7..=30)).chain([15, 20, 0]);
    vec![
        SettingCandidates::joint(&["symbols", "pegs"], Proof::First, codes),
        SettingCandidates::of("guesses", Proof::First, limits.map(whole)),
        SettingCandidates::of("points", Proof::First, [true, false]),
        SettingCandidates::of("repeats", Proof::First, [false, true]),
        SettingCandidates::of("gray", Proof::First, ["once", "guess", "code", "none"]),
    ]
}
