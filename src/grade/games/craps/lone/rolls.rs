//! Finds the rolls in a game of craps, however it is worded.

use std::ops::Range;
use std::sync::LazyLock;

use regex::{Captures, Regex};

use crate::grade::reading::words::{self, LINK};
use crate::grade::regex;

/// Stand for the two players in tidied text, so that their numbers are not taken for dice.
pub const PLAYERS: [char; 2] = ['①', '②'];

/// One roll.
pub struct Roll {
    /// The dice, if both are shown.
    pub dice: Option<(i64, i64)>,
    /// The sum that is shown, or else the dice's.
    pub sum: i64,
    /// Where it stands in the text.
    pub span: Range<usize>,
}

/// The text in lower case, with the players as [`PLAYERS`], and without numbers that report nothing.
pub fn tidied(text: &str) -> String {
    static PLAYER: LazyLock<Regex> =
        LazyLock::new(|| regex(r"\b(?:player|p) ?#?(?:(1|one)|2|two)\b|\bplayer (?:(a)|b)\b"));
    static TWO_DICE: LazyLock<Regex> = LazyLock::new(|| {
        let die = |number: &str, word: &str| {
            format!(
                r"\b(?:(?:die|dice|d) ?#?(?:{number})\b|{word} (?:die|dice|one)\b) *(?:[:=]|is|was|rolled|shows|rolls)[ :=\[a]*([0-9]+)\]?"
            )
        };
        regex(&format!(r"{}[^0-9]{{1,20}}?{}", die("1|one|a", "(?:first|1st)"), die("2|two|b", "(?:second|2nd)")))
    });
    static NOISE: LazyLock<Regex> = LazyLock::new(|| {
        regex(concat!(
            r"\b(?:roll|throw|toss) ?(#[0-9]+)|\b(?:turn|round|game) ?:? ?#?([0-9]+)|\b(?:roll|throw|toss) ([0-9]+) ?[:)][^0-9\n]{0,12}[0-9]|[0-9]+(?:st|nd|rd|th)\b",
            r"|\$?\b[01] ?(?:-|to|and|\.\.) ?\$?[0-9]{2,}|\broll (?:an? |another )?[0-9]+ (?:again|to|before)\b[^.!?:\n]*",
            r"|\b(?:needs?|must|until|before|try|trying|keep|ha(?:ve|s) to|to win|to lose|looking for|aiming|avoid|no win|not a win\w*|neither|wins? so far)\b[^.!?:\n]*",
        ))
    });
    static HOUSE: LazyLock<Regex> = LazyLock::new(|| regex(r"\b(?:house|casino|dealer|bank) (?:wins|won|takes)"));
    let face = |c: char| {
        if ('⚀'..='⚅').contains(&c) { format!("[{}]", c as u32 - '⚀' as u32 + 1) } else { c.to_string() }
    };
    let text = words::plain(&text.chars().map(face).collect::<String>());
    let text = PLAYER.replace_all(&text, |found: &Captures<'_>| {
        PLAYERS[usize::from(found.get(1).or(found.get(2)).is_none())].to_string()
    });
    let text = TWO_DICE.replace_all(&text, "rolled $1 + $2");
    words::without(&NOISE, &words::without_instructions(&HOUSE.replace_all(&text, "lost")))
}

/// The numbers in a text, and the words between them.
struct Numbers<'t> {
    text: &'t str,
    found: Vec<(Range<usize>, i64)>,
}

/// The most that is taken for a die, and for a sum. Both leave room for a program that gets them wrong.
const MOST_FACE: i64 = 9;
const MOST_SUM: i64 = 20;

impl Numbers<'_> {
    /// The words between number `at` and the next.
    fn gap(&self, at: usize) -> &str {
        self.found.get(at + 1).map_or("\n", |next| &self.text[self.found[at].0.end..next.0.start])
    }

    fn is_at_most(&self, at: usize, most: i64) -> bool {
        self.found.get(at).is_some_and(|number| number.1 <= most)
    }

    fn starts_a_pair(&self, at: usize) -> bool {
        static JOIN: LazyLock<Regex> =
            LazyLock::new(|| regex(r"^[\])>]? *(?:[+,&|/-]|,? ?and(?: an?)?|plus|\| +\|)? *[\[(<]?$"));
        self.is_at_most(at, MOST_FACE) && self.is_at_most(at + 1, MOST_FACE) && JOIN.is_match(self.gap(at))
    }

    /// As the 7 in "7 (3 + 4)".
    fn is_sum_before_pair(&self, at: usize) -> bool {
        static FROM_SUM: LazyLock<Regex> = LazyLock::new(|| regex(r"^ *(?:[(\[=]+|from|with|\((?:dice|rolled):?) *$"));
        self.is_at_most(at, MOST_SUM) && FROM_SUM.is_match(self.gap(at)) && self.starts_a_pair(at + 1)
    }

    /// Whether the pair at `first` is followed by its sum, and not by another pair.
    fn has_sum_after(&self, first: usize) -> bool {
        static TO_SUM: LazyLock<Regex> = LazyLock::new(|| {
            regex(
                r"^(?:[ \t\])|(\[=:,.!>→-]|\b(?:for|an?|total(?:s|l?ing)?|sum|of|is|the|which|that|that's|mak(?:es|ing)|equals|giv(?:es|ing)|so|your?|rolled|roll|with|dice|and|to|adds|up)\b|\n[a-z ]*(?:total|sum))+$",
            )
        });
        let is_next_pair = || self.starts_a_pair(first + 2) && self.gap(first + 2) == self.gap(first);
        self.is_at_most(first + 2, MOST_SUM) && TO_SUM.is_match(self.gap(first + 1)) && !is_next_pair()
    }

    /// Whether a pair with no sum is drawn, or spoken of, as dice.
    fn looks_rolled(&self, first: usize) -> bool {
        static ROLLED: LazyLock<Regex> = LazyLock::new(|| regex(r"roll|dice|thr[eo]w|toss|shoot|shot|got|🎲"));
        let line = self.text[..self.found[first].0.start].rsplit('\n').next().unwrap_or_default();
        self.gap(first).contains(['+', '[', '|']) || ROLLED.is_match(line) || line.trim_end().ends_with(['(', '['])
    }

    /// The roll that starts at number `at`, if one does, and the number after all that was looked at.
    fn roll_at(&self, at: usize) -> (Option<Roll>, usize) {
        let first = at + usize::from(self.is_sum_before_pair(at));
        if !self.starts_a_pair(first) {
            return (None, at + 1);
        }
        let sum_at = if first > at { Some(at) } else { self.has_sum_after(first).then_some(first + 2) };
        let (dice, last) = ((self.found[first].1, self.found[first + 1].1), sum_at.unwrap_or(0).max(first + 1));
        let sum = sum_at.map_or(dice.0 + dice.1, |at| self.found[at].1);
        let lists_the_losing_sums =
            (dice, sum) == ((2, 3), 12) && [first, first + 1].map(|at| self.gap(at).trim()) == [","; 2];
        let is_roll = !lists_the_losing_sums && (sum_at.is_some() || self.looks_rolled(first));
        let span = self.found[at].0.start..self.found[last].0.end;
        (is_roll.then_some(Roll { dice: Some(dice), sum, span }), last + 1)
    }
}

fn pairs(text: &str) -> Vec<Roll> {
    static NUMBER: LazyLock<Regex> = LazyLock::new(|| regex("[0-9]+"));
    let found = NUMBER.find_iter(text).map(|found| (found.range(), found.as_str().parse().unwrap_or(i64::MAX)));
    let (numbers, mut rolls, mut at) = (Numbers { text, found: found.collect() }, Vec::new(), 0);
    while at < numbers.found.len() {
        let (roll, next) = numbers.roll_at(at);
        rolls.extend(roll);
        at = next;
    }
    rolls
}

/// The rolls in tidied text: pairs of dice, or else sums alone.
pub fn find(text: &str) -> Vec<Roll> {
    static SUM: LazyLock<Regex> = LazyLock::new(|| {
        regex(&format!(r"\b(?:roll(?:ed|s)?|threw|throws?|dice|shows?)\b(?: again| total| sum)?{LINK}([0-9]{{1,2}})\b"))
    });
    let sums = words::figures(&SUM, text);
    let pairs = pairs(text);
    if 3 * pairs.len() >= sums.len() {
        return pairs;
    }
    sums.into_iter()
        .map(|sum| Roll { dice: None, sum: sum.value, span: sum.at..sum.at + sum.value.to_string().len() })
        .collect()
}
