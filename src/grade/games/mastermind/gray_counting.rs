//! Ways to count the gray pegs, right and wrong.

use crate::puzzle::pegs::{Counting, Pegs, black, count, misses, shared};

/// How a program counts the gray pegs, given the code and the guess.
pub type CountGray = fn(&[u8], &[u8]) -> usize;

pub const USUAL: CountGray = |code, guess| Counting::Once.count(code, guess);

/// The pegs of `pegs` that `other` does not match in their place.
fn unmatched(pegs: &[u8], other: &[u8]) -> Pegs {
    misses(pegs, other).map(|place| pegs[place]).collect()
}

/// How many unmatched pegs of `pegs` have their colour among the unmatched pegs of `other`.
fn unmatched_in_both(pegs: &[u8], other: &[u8]) -> usize {
    misses(pegs, other).filter(|&place| misses(pegs, other).any(|elsewhere| other[elsewhere] == pegs[place])).count()
}

/// The wrong ways, by the ids of their mistakes.
pub const WRONG: [(&str, CountGray); 11] = [
    ("gray-includes-black", shared),
    ("gray-includes-black", |code, guess| guess.iter().filter(|peg| code.contains(peg)).count()),
    ("gray-includes-black", |code, guess| shared(&unmatched(code, guess), guess)),
    ("gray-includes-black", |code, guess| shared(code, &unmatched(guess, code))),
    ("gray-counts-repeats", |code, guess| Counting::Guess.count(code, guess)),
    ("gray-counts-repeats", |code, guess| Counting::Code.count(code, guess)),
    ("gray-counts-repeats", |code, guess| unmatched_in_both(guess, code)),
    ("gray-counts-repeats", unmatched_in_both),
    ("gray-counts-repeats", |code, guess| {
        guess.iter().map(|&peg| count(code, peg)).sum::<usize>() - black(code, guess)
    }),
    ("gray-counts-repeats", |code, guess| misses(code, guess).map(|place| count(code, guess[place])).sum()),
    ("gray-counts-repeats", |code, guess| {
        guess.iter().map(|&peg| count(code, peg).min(count(guess, peg))).sum::<usize>() - black(code, guess)
    }),
];
