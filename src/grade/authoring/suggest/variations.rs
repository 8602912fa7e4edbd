//! Inputs that are like a teacher's, and try what those may not: zeros, signs, ties, other orders and other lengths.

use std::collections::BTreeSet;

use crate::dice::Dice;

/// Many variations come out the same, so this many are drawn for each one that is wanted.
const DRAWS_FOR_EACH: usize = 20;
/// A beginner's `int` holds every number that is smaller than this.
const INT_LIMIT: f64 = 2e9;
/// The most digits of a power of ten that is tried.
const MOST_DIGITS: usize = 9;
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

fn pick<'t, T>(dice: &mut Dice, items: &'t [T]) -> &'t T {
    &items[dice.below(items.len() as u32) as usize]
}

fn one_in(dice: &mut Dice, times: u32) -> bool {
    dice.below(times) == 0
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

    /// Gives every number one of a few small values, which makes every kind of tie and order.
    fn make_ties(&mut self, dice: &mut Dice, numbers: &[Place]) {
        let largest = numbers.len().min(LARGEST_TIED_VALUE) as u32;
        for place in numbers {
            self.lines[place.line][place.word] = dice.below(largest + 1).to_string();
        }
    }

    fn change_one_or_two(&mut self, dice: &mut Dice, numbers: &[Place]) {
        let count = 1 + dice.below(2);
        let changed: Vec<Place> = (0..count).map(|_| *pick(dice, numbers)).collect();
        for Place { line, word } in changed {
            let beside: Vec<&str> = numbers.iter().map(|place| self.lines[place.line][place.word].as_str()).collect();
            self.lines[line][word] = other_number(dice, &self.lines[line][word], &beside);
        }
    }
}

/// Another number of the same kind as `word`, perhaps one that stands `beside` it.
fn other_number(dice: &mut Dice, word: &str, beside: &[&str]) -> String {
    let value: f64 = word.parse().unwrap_or(0.0);
    let power = 10_f64.powi(dice.below(word.len().min(MOST_DIGITS) as u32 + 1) as i32);
    let neighbour = pick(dice, beside).parse().unwrap_or(value);
    let random = f64::from(dice.below(power as u32 * 2));
    let choices = [
        0.0,
        1.0,
        -1.0,
        -value,
        neighbour,
        neighbour + 1.0,
        neighbour - 1.0,
        value * 10.0,
        power,
        -power,
        power - 1.0,
        random,
        -random,
        (value / 2.0).trunc(),
        1e9 + random,
    ];
    let whole = *pick(dice, &choices);
    let fraction = if word.contains('.') { *pick(dice, &[0.0, 0.0, 0.5, 0.25]) } else { 0.0 };
    // Adding a fraction of zero also turns -0 into 0.
    let chosen = whole + fraction;
    if chosen.abs() < INT_LIMIT { chosen.to_string() } else { word.to_owned() }
}

/// Another text, made from `text` or drawn from `letters`.
fn other_text(dice: &mut Dice, text: &str, letters: &[char]) -> String {
    let cut = dice.below(text.chars().count() as u32 + 1) as usize;
    let start: String = text.chars().take(cut).collect();
    let end: String = text.chars().skip(cut).collect();
    let length = *pick(dice, &[1, 1, 2, 2, 3, 5, 8, 13, 21, 40]);
    let drawn: String = (0..length).map(|_| *pick(dice, letters)).collect();
    match dice.below(10) {
        0 => text.to_uppercase(),
        1 => start,
        2 => end,
        3 => format!("{start} {end}"),
        4 => format!("{text} {text} {text}"),
        5 => start.chars().chain(start.chars().rev()).collect(),
        6 => format!("{start}{}{end}", pick(dice, letters)),
        _ => drawn,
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
    fn vary(&self, dice: &mut Dice) -> Input {
        let mut input = pick(dice, &self.inputs).clone();
        while self.is_counted && input.word_count() > 1 && one_in(dice, 2) {
            input.resize(dice);
        }
        let numbers = self.changeable_numbers(&input);
        let text_lines: Vec<usize> =
            (0..input.lines.len()).filter(|&line| self.holds_text(&input.lines[line])).collect();
        if !text_lines.is_empty() && (numbers.is_empty() || one_in(dice, 3)) {
            let line = &mut input.lines[*pick(dice, &text_lines)];
            *line = vec![other_text(dice, &line.join(" "), &self.letters)];
        } else if numbers.len() > 1 && one_in(dice, 2) {
            input.make_ties(dice, &numbers);
        } else if !numbers.is_empty() {
            input.change_one_or_two(dice, &numbers);
        }
        input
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

/// Up to `count` new inputs that are like `inputs`, the shortest first.
pub fn variations(inputs: &[&str], count: usize, dice: &mut Dice) -> Vec<String> {
    let examples = Examples::new(inputs);
    let mut found = BTreeSet::new();
    for _ in 0..DRAWS_FOR_EACH * count {
        if found.len() == count {
            break;
        }
        let input = examples.vary(dice).text();
        let is_known = inputs.iter().any(|known| known.trim_end() == input.trim_end());
        if !is_known && !input.trim().is_empty() {
            found.insert(input);
        }
    }
    let mut found: Vec<String> = found.into_iter().collect();
    found.sort_by_key(String::len);
    found
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_counted_list_keeps_its_count_at_every_length() {
        for inputs in [["3\n5 1 4\n", "2\n7 7\n"], ["\n3\n5\n1\n4\n", "\n2\n7\n8\n"]] {
            let mut lengths = BTreeSet::new();
            for input in variations(&inputs, 60, &mut Dice::new(1)) {
                let words: Vec<&str> = input.split_whitespace().collect();
                assert_eq!(words[0].parse(), Ok(words.len() - 1), "{input}");
                lengths.insert(words.len());
            }
            assert!(lengths.len() > 2, "{lengths:?}");
        }
    }
}
