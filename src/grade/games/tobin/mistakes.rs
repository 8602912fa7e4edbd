//! The known mistakes in converting to binary.

use super::cases::read_values;
use super::settings::Tobin;
use crate::grade::games::mistake::{Hint, Mistake};

/// The three things that a program works out for one value.
struct Conversion {
    binary: String,
    converted_back: u32,
    hex: String,
}

pub fn reversed(digits: &str) -> String {
    digits.chars().rev().collect()
}

/// Turns the right conversion of a value into a wrong one.
type Spoil = fn(Conversion, u32) -> Conversion;

const WRONG: [(&str, Spoil); 5] = [
    ("unpadded", |right, value| Conversion { binary: format!("{value:b}"), ..right }),
    ("unpadded", |right, value| Conversion { binary: format!("{value:b}"), hex: format!("{value:X}"), ..right }),
    ("unpadded", |right, value| Conversion { hex: format!("{value:X}"), ..right }),
    ("reversed-bits", |right, _| Conversion { binary: reversed(&right.binary), ..right }),
    ("reversed-bits", |right, _| {
        let binary = reversed(&right.binary);
        Conversion { converted_back: u32::from_str_radix(&binary, 2).unwrap_or(0), binary, ..right }
    }),
];

fn mistake<'a>(game: &'a Tobin, id: &'static str, spoil: Spoil) -> Mistake<'a> {
    Mistake::printing(id, move |input| {
        let value = read_values(game, input).ok()?[0];
        let version = game.version();
        let right =
            Conversion { binary: version.binary(value), converted_back: value, hex: version.hexadecimal(value) };
        let wrong = spoil(right, value);
        Some(version.sentences_with(value, (wrong.binary, wrong.converted_back, wrong.hex)))
    })
}

pub fn all(game: &Tobin) -> Vec<Mistake<'_>> {
    let mut mistakes: Vec<Mistake<'_>> = WRONG.into_iter().map(|(id, spoil)| mistake(game, id, spoil)).collect();
    if game.has_hex {
        mistakes.push(mistake(game, "lowercase-hex", |right, _| Conversion { hex: right.hex.to_lowercase(), ..right }));
    }
    mistakes
}

pub const HINTS: &[Hint] = &[
    ("unpadded", "the leading zeros are missing."),
    ("reversed-bits", "the binary digits are in reverse order. The last digit is the ones."),
    ("lowercase-hex", "the hexadecimal digits are in lower case. The handout asks for capitals."),
    ("first-one-lost", "the first 1 is missing. Does the loop stop while the number is still 1?"),
];
