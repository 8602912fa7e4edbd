//! The known mistakes in Mastermind.

use super::{cases, gray_counting};
use crate::grade::games::mistake::{Hint, Mistake};
use crate::puzzle::mastermind::{COST, Reply};

/// The right game, but that its winning guess costs nothing in the last line, and perhaps in the guess's line too.
fn with_free_win(input: &str, in_both_lines: bool) -> Option<String> {
    let text = cases::answer(input).ok()?;
    let last_line = text.lines().last()?;
    let Some(paid) = last_line.strip_prefix("Won: ").and_then(|rest| rest[..3].parse::<u32>().ok()) else {
        return Some(text);
    };
    let free = paid + COST;
    let text = text.replace(&format!("Won: {paid}"), &format!("Won: {free}"));
    Some(if in_both_lines { text.replace(&format!("points {paid}\n"), &format!("points {free}\n")) } else { text })
}

pub fn all() -> Vec<Mistake<'static>> {
    let mut mistakes = Vec::new();
    for (id, count_gray) in gray_counting::WRONG {
        mistakes.push(Mistake::printing(id, move |input| {
            cases::play(input, |code, guess| Reply { gray: count_gray(&code.0, &guess.0) as u8, ..code.reply(guess) })
                .ok()
        }));
    }
    for in_both_lines in [false, true] {
        mistakes.push(Mistake::printing("last-guess-free", move |input| with_free_win(input, in_both_lines)));
    }
    mistakes
}

pub const HINTS: &[Hint] = &[
    ("gray-counts-repeats", "one peg is counted more than once when a colour repeats."),
    ("gray-includes-black", "pegs that are black are counted as gray too."),
    ("last-guess-free", "the winning guess costs nothing. It costs as much as any other."),
    ("pegs-swapped", "black and gray are swapped. Black is for the right colour in the right place."),
];
