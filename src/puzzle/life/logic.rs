//! A rule as logic gates, so that one word operation advances a word of cells. All three engines use it.
//!
//! A [`Sum`] counts a cell with its left and right neighbours. Three sums, one above the other, count the
//! whole 3 x 3 block, the cell itself included.

use std::ops::{BitAnd, BitOr, BitXor, Not};

use super::Rule;

/// A word of cells.
pub trait Bits:
    Copy + Default + BitAnd<Output = Self> + BitOr<Output = Self> + BitXor<Output = Self> + Not<Output = Self>
{
    /// The low bits of `word`.
    fn cut(word: u64) -> Self;
}

impl Bits for u64 {
    #[inline(always)]
    fn cut(word: u64) -> Self {
        word
    }
}

impl Bits for u32 {
    #[inline(always)]
    fn cut(word: u64) -> Self {
        word as Self
    }
}

/// The ones and the twos of a count from 0 to 3.
pub type Sum<W> = (W, W);

#[inline(always)]
pub fn add<W: Bits>(a: W, b: W, c: W) -> Sum<W> {
    (a ^ b ^ c, (a & b) | (c & (a | b)))
}

/// The sum along a row, given the words to the left and right.
#[inline(always)]
pub fn across(left: u64, word: u64, right: u64) -> Sum<u64> {
    add(word << 1 | left >> 63, word, word >> 1 | right << 63)
}

/// The gates of one rule.
pub trait Logic: Copy + Send + Sync {
    fn next<W: Bits>(&self, alive: W, above: Sum<W>, middle: Sum<W>, below: Sum<W>) -> W;
}

/// B3/S23: the block holds three, or four with the cell among them.
#[derive(Clone, Copy)]
pub struct Conway;

impl Logic for Conway {
    #[inline(always)]
    fn next<W: Bits>(&self, alive: W, above: Sum<W>, middle: Sum<W>, below: Sum<W>) -> W {
        let (ones, carry) = add(above.0, middle.0, below.0);
        let (twos, fours) = add(above.1, middle.1, below.1);
        let one_pair = (carry ^ twos) & !fours;
        let two_pairs = (carry & twos & !fours) | (!carry & !twos & fours);
        (ones & one_pair) | (!ones & alive & two_pairs)
    }
}

/// Any rule, as the outcome for a dead and for a live cell at each count of the block.
#[derive(Clone, Copy)]
pub struct Table([[u64; 2]; 10]);

impl Table {
    pub fn new(rule: Rule) -> Self {
        let mask = |lives: bool| if lives { u64::MAX } else { 0 };
        Self(std::array::from_fn(|block| {
            [mask(rule.lives(false, block)), mask(block > 0 && rule.lives(true, block - 1))]
        }))
    }

    /// The outcome for a block of `even` cells, or of one more where `ones` is set.
    #[inline(always)]
    fn pair<W: Bits>(&self, even: usize, alive: W, ones: W) -> W {
        let ([dead, live], [odd_dead, odd_live]) = (self.0[even], self.0[even + 1]);
        pick(ones, pick(alive, W::cut(dead), W::cut(live)), pick(alive, W::cut(odd_dead), W::cut(odd_live)))
    }
}

#[inline(always)]
fn pick<W: Bits>(selector: W, clear: W, set: W) -> W {
    clear ^ (selector & (clear ^ set))
}

impl Logic for Table {
    #[inline(always)]
    fn next<W: Bits>(&self, alive: W, above: Sum<W>, middle: Sum<W>, below: Sum<W>) -> W {
        let (ones, carry) = add(above.0, middle.0, below.0);
        let (twos, fours) = add(above.1, middle.1, below.1);
        let (two, four, eight) = (carry ^ twos, (carry & twos) ^ fours, carry & twos & fours);
        let low = pick(two, self.pair(0, alive, ones), self.pair(2, alive, ones));
        let high = pick(two, self.pair(4, alive, ones), self.pair(6, alive, ones));
        pick(eight, pick(four, low, high), self.pair(8, alive, ones))
    }
}

/// Evaluates `$body` with `$logic` bound to the fastest gates for `$rule`.
macro_rules! with_logic {
    ($rule:expr, |$logic:ident| $body:expr) => {
        if $rule == $crate::puzzle::life::Rule::CONWAY {
            let $logic = $crate::puzzle::life::logic::Conway;
            $body
        } else {
            let $logic = $crate::puzzle::life::logic::Table::new($rule);
            $body
        }
    };
}
pub(super) use with_logic;
