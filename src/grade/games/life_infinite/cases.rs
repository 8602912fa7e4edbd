//! The inputs of Life on the plane, and their answers.

use super::plane::{self, Cells, Storage};
use super::settings::LifeInfinite;
use crate::board::Board;
use crate::dice::Dice;
use crate::grade::games::boards::simpler_boards;
use crate::grade::games::inputs::{NamedInput, one_a_line};
use crate::puzzle::life::{self, ALPHABET, Edge, Form, Options};
use crate::puzzle::mkfield::place;
use crate::simd::Level;
use crate::text::{Error, Lines, Result, Rows, leading_number};

/// A space parts the lines of each input.
const NAMED_INPUTS: [(&str, &str); 13] = [
    ("example", "3 .*. ..* ***"),
    ("no-generations", "0 .... .**. ..*."),
    ("one-cell", "1 *"),
    ("nothing-alive", "1 ... ..."),
    ("dies-out", "3 *.. .*. ..*"),
    ("block", "2 .... .**. .**. ...."),
    ("one-row", "3 ***"),
    ("one-column", "2 * * *"),
    ("toad", "3 ...... ...... ..***. .***.. ...... ......"),
    ("glider-leaves-its-box", "13 .*... ..*.. ***.. ..... ....."),
    ("glider-goes-up-and-left", "14 *** *.. .*."),
    ("not-square", "5 .*..*.. *...... *...*.. ****..."),
    ("r-pentomino", "30 .** **. .*."),
];

/// What one input asks for.
pub struct Request {
    pub generations: usize,
    pub start: Board,
}

impl Request {
    pub fn read(input: &str) -> Result<Self> {
        let mut lines = Lines::new(input.as_bytes());
        let Some(number) = leading_number(&mut lines, &ALPHABET)? else {
            return Err(Error::new("the first line must be the number of generations"));
        };
        let generations = number.within("GENERATIONS", 0..=300)? as usize;
        let start = Rows::below_title(&mut lines, ALPHABET, Level::best())?.into_board()?;
        Ok(Self { generations, start })
    }

    /// The start and every generation that is asked for.
    pub fn right_history(&self, game: &LifeInfinite) -> Vec<Cells> {
        plane::history(&self.start, game.stepper(), Storage::Growing, self.generations + 1)
    }
}

fn write_input(generations: usize, start: &Board) -> String {
    format!("{generations}\n{}", start.to_text('*', '.'))
}

pub fn named() -> Vec<NamedInput> {
    NAMED_INPUTS.into_iter().map(|(name, lines)| (name, one_a_line(lines.split(' ')))).collect()
}

pub fn generate(dice: &mut Dice) -> String {
    let rows = 3 + dice.index(6);
    let cols = 3 + dice.index(6);
    let generations = 1 + dice.index(10);
    write_input(generations, &place(rows, cols, rows * cols * 2 / 5 + 1, dice))
}

pub fn answer(game: &LifeInfinite, input: &str) -> Result<String> {
    let request = Request::read(input)?;
    let options = Options {
        edge: Some(Edge::Infinite),
        form: Some(Form::Board),
        rule: Some(game.rule.text()),
        ..Options::default()
    };
    life::transcript(&write_input(request.generations, &request.start), &options)
}

pub fn smaller(input: &str) -> Vec<String> {
    let Ok(Request { generations, start }) = Request::read(input) else { return Vec::new() };
    let mut smaller = Vec::new();
    for fewer in [0, 1, generations / 2, generations.saturating_sub(1)] {
        smaller.push(write_input(fewer, &start));
    }
    for simpler in simpler_boards(&start) {
        smaller.push(write_input(generations, &simpler));
    }
    smaller
}
