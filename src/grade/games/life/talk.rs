//! What is typed to a program of Life.

use super::rules::Stop;
use super::{Life, Start};
use crate::board::Board;
use crate::dice::Dice;
use crate::grade::dialogue::{DialogueSpec, Fixed, Moves, Script};
use crate::grade::games::{
    asked_values::Asked, asked_values::COLS, asked_values::DENSITY, asked_values::ROWS, asked_values::SIZE,
    asked_values::asked_values, boards::ways_to_type,
};
use crate::grade::judge::rules::{Referee, Rules};
use crate::grade::model::rules::{Ruling, Trial};
use crate::grade::reading::Screen;
use crate::grade::reading::transcript::{End, Transcript, row_count};
use crate::puzzle::mkfield::place;

pub const ASKED: [Asked; 6] = [
    ROWS,
    COLS,
    SIZE,
    ("generations", "generations|steps|iterations|turns|cycles|days|rounds|ticks|times"),
    ("cells", "cells|organisms|population"),
    DENSITY,
];
/// Where no end is set, this many generations are looked at.
const GENERATIONS_SEEN: usize = 12;
/// How many different starts are typed, or put in a file.
pub const GIVEN_STARTS: usize = 6;

/// The trial that is played on [`Life::oblong`].
pub const OBLONG: &str = "not-square";

pub struct Talk<'a> {
    pub game: &'a Life,
    pub oblong: Option<Life>,
}

impl Talk<'_> {
    fn game_of(&self, trial: &Trial) -> &Life {
        self.oblong.as_ref().filter(|_| trial.name == OBLONG).unwrap_or(self.game)
    }
}

impl Life {
    pub(super) fn generations_seen(&self) -> usize {
        if self.generations == 0 { GENERATIONS_SEEN * self.show_every } else { self.generations }
    }

    /// A start for a file. It fills the grid, so that every edge is tried.
    pub(super) fn filed_start(&self, run: usize) -> Board {
        place(self.rows, self.cols, self.rows * self.cols / 3, &mut Dice::new((run % GIVEN_STARTS) as u64))
    }

    /// A start to type. Its places are good whether a program counts them from 0 or from 1, and rows or
    /// columns first.
    pub(super) fn typed_start(&self, run: usize) -> Board {
        let side = self.rows.min(self.cols);
        let (rows, cols) = ((side - 1).min(8), (side - 1).min(8));
        let patch = place(rows, cols, rows * cols * 2 / 5, &mut Dice::new(run as u64));
        // Every other run lies against the far edges.
        let (top, left) = if run.is_multiple_of(2) { (1, 1) } else { (side - rows, side - cols) };
        Board::from_fn(self.rows, self.cols, |row, col| {
            patch.at(row as isize - top as isize, col as isize - left as isize)
        })
    }
}

/// A board as rows, and as a list of places.
fn start_forms(start: &Board) -> Vec<Vec<String>> {
    let places =
        ["\n", " ", ","].map(|joint| start.full_squares().map(|(row, col)| format!("{row}{joint}{col}")).collect());
    places
        .into_iter()
        .chain(ways_to_type(start, &[('1', '0'), ('*', '.'), ('#', '.'), ('X', '.'), ('O', '.')]))
        .collect()
}

impl Referee for Talk<'_> {
    fn script(&self, trial: &Trial, run: usize) -> Box<dyn Script + '_> {
        let game = self.game_of(trial);
        let Life { rows, cols, .. } = *game;
        let generations = game.generations_seen();
        let file =
            game.file.iter().map(|file| (file.name.clone(), file.text(game, &game.filed_start(run)).into_bytes()));
        let file_name = game.file.iter().map(|file| (("file", "file|path"), file.name.clone()));
        let start = (game.kind_of_start() == Start::Typed).then(|| game.typed_start(run));
        let texts = [rows, cols, rows, generations, start.as_ref().map_or(game.cells, Board::count)]
            .map(|value| value.to_string());
        let spec = DialogueSpec {
            values: asked_values(
                &game.asks,
                ASKED
                    .into_iter()
                    .zip(texts.into_iter().chain([game.density.unwrap_or(0.3).to_string()]))
                    .chain(file_name),
            ),
            move_words: if start.is_some() { "coordinate|position|cell |row |x |y |location" } else { "" },
            moves: if start.is_some() { Moves::List(None) } else { Moves::None },
            topic: if start.is_some() { "enter|manual|custom|own" } else { "random" },
            // Room for a ruled line between every two rows, and for a few frames too many. Where the end matters,
            // there is room too for rows that are wrapped, as Node wraps an array.
            most_lines: (generations + 4) * (rows * if game.generations == 0 { 2 } else { 6 } + 6) + 300,
            may_be_endless: true,
            files: file.collect(),
            ..DialogueSpec::default()
        };
        let show_every = game.show_every;
        let is_enough = move |seen: &Transcript| {
            let counts = seen.said().map(row_count);
            counts.clone().filter(|&count| count >= rows).count() > generations / show_every
                || counts.max() >= Some(rows * generations.max(3))
        };
        Box::new(Fixed { spec, moves: start.iter().flat_map(start_forms).collect(), is_enough: Box::new(is_enough) })
    }

    fn examine(&self, trial: &Trial, transcript: &Transcript) -> Ruling {
        let game = self.game_of(trial);
        if transcript.end != End::Cut {
            let has_board = |said: &str| row_count(said) >= game.rows;
            let ignored_a_reply =
                transcript.turns.iter().any(|turn| has_board(&turn.said)) && !has_board(&transcript.tail);
            let went_on = transcript.said().filter(|said| has_board(said)).count() > 1;
            let is_stuck = !went_on && (ignored_a_reply || transcript.end == End::Left);
            let stop = if is_stuck { Stop::AtAQuestion } else { Stop::ByItself };
            return game.check_frames(&transcript.screen(), stop);
        }
        game.check_frames(&Screen::new(game.whole_part(&transcript.printed()).as_bytes()), Stop::Cut)
    }
}
