//! One roll of the dice, as a program shows it.

use std::ops::Range;

use super::game_text::GameText;
use crate::grade::model::rules::Draw;

pub struct Roll {
    /// The dice, if both are shown.
    pub dice: Option<(i64, i64)>,
    /// The sum that is shown, or else the dice's.
    pub sum: i64,
    /// The indices of its numbers among the text's.
    pub numbers: Range<usize>,
    /// The bytes from its first number to its last.
    pub span: Range<usize>,
    /// Where its words start: at the start of its line, unless an earlier roll is there.
    pub words_start: usize,
}

impl Roll {
    /// The roll that takes up these `numbers` of `text`, and comes after the `earlier` ones.
    pub fn new(text: &GameText, earlier: &[Self], numbers: Range<usize>, dice: Option<(i64, i64)>, sum: i64) -> Self {
        let first = &text.numbers[numbers.start];
        let span = first.span.start..text.numbers[numbers.end - 1].span.end;
        let shares_a_line = earlier.last().is_some_and(|roll| text.numbers[roll.numbers.end - 1].line == first.line);
        let words_start = if shares_a_line { first.span.start } else { first.line.start };
        Self { dice, sum, numbers, span, words_start }
    }

    /// Its draws in the series of faces, and in that of sums.
    pub fn draws(&self) -> Vec<Draw> {
        let mut draws = Vec::new();
        if let Some((first, second)) = self.dice {
            draws.push((0, (first - 1) as usize));
            draws.push((0, (second - 1) as usize));
        }
        draws.push((1, (self.sum - 2) as usize));
        draws
    }
}
