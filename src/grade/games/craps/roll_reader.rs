//! Finds the rolls of a game in the slots that are known to hold them.

use std::collections::BTreeSet;
use std::ops::Range;

use super::game_text::GameText;
use super::roll::Roll;
use crate::grade::reading::contrast::{Slot, Token};

/// What is learnt from is the start of each game, which shows as much as the rest.
pub const NUMBERS_TO_LEARN_FROM: usize = 500;

/// The slot of a die. The second die often has only a mark before it, so the words before the first name it too.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct DieSlot {
    before: String,
    before_previous_number: Option<String>,
}

impl DieSlot {
    pub fn of(numbers: &[Token], index: usize) -> Self {
        let number = &numbers[index];
        let mut slot = Self { before: number.slot.before.clone(), before_previous_number: None };
        if let Some(previous) = numbers[..index].last()
            && previous.line == number.line
            && !slot.before.contains(char::is_alphabetic)
        {
            slot.before_previous_number = Some(previous.slot.before.clone());
        }
        slot
    }
}

#[derive(Clone, Default)]
pub struct RollReader {
    pub dice: BTreeSet<DieSlot>,
    /// Slots that hold the sum of the dice beside them.
    pub totals: BTreeSet<Slot>,
    /// Slots that hold a roll by themselves.
    pub sums: BTreeSet<Slot>,
}

impl RollReader {
    pub fn is_die(&self, numbers: &[Token], index: usize) -> bool {
        !self.dice.is_empty() && index < numbers.len() && self.dice.contains(&DieSlot::of(numbers, index))
    }

    /// The numbers from a die at `first` to its partner. A label may stand between them, as in "die 1: 3, die 2: 4".
    fn pair_at(&self, numbers: &[Token], first: usize) -> Option<Range<usize>> {
        if !self.is_die(numbers, first) {
            return None;
        }
        let second = (first + 1..first + 3).find(|&index| self.is_die(numbers, index))?;
        Some(first..second + 1)
    }

    /// The number after a pair of dice that could be their sum. It is on their line or the next.
    pub fn number_after(&self, numbers: &[Token], pair: &Range<usize>) -> Option<usize> {
        let is_near = numbers.get(pair.end)?.line.start <= numbers[pair.end - 1].line.end + 1;
        if is_near && !self.is_die(numbers, pair.end) { Some(pair.end) } else { None }
    }

    /// The number before a pair of dice that could be their sum. It is on their line.
    pub fn number_before(&self, numbers: &[Token], pair: &Range<usize>) -> Option<usize> {
        let index = pair.start.checked_sub(1)?;
        let is_near = numbers[index].line == numbers[pair.start].line;
        if is_near && !self.is_die(numbers, index) { Some(index) } else { None }
    }

    /// The roll whose first number is at `index`, if there is one.
    fn roll_at(&self, text: &GameText, earlier: &[Roll], index: usize) -> Option<Roll> {
        let numbers = &text.numbers;
        let number = &numbers[index];
        if self.totals.contains(&number.slot)
            && let Some(pair) = self.pair_at(numbers, index + 1)
            && numbers[pair.start].line == number.line
        {
            let dice = (numbers[pair.start].value, numbers[pair.end - 1].value);
            return Some(Roll::new(text, earlier, index..pair.end, Some(dice), number.value));
        }
        if let Some(pair) = self.pair_at(numbers, index) {
            let dice = (number.value, numbers[pair.end - 1].value);
            return Some(match self.number_after(numbers, &pair) {
                Some(total) if self.totals.contains(&numbers[total].slot) => {
                    Roll::new(text, earlier, index..total + 1, Some(dice), numbers[total].value)
                }
                _ => Roll::new(text, earlier, pair, Some(dice), dice.0.saturating_add(dice.1)),
            });
        }
        self.sums.contains(&number.slot).then(|| Roll::new(text, earlier, index..index + 1, None, number.value))
    }

    fn rolls_among(&self, text: &GameText, most_numbers: usize) -> Vec<Roll> {
        let mut rolls = Vec::new();
        // Before the first bet stand a title, the rules, and perhaps rolls for who begins.
        let mut index = text.bets().next().map_or(0, |bet| text.first_number_from(bet.at));
        while index < text.numbers.len().min(most_numbers) {
            match self.roll_at(text, &rolls, index) {
                Some(roll) => {
                    index = roll.numbers.end;
                    rolls.push(roll);
                }
                None => index += 1,
            }
        }
        rolls
    }

    pub fn rolls(&self, text: &GameText) -> Vec<Roll> {
        self.rolls_among(text, usize::MAX)
    }

    /// The rolls among the [`NUMBERS_TO_LEARN_FROM`].
    pub fn first_rolls(&self, text: &GameText) -> Vec<Roll> {
        self.rolls_among(text, NUMBERS_TO_LEARN_FROM)
    }
}
