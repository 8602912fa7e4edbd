//! Reads the direction of the fall and the number of moves from the words that close a walk.

use std::sync::LazyLock;

use regex::Regex;

use super::grid::Direction;
use crate::grade::model::outcome::{Question, ask_teacher};
use crate::grade::reading::Reading;
use crate::grade::reading::words::{self, LINK};
use crate::grade::regex;

/// Where the result may stand: the closing words, and then each line before the last frame, the nearest first.
fn last_words(reading: &Reading) -> impl Iterator<Item = &str> {
    let before_last_frame = &reading.prose[reading.prose.len() - 2];
    std::iter::once(reading.closing()).chain(before_last_frame.lines().rev())
}

/// The direction in which the ant is said to have fallen.
pub fn named_direction(reading: &Reading) -> Result<Option<Direction>, Question> {
    for text in last_words(reading) {
        if let Some(direction) = direction_in(text)? {
            return Ok(Some(direction));
        }
    }
    Ok(None)
}

/// The numbers that are given as the count of moves.
pub fn stated_moves(reading: &Reading) -> Vec<i64> {
    last_words(reading).map(moves_in).find(|stated| !stated.is_empty()).unwrap_or_default()
}

fn direction_in(text: &str) -> Result<Option<Direction>, Question> {
    /// Phrases such as "the ant left", in which the word is no direction.
    static IDIOM: LazyLock<Regex> = LazyLock::new(|| {
        regex(
            r"(?i)\b(?:ant|it|has|had|and|he|she|finally) (left)\b|\b(left) (?:the|at|via|through|by)\b|(?:fell|falls|fallen|tumbled|went) (down) (?:off|from|the|on|at|to)|(?:ends?|ended|adds?|added|gave|time's) (up)|all (right)",
        )
    });
    /// Ways to name the directions, the surest first. Each has a group for each direction.
    static NAMES: LazyLock<[Regex; 3]> = LazyLock::new(|| {
        [
            r"(?i)\b(?:(north)|(south)|(west)|(east))(?:ern|wards?)?\b",
            r"(?i)\b(?:(up|top|upper|upwards?)|(down|bottom|lower|downwards?)|(left|leftwards?)|(right|rightwards?))\b",
            r"(?m)(?:[:=(] ?|the |off |going |heading )(?:([NU↑^])|([SD↓v])|([WL←<])|([ER→>]))(?:[ .,!)]|$)",
        ]
        .map(regex)
    });
    let text = words::without(&IDIOM, text);
    for names in NAMES.iter() {
        let mut directions = Vec::new();
        for found in names.captures_iter(&text) {
            directions.extend((0..4).find(|direction| found.get(direction + 1).is_some()));
        }
        directions.dedup();
        match directions[..] {
            [] => {}
            [only] => return Ok(Some(only)),
            _ => return ask_teacher("the closing words name more than one direction"),
        }
    }
    Ok(None)
}

/// The numbers that `text` gives as a count of moves, or else its only number.
fn moves_in(text: &str) -> Vec<i64> {
    static PLACE: LazyLock<Regex> = LazyLock::new(|| {
        regex(r"[(\[] *-?[0-9]+ *, *-?[0-9]+ *[)\]]|\b(?:row|col|column|x|y) *[:=]? *-?[0-9]+|[0-9]+ ?x ?[0-9]+")
    });
    static MOVES: LazyLock<Regex> = LazyLock::new(|| {
        regex(&format!(
            r"([0-9]+) +(?:total |random )?(?:moves?|steps?|turns?)\b|\b(?:moves?|moved|steps?|turns?)\b(?:\(s\))?{LINK}(?:\n *)?#?([0-9]+)"
        ))
    });
    let text = words::without(&PLACE, &words::plain(text));
    let labelled = words::figures(&MOVES, &text);
    let all = words::all_figures(&text);
    let found = if labelled.is_empty() && all.len() == 1 { all } else { labelled };
    found.into_iter().map(|figure| figure.value).collect()
}
