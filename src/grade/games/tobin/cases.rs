//! The numbers to convert, and their answers.

use super::settings::Tobin;
use crate::dice::Dice;
use crate::grade::games::inputs::{NamedInput, one_a_line, read_numbers};
use crate::text::{Error, Result};

/// The values in `input`. There is at least one.
pub fn read_values(game: &Tobin, input: &str) -> Result<Vec<u32>> {
    let mut values = Vec::new();
    for number in read_numbers(input)? {
        values.push(number.within("a value", game.min.into()..=game.max.into())? as u32);
    }
    if values.is_empty() {
        return Err(Error::new(format!("no input: expected a whole number from {} to {}", game.min, game.max)));
    }
    Ok(values)
}

/// The value of an input that holds just one.
pub fn read_one_value(game: &Tobin, input: &str) -> Result<u32> {
    match read_values(game, input)?[..] {
        [value] => Ok(value),
        _ => Err(Error::new("the rules judge takes one number at a time")),
    }
}

pub fn named(game: &Tobin) -> Vec<NamedInput> {
    let values = [
        ("example", if game.max < 55 { 13 } else { 55 }),
        ("zero", 0),
        ("one", 1),
        ("two", 2),
        ("ten", 10),
        ("sixteen", 16),
        ("seven-bits", 127),
        ("top-bit", 128),
        ("two-letters", 171),
        ("largest", game.max),
    ];
    let in_range = values.into_iter().filter(|(_, value)| (game.min..=game.max).contains(value));
    in_range.map(|(name, value)| (name, one_a_line([value]))).collect()
}

pub fn generate(game: &Tobin, dice: &mut Dice) -> String {
    one_a_line([game.min + dice.below(game.max + 1 - game.min)])
}

pub fn answer(game: &Tobin, input: &str) -> Result<String> {
    Ok(read_values(game, input)?.into_iter().map(|value| game.version().sentences(value)).collect())
}

pub fn smaller(game: &Tobin, input: &str) -> Vec<String> {
    let value = read_values(game, input).map_or(0, |values| values[0]);
    let without_lowest_bit = value & value.wrapping_sub(1);
    let values = [value / 16, value / 2, value % 16, without_lowest_bit, value.saturating_sub(1)];
    values.into_iter().map(|value| one_a_line([value])).collect()
}
