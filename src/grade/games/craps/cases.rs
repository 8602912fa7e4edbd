//! The inputs of craps, and their answers.

use super::settings::Craps;
use crate::dice::Dice;
use crate::grade::games::inputs::{NamedInput, draw_seed, first_seed, one_a_line, read_numbers, seed_and_rest};
use crate::puzzle::craps;
use crate::text::Result;

/// Each case has a name, its bets, and some phrases. It is the first game with those bets whose text has them all.
const NAMED_GAMES: [(&str, &[i64], &[&str]); 16] = [
    ("example", &[10, 500, 50], &["Point is", "wins", "loses"]),
    ("first-roll-7", &[10], &["bets 10\nRoll: 3 + 4"]),
    ("first-roll-11", &[10], &["bets 10\nRoll: 5 + 6"]),
    ("first-roll-2", &[10], &["bets 10\nRoll: 1 + 1"]),
    ("first-roll-12", &[10], &["bets 10\nRoll: 6 + 6"]),
    ("first-roll-3", &[10], &["bets 10\nRoll: 1 + 2"]),
    ("point-made", &[10], &["Point is", "wins"]),
    ("eleven-after-the-point", &[10], &["= 11\nRoll", "loses"]),
    ("two-and-twelve-after-the-point", &[10], &["= 2\nRoll", "= 12\nRoll"]),
    ("bet-too-large", &[101, 10], &[]),
    ("bet-of-zero-or-less", &[0, -5, 1], &[]),
    ("bet-over-the-new-balance", &[60, 10, 50, 40], &["cannot bet 50 with 40"]),
    ("player-1-goes-broke", &[100, 10, 10], &["Player 1 is out"]),
    ("player-2-goes-broke", &[10, 100], &["Player 2 is out"]),
    ("exactly-300", &[100, 10, 100, 10], &["wins with 300"]),
    ("over-300", &[10, 100, 10, 150], &["Player 2 wins with 350"]),
];

fn play(game: &Craps, seed: u64, bets: &[impl ToString]) -> String {
    let mut table = craps::Game::new(seed, game.casino);
    let mut text = String::new();
    for bet in bets {
        if table.is_over() {
            break;
        }
        text += &table.bet(&bet.to_string());
    }
    text + &table.ending()
}

pub fn named(game: &Craps) -> Vec<NamedInput> {
    let mut cases = Vec::new();
    for (name, bets, phrases) in NAMED_GAMES {
        let seed = first_seed(|seed| {
            let text = play(game, seed, bets);
            phrases.iter().all(|phrase| text.contains(phrase))
        });
        if let Some(seed) = seed {
            cases.push((name, format!("{seed}\n{}", one_a_line(bets))));
        }
    }
    cases
}

pub fn generate(dice: &mut Dice) -> String {
    let seed = draw_seed(dice);
    let turns = 4 + dice.index(16);
    format!("{seed}\n{}", one_a_line((0..turns).map(|_| 1 + dice.below(90))))
}

pub fn answer(game: &Craps, input: &str) -> Result<String> {
    let (seed, bets) = seed_and_rest(input)?;
    Ok(play(game, seed, &bets))
}

/// The bets of an input that has no seed. One that is too large to hold is as good as any other that is refused.
pub fn read_bets(input: &str) -> Result<Vec<i64>> {
    Ok(read_numbers(input)?.iter().map(|bet| bet.to_string().parse::<i32>().unwrap_or(i32::MAX).into()).collect())
}
