//! What a program's last words ask for, as far as words can tell.

use std::sync::LazyLock;

use regex::Regex;

use super::menu::Menu;
use crate::grade::reading::escapes;
use crate::grade::regex;

/// A question lies within this many lines of the end, a menu included.
const MOST_LINES: usize = 16;

/// The kinds of question that any assignment can meet.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Enter,
    YesOrNo,
    Name,
    Seed,
}

#[derive(Clone, Debug, Default)]
pub struct Prompt {
    /// The prompt as it was printed; empty if the program waits without a word.
    pub text: String,
    /// The same in lower case, without accents.
    pub plain: String,
    /// The same without its numbers and marks, so that a question is known when it comes again.
    pub key: String,
    pub menu: Option<Menu>,
}

pub fn plain(text: &str) -> String {
    deunicode::deunicode(text).to_lowercase()
}

/// Where in `text` the first word stands that starts like one of `words`, which are parted by `|`.
pub fn find_word(text: &str, words: &str) -> Option<usize> {
    let starts_a_word = |at: &usize| !text[..*at].ends_with(|c: char| c.is_alphabetic());
    let places = |word: &str| text.match_indices(word).map(|(at, _)| at).find(starts_a_word);
    words.split('|').filter(|word| !word.is_empty()).filter_map(places).min()
}

impl Prompt {
    /// The question at the end of `said`.
    pub fn read(said: &str) -> Self {
        let start = said.rmatch_indices('\n').nth(4 * MOST_LINES).map_or(0, |(at, _)| at);
        let end = escapes::without(&said[start..]);
        let mut lines: Vec<&str> =
            end.lines().map(str::trim).filter(|line| !line.is_empty()).rev().take(MOST_LINES).collect();
        lines.reverse();
        // A bare `>` or `(y/n)` belongs to the line above it.
        let has_word = |line: &str| {
            line.split(|c: char| !c.is_alphabetic())
                .any(|word| word.chars().count() > 1 && !word.chars().all(|c| "XxOo".contains(c)))
        };
        let prompt = lines.iter().rev().take(3).position(|line| has_word(line)).map_or(0, |below| below + 1);
        let text = lines[lines.len() - prompt..].join(" ");
        let (plain, menu) = (plain(&text), Menu::read(&lines));
        let key =
            plain.split(|c: char| !c.is_alphabetic()).filter(|word| !word.is_empty()).collect::<Vec<_>>().join(" ");
        Self { text, plain, key, menu }
    }

    pub fn names(&self, words: &str) -> bool {
        find_word(&self.plain, words).is_some()
    }

    /// Its kind, if its words are those of a kind beyond doubt.
    pub fn sure_kind(&self) -> Option<Kind> {
        static KINDS: LazyLock<[(Kind, Regex); 4]> = LazyLock::new(|| {
            [
                (Kind::YesOrNo, r"\b(?:y|yes)\W{0,3}(?:/|\||\bor\b|,)\W{0,3}(?:n|no)\b|\by\W{1,4}(?:(?:for|to|if) |yes|es\b)|[(\[] ?[a-z]{1,4} ?/ ?n[a-z]{0,3} ?[)\]]|\b1\W{1,3}(?:if|for yes|yes|to (?:play|cont))"),
                (Kind::Name, r"\b(?:your|first|last|user|player\W*\d*\W*s?|enter|the)\W*name\b|^name\b|\bnombre\W*$|who are you"),
                (Kind::Seed, r"\bseed\b"),
                (Kind::Enter, r"(?:^|[.!?:,>*-]\s*|please |now |just )\W*(?:press|hit|push|tap)\W+(?:the\W+)?(?:enter|return|any (?:key|button)|a key|space)|^\W*enter\W+(?:to|for) "),
            ]
            .map(|(kind, words)| (kind, regex(words)))
        });
        KINDS.iter().find(|(_, words)| words.is_match(&self.plain)).map(|(kind, _)| *kind)
    }

    /// Whether it is worded like a question for yes or no, though it does not offer them.
    pub fn sounds_like_yes_or_no(&self) -> bool {
        static CLOSED: LazyLock<Regex> = LazyLock::new(|| {
            regex(
                r"(?:^|[.!?:,] )(?:do|would|are|shall|want|wanna|play|ready|continue)\b[^.!]*\?|\b(?:again|another\b.{0,12}|more)\W*\?|\b(?:ja|oui)\b",
            )
        });
        CLOSED.is_match(&self.plain) && !self.names("how m|what|which")
    }

    /// The word that it offers for leaving, as in `(-1 to quit)`.
    pub fn quit_word(&self) -> Option<String> {
        static OFFER: LazyLock<Regex> = LazyLock::new(|| {
            let leave = r"(?:quit|exit|stop|end|finish|leave|terminate|cancel|give up|done|finished)\b";
            regex(&format!(
                r#"(?i)(?:^|[\s(\['"<,])(-?\w+)['">\])]*(?: (?:number|value|line))?\s*(?:to|for|=|:|-|when|if)\s*(?:you(?:'re| are| want to)? )?{leave}|to {leave},? (?:type|enter|press) ['"]?(-?\w+)"#
            ))
        });
        let found = OFFER.captures(&self.text)?;
        let word = found.get(1).or(found.get(2))?.as_str();
        Some(match word.to_lowercase().as_str() {
            "negative" => "-1".to_owned(),
            "zero" => "0".to_owned(),
            "enter" | "return" | "blank" | "empty" | "nothing" => String::new(),
            // Ctrl-C and Ctrl-D are no words.
            _ if self.names("ctrl") => return None,
            _ => word.to_owned(),
        })
    }
}
