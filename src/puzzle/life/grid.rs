//! Life on a bounded grid, 64 cells to a word.
//!
//! Every row has a ghost cell at each end, and a ghost row lies above and below. Ghosts are dead, or copies
//! of the opposite edge. So the kernel can treat the grid as one flat run of words, however narrow it is.

use std::num::NonZero;

use super::aligned::Aligned;
use super::logic::{Logic, across, with_logic};
use super::{Bounds, Edge, Rule, Word, out_of_memory};
use crate::simd::Level;
use crate::text::{Error, Result};

/// The most cells that a bounded grid may hold.
pub const MAX_CELLS: u64 = 1 << 30;
/// A stretch of this many words, with its sums, stays in the first-level cache.
const STRETCH: usize = 896;
/// Under this many words a thread, starting the thread costs more than it saves.
const WORDS_A_THREAD: usize = 1 << 18;

#[derive(Clone, Copy, Debug)]
struct Shape {
    rows: usize,
    cols: usize,
    /// Words in a row.
    stride: usize,
    wrap: bool,
}

/// A bounded grid.
#[derive(Clone, Debug)]
pub struct Grid {
    shape: Shape,
    rule: Rule,
    level: Level,
    threads: usize,
    /// A spare word, the ghost row, the rows, the ghost row and a spare word.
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
        let stride = (cols + 2).div_ceil(64);
        let length = (rows + 2) * stride + 2;
        let threads = match length / WORDS_A_THREAD {
            0 | 1 => 1,
            wanted => wanted.min(std::thread::available_parallelism().map_or(1, NonZero::get)),
        };
        // Two generations, an earlier one to notice a repeat by, and the sums.
        if 8 * (3 * length + 2 * length.min(threads * 18 * stride)) as u64 > max_memory {
            return Err(out_of_memory());
        }
        let shape = Shape { rows, cols, stride, wrap: edge == Edge::Wrap };
        Ok(Self {
            shape,
            rule,
            level: Level::best(),
            threads,
            words: Aligned::new(length, 1 + stride),
            next: Aligned::new(length, 1 + stride),
        })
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
        let first = 1 + (row as usize + 1) * self.shape.stride + at / 64;
        let spread = u128::from(bits >> skipped) << (at % 64);
        self.words[first] |= spread as u64;
        self.words[first + 1] |= (spread >> 64) as u64;
    }

    /// The live cells, in reading order.
    pub fn words(&self) -> impl Iterator<Item = Word> {
        let Shape { rows, cols, stride, .. } = self.shape;
        (0..rows).flat_map(move |row| {
            self.words[1 + (row + 1) * stride..][..stride].iter().enumerate().filter_map(move |(index, &word)| {
                let word = if index == 0 { word & !1 } else { word };
                let bits = if index == stride - 1 { word & last_mask(cols) } else { word };
                (bits != 0).then_some(Word { row: row as i64, col: index as i64 * 64 - 1, bits })
            })
        })
    }

    /// Runs on by `generations`, telling `progress` now and then how many are done. Once the grid returns to an
    /// earlier state, whole periods are skipped (Brent's method).
    pub fn advance(&mut self, generations: u64, progress: &mut dyn FnMut(u64)) {
        self.shape.mend_ends(self.shape.inner(&mut self.words));
        self.shape.mend_ghost_rows(&mut self.words);
        let mut sums = vec![Sums::default(); self.threads];
        let (mut earlier, mut earlier_at) = (Vec::new(), 0);
        let report_every = (1 << 20) / self.words.len() as u64 + 1;
        let mut done = 0;
        while done < generations {
            with_logic!(self.rule, |logic| self.step(logic, &mut sums));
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

    fn step(&mut self, logic: impl Logic, sums: &mut [Sums]) {
        let Self { shape, level, words, next, .. } = self;
        let (shape, level, words) = (*shape, *level, &words[..]);
        let band = shape.rows.div_ceil(sums.len()) * shape.stride;
        let mut bands = shape.inner(next).chunks_mut(band).zip(sums).enumerate().map(|(index, (out, sums))| {
            move || {
                level.run(
                    #[inline(always)]
                    || step_band(shape, logic, &words[index * band..], out, sums),
                );
            }
        });
        if self.threads == 1 {
            bands.for_each(|mut work| work());
        } else {
            std::thread::scope(|scope| {
                let own = bands.next();
                bands.for_each(|work| drop(scope.spawn(work)));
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
    fn inner(self, words: &mut [u64]) -> &mut [u64] {
        &mut words[1 + self.stride..][..self.rows * self.stride]
    }

    /// Sets the ghost cells of whole rows, and clears what lies beyond them.
    #[inline(always)]
    fn mend_ends(self, rows: &mut [u64]) {
        let (mask, wrap, last) = (last_mask(self.cols), u64::from(self.wrap), self.stride - 1);
        for row in rows.chunks_exact_mut(self.stride) {
            let (first_cell, last_cell) = (row[0] >> 1 & wrap, row[self.cols / 64] >> (self.cols % 64) & wrap);
            row[0] = row[0] & !1 | last_cell;
            row[last] = row[last] & mask | first_cell << ((self.cols + 1) % 64);
        }
    }

    fn mend_ghost_rows(self, words: &mut [u64]) {
        if self.wrap {
            let row = |index: usize| 1 + index * self.stride;
            words.copy_within(row(self.rows)..row(self.rows + 1), row(0));
            words.copy_within(row(1)..row(2), row(self.rows + 1));
        }
    }
}

#[derive(Clone, Default)]
struct Sums {
    ones: Aligned,
    twos: Aligned,
}

/// Computes the rows in `out`. `from` starts one word before the row above the first of them.
#[inline(always)]
fn step_band(shape: Shape, logic: impl Logic, from: &[u64], out: &mut [u64], sums: &mut Sums) {
    let stride = shape.stride;
    // Eight rows are a whole number of cache lines, so every stretch stays aligned.
    let stretch = ((STRETCH / stride / 8).max(2) * 8 * stride).min(out.len());
    if sums.ones.is_empty() {
        [sums.ones, sums.twos] = [(); 2].map(|()| Aligned::new(stretch + 2 * stride, 0));
    }
    for (index, out) in out.chunks_mut(stretch).enumerate() {
        let (from, length, reach) = (&from[index * stretch..], out.len(), out.len() + 2 * stride);
        let (ones, twos) = (&mut sums.ones[..reach], &mut sums.twos[..reach]);
        let (left, centre, right) = (&from[..reach], &from[1..][..reach], &from[2..][..reach]);
        for at in 0..reach {
            (ones[at], twos[at]) = across(left[at], centre[at], right[at]);
        }
        let alive = &centre[stride..][..length];
        let above = (&ones[..length], &twos[..length]);
        let middle = (&ones[stride..][..length], &twos[stride..][..length]);
        let below = (&ones[2 * stride..][..length], &twos[2 * stride..][..length]);
        for at in 0..length {
            out[at] = logic.next(
                alive[at],
                (above.0[at], above.1[at]),
                (middle.0[at], middle.1[at]),
                (below.0[at], below.1[at]),
            );
        }
        shape.mend_ends(out);
    }
}
