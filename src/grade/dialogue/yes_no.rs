//! How to write yes and no, and when to say which.

use std::sync::LazyLock;

use regex::Regex;

use super::question::Prompt;
use crate::grade::regex;

const USUAL: [(&str, &str); 16] = [
    ("y", "n"),
    ("yes", "no"),
    ("Y", "N"),
    ("1", "0"),
    ("Yes", "No"),
    ("YES", "NO"),
    ("1", "2"),
    ("true", "false"),
    ("s", "n"),
    ("j", "n"),
    ("o", "n"),
    ("ja", "nein"),
    ("si", "no"),
    ("oui", "non"),
    ("sim", "nao"),
    ("", "q"),
];

/// When the answer is yes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Policy {
    /// While more is to be seen, as for "next generation?".
    UntilEnough,
    /// The first time, as for "do you want to play?".
    Once,
    /// As for "play again?".
    Never,
    /// As for "do you want the rules?", where a no does not leave.
    Decline,
    /// Once enough is seen, as for "quit?".
    WhenEnough,
}

/// The ways to write yes and no, with those that the question offers first.
pub fn spellings(question: &Prompt) -> Vec<(String, String)> {
    static PAIR: LazyLock<Regex> =
        LazyLock::new(|| regex(r#"(?i)\b(\w{1,4})['")\]]*\s*(?:/|\||\bor\b)\s*['"(\[]*(n\w{0,3}|[0-9])\b"#));
    static KEY: LazyLock<Regex> = LazyLock::new(|| regex(r#"(?:^|[\s'"(\[])([0-9]|[B-HJ-Zb-z])(?:['")\]:,=-]|\s|$)"#));
    let pair = PAIR.captures(&question.text).map(|found| (found[1].to_owned(), found[2].to_owned()));
    let keys: Vec<String> = KEY.captures_iter(&question.text).map(|found| found[1].to_owned()).collect();
    let listed = keys
        .first()
        .map(|yes| (yes.clone(), keys.iter().rfind(|no| *no != yes).map_or("n", String::as_str).to_owned()));
    let is_named = |yes: &str| yes.len() > 1 && question.key.split(' ').any(|word| word == yes);
    let named = USUAL.into_iter().find(|(yes, _)| is_named(yes)).map(|(yes, no)| (yes.to_owned(), no.to_owned()));
    let offered = pair.or(listed).or(named).into_iter();
    let cased = offered.flat_map(|(yes, no)| {
        [(yes.clone(), no.clone()), (yes.to_lowercase(), no.to_lowercase()), (yes.to_uppercase(), no.to_uppercase())]
    });
    let mut all = Vec::new();
    for spelling in cased.chain(USUAL.map(|(yes, no)| (yes.to_owned(), no.to_owned()))) {
        if !all.contains(&spelling) {
            all.push(spelling);
        }
    }
    all
}

/// The policies, with the one that the words suggest first.
pub fn policies(question: &Prompt, has_rounds: bool) -> Vec<Policy> {
    let is_one_step = question.names("roll|toss|throw|guess|next|continue|step");
    let first = if question.names("instruction|rule|help|remind|explan|how to|hint|cheat|debug|save|custom") {
        Policy::Decline
    } else if question.names("quit|exit|stop|cash out|give up")
        && !question.names("play|again|continue|roll|keep|next|another")
    {
        Policy::WhenEnough
    } else if has_rounds || is_one_step {
        Policy::UntilEnough
    } else if question.names("again|another|replay|restart|new game|more") {
        Policy::Never
    } else {
        Policy::Once
    };
    let others = [Policy::UntilEnough, Policy::Once, Policy::Never, Policy::WhenEnough];
    [first].into_iter().chain(others.into_iter().filter(|policy| *policy != first)).collect()
}
