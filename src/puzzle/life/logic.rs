//! A rule as logic gates, so that one word operation advances a word of cells. All three engines use it.
//!
//! A [`Sum`] counts a cell with its left and right neighbours. Three sums, one above the other, count the
//! whole 3 x 3 block, the cell itself included.

use std::ops::{BitAnd, BitOr, BitXor, Not};

use super::Rule;

/// The ones and the twos of a count from 0 to 3.
pub type Sum<W> = (W, W);

/// Some cells, a bit each.
pub trait Bits:
    Copy + BitAnd<Output = Self> + BitOr<Output = Self> + BitXor<Output = Self> + Not<Output = Self>
{
    /// Cells of the same kind, with `word` in each place.
    fn filled(self, word: u64) -> Self;

    #[inline(always)]
    fn add(a: Self, b: Self, c: Self) -> Sum<Self> {
        (a ^ b ^ c, (a & b) | (c & (a | b)))
    }

    /// Where two bits that stand for a pair of cells, and one that stands for two pairs, make one pair, and two.
    #[inline(always)]
    fn pairs(carry: Self, twos: Self, fours: Self) -> (Self, Self) {
        ((carry ^ twos) & !fours, !(carry ^ twos) & (twos ^ fours))
    }

    #[inline(always)]
    fn pick(selector: Self, clear: Self, set: Self) -> Self {
        clear ^ (selector & (clear ^ set))
    }
}

impl Bits for u64 {
    #[inline(always)]
    fn filled(self, word: u64) -> Self {
        word
    }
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
        let (ones, carry) = W::add(above.0, middle.0, below.0);
        let (twos, fours) = W::add(above.1, middle.1, below.1);
        let (one_pair, two_pairs) = W::pairs(carry, twos, fours);
        W::pick(ones, alive & two_pairs, one_pair)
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
        W::pick(
            ones,
            W::pick(alive, alive.filled(dead), alive.filled(live)),
            W::pick(alive, alive.filled(odd_dead), alive.filled(odd_live)),
        )
    }
}

impl Logic for Table {
    #[inline(always)]
    fn next<W: Bits>(&self, alive: W, above: Sum<W>, middle: Sum<W>, below: Sum<W>) -> W {
        let (ones, carry) = W::add(above.0, middle.0, below.0);
        let (twos, fours) = W::add(above.1, middle.1, below.1);
        let (two, four, eight) = (carry ^ twos, (carry & twos) ^ fours, carry & twos & fours);
        let low = W::pick(two, self.pair(0, alive, ones), self.pair(2, alive, ones));
        let high = W::pick(two, self.pair(4, alive, ones), self.pair(6, alive, ones));
        W::pick(eight, W::pick(four, low, high), self.pair(8, alive, ones))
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
