//! Other numbers and texts for the places in a teacher's tests.

use crate::dice::Dice;
use crate::grade::edits::Constants;

/// A beginner's `int` holds every number that is smaller than this.
const INT_LIMIT: f64 = 2e9;
/// The most digits of a power of ten that is tried.
const MOST_DIGITS: usize = 9;

pub fn pick<'t, T>(dice: &mut Dice, items: &'t [T]) -> &'t T {
    &items[dice.below(items.len() as u32) as usize]
}

pub fn one_in(dice: &mut Dice, times: u32) -> bool {
    dice.below(times) == 0
}

/// How unlike the teacher's numbers some others are. The handout may not allow those that are very unlike them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Strangeness {
    /// They lie among the teacher's, or near them.
    Alike,
    /// They have the same signs, and are at most ten times as large.
    OtherSize,
    /// They have a zero, a fraction or an empty list, and the teacher's have none.
    NewKind,
    NewSignOrVeryLarge,
}

impl Strangeness {
    pub fn of(numbers: &[f64], teachers: &[f64]) -> Self {
        let least = teachers.iter().copied().fold(f64::INFINITY, f64::min);
        let most = teachers.iter().fold(1.0, |most, number| number.abs().max(most));
        let are_all_whole = teachers.iter().all(|number| number.fract() == 0.0);
        let of_one = |&number: &f64| {
            if number < 0.0 && least >= 0.0 || number.abs() > 10.0 * most {
                Self::NewSignOrVeryLarge
            } else if number == 0.0 && least > 0.0 || number.fract() != 0.0 && are_all_whole {
                Self::NewKind
            } else if number.abs() > 1.1 * most || number > 0.0 && number < 0.9 * least {
                Self::OtherSize
            } else {
                Self::Alike
            }
        };
        numbers.iter().map(of_one).max().unwrap_or(Self::Alike)
    }

    pub fn is_ordinary(self) -> bool {
        self <= Self::OtherSize
    }
}

/// The values at which the solution is likely to change its course, for a place that now holds `word`: zero, the other
/// sign, a fraction, each of its constants with their neighbours, and the nearest multiples of those.
pub fn boundaries(word: &str, constants: &Constants, takes_fractions: bool) -> Vec<String> {
    let value: f64 = word.parse().unwrap_or(0.0);
    let mut values = vec![0.0, 1.0, -1.0, -value];
    values.extend(takes_fractions.then_some(value.trunc() + 0.5));
    for &constant in &constants.numbers {
        values.extend([constant, constant - 1.0, constant + 1.0]);
        if takes_fractions {
            values.extend([constant - 0.5, constant + 0.5]);
        }
        if constant > 1.0 && constant.fract() == 0.0 && value > constant {
            let below = (value / constant).floor() * constant;
            values.extend([below, below - constant, below + constant]);
        }
    }
    values.retain(|other| other.abs() < INT_LIMIT);
    // Adding zero turns -0 into 0.
    values
        .into_iter()
        .map(|other| if takes_fractions { other + 0.0 } else { other.round() + 0.0 }.to_string())
        .collect()
}

/// Another number of the same kind as `word`, perhaps one that stands `beside` it.
pub fn other_number(dice: &mut Dice, word: &str, beside: &[&str], constants: &Constants) -> String {
    if one_in(dice, 4) {
        return pick(dice, &boundaries(word, constants, word.contains('.'))).clone();
    }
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

/// Another text, made from `text` or from a text in the solution, or drawn from `letters`.
pub fn other_text(dice: &mut Dice, text: &str, letters: &[char], constants: &Constants) -> String {
    if !constants.texts.is_empty() && one_in(dice, 4) {
        let constant = pick(dice, &constants.texts);
        let forms =
            [constant.clone(), constant.to_uppercase(), format!("{constant}{text}"), format!("{text}{constant}")];
        return pick(dice, &forms).clone();
    }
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
