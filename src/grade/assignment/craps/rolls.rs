//! Finds the rolls in a game of craps, however it is worded.

use std::ops::Range;
use std::sync::LazyLock;

use regex::{Captures, Regex};

use crate::grade::judge::reading::words::{self, LINK};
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

fn pairs(text: &str) -> Vec<Roll> {
    static NUMBER: LazyLock<Regex> = LazyLock::new(|| regex("[0-9]+"));
    static JOIN: LazyLock<Regex> =
        LazyLock::new(|| regex(r"^[\])>]? *(?:[+,&|/-]|,? ?and(?: an?)?|plus|\| +\|)? *[\[(<]?$"));
    static TO_SUM: LazyLock<Regex> = LazyLock::new(|| {
        regex(
            r"^(?:[ \t\])|(\[=:,.!>→-]|\b(?:for|an?|total(?:s|l?ing)?|sum|of|is|the|which|that|that's|mak(?:es|ing)|equals|giv(?:es|ing)|so|your?|rolled|roll|with|dice|and|to|adds|up)\b|\n[a-z ]*(?:total|sum))+$",
        )
    });
    static FROM_SUM: LazyLock<Regex> = LazyLock::new(|| regex(r"^ *(?:[(\[=]+|from|with|\((?:dice|rolled):?) *$"));
    static ROLLED: LazyLock<Regex> = LazyLock::new(|| regex(r"roll|dice|thr[eo]w|toss|shoot|shot|got|🎲"));
    let numbers: Vec<(Range<usize>, i64)> =
        NUMBER.find_iter(text).map(|found| (found.range(), found.as_str().parse().unwrap_or(i64::MAX))).collect();
    let gap = |at: usize| numbers.get(at + 1).map_or("\n", |next| &text[numbers[at].0.end..next.0.start]);
    let is_pair =
        |at: usize| at + 1 < numbers.len() && numbers[at].1 <= 9 && numbers[at + 1].1 <= 9 && JOIN.is_match(gap(at));
    let (mut rolls, mut at) = (Vec::<Roll>::new(), 0);
    while at < numbers.len() {
        // In "7 (3 + 4)" the first number is the sum.
        let leads = numbers[at].1 <= 20 && FROM_SUM.is_match(gap(at)) && is_pair(at + 1);
        let first = at + usize::from(leads);
        if !is_pair(first) {
            at += 1;
            continue;
        }
        let follows = numbers.get(first + 2).is_some_and(|sum| sum.1 <= 20)
            && TO_SUM.is_match(gap(first + 1))
            && !(is_pair(first + 2) && gap(first + 2) == gap(first));
        let (dice, last) = ((numbers[first].1, numbers[first + 1].1), first + 1 + usize::from(follows && !leads));
        let sum = if leads {
            numbers[at].1
        } else if follows {
            numbers[last].1
        } else {
            dice.0 + dice.1
        };
        let line = text[..numbers[at].0.start].rsplit('\n').next().unwrap_or_default();
        let is_list = gap(first).trim() == "," && gap(first + 1).trim() == "," && sum == 12 && dice == (2, 3);
        if !is_list
            && (leads
                || follows
                || gap(first).contains(['+', '[', '|'])
                || ROLLED.is_match(line)
                || line.trim_end().ends_with(['(', '[']))
        {
            rolls.push(Roll { dice: Some(dice), sum, span: numbers[at].0.start..numbers[last].0.end });
        }
        at = last + 1;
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
