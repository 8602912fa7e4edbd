//! The inputs of making a minefield, and their answers.

use super::settings::Mkfield;
use crate::board::Board;
use crate::dice::Dice;
use crate::grade::games::boards::place_overlapping;
use crate::grade::games::inputs::{NamedInput, draw_seed, first_seed, one_a_line, read_numbers};
use crate::grade::model::case::Answer;
use crate::puzzle::mkfield::{SYMBOLS, place};
use crate::puzzle::sweep::annotate;
use crate::text::{Error, Result};

/// One input.
pub struct Request {
    pub rows: usize,
    pub cols: usize,
    pub mines: usize,
    /// The seed, or the replies to being asked again.
    pub rest: Vec<u64>,
}

impl Request {
    pub fn read(input: &str) -> Result<Self> {
        let numbers = read_numbers(input)?;
        let [rows, cols, mines, rest @ ..] = &numbers[..] else {
            return Err(Error::new("too few values: the input starts ROWS COLS MINES"));
        };
        Ok(Self {
            rows: rows.within("ROWS", 1..=1000)? as usize,
            cols: cols.within("COLS", 1..=1000)? as usize,
            mines: mines.within("MINES", 0..=u32::MAX.into())? as usize,
            rest: rest.iter().map(|number| number.within("SEED", 0..=u64::MAX)).collect::<Result<_>>()?,
        })
    }

    pub fn squares(&self) -> usize {
        self.rows * self.cols
    }

    pub fn mines_fit(&self) -> bool {
        self.mines <= self.squares()
    }

    /// The seed, unless the request must be refused.
    pub fn seed(&self) -> Option<u64> {
        if self.mines_fit() { self.rest.first().copied() } else { None }
    }

    pub fn field(&self) -> Option<Board> {
        Some(place(self.rows, self.cols, self.mines, &mut Dice::new(self.seed()?)))
    }
}

fn write_input(rows: usize, cols: usize, mines: usize, seed: u64) -> String {
    one_a_line([rows as u64, cols as u64, mines as u64, seed])
}

/// Too many mines for a square field. Its side follows many times over, so that a program gets the same field
/// whichever values it asks for again, and whether or not it has read the seed by then.
fn too_many_mines(side: usize, mines: usize) -> String {
    one_a_line([side, side, mines]) + &one_a_line([side; 9])
}

pub fn named(game: &Mkfield) -> Vec<NamedInput> {
    let mut cases = vec![
        ("example", write_input(5, 5, 6, 42)),
        ("one-mine", write_input(1, 1, 1, 1)),
        ("no-mines", write_input(3, 3, 0, 2)),
        ("one-row", write_input(1, 8, 3, 3)),
        ("one-column", write_input(8, 1, 3, 4)),
        ("wide", write_input(3, 7, 5, 5)),
        ("tall", write_input(7, 3, 5, 6)),
    ];
    if let Some(seed) = first_seed(|seed| place_overlapping(4, 4, 4, &mut Dice::new(seed)).count() < 4) {
        cases.push(("same-square-drawn-twice", write_input(4, 4, 4, seed)));
    }
    if let Some(seed) = first_seed(|seed| !place(3, 3, 8, &mut Dice::new(seed)).get(1, 1)) {
        cases.push(("count-of-eight", write_input(3, 3, 8, seed)));
    }
    cases.push(("all-mines", write_input(3, 4, 12, 7)));
    let side = game.max_size;
    cases.push(("largest", write_input(side, side, side * side / 5, 8)));
    if game.refusal {
        cases.push(("too-many-mines", too_many_mines(3, 10)));
    }
    cases
}

pub fn generate(game: &Mkfield, dice: &mut Dice) -> String {
    let rows = 2 + dice.index(game.max_size - 1);
    let cols = 2 + dice.index(game.max_size - 1);
    let mines = 1 + dice.index(rows * cols / 2);
    write_input(rows, cols, mines, draw_seed(dice))
}

/// The fields that a program may print if it refuses `request` and asks again.
fn fields_after_asking_again(request: &Request) -> Vec<String> {
    let rows = request.rows as u64;
    let cols = request.cols as u64;
    let mut second_inputs = Vec::new();
    // It may ask again for the mines alone, before or after it reads the seed.
    if let [first, second, ..] = request.rest[..] {
        second_inputs.push(one_a_line([rows, cols, first, second]));
        second_inputs.push(one_a_line([rows, cols, second, first]));
    }
    // Or it may ask again for everything, again before or after it reads the seed.
    second_inputs.extend(request.rest.windows(4).take(2).map(one_a_line));
    let fields = second_inputs.iter().filter_map(|input| Request::read(input).ok()?.field());
    fields.map(|field| annotate(&field, SYMBOLS)).collect()
}

pub fn answer(input: &str) -> Result<Answer> {
    let request = Request::read(input)?;
    if !request.mines_fit() {
        let after_asking_again = fields_after_asking_again(&request);
        return Ok(Answer::Refusal { sample: "Too many mines\n", after_asking_again });
    }
    match request.field() {
        Some(field) if request.rest.len() == 1 => Ok(Answer::Text(annotate(&field, SYMBOLS))),
        _ => Err(Error::new("the input is ROWS COLS MINES SEED")),
    }
}

pub fn smaller(input: &str) -> Vec<String> {
    let Ok(request) = Request::read(input) else { return Vec::new() };
    let Some(seed) = request.seed() else { return vec![too_many_mines(1, 2), too_many_mines(2, 5)] };
    let Request { rows, cols, mines, .. } = request;
    let tiny = [[1, 2, 1], [2, 2, 1], [2, 2, 3], [2, 3, 1], [3, 3, 1], [3, 3, 3]];
    let nearby = [
        [rows / 2, cols, mines / 2],
        [rows, cols / 2, mines / 2],
        [rows - 1, cols, mines],
        [rows, cols - 1, mines],
        [rows, cols, mines / 2],
        [rows, cols, mines.saturating_sub(1)],
    ];
    let mut inputs = Vec::new();
    for [rows, cols, mines] in tiny.into_iter().chain(nearby) {
        if rows * cols >= mines.max(1) {
            inputs.push(write_input(rows, cols, mines, seed));
        }
    }
    inputs
}
