//! The one random generator. A seed must mean the same for ever, on every platform and in every student's
//! language, so this uses only raw PCG32 outputs: `rand`'s range functions may change between versions.

use rand::Rng;
use rand_pcg::Pcg32;

/// The PCG stream, the one that the algorithm's published demonstration uses.
const STREAM: u64 = 54;

/// A seeded source of draws.
#[derive(Clone, Debug)]
pub struct Dice(Pcg32);

impl Dice {
    /// Starts the sequence that `seed` names.
    pub fn new(seed: u64) -> Self {
        Self(Pcg32::new(seed, STREAM))
    }

    /// The next raw 32-bit output.
    pub fn output(&mut self) -> u32 {
        self.0.next_u32()
    }

    /// A fair draw from 0 to `n - 1`. It takes an output even when `n` is 1, and panics when `n` is 0.
    pub fn below(&mut self, n: u32) -> u32 {
        let threshold = n.wrapping_neg() % n;
        loop {
            let output = self.output();
            if output >= threshold {
                return output % n;
            }
        }
    }

    /// [`below`](Self::below) for a length, which must fit in 32 bits.
    pub fn index(&mut self, length: usize) -> usize {
        self.below(length as u32) as usize
    }

    /// A die, from 1 to 6.
    pub fn die(&mut self) -> u8 {
        self.below(6) as u8 + 1
    }

    /// Draws a row and a column, again and again until `taken` says that the square is free.
    pub fn place(&mut self, rows: usize, cols: usize, taken: impl Fn(usize, usize) -> bool) -> (usize, usize) {
        loop {
            let (row, col) = (self.index(rows), self.index(cols));
            if !taken(row, col) {
                return (row, col);
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn matches_the_published_pcg_demonstration() {
        let mut dice = Dice::new(42);
        let outputs = [(); 6].map(|()| dice.output());
        assert_eq!(outputs, [0xa15c02b7, 0x7b47f409, 0xba1d3330, 0x83d2f293, 0xbfa4784b, 0xcbed606e]);
        for _ in 0..65 {
            dice.below(2);
        }
        assert_eq!([(); 12].map(|()| dice.die()), [3, 4, 1, 1, 2, 2, 3, 2, 4, 3, 2, 4]);
    }

    #[test]
    fn below_one_takes_an_output() {
        let mut dice = Dice::new(42);
        assert_eq!(dice.below(1), 0);
        assert_eq!(dice.output(), 0x7b47f409);
    }

    #[test]
    fn outputs_under_the_threshold_are_drawn_again() {
        // 2^32 mod 0x8000_0001 is 0x7fff_ffff, which the second output, 0x7b47f409, is under.
        let mut dice = Dice::new(42);
        assert_eq!([(); 2].map(|()| dice.below(0x8000_0001)), [0x215c02b6, 0x3a1d332f]);
    }
}
