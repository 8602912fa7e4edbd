//! The inputs of the wandering ant, and their answers.

use super::settings::Ant;
use crate::dice::Dice;
use crate::grade::games::boards::SignedSquare;
use crate::grade::games::inputs::{NamedInput, first_seed, one_a_line, only_seed, seed_cases};
use crate::puzzle::ant::{DIRECTIONS, transcript};
use crate::text::Result;

/// Squares are counted from the centre here.
const CENTRE: SignedSquare = (0, 0);

/// How many steps lie between the centre and an edge square.
fn radius(game: &Ant) -> isize {
    (game.size / 2) as isize
}

/// Which ring around the centre a square lies in.
fn ring_of((row, col): SignedSquare) -> isize {
    row.abs().max(col.abs())
}

/// The squares that the ant stands on, the one off the grid included.
fn path(game: &Ant, seed: u64) -> Vec<SignedSquare> {
    let mut dice = Dice::new(seed);
    let mut square = CENTRE;
    let mut path = vec![square];
    while ring_of(square) <= radius(game) {
        let (_, (down, right)) = DIRECTIONS[dice.index(4)];
        square = (square.0 + down, square.1 + right);
        path.push(square);
    }
    path
}

/// Some seeds, by the length of their walks.
fn seeds_by_length(game: &Ant) -> Vec<u64> {
    let mut seeds: Vec<u64> = (0..300).collect();
    seeds.sort_by_cached_key(|&seed| path(game, seed).len());
    seeds
}

fn seed_whose_path(game: &Ant, is_wanted: impl Fn(&[SignedSquare]) -> bool) -> Option<u64> {
    first_seed(|seed| is_wanted(&path(game, seed)))
}

fn seed_that_falls(game: &Ant, (down, right): SignedSquare) -> Option<u64> {
    seed_whose_path(game, |path| path.last().is_some_and(|(row, col)| row * down + col * right > radius(game)))
}

fn visits(path: &[SignedSquare], square: SignedSquare) -> usize {
    path.iter().filter(|&&visited| visited == square).count()
}

pub fn named(game: &Ant) -> Vec<NamedInput> {
    let radius = radius(game);
    let along_the_edge =
        seed_whose_path(game, |path| path.iter().filter(|&&square| ring_of(square) == radius).count() > 5);
    let through_a_corner =
        seed_whose_path(game, |path| path.iter().any(|(row, col)| row.abs() == radius && col.abs() == radius));
    seed_cases([
        ("example", seeds_by_length(game).first().copied()),
        ("falls-north", seed_that_falls(game, (-1, 0))),
        ("falls-south", seed_that_falls(game, (1, 0))),
        ("falls-west", seed_that_falls(game, (0, -1))),
        ("falls-east", seed_that_falls(game, (0, 1))),
        ("back-to-the-centre", seed_whose_path(game, |path| visits(path, CENTRE) > 2)),
        ("along-the-edge", along_the_edge),
        ("through-a-corner", through_a_corner),
        ("ten-visits", seed_whose_path(game, |path| path.iter().any(|&square| visits(path, square) >= 10))),
    ])
}

pub fn answer(game: &Ant, input: &str) -> Result<String> {
    Ok(transcript(game.size, only_seed(input)?))
}

/// The inputs of a few short walks, the shortest first.
pub fn shortest_walks(game: &Ant) -> Vec<String> {
    seeds_by_length(game).into_iter().take(12).map(|seed| one_a_line([seed])).collect()
}
