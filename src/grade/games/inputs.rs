//! Ways to make, read and shrink inputs, which the games share.

use crate::board::Board;
use crate::dice::Dice;
use crate::grade::dialogue::Value;
use crate::grade::model::case::generated_name;
use crate::grade::model::rules::Trial;
use crate::text::{Commas, Error, Lines, Number, Numbers, Result};

/// Generated seeds stay under 2^31, so that any language's plain integer holds them.
pub fn draw_seed(dice: &mut Dice) -> u64 {
    dice.below(1 << 31).into()
}

/// The lowest seed that reaches a branch. Searching, in place of listing seeds, keeps a variant's cases true.
pub fn first_seed(reaches: impl Fn(u64) -> bool) -> Option<u64> {
    (0..2000).find(|&seed| reaches(seed))
}

/// Values as a submission gets them: one a line.
pub fn one_a_line<T: std::fmt::Display>(values: impl IntoIterator<Item = T>) -> String {
    values.into_iter().map(|value| format!("{value}\n")).collect()
}

/// The cases whose whole input is a seed, less those for which none was found.
pub fn seeded(cases: impl IntoIterator<Item = (&'static str, Option<u64>)>) -> Vec<(&'static str, String)> {
    cases.into_iter().filter_map(|(name, seed)| Some((name, one_a_line([seed?])))).collect()
}

/// Every number in `input`.
pub fn numbers(input: &str) -> Result<Vec<Number>> {
    let mut lines = Lines::new(input.as_bytes());
    let mut numbers = Numbers::new(&mut lines, Commas::Doubtful);
    std::iter::from_fn(|| numbers.next_number().transpose()).collect()
}

/// The seed that opens `input`, and the numbers after it.
pub fn seed_and_rest(input: &str) -> Result<(u64, Vec<Number>)> {
    let mut numbers = numbers(input)?;
    let seed = numbers.first().ok_or_else(|| Error::new("no seed"))?.within("SEED", 0..=u64::MAX)?;
    Ok((seed, numbers.split_off(1)))
}

/// The seed that is all of `input`.
pub fn only_seed(input: &str) -> Result<u64> {
    let (seed, rest) = seed_and_rest(input)?;
    rest.first().map_or(Ok(seed), |extra| Err(extra.error("too many values: the input is one seed")))
}

/// A seed and moves, with the moves halved, cut short, or one of them left out.
pub fn with_fewer_moves(input: &str) -> Vec<String> {
    let lines: Vec<&str> = input.lines().collect();
    let prefixes =
        [2, 3, lines.len() / 2 + 1, lines.len() - 1].into_iter().filter(|length| (2..lines.len()).contains(length));
    let gaps =
        (1..lines.len()).filter(|_| lines.len() > 2).map(|at| one_a_line([&lines[..at], &lines[at + 1..]].concat()));
    prefixes.map(|length| one_a_line(&lines[..length])).chain(gaps).collect()
}

/// The board with a part cut off or a square emptied, the smallest first.
pub fn simpler_boards(board: &Board) -> Vec<Board> {
    let (rows, cols) = (board.rows(), board.cols());
    let part = |top: usize, left: usize, rows: usize, cols: usize| {
        Board::from_fn(rows, cols, |row, col| board.get(top + row, left + col))
    };
    let mut simpler = Vec::new();
    for keep in [rows / 2, rows - 1].into_iter().filter(|&keep| keep > 0) {
        simpler.extend([part(0, 0, keep, cols), part(rows - keep, 0, keep, cols)]);
    }
    for keep in [cols / 2, cols - 1].into_iter().filter(|&keep| keep > 0) {
        simpler.extend([part(0, 0, rows, keep), part(0, cols - keep, rows, keep)]);
    }
    simpler.sort_by_key(|board| board.rows() * board.cols());
    simpler.extend(
        board
            .full_squares()
            .map(|emptied| Board::from_fn(rows, cols, |row, col| board.get(row, col) && (row, col) != emptied)),
    );
    simpler
}

/// Trials for an assignment with no randomness: one run of each input.
pub fn single_trials(
    named: Vec<(&'static str, String)>,
    generated: impl Iterator<Item = String>,
    rules: &[&'static str],
) -> Vec<Trial> {
    let generated = (1..)
        .zip(generated)
        .map(|(number, input)| Trial { generated: true, ..Trial::new(&generated_name(number), input, 1, rules) });
    named.into_iter().map(|(name, input)| Trial::new(name, input, 1, rules)).chain(generated).collect()
}

/// An error for a setting outside `range`.
pub fn within(
    key: &'static str,
    value: usize,
    range: std::ops::RangeInclusive<usize>,
) -> std::result::Result<(), (&'static str, String)> {
    if range.contains(&value) {
        Ok(())
    } else {
        Err((key, format!("{key} must be from {} to {}, not {value}", range.start(), range.end())))
    }
}

/// The eight steps to a square's neighbours.
pub const AROUND: [(isize, isize); 8] = [(-1, -1), (-1, 0), (-1, 1), (0, -1), (0, 1), (1, -1), (1, 0), (1, 1)];

/// A value's name, and the words that ask for it.
pub type Asked = (&'static str, &'static str);

pub const ROWS: Asked = ("rows", "row|height|tall|line");
pub const COLS: Asked = ("cols", "col|width|wide");
pub const SIZE: Asked = ("size", "size|dimension|side|large|big");
pub const DENSITY: Asked = ("density", "densit|probab|chance|fraction");

/// An error for a list of `asks` that names something not among `known`, or something twice.
pub fn check_asks(asks: &[String], known: &[Asked]) -> std::result::Result<(), (&'static str, String)> {
    let is_good = |(at, name): (usize, &String)| known.iter().any(|(own, _)| own == name) && !asks[..at].contains(name);
    if asks.iter().enumerate().all(is_good) {
        return Ok(());
    }
    let names: Vec<String> = known.iter().map(|(name, _)| format!("{name:?}")).collect();
    Err(("asks", format!("asks may list each of these once: {}", names.join(", "))))
}

/// The values that a program may ask for: first those in `asks`, which are due, in its order.
pub fn asked_values(asks: &[String], known: impl IntoIterator<Item = (Asked, String)>) -> Vec<Value> {
    let place = |value: &Value| asks.iter().position(|name| name == value.name);
    let mut values: Vec<Value> = known.into_iter().map(|(asked, text)| Value::new(asked, text, false)).collect();
    values.sort_by_key(|value| place(value).unwrap_or(usize::MAX));
    values.into_iter().map(|value| Value { is_due: place(&value).is_some(), ..value }).collect()
}

/// The usual ways to type a board of `*` and `.`: for each, its lines.
pub fn board_forms(text: &str, others: &[(char, char)]) -> Vec<Vec<String>> {
    let form = |(full, empty): (char, char), joint: &str| {
        let cell = |cell: char| if cell == '.' { empty } else { full }.to_string();
        text.lines().map(|line| line.chars().map(cell).collect::<Vec<_>>().join(joint)).collect()
    };
    others.iter().flat_map(|&symbols| ["", " "].map(|joint| form(symbols, joint))).collect()
}
