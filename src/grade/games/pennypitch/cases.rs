//! The inputs of Penny Pitch, and their answers.

use super::settings::Pennypitch;
use crate::board::Board;
use crate::dice::Dice;
use crate::grade::games::boards::{Square, place_overlapping};
use crate::grade::games::inputs::{NamedInput, first_seed, only_seed, seed_cases};
use crate::puzzle::mkfield::place;
use crate::puzzle::pennypitch::{self, Repeats, draw, played};
use crate::text::Result;

/// The board before the first toss, for the handout.
pub fn empty_board(game: &Pennypitch) -> String {
    let (rows, cols) = game.shape();
    let width = game.board.iter().flatten().max().map_or(1, |largest| largest.to_string().len());
    draw(&game.board, &Board::new(rows, cols), width)
}

fn seed_that_hits(game: &Pennypitch, (row, col): Square) -> Option<u64> {
    let (rows, cols) = game.shape();
    first_seed(|seed| place(rows, cols, game.pennies, &mut Dice::new(seed)).get(row, col))
}

/// How many different squares the first `tosses` draws of a game hit.
fn squares_hit(game: &Pennypitch, tosses: usize, seed: u64) -> usize {
    let (rows, cols) = game.shape();
    place_overlapping(rows, cols, tosses, &mut Dice::new(seed)).count()
}

pub fn named(game: &Pennypitch) -> Vec<NamedInput> {
    let (rows, cols) = game.shape();
    let pennies = game.pennies;
    seed_cases([
        ("example", Some(42)),
        ("centre", seed_that_hits(game, (rows / 2, cols / 2))),
        ("top-left-corner", seed_that_hits(game, (0, 0))),
        ("bottom-right-corner", seed_that_hits(game, (rows - 1, cols - 1))),
        ("second-penny-drawn-again", first_seed(|seed| pennies > 1 && squares_hit(game, 2, seed) == 1)),
        (
            "third-penny-drawn-again",
            first_seed(|seed| pennies > 2 && squares_hit(game, 2, seed) == 2 && squares_hit(game, 3, seed) == 2),
        ),
        ("drawn-again-twice", first_seed(|seed| pennies > 1 && squares_hit(game, pennies + 1, seed) < pennies)),
    ])
}

/// The game of `input`, in which a penny on a square that is taken is treated as `repeats` says.
pub fn answer(game: &Pennypitch, input: &str, repeats: Repeats) -> Result<String> {
    Ok(played(pennypitch::Game::new(&game.board).with(repeats), game.pennies, only_seed(input)?))
}
