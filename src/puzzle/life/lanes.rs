//! Eight words of cells side by side. The kernels are written once, for any [`Lanes`].
//!
//! AVX-512 has a gate of three inputs, and moves words between lanes in one step. The compiler seldom finds either by
//! itself, so they are spelt out here. On any other processor the lanes are a plain array.

use std::ops::{BitAnd, BitOr, BitXor, Not};

use super::logic::{Bits, Sum};

/// `N` words of cells.
pub trait Words<const N: usize>: Bits {
    /// Words of the same kind that hold `words`.
    fn holding(self, words: [u64; N]) -> Self;

    fn words(self) -> [u64; N];

    /// Each word's cells, one column further right, or left.
    fn shifted(self, right: bool) -> Self;

    /// The cell of each word that a shift that way would push out, where it would come in on the next word.
    fn carried(self, right: bool) -> Self;

    /// The sum along a row, given the words to the left and right.
    #[inline(always)]
    fn across(self, left: Self, right: Self) -> Sum<Self> {
        Self::add(self.shifted(true) | left.carried(true), self, self.shifted(false) | right.carried(false))
    }
}

pub trait Lanes: Words<8> {
    /// Each word's predecessor, when `before` comes first.
    fn previous(self, before: Self) -> Self;

    /// Each word's successor, when `after` comes next.
    fn following(self, after: Self) -> Self;

    /// The sixteen half words, each moved to the next place, or the one before. The last goes round.
    fn halves_moved(self, onwards: bool) -> Self;
}

impl Words<1> for u64 {
    #[inline(always)]
    fn holding(self, [word]: [u64; 1]) -> Self {
        word
    }

    #[inline(always)]
    fn words(self) -> [u64; 1] {
        [self]
    }

    #[inline(always)]
    fn shifted(self, right: bool) -> Self {
        if right { self << 1 } else { self >> 1 }
    }

    #[inline(always)]
    fn carried(self, right: bool) -> Self {
        if right { self >> 63 } else { self << 63 }
    }
}

macro_rules! operators {
    ($type:ty, $($name:ident $method:ident |$a:ident, $b:ident| $body:expr),*) => {$(
        impl $name for $type {
            type Output = Self;

            #[inline(always)]
            fn $method(self, $b: Self) -> Self {
                let $a = self;
                $body
            }
        }
    )*
        impl Not for $type {
            type Output = Self;

            #[inline(always)]
            fn not(self) -> Self {
                self ^ self.filled(u64::MAX)
            }
        }
    };
}

#[derive(Clone, Copy, Default)]
pub struct Plain([u64; 8]);

impl Plain {
    #[inline(always)]
    fn each(word: impl Fn(usize) -> u64) -> Self {
        Self([word(0), word(1), word(2), word(3), word(4), word(5), word(6), word(7)])
    }
}

operators!(Plain,
    BitAnd bitand |a, b| Self::each(|at| a.0[at] & b.0[at]),
    BitOr bitor |a, b| Self::each(|at| a.0[at] | b.0[at]),
    BitXor bitxor |a, b| Self::each(|at| a.0[at] ^ b.0[at])
);

impl Bits for Plain {
    #[inline(always)]
    fn filled(self, word: u64) -> Self {
        Self([word; 8])
    }
}

impl Words<8> for Plain {
    #[inline(always)]
    fn holding(self, words: [u64; 8]) -> Self {
        Self(words)
    }

    #[inline(always)]
    fn words(self) -> [u64; 8] {
        self.0
    }

    #[inline(always)]
    fn shifted(self, right: bool) -> Self {
        Self::each(|at| self.0[at].shifted(right))
    }

    #[inline(always)]
    fn carried(self, right: bool) -> Self {
        Self::each(|at| self.0[at].carried(right))
    }
}

impl Lanes for Plain {
    #[inline(always)]
    fn previous(self, before: Self) -> Self {
        Self::each(|at| if at == 0 { before.0[7] } else { self.0[at - 1] })
    }

    #[inline(always)]
    fn following(self, after: Self) -> Self {
        Self::each(|at| if at == 7 { after.0[0] } else { self.0[at + 1] })
    }

    #[inline(always)]
    fn halves_moved(self, onwards: bool) -> Self {
        let (low, high) = if onwards { (self.previous(self), self) } else { (self, self.following(self)) };
        Self::each(|at| low.0[at] >> 32 | high.0[at] << 32)
    }
}

#[cfg(target_arch = "x86_64")]
pub use wide::Wide;

#[cfg(target_arch = "x86_64")]
mod wide {
    use std::arch::x86_64::__m512i;

    use pulp::x86::V4;

    use super::*;

    #[derive(Clone, Copy)]
    pub struct Wide(V4, __m512i);

    /// A gate's table is what it gives for these three inputs.
    const A: i32 = 0xF0;
    const B: i32 = 0xCC;
    const C: i32 = 0xAA;

    impl Wide {
        #[inline(always)]
        pub fn new(simd: V4) -> Self {
            Self(simd, pulp::cast([0_u64; 8]))
        }

        #[inline(always)]
        fn gate<const TABLE: i32>(a: Self, b: Self, c: Self) -> Self {
            Self(a.0, a.0.avx512f._mm512_ternarylogic_epi64::<TABLE>(a.1, b.1, c.1))
        }
    }

    operators!(Wide,
        BitAnd bitand |a, b| Self(a.0, a.0.avx512f._mm512_and_si512(a.1, b.1)),
        BitOr bitor |a, b| Self(a.0, a.0.avx512f._mm512_or_si512(a.1, b.1)),
        BitXor bitxor |a, b| Self(a.0, a.0.avx512f._mm512_xor_si512(a.1, b.1))
    );

    impl Bits for Wide {
        #[inline(always)]
        fn filled(self, word: u64) -> Self {
            self.holding([word; 8])
        }

        #[inline(always)]
        fn add(a: Self, b: Self, c: Self) -> Sum<Self> {
            (Self::gate::<{ A ^ B ^ C }>(a, b, c), Self::gate::<{ A & B | C & (A | B) }>(a, b, c))
        }

        #[inline(always)]
        fn pairs(carry: Self, twos: Self, fours: Self) -> (Self, Self) {
            let one = Self::gate::<{ (A ^ B) & !C }>(carry, twos, fours);
            (one, Self::gate::<{ A & B & !C | !A & !B & C }>(carry, twos, fours))
        }

        #[inline(always)]
        fn pick(selector: Self, clear: Self, set: Self) -> Self {
            Self::gate::<{ !A & B | A & C }>(selector, clear, set)
        }
    }

    impl Words<8> for Wide {
        #[inline(always)]
        fn holding(self, words: [u64; 8]) -> Self {
            Self(self.0, pulp::cast(words))
        }

        #[inline(always)]
        fn words(self) -> [u64; 8] {
            pulp::cast(self.1)
        }

        #[inline(always)]
        fn shifted(self, right: bool) -> Self {
            let Self(simd @ V4 { avx512f, .. }, words) = self;
            Self(
                simd,
                if right { avx512f._mm512_slli_epi64::<1>(words) } else { avx512f._mm512_srli_epi64::<1>(words) },
            )
        }

        #[inline(always)]
        fn carried(self, right: bool) -> Self {
            let Self(simd @ V4 { avx512f, .. }, words) = self;
            Self(
                simd,
                if right { avx512f._mm512_srli_epi64::<63>(words) } else { avx512f._mm512_slli_epi64::<63>(words) },
            )
        }
    }

    impl Lanes for Wide {
        #[inline(always)]
        fn previous(self, before: Self) -> Self {
            Self(self.0, self.0.avx512f._mm512_alignr_epi64::<7>(self.1, before.1))
        }

        #[inline(always)]
        fn following(self, after: Self) -> Self {
            Self(self.0, self.0.avx512f._mm512_alignr_epi64::<1>(after.1, self.1))
        }

        #[inline(always)]
        fn halves_moved(self, onwards: bool) -> Self {
            let Self(simd @ V4 { avx512f, .. }, all) = self;
            Self(
                simd,
                if onwards {
                    avx512f._mm512_alignr_epi32::<15>(all, all)
                } else {
                    avx512f._mm512_alignr_epi32::<1>(all, all)
                },
            )
        }
    }
}

/// Evaluates `$body`, compiled for `$level`, with `$zero` bound to empty lanes of the kind that suits it.
macro_rules! with_lanes {
    ($level:expr, |$zero:ident| $body:expr) => {
        match $level {
            #[cfg(target_arch = "x86_64")]
            $crate::simd::Level::Avx512(simd) => simd.vectorize(
                #[inline(always)]
                || {
                    let $zero = $crate::puzzle::life::lanes::Wide::new(simd);
                    $body
                },
            ),
            level => level.run(
                #[inline(always)]
                || {
                    let $zero = $crate::puzzle::life::lanes::Plain::default();
                    $body
                },
            ),
        }
    };
}
pub(super) use with_lanes;
