//! The known mistakes in Penny Pitch.

use std::sync::LazyLock;

use regex::Regex;

use super::cases::answer;
use super::settings::Pennypitch;
use crate::grade::games::mistake::{Hint, Mistake, Prediction};
use crate::grade::regex;
use crate::puzzle::pennypitch::Repeats;

fn without_totals(text: &str) -> String {
    static TOTAL: LazyLock<Regex> = LazyLock::new(|| regex(r"(otal:?) -?[0-9]+|\s+"));
    TOTAL.replace_all(text.trim(), "$1 ").into_owned()
}

pub fn all(game: &Pennypitch) -> Vec<Mistake<'_>> {
    let mut mistakes = Vec::new();
    if game.repeats == Repeats::Again {
        for repeats in [Repeats::Score, Repeats::Nothing] {
            mistakes.push(Mistake::printing("same-square-twice", move |input| answer(game, input, repeats).ok()));
        }
    }
    mistakes.push(Mistake::new("wrong-total", |input| {
        let right = without_totals(&answer(game, input, game.repeats).ok()?);
        Some(Prediction::Fits(Box::new(move |output| without_totals(output) == right)))
    }));
    mistakes
}

pub const HINTS: &[Hint] = &[
    ("same-square-twice", "two pennies land on the same square."),
    ("wrong-total", "the board is right, but the total is not the sum of the squares that were hit."),
];
