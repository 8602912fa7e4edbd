//! Finds the rolls of a game by the words around them, where there are no other games to contrast it with.

use std::sync::LazyLock;

use regex::Regex;

use super::game_text::GameText;
use super::roll::Roll;
use crate::grade::reading::words::{self, LINK};
use crate::grade::regex;

/// The most that is taken for a die, and for a sum. Both leave room for a program that gets them wrong.
const LARGEST_FACE: i64 = 9;
const LARGEST_SUM: i64 = 20;

/// The words between the number at `index` and the next.
fn gap_after(game: &GameText, index: usize) -> &str {
    game.numbers.get(index + 1).map_or("\n", |next| &game.text[game.numbers[index].span.end..next.span.start])
}

fn is_at_most(game: &GameText, index: usize, largest: i64) -> bool {
    game.numbers.get(index).is_some_and(|number| number.value <= largest)
}

fn starts_a_pair(game: &GameText, index: usize) -> bool {
    static JOIN: LazyLock<Regex> =
        LazyLock::new(|| regex(r"^[\])>]? *(?:[+,&|/-]|,? ?and(?: an?)?|plus|\| +\|)? *[\[(<]?$"));
    is_at_most(game, index, LARGEST_FACE)
        && is_at_most(game, index + 1, LARGEST_FACE)
        && JOIN.is_match(gap_after(game, index))
}

/// Whether the number at `index` stands as the 7 does in "7 (3 + 4)".
fn is_sum_before_pair(game: &GameText, index: usize) -> bool {
    static FROM_SUM: LazyLock<Regex> = LazyLock::new(|| regex(r"^ *(?:[(\[=]+|from|with|\((?:dice|rolled):?) *$"));
    is_at_most(game, index, LARGEST_SUM) && FROM_SUM.is_match(gap_after(game, index)) && starts_a_pair(game, index + 1)
}

/// Whether the pair at `first` is followed by its sum, and not by another pair.
fn has_sum_after(game: &GameText, first: usize) -> bool {
    static TO_SUM: LazyLock<Regex> = LazyLock::new(|| {
        regex(
            r"^(?:[ \t\])|(\[=:,.!>→-]|\b(?:for|an?|total(?:s|l?ing)?|sum|of|is|the|which|that|that's|mak(?:es|ing)|equals|giv(?:es|ing)|so|your?|rolled|roll|with|dice|and|to|adds|up)\b|\n[a-z ]*(?:total|sum))+$",
        )
    });
    let is_next_pair = starts_a_pair(game, first + 2) && gap_after(game, first + 2) == gap_after(game, first);
    is_at_most(game, first + 2, LARGEST_SUM) && TO_SUM.is_match(gap_after(game, first + 1)) && !is_next_pair
}

/// Whether a pair with no sum is drawn, or spoken of, as dice.
fn looks_rolled(game: &GameText, first: usize) -> bool {
    static ROLLED: LazyLock<Regex> = LazyLock::new(|| regex(r"roll|dice|thr[eo]w|toss|shoot|shot|got|🎲"));
    let number = &game.numbers[first];
    let before = &game.text[number.line.start..number.span.start];
    gap_after(game, first).contains(['+', '[', '|'])
        || ROLLED.is_match(before)
        || before.trim_end().ends_with(['(', '['])
}

/// Whether the three numbers at `first` are the "2, 3, 12" of the game's rules.
fn lists_the_losing_sums(game: &GameText, first: usize) -> bool {
    let values = game.numbers[first..].iter().take(3).map(|number| number.value);
    values.eq([2, 3, 12]) && gap_after(game, first).trim() == "," && gap_after(game, first + 1).trim() == ","
}

fn pairs_of_dice(game: &GameText) -> Vec<Roll> {
    let mut rolls = Vec::new();
    let mut index = 0;
    while index < game.numbers.len() {
        let first = index + usize::from(is_sum_before_pair(game, index));
        if !starts_a_pair(game, first) {
            index += 1;
            continue;
        }
        let dice = (game.numbers[first].value, game.numbers[first + 1].value);
        let (shown_sum, end) = if first > index {
            (Some(game.numbers[index].value), first + 2)
        } else if has_sum_after(game, first) {
            (Some(game.numbers[first + 2].value), first + 3)
        } else {
            (None, first + 2)
        };
        if (shown_sum.is_some() || looks_rolled(game, first)) && !lists_the_losing_sums(game, index) {
            rolls.push(Roll::new(game, &rolls, index..end, Some(dice), shown_sum.unwrap_or(dice.0 + dice.1)));
        }
        index = end;
    }
    rolls
}

fn sums_alone(game: &GameText) -> Vec<Roll> {
    static SUM: LazyLock<Regex> = LazyLock::new(|| {
        regex(&format!(r"\b(?:roll(?:ed|s)?|threw|throws?|dice|shows?)\b(?: again| total| sum)?{LINK}([0-9]{{1,2}})\b"))
    });
    let mut rolls = Vec::new();
    for sum in words::figures(&SUM, &game.text) {
        let index = game.first_number_from(sum.at);
        if index < game.numbers.len() {
            rolls.push(Roll::new(game, &rolls, index..index + 1, None, sum.value));
        }
    }
    rolls
}

/// The rolls as pairs of dice, unless far more of them are shown as sums alone.
pub fn find(game: &GameText) -> Vec<Roll> {
    let pairs = pairs_of_dice(game);
    let sums = sums_alone(game);
    if 3 * pairs.len() >= sums.len() { pairs } else { sums }
}
