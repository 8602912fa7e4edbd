//! Every code, and the wrong ways to answer a guess at one.

pub use crate::puzzle::pegs::{Counting, Pegs, black};
use crate::puzzle::pegs::{count, misses, shared};

/// How a program counts the gray pegs, given the code and the guess.
pub type Gray = fn(&[u8], &[u8]) -> usize;

pub fn has_repeat(pegs: &[u8]) -> bool {
    (1..pegs.len()).any(|at| pegs[..at].contains(&pegs[at]))
}

/// Every code of `length` pegs.
pub fn all(length: usize, symbols: usize, repeats: bool) -> Vec<Pegs> {
    let code =
        |number: usize| (0..length as u32).map(|place| (number / symbols.pow(place) % symbols) as u8).collect::<Pegs>();
    (0..symbols.pow(length as u32)).map(code).filter(|code| repeats || !has_repeat(code)).collect()
}

pub const RIGHT: Gray = |code, guess| Counting::Once.count(code, guess);

pub const WRONG: [(&str, Gray); 11] = [
    ("gray-includes-black", shared),
    ("gray-includes-black", |code, guess| guess.iter().filter(|peg| code.contains(peg)).count()),
    ("gray-includes-black", |code, guess| {
        let rest: Pegs = misses(code, guess).map(|at| code[at]).collect();
        shared(&rest, guess)
    }),
    ("gray-includes-black", |code, guess| shared(code, &misses(code, guess).map(|at| guess[at]).collect::<Pegs>())),
    ("gray-counts-repeats", |code, guess| Counting::Guess.count(code, guess)),
    ("gray-counts-repeats", |code, guess| Counting::Code.count(code, guess)),
    ("gray-counts-repeats", |code, guess| {
        misses(code, guess).filter(|&at| misses(code, guess).any(|own| code[own] == guess[at])).count()
    }),
    ("gray-counts-repeats", |code, guess| {
        misses(code, guess).filter(|&own| misses(code, guess).any(|at| code[own] == guess[at])).count()
    }),
    ("gray-counts-repeats", |code, guess| {
        guess.iter().map(|&peg| count(code, peg)).sum::<usize>() - black(code, guess)
    }),
    ("gray-counts-repeats", |code, guess| misses(code, guess).map(|at| count(code, guess[at])).sum()),
    ("gray-counts-repeats", |code, guess| {
        guess.iter().map(|&peg| count(code, peg).min(count(guess, peg))).sum::<usize>() - black(code, guess)
    }),
];
