//! The inputs of Mastermind, and their answers.

use crate::dice::Dice;
use crate::grade::games::inputs::{NamedInput, draw_seed, one_a_line, read_numbers, seed_and_rest};
use crate::puzzle::mastermind::{self, Code, Reply};
use crate::text::{Number, Result};

const ELEVEN_MISSES: &str = "1111 2222 3333 4444 5555 6666 1212 3434 5656 6543 2161";

fn parse_guesses(numbers: &[Number]) -> Result<Vec<Code>> {
    numbers.iter().map(|number| number.text.parse().map_err(|cause: &str| number.error(cause))).collect()
}

/// The guesses of an input that has no seed.
pub fn read_guesses(input: &str) -> Result<Vec<Code>> {
    parse_guesses(&read_numbers(input)?)
}

fn code_of(seed: u64) -> Code {
    Code::draw(&mut Dice::new(seed))
}

pub fn named() -> Vec<NamedInput> {
    // Each case has a name, a code and its guesses.
    let games = [
        ("example", "4432", "1122 3344 4432".to_owned()),
        ("first-guess-wins", "2516", "2516".to_owned()),
        ("no-pegs", "1122", "3456".to_owned()),
        ("four-gray", "1234", "4321 2341".to_owned()),
        ("repeated-colours-in-the-guess", "1234", "5111 2255 1155".to_owned()),
        ("repeated-colours-in-the-code", "3336", "1563 6345 5634".to_owned()),
        ("repeated-colours-in-both", "1122", "2211 1212 2111 1112".to_owned()),
        ("guesses-after-the-win", "6153", "6135 6153 1111 2222".to_owned()),
        ("twelfth-guess-wins", "3524", format!("{ELEVEN_MISSES} 3524")),
        ("twelve-misses", "4615", format!("{ELEVEN_MISSES} 4651")),
        ("thirteenth-guess-is-too-late", "5243", format!("{ELEVEN_MISSES} 5234 5243")),
    ];
    let mut cases = Vec::new();
    for (name, code, guesses) in games {
        let code = code.parse().ok();
        if let Some(seed) = (0..).find(|&seed| Some(code_of(seed)) == code) {
            cases.push((name, format!("{seed}\n{}", one_a_line(guesses.split(' ')))));
        }
    }
    cases
}

pub fn generate(dice: &mut Dice) -> String {
    let seed = draw_seed(dice);
    let count = 2 + dice.index(10);
    let mut guesses: Vec<Code> = (0..count).map(|_| Code::draw(dice)).collect();
    if dice.below(2) == 0 {
        guesses.push(code_of(seed));
    }
    format!("{seed}\n{}", one_a_line(guesses))
}

/// The game of `input`, in which `reply_to(code, guess)` gives the pegs.
pub fn play(input: &str, reply_to: impl Fn(Code, Code) -> Reply) -> Result<String> {
    let (seed, rest) = seed_and_rest(input)?;
    let code = code_of(seed);
    let mut game = mastermind::Game::new(code);
    let mut text = String::new();
    for guess in parse_guesses(&rest)? {
        if game.is_over() {
            break;
        }
        game.guess(guess);
        text += &game.line(guess, reply_to(code, guess));
    }
    Ok(text + &game.ending())
}

pub fn answer(input: &str) -> Result<String> {
    play(input, Code::reply)
}
