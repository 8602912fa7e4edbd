//! Life on a bounded grid, 64 cells to a word.
//!
//! The rows are dealt into eight bands, one above the other, and a vector holds the same word of each band. So every
//! neighbour of a vector is a whole vector too, however narrow the grid is. Every row has a ghost cell at each end,
//! and every band a ghost row above and below. Ghosts are dead, or copies of the cells that they stand for.

use std::num::NonZero;

use super::aligned::{Aligned, LINE};
use super::lanes::{Words, with_lanes};
use super::logic::{Logic, Sum, with_logic};
use super::{Bounds, Edge, Rule, Word, out_of_memory};
use crate::simd::Level;
use crate::text::{Error, Result};

/// The most cells that a bounded grid may hold.
pub const MAX_CELLS: u64 = 1 << 30;
/// This many rows are computed a column at a time, and stay in the first-level cache meanwhile.
const STRETCH: usize = 16;
/// Under this many words a thread, starting the thread costs more than it saves.
const WORDS_A_THREAD: usize = 1 << 18;

#[derive(Clone, Copy, Debug)]
struct Shape {
    rows: usize,
    cols: usize,
    /// Words in a row.
    stride: usize,
    /// How many bands there are: eight, or one where their ghost rows would not fit in memory.
    bands: usize,
    /// Rows in a band. The last bands may have some to spare.
    height: usize,
    wrap: bool,
}

/// A bounded grid.
#[derive(Clone, Debug)]
pub struct Grid {
    shape: Shape,
    rule: Rule,
    level: Level,
    threads: usize,
    /// A spare vector, the ghost row, the rows, the ghost row and a spare vector.
    words: Aligned,
    /// Where the next generation is written.
    next: Aligned,
}

impl Grid {
    /// An empty grid, unless it would pass [`MAX_CELLS`] or `max_memory` bytes.
    pub fn new(Bounds { edge, rows, cols }: Bounds, rule: Rule, max_memory: u64) -> Result<Self> {
        if !(1..=MAX_CELLS).contains(&rows.saturating_mul(cols)) {
            return Err(Error::new(format!("a bounded grid holds from 1 to {MAX_CELLS} cells, not {rows} by {cols}")));
        }
        let (rows, cols) = (rows as usize, cols as usize);
        let (stride, wrap) = ((cols + 2).div_ceil(64), edge == Edge::Wrap);
        let shapes = [8, 1].map(|bands| Shape { rows, cols, stride, bands, height: rows.div_ceil(bands), wrap });
        // Two generations, and an earlier one to notice a repeat by.
        let shape =
            shapes.into_iter().find(|shape| 8 * 3 * shape.length() as u64 <= max_memory).ok_or_else(out_of_memory)?;
        let threads = match shape.length() / WORDS_A_THREAD {
            0 | 1 => 1,
            wanted => wanted.min(std::thread::available_parallelism().map_or(1, NonZero::get)),
        };
        let [words, next] = [(); 2].map(|()| Aligned::new(shape.length(), LINE));
        Ok(Self { shape, rule, level: Level::best(), threads, words, next })
    }

    /// Fixes the instruction set and the number of threads. Neither changes any result.
    pub fn tune(&mut self, level: Level, threads: usize) {
        (self.level, self.threads) = (level, threads.max(1));
    }

    /// The size and the edge.
    pub fn bounds(&self) -> Bounds {
        let Shape { rows, cols, wrap, .. } = self.shape;
        Bounds { edge: if wrap { Edge::Wrap } else { Edge::Dead }, rows: rows as u64, cols: cols as u64 }
    }

    /// The rule.
    pub fn rule(&self) -> Rule {
        self.rule
    }

    /// Brings the cells of `word` to life. They must lie on the grid.
    pub fn insert(&mut self, Word { row, col, bits }: Word) {
        if bits == 0 {
            return;
        }
        let skipped = bits.trailing_zeros();
        let at = (col + i64::from(skipped)) as usize + 1;
        let first = self.shape.start_of(row as usize) + at / 64 * self.shape.bands;
        let spread = u128::from(bits >> skipped) << (at % 64);
        self.words[first] |= spread as u64;
        self.words[first + self.shape.bands] |= (spread >> 64) as u64;
    }

    /// The live cells, in reading order.
    pub fn words(&self) -> impl Iterator<Item = Word> {
        let Shape { rows, cols, stride, bands, .. } = self.shape;
        (0..rows).flat_map(move |row| {
            self.words[self.shape.start_of(row)..].iter().step_by(bands).take(stride).enumerate().filter_map(
                move |(index, &word)| {
                    let word = if index == 0 { word & !1 } else { word };
                    let bits = if index == stride - 1 { word & last_mask(cols) } else { word };
                    (bits != 0).then_some(Word { row: row as i64, col: index as i64 * 64 - 1, bits })
                },
            )
        })
    }

    /// Runs on by `generations`, telling `progress` now and then how many are done. Once the grid returns to an
    /// earlier state, whole periods are skipped (Brent's method).
    pub fn advance(&mut self, generations: u64, progress: &mut dyn FnMut(u64)) {
        let (shape, inner) = (self.shape, self.shape.inner(&mut self.words));
        if shape.bands == 1 {
            shape.mend_ends::<1>(inner.as_chunks_mut().0);
        } else {
            shape.mend_ends::<8>(inner.as_chunks_mut().0);
        }
        self.shape.mend_ghost_rows(&mut self.words);
        let (mut earlier, mut earlier_at) = (Vec::new(), 0);
        let report_every = (1 << 20) / self.words.len() as u64 + 1;
        let mut done = 0;
        while done < generations {
            with_logic!(self.rule, |logic| self.step(logic));
            done += 1;
            if self.words[..] == earlier[..] {
                done = generations - (generations - done) % (done - earlier_at);
                earlier.clear();
            } else if done >= 16 && done.is_power_of_two() {
                self.words[..].clone_into(&mut earlier);
                earlier_at = done;
            }
            if done % report_every == 0 {
                progress(done);
            }
        }
    }

    fn step(&mut self, logic: impl Logic) {
        let Self { shape, level, words, next, threads, .. } = self;
        let (shape, level, words) = (*shape, *level, &words[..]);
        let share = shape.height.div_ceil(*threads) * shape.stride * shape.bands;
        let mut shares = shape.inner(next).chunks_mut(share).enumerate().map(|(index, out)| {
            move || match (shape.bands, &words[index * share..]) {
                (1, from) => step_rows::<1, _>(shape, (logic, 0), from, out),
                (_, from) => with_lanes!(level, |zero| step_rows::<8, _>(shape, (logic, zero), from, out)),
            }
        });
        if self.threads == 1 {
            shares.for_each(|mut work| work());
        } else {
            std::thread::scope(|scope| {
                let own = shares.next();
                shares.for_each(|work| drop(scope.spawn(work)));
                own.into_iter().for_each(|mut work| work());
            });
        }
        shape.mend_ghost_rows(next);
        std::mem::swap(&mut self.words, &mut self.next);
    }
}

/// The bits of a row's last word that lie before the ghost cell.
fn last_mask(cols: usize) -> u64 {
    (1 << ((cols + 1) % 64)) - 1
}

impl Shape {
    fn length(self) -> usize {
        ((self.height + 2) * self.stride + 2) * self.bands
    }

    /// The first word of a band's row, where row 0 is its ghost.
    fn start_in(self, band: usize, row: usize) -> usize {
        (1 + row * self.stride) * self.bands + band
    }

    /// The first word of the grid's `row`.
    fn start_of(self, row: usize) -> usize {
        self.start_in(row / self.height, row % self.height + 1)
    }

    fn inner(self, words: &mut [u64]) -> &mut [u64] {
        &mut words[self.start_in(0, 1)..self.start_in(0, self.height + 1)]
    }

    /// Sets the ghost cells of whole rows, and clears what lies beyond them.
    #[inline(always)]
    fn mend_ends<const N: usize>(self, rows: &mut [[u64; N]]) {
        let (mask, wrap, last) = (last_mask(self.cols), u64::from(self.wrap), self.stride - 1);
        for row in rows.chunks_exact_mut(self.stride) {
            let (first, with_last_cell) = (row[0], row[self.cols / 64]);
            for band in 0..N {
                row[0][band] = first[band] & !1 | with_last_cell[band] >> (self.cols % 64) & wrap;
            }
            for band in 0..N {
                row[last][band] = row[last][band] & mask | (first[band] >> 1 & wrap) << ((self.cols + 1) % 64);
            }
        }
    }

    /// Sets the bands' ghost rows. Of the rows to spare, the first is the grid's ghost, and the second keeps the rest dead.
    fn mend_ghost_rows(self, words: &mut [u64]) {
        let Self { rows, stride, bands, height, wrap, .. } = self;
        // Here the rows are counted from 1, so that the one above the grid is 0.
        let mut mend = |start: usize, stands_for: usize| {
            let is_live = (1..=rows).contains(&stands_for) || wrap && stands_for <= rows + 1;
            let from = is_live.then(|| self.start_of((stands_for + rows - 1) % rows));
            for at in (0..stride).map(|word| word * bands) {
                words[start + at] = from.map_or(0, |from| words[from + at]);
            }
        };
        for band in 0..bands {
            mend(self.start_in(band, 0), band * height);
            mend(self.start_in(band, height + 1), (band + 1) * height + 1);
        }
        (rows..bands * height).take(2).for_each(|row| mend(self.start_of(row), row + 1));
    }
}

/// Computes the rows in `out`. `from` starts one vector before the row above the first of them.
#[inline(always)]
fn step_rows<const N: usize, W: Words<N>>(shape: Shape, (logic, zero): (impl Logic, W), from: &[u64], out: &mut [u64]) {
    let (stride, from) = (shape.stride, from.as_chunks::<N>().0);
    for (index, out) in out.as_chunks_mut::<N>().0.chunks_mut(STRETCH * stride).enumerate() {
        let from = &from[index * STRETCH * stride..];
        for column in 0..stride {
            let (mut above, mut middle) = (with_sum(zero, from, column).1, with_sum(zero, from, column + stride));
            let mut at = column;
            while at < out.len() {
                let below = with_sum(zero, from, at + 2 * stride);
                out[at] = logic.next(middle.0, above, middle.1, below.1).words();
                (above, middle, at) = (middle.1, below, at + stride);
            }
        }
        shape.mend_ends(out);
    }
}

/// The vector that follows the one at `at`, and its sum along the row.
#[inline(always)]
fn with_sum<const N: usize, W: Words<N>>(zero: W, vectors: &[[u64; N]], at: usize) -> (W, Sum<W>) {
    let three = &vectors[at..at + 3];
    let cells = zero.holding(three[1]);
    (cells, cells.across(zero.holding(three[0]), zero.holding(three[2])))
}
