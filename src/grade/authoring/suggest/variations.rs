//! Inputs that are like a teacher's, and try what those may not: zeros, signs, ties, other orders and other lengths.

use std::collections::BTreeSet;

use crate::dice::Dice;

/// One input, as lines of words.
type Lines = Vec<Vec<String>>;
/// A word, by its line and its place on it.
type Place = (usize, usize);

fn is_number(word: &str) -> bool {
    word.parse::<f64>().is_ok() && word.ends_with(|c: char| c.is_ascii_digit())
}

/// What the inputs have in common.
struct Shape {
    inputs: Vec<Lines>,
    /// Whether the first number says how many follow.
    is_counted: bool,
    /// Whether they hold text, in which a number is only more text.
    is_text: bool,
}

fn numbers(lines: &Lines) -> Vec<Place> {
    let places = lines.iter().enumerate().flat_map(|(line, words)| (0..words.len()).map(move |at| (line, at)));
    places.filter(|&(line, at)| is_number(&lines[line][at])).collect()
}

fn pick<'t, T>(dice: &mut Dice, items: &'t [T]) -> &'t T {
    &items[dice.below(items.len() as u32) as usize]
}

/// Another number of the same kind as `word`, perhaps one that stands `beside` it.
fn other_number(dice: &mut Dice, word: &str, beside: &[String]) -> String {
    let value: f64 = word.parse().unwrap_or(0.0);
    let power = 10_f64.powi(dice.below(word.len().min(9) as u32 + 1) as i32);
    let near = pick(dice, beside).parse().unwrap_or(value);
    let digits = f64::from(dice.below(power as u32 * 2));
    let choices = [
        0.0,
        1.0,
        -1.0,
        -value,
        near,
        near + 1.0,
        near - 1.0,
        value * 10.0,
        power,
        -power,
        power - 1.0,
        digits,
        -digits,
        (value / 2.0).trunc(),
        1e9 + digits,
    ];
    let chosen = *pick(dice, &choices) + if word.contains('.') { *pick(dice, &[0.0, 0.0, 0.5, 0.25]) } else { 0.0 };
    // A beginner's `int` must still hold it.
    if chosen.abs() < 2e9 { (chosen + 0.0).to_string() } else { word.to_owned() }
}

fn other_text(dice: &mut Dice, text: &str, letters: &[char]) -> String {
    let own: Vec<char> = text.chars().collect();
    let cut = dice.below(own.len() as u32 + 1) as usize;
    let (start, end): (String, String) = (own[..cut].iter().collect(), own[cut..].iter().collect());
    let length = *pick(dice, &[1, 1, 2, 2, 3, 5, 8, 13, 21, 40]);
    let drawn: String = (0..length).map(|_| *pick(dice, letters)).collect();
    match dice.below(10) {
        0 => text.to_uppercase(),
        1 => start,
        2 => end,
        3 => format!("{start} {end}"),
        4 => format!("{text} {text} {text}"),
        5 => start.clone() + &start.chars().rev().collect::<String>(),
        6 => format!("{start}{}{end}", pick(dice, letters)),
        _ => drawn,
    }
}

impl Shape {
    fn of(inputs: &[&str]) -> Self {
        let split = |line: &str| {
            if line.split_whitespace().all(is_number) {
                line.split_whitespace().map(str::to_owned).collect()
            } else {
                vec![line.to_owned()]
            }
        };
        let inputs: Vec<Lines> = inputs.iter().map(|input| input.lines().map(split).collect()).collect();
        let count = |lines: &Lines| lines.concat().len();
        let counts = |lines: &Lines| {
            lines.concat().first().and_then(|first| first.parse::<usize>().ok()) == count(lines).checked_sub(1)
        };
        let is_counted = inputs.iter().all(counts) && inputs.iter().any(|lines| count(lines) > 2);
        let is_text =
            inputs.iter().all(|lines| lines.len() == 1) && inputs.iter().any(|lines| numbers(lines).is_empty());
        Self { inputs, is_counted, is_text }
    }

    /// Drops the last item of a counted list or says one of its items again, and mends the count.
    fn resize(dice: &mut Dice, lines: &mut Lines) {
        let (last, count) = (lines.len() - 1, lines.concat().len() - 1);
        let again = pick(dice, &lines.concat()[1..]).clone();
        match (lines[last].len() > 1 || last == 1, dice.below(3) == 0 || count == 1) {
            (true, true) => lines[last].push(again),
            (true, false) => drop(lines[last].pop()),
            (false, true) => lines.push(vec![again]),
            (false, false) => drop(lines.pop()),
        }
        lines[0][0] = (lines.concat().len() - 1).to_string();
    }

    fn vary(&self, dice: &mut Dice, letters: &[char]) -> Lines {
        let mut lines = pick(dice, &self.inputs).clone();
        while self.is_counted && lines.concat().len() > 1 && dice.below(2) == 0 {
            Self::resize(dice, &mut lines);
        }
        let places: Vec<Place> =
            numbers(&lines).into_iter().skip(usize::from(self.is_counted)).filter(|_| !self.is_text).collect();
        let texts: Vec<usize> = (0..lines.len())
            .filter(|&at| !lines[at].is_empty() && (self.is_text || !is_number(&lines[at][0])))
            .collect();
        if !texts.is_empty() && (places.is_empty() || dice.below(3) == 0) {
            let at = *pick(dice, &texts);
            lines[at] = vec![other_text(dice, &lines[at].join(" "), letters)];
            return lines;
        }
        let is_tiny = places.len() > 1 && dice.below(2) == 0;
        let changed = if is_tiny || places.is_empty() {
            places.clone()
        } else {
            (0..=dice.below(2)).map(|_| *pick(dice, &places)).collect()
        };
        for (line, at) in changed {
            let beside: Vec<String> = places.iter().map(|&(line, at)| lines[line][at].clone()).collect();
            // A few small values, drawn again and again, make every kind of tie and order.
            lines[line][at] = if is_tiny {
                dice.below(places.len().min(4) as u32 + 1).to_string()
            } else {
                other_number(dice, &lines[line][at], &beside)
            };
        }
        lines
    }
}

/// Up to `count` new inputs, the shortest first.
pub fn variations(inputs: &[&str], count: usize, dice: &mut Dice) -> Vec<String> {
    let (shape, mut found) = (Shape::of(inputs), BTreeSet::new());
    let letters: Vec<char> = inputs.concat().chars().filter(|c| !c.is_control()).chain('a'..='z').collect();
    for _ in 0..20 * count {
        let input: String = shape.vary(dice, &letters).iter().map(|words| words.join(" ") + "\n").collect();
        if found.len() < count
            && !input.trim().is_empty()
            && !inputs.iter().any(|own| own.trim_end() == input.trim_end())
        {
            found.insert((input.len(), input));
        }
    }
    found.into_iter().map(|(_, input)| input).collect()
}
