//! Inputs that are like a teacher's, and try what those may not: zeros, signs, ties, other orders and other lengths.

use std::collections::BTreeMap;

use super::numbers::{Strangeness, boundaries, one_in, other_number, other_text, pick};
use super::patterns::Pattern;
use crate::dice::Dice;
use crate::grade::edits::Constants;

/// Many variations come out the same, so this many are drawn for each one that is wanted.
const DRAWS_FOR_EACH: usize = 20;
/// The largest of the small values that are drawn to make ties.
const LARGEST_TIED_VALUE: usize = 4;

/// One input. A line of numbers is split into them, and any other line is one word.
#[derive(Clone)]
struct Input {
    lines: Vec<Vec<String>>,
}

/// Where a word stands in an [`Input`].
#[derive(Clone, Copy)]
struct Place {
    line: usize,
    word: usize,
}

fn is_number(word: &str) -> bool {
    word.parse::<f64>().is_ok() && word.ends_with(|c: char| c.is_ascii_digit())
}

impl Input {
    fn parse(text: &str) -> Self {
        let mut lines = Vec::new();
        for line in text.lines() {
            let words: Vec<String> = line.split_whitespace().map(str::to_owned).collect();
            lines.push(if words.iter().all(|word| is_number(word)) { words } else { vec![line.to_owned()] });
        }
        Self { lines }
    }

    fn text(&self) -> String {
        self.lines.iter().map(|words| words.join(" ") + "\n").collect()
    }

    fn word_count(&self) -> usize {
        self.lines.iter().map(Vec::len).sum()
    }

    fn number_places(&self) -> Vec<Place> {
        let mut places = Vec::new();
        for (line, words) in self.lines.iter().enumerate() {
            places.extend((0..words.len()).filter(|&word| is_number(&words[word])).map(|word| Place { line, word }));
        }
        places
    }

    fn numbers(&self) -> Vec<f64> {
        self.lines.iter().flatten().filter(|word| is_number(word)).filter_map(|word| word.parse().ok()).collect()
    }

    /// Whether its first word says how many follow. An empty input does not speak against that.
    fn starts_with_its_count(&self) -> bool {
        self.lines.iter().flatten().next().is_none_or(|first| first.parse() == Ok(self.word_count() - 1))
    }

    /// Drops the last item of a counted list or repeats one of its items, and mends the count.
    fn resize(&mut self, dice: &mut Dice) {
        let items = self.lines.concat().split_off(1);
        let repeated = pick(dice, &items).clone();
        let grows = one_in(dice, 3) || items.len() == 1;
        let last = self.lines.len() - 1;
        let items_share_a_line = self.lines[last].len() > 1 || last == 1;
        if grows && items_share_a_line {
            self.lines[last].push(repeated);
        } else if grows {
            self.lines.push(vec![repeated]);
        } else if items_share_a_line {
            self.lines[last].pop();
        } else {
            self.lines.pop();
        }
        let count = self.word_count() - 1;
        if let Some(first) = self.lines.iter_mut().flatten().next() {
            *first = count.to_string();
        }
    }

    /// Gives every number one of a few values, small ones or its own, which makes every kind of tie and order.
    fn make_ties(&mut self, dice: &mut Dice, numbers: &[Place]) {
        let largest = numbers.len().min(LARGEST_TIED_VALUE);
        let own = numbers.iter().cycle().map(|place| self.lines[place.line][place.word].clone());
        let values: Vec<String> = if one_in(dice, 2) {
            own.take(largest + 1).collect()
        } else {
            (0..=largest).map(|value| value.to_string()).collect()
        };
        for place in numbers {
            self.lines[place.line][place.word] = pick(dice, &values[..=largest]).clone();
        }
    }

    fn change_one_or_two(&mut self, dice: &mut Dice, numbers: &[Place], constants: &Constants) {
        let count = 1 + dice.below(2);
        let changed: Vec<Place> = (0..count).map(|_| *pick(dice, numbers)).collect();
        for Place { line, word } in changed {
            let beside: Vec<&str> = numbers.iter().map(|place| self.lines[place.line][place.word].as_str()).collect();
            self.lines[line][word] = other_number(dice, &self.lines[line][word], &beside, constants);
        }
    }
}

/// The teacher's inputs, and what they have in common.
struct Examples {
    inputs: Vec<Input>,
    /// Whether the first number says how many follow.
    is_counted: bool,
    /// Whether they hold text, in which a number is only more text.
    is_text: bool,
    /// The characters that new text is drawn from.
    letters: Vec<char>,
}

impl Examples {
    fn new(texts: &[&str]) -> Self {
        let inputs: Vec<Input> = texts.iter().map(|text| Input::parse(text)).collect();
        let is_counted =
            inputs.iter().all(Input::starts_with_its_count) && inputs.iter().any(|input| input.word_count() > 2);
        let is_text = inputs.iter().all(|input| input.lines.len() == 1)
            && inputs.iter().any(|input| input.number_places().is_empty());
        let letters = texts.concat().chars().filter(|c| !c.is_control()).chain('a'..='z').collect();
        Self { inputs, is_counted, is_text, letters }
    }

    /// One of the inputs, changed at random.
    fn vary(&self, dice: &mut Dice, constants: &Constants) -> Input {
        let mut input = pick(dice, &self.inputs).clone();
        while self.is_counted && input.word_count() > 1 && one_in(dice, 2) {
            input.resize(dice);
        }
        let numbers = self.changeable_numbers(&input);
        let text_lines: Vec<usize> =
            (0..input.lines.len()).filter(|&line| self.holds_text(&input.lines[line])).collect();
        if !text_lines.is_empty() && (numbers.is_empty() || one_in(dice, 3)) {
            let line = *pick(dice, &text_lines);
            let text = input.lines[line].join(" ");
            input.lines[line] = vec![match self.pattern_of(line) {
                Some(pattern) => pattern.vary(&text, dice, constants),
                None => other_text(dice, &text, &self.letters, constants),
            }];
        } else if numbers.len() > 1 && one_in(dice, 2) {
            input.make_ties(dice, &numbers);
        } else if !numbers.is_empty() {
            input.change_one_or_two(dice, &numbers, constants);
        }
        input
    }

    /// The pattern that the inputs have on the line with this number, if they have one.
    fn pattern_of(&self, line: usize) -> Option<Pattern> {
        let texts: Vec<String> =
            self.inputs.iter().filter_map(|input| Some(input.lines.get(line)?.join(" "))).collect();
        Pattern::of(&texts.iter().map(String::as_str).collect::<Vec<_>>())
    }

    /// The inputs in which one number stands at a boundary. Each place has its first before any has its second.
    fn at_boundaries(&self, constants: &Constants) -> Vec<Input> {
        let mut ranked = Vec::new();
        for (number, input) in self.inputs.iter().enumerate() {
            for Place { line, word } in self.changeable_numbers(input) {
                let is_a_fraction = |other: &Input| {
                    other.lines.get(line).and_then(|words| words.get(word)).is_some_and(|text| text.contains('.'))
                };
                let takes_fractions = constants.reads_fractions || self.inputs.iter().any(is_a_fraction);
                let values = boundaries(&input.lines[line][word], constants, takes_fractions);
                for (rank, value) in values.into_iter().enumerate() {
                    let mut changed = input.clone();
                    changed.lines[line][word] = value;
                    ranked.push(((number, rank), changed));
                }
            }
        }
        ranked.sort_by_key(|(rank, _)| *rank);
        ranked.into_iter().map(|(_, input)| input).collect()
    }

    /// The places of the numbers of `input`, except for a count.
    fn changeable_numbers(&self, input: &Input) -> Vec<Place> {
        if self.is_text {
            return Vec::new();
        }
        input.number_places().into_iter().skip(usize::from(self.is_counted)).collect()
    }

    fn holds_text(&self, line: &[String]) -> bool {
        line.first().is_some_and(|first| self.is_text || !is_number(first))
    }
}

/// Up to `count` new inputs that are like `inputs`. Those that are most like them come first, and then the shortest.
pub fn variations(inputs: &[&str], constants: &Constants, count: usize, dice: &mut Dice) -> Vec<(Strangeness, String)> {
    let examples = Examples::new(inputs);
    let teachers: Vec<f64> = examples.inputs.iter().flat_map(Input::numbers).collect();
    let mut at_boundaries = examples.at_boundaries(constants).into_iter();
    let mut found = BTreeMap::new();
    for turn in 0..DRAWS_FOR_EACH * count {
        if found.len() == count {
            break;
        }
        // At least a third of them are drawn at random.
        let planned = if 3 * found.len() < 2 * count { at_boundaries.next() } else { None };
        let input = planned.unwrap_or_else(|| examples.vary(dice, constants));
        let text = input.text();
        let is_known = inputs.iter().any(|known| known.trim_end() == text.trim_end());
        if !is_known && !text.trim().is_empty() {
            let numbers = if examples.is_text { Vec::new() } else { input.numbers() };
            found.entry(text.clone()).or_insert((Strangeness::of(&numbers, &teachers), text.len(), turn));
        }
    }
    let mut ranked: Vec<_> = found.into_iter().collect();
    ranked.sort_by_key(|(_, rank)| *rank);
    ranked.into_iter().map(|(text, (strangeness, ..))| (strangeness, text)).collect()
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use super::*;

    #[test]
    fn a_date_stays_a_date_and_a_sum_stays_a_sum() {
        let varied = |inputs: &[&str]| -> Vec<String> {
            variations(inputs, &Constants::default(), 60, &mut Dice::new(1))
                .into_iter()
                .map(|(_, input)| input)
                .collect()
        };
        let dates = varied(&["01/15/2023\n", "07/04/2024\n"]);
        assert!(
            dates.iter().all(|date| chrono::NaiveDate::parse_from_str(date.trim(), "%m/%d/%Y").is_ok()),
            "{dates:?}"
        );
        assert!(
            ["02/29/2024\n", "03/01/1900\n", "12/31/2023\n"].iter().all(|date| dates.iter().any(|other| other == date))
        );
        let sums = varied(&["3 + 4\n", "10 + 2\n"]);
        assert!(
            sums.len() > 9
                && sums.iter().all(|sum| sum.trim().split(" + ").filter(|part| is_number(part)).count() == 2)
        );
    }

    #[test]
    fn a_counted_list_keeps_its_count_at_every_length() {
        for inputs in [["3\n5 1 4\n", "2\n7 7\n"], ["\n3\n5\n1\n4\n", "\n2\n7\n8\n"]] {
            let mut lengths = BTreeSet::new();
            for (_, input) in variations(&inputs, &Constants::default(), 60, &mut Dice::new(1)) {
                let words: Vec<&str> = input.split_whitespace().collect();
                assert_eq!(words[0].parse(), Ok(words.len() - 1), "{input}");
                lengths.insert(words.len());
            }
            assert!(lengths.len() > 2, "{lengths:?}");
        }
    }
}
