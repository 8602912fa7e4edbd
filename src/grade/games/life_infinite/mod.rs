//! The Game of Life on the infinite plane.

mod rules;

use serde::Deserialize;

use super::game::Game;
use super::life::naive::{self, Beyond, NamedRule, Stepper};
use super::mistake::{Hint, Mistake};
use crate::board::Board;
use crate::dice::Dice;
use crate::grade::games::boards::simpler_boards;
use crate::grade::judge::rules::Rules;
use crate::grade::model::case::Answer;
use crate::puzzle::life::{self, ALPHABET, Edge, Form, Options};
use crate::simd::Level;
use crate::text::{Error, Lines, Result, Rows, leading_number};

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct LifeInfinite {
    rule: NamedRule,
}

/// Live cells, in reading order.
type Cells = Vec<(isize, isize)>;

fn read(input: &str) -> Result<(usize, Board)> {
    let mut lines = Lines::new(input.as_bytes());
    let generations = leading_number(&mut lines, &ALPHABET)?
        .ok_or_else(|| Error::new("the first line must be the number of generations"))?;
    Ok((
        generations.within("GENERATIONS", 0..=300)? as usize,
        Rows::below_title(&mut lines, ALPHABET, Level::best())?.into_board()?,
    ))
}

fn write(generations: usize, board: &Board) -> String {
    format!("{generations}\n{}", board.to_text('*', '.'))
}

/// The top row and the left column of `cells`.
fn corner(cells: &Cells) -> Option<(isize, isize)> {
    Some((cells.first()?.0, cells.iter().map(|cell| cell.1).min()?))
}

fn frames(history: &[Cells], first: usize) -> String {
    let frame = |(number, cells): (usize, &Cells)| {
        let Some((top, left)) = corner(cells) else { return format!("Generation {number} (empty)\n") };
        let (bottom, right) =
            cells.iter().fold((top, left), |(bottom, right), cell| (bottom.max(cell.0), right.max(cell.1)));
        let is_alive = |row: usize, col: usize| cells.binary_search(&(top + row as isize, left + col as isize)).is_ok();
        let board = Board::from_fn((bottom - top + 1) as usize, (right - left + 1) as usize, is_alive);
        format!("Generation {number} (row {top}, column {left})\n{}", board.to_text('*', '.'))
    };
    (first..).zip(history).map(frame).collect::<Vec<_>>().join("\n")
}

/// Where a program keeps its cells.
#[derive(Clone, Copy)]
enum Room {
    /// The input's rectangle and no more.
    Input,
    /// The live cells' rectangle, and one more on each side, anew at each step.
    Growing,
    /// A fixed grid with room to spare.
    Spare,
}

/// The first `count` generations.
fn history(start: &Board, stepper: Stepper, room: Room, count: usize) -> Vec<Cells> {
    let mut history = vec![start.full_squares().map(|(row, col)| (row as isize, col as isize)).collect::<Cells>()];
    while history.len() < count {
        let cells = &history[history.len() - 1];
        let (low, high) = match (room, corner(cells)) {
            (Room::Growing, Some((top, left))) => (
                (top - 1, left - 1),
                cells.iter().fold((top, left), |high, cell| (high.0.max(cell.0 + 2), high.1.max(cell.1 + 2))),
            ),
            (Room::Spare, _) => (
                (-(count as isize), -(count as isize)),
                ((start.rows() + count) as isize, (start.cols() + count) as isize),
            ),
            _ => ((0, 0), (start.rows() as isize, start.cols() as isize)),
        };
        let mut board = Board::new((high.0 - low.0) as usize, (high.1 - low.1) as usize);
        cells.iter().for_each(|(row, col)| board.fill((row - low.0) as usize, (col - low.1) as usize));
        history.push(
            stepper
                .next(&board)
                .full_squares()
                .map(|(row, col)| (row as isize + low.0, col as isize + low.1))
                .collect(),
        );
    }
    history.truncate(count);
    history
}

impl LifeInfinite {
    fn stepper(&self) -> Stepper {
        Stepper::new(self.rule.0, Beyond::Dead)
    }

    /// The wrong ways to step, by their ids.
    fn wrong_ways(&self) -> Vec<(&'static str, Stepper, Room)> {
        let wrong = self.stepper().mistakes().into_iter().flat_map(|(id, stepper)| match stepper.beyond {
            Beyond::Dead => vec![(id, stepper, Room::Growing), (id, stepper, Room::Spare)],
            _ => vec![(id, stepper, Room::Input)],
        });
        [("bounded-plane", self.stepper(), Room::Input)].into_iter().chain(wrong).collect()
    }
}

impl Game for LifeInfinite {
    fn summary(&self) -> &'static str {
        "run a pattern of the Game of Life on the infinite plane"
    }

    fn stems(&self) -> &'static [&'static str] {
        &["lifeinfinite", "life", "gameoflife", "conway"]
    }

    fn handout(&self) -> (&'static str, minijinja::Value) {
        (include_str!("handout.md"), self.rule.in_words())
    }

    fn default_settings(&self) -> &'static str {
        "rule = \"B3/S23\"\n"
    }

    fn named(&self) -> Vec<(&'static str, String)> {
        let patterns = [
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
        patterns.into_iter().map(|(name, lines)| (name, lines.replace(' ', "\n") + "\n")).collect()
    }

    fn generate(&self, dice: &mut Dice) -> String {
        let (rows, cols) = (3 + dice.index(6), 3 + dice.index(6));
        write(1 + dice.index(10), &crate::puzzle::mkfield::place(rows, cols, rows * cols * 2 / 5 + 1, dice))
    }

    fn answer(&self, input: &str) -> Result<Answer> {
        let (generations, board) = read(input)?;
        let options = Options {
            edge: Some(Edge::Infinite),
            form: Some(Form::Board),
            rule: Some(self.rule.text()),
            ..Options::default()
        };
        life::transcript(&write(generations, &board), &options).map(Answer::Text)
    }

    fn smaller(&self, input: &str) -> Vec<String> {
        let Ok((generations, board)) = read(input) else { return Vec::new() };
        let shorter = [0, 1, generations / 2, generations.max(1) - 1].map(|generations| write(generations, &board));
        shorter.into_iter().chain(simpler_boards(&board).iter().map(|board| write(generations, board))).collect()
    }

    fn describe(&self, input: &str) -> String {
        read(input).map_or(String::new(), |(_, board)| format!("this {} x {} pattern", board.rows(), board.cols()))
    }

    fn mistakes(&self) -> Vec<Mistake<'_>> {
        let stepping = self.wrong_ways().into_iter().map(|(id, stepper, room)| {
            Mistake::printing(id, move |input| {
                read(input).ok().map(|(generations, start)| frames(&history(&start, stepper, room, generations + 1), 0))
            })
        });
        let counting = (0..naive::off_by_one(2).count()).map(|way| {
            Mistake::printing("generation-off-by-one", move |input| {
                let (generations, start) = read(input).ok()?;
                let (skipped, shown, first) = naive::off_by_one(generations + 1).nth(way)?;
                Some(frames(&history(&start, self.stepper(), Room::Growing, skipped + shown)[skipped..], first))
            })
        });
        stepping.chain(counting).collect()
    }

    fn hints(&self) -> &'static [Hint] {
        HINTS
    }

    fn rules(&self) -> &dyn Rules {
        self
    }
}

const HINTS: &[Hint] = &[("bounded-plane", "the pattern is cut off at the edge of the input. The plane has no edge.")];
