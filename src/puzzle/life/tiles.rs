//! The infinite plane as sparse tiles of 64 x 64 cells: the engine for chaos, where nothing repeats.
//!
//! A tile keeps its last two generations. If neither it nor its surroundings differ from two generations
//! ago, the older one is also the next, so still lifes and blinkers cost nothing.

use std::collections::HashMap;

use super::lanes::{Lanes, Words, with_lanes};
use super::logic::{Logic, with_logic};
use super::{Rule, Word, out_of_memory};
use crate::simd::Level;
use crate::text::Result;

pub type Cells = [u64; 64];
/// A tile's row and column, in tiles.
pub type Key = (i64, i64);

/// What a tile costs, with its share of the index and the lists.
pub const TILE_BYTES: u64 = 1200;
/// The neighbours, in reading order. The opposite of direction `d` is `7 - d`.
const AROUND: [Key; 8] = [(-1, -1), (-1, 0), (-1, 1), (0, -1), (0, 1), (1, -1), (1, 0), (1, 1)];

/// Its cells start on a cache line.
#[derive(Clone, Debug)]
#[repr(C, align(64))]
struct Tile {
    cells: [Cells; 2],
    key: Key,
    /// Tile 0, which is always empty, stands for a missing neighbour.
    around: [u32; 8],
    awake: bool,
}

#[derive(Clone, Debug)]
pub struct Tiles {
    tiles: Vec<Tile>,
    index: HashMap<Key, u32>,
    /// The tiles that the next step must compute.
    awake: Vec<u32>,
    /// Which of a tile's two generations is the present.
    phase: usize,
    /// Steps since cells were inserted. Until the second, a tile's older generation is not a true one.
    age: u64,
    /// The number of tiles at which empty ones are next cleared away.
    tidy_at: usize,
    /// The tile that was last looked up.
    recent: u32,
    max_memory: u64,
}

/// The directions in which `top`, `bottom` and the union of all rows reach a tile's border, a bit each.
#[inline(always)]
fn borders(top: u64, all: u64, bottom: u64) -> u8 {
    let along = |row: u64| (row & 1) as u8 | u8::from(row != 0) << 1 | ((row >> 63) as u8) << 2;
    along(top) | ((all & 1) as u8) << 3 | ((all >> 63) as u8) << 4 | along(bottom) << 5
}

impl Tiles {
    pub fn new(max_memory: u64) -> Self {
        let empty = Tile { cells: [[0; 64]; 2], key: (i64::MAX, 0), around: [0; 8], awake: false };
        let (tiles, index, awake) = (vec![empty], HashMap::new(), Vec::new());
        Self { tiles, index, awake, phase: 0, age: 0, tidy_at: 256, recent: 0, max_memory }
    }

    pub fn len(&self) -> usize {
        self.tiles.len() - 1
    }

    /// Brings the cells of `word` to life, before the first step.
    pub fn insert(&mut self, Word { row, col, bits }: Word) -> Result<()> {
        let spread = u128::from(bits) << (col & 63);
        for (tile_col, bits) in [(col >> 6, spread as u64), ((col >> 6) + 1, (spread >> 64) as u64)] {
            if bits != 0 {
                let id = self.find((row >> 6, tile_col))?;
                self.tiles[id as usize].cells[self.phase][(row & 63) as usize] |= bits;
            }
        }
        Ok(())
    }

    /// The tiles that hold a live cell, in no order.
    pub fn blocks(&self) -> impl Iterator<Item = (Key, &Cells)> {
        self.tiles.iter().map(|tile| (tile.key, &tile.cells[self.phase])).filter(|(_, cells)| **cells != [0; 64])
    }

    fn find(&mut self, key: Key) -> Result<u32> {
        if self.tiles[self.recent as usize].key != key {
            self.recent = match self.index.get(&key) {
                Some(&id) => id,
                None if (self.tiles.len() as u64 + 1) * TILE_BYTES > self.max_memory => {
                    return Err(out_of_memory());
                }
                None => {
                    self.tiles.push(Tile { key, ..self.tiles[0].clone() });
                    self.link(self.tiles.len() - 1)
                }
            };
        }
        Ok(self.recent)
    }

    /// Enters a tile in the index, and joins it to the neighbours that are already there.
    fn link(&mut self, at: usize) -> u32 {
        let (row, col) = self.tiles[at].key;
        for (direction, (down, right)) in AROUND.into_iter().enumerate() {
            let other = self.index.get(&(row + down, col + right)).copied().unwrap_or(0);
            self.tiles[at].around[direction] = other;
            if other != 0 {
                self.tiles[other as usize].around[7 - direction] = at as u32;
            }
        }
        self.index.insert((row, col), at as u32);
        at as u32
    }

    #[inline(always)]
    fn wake(&mut self, id: u32) {
        if !std::mem::replace(&mut self.tiles[id as usize].awake, true) {
            self.awake.push(id);
        }
    }

    #[inline(always)]
    fn wake_around(&mut self, id: u32, mut borders: u8) -> Result<()> {
        self.wake(id);
        while borders != 0 {
            let direction = borders.trailing_zeros() as usize;
            borders &= borders - 1;
            let Tile { ref around, key: (row, col), .. } = self.tiles[id as usize];
            let other = match around[direction] {
                0 => self.find((row + AROUND[direction].0, col + AROUND[direction].1))?,
                other => other,
            };
            self.wake(other);
        }
        Ok(())
    }

    /// Runs on by `generations`, and gives the number of tiles that it computed.
    pub fn advance(&mut self, generations: u64, rule: Rule, level: Level) -> Result<u64> {
        let (mut work, mut current) = (0, Vec::new());
        for done in 0..generations {
            if self.age < 2 {
                for id in 1..self.tiles.len() {
                    let cells = &self.tiles[id].cells[self.phase];
                    let all = cells.iter().fold(0, |all, row| all | row);
                    self.wake_around(id as u32, borders(cells[0], all, cells[63]))?;
                }
            } else if self.awake.is_empty() {
                self.phase ^= ((generations - done) % 2) as usize;
                break;
            } else if self.tiles.len() >= self.tidy_at {
                self.tidy();
            }
            current.clear();
            std::mem::swap(&mut current, &mut self.awake);
            current.iter().for_each(|&id| self.tiles[id as usize].awake = false);
            with_logic!(rule, |logic| with_lanes!(level, |zero| self.step(&current, logic, zero)))?;
            work += current.len() as u64;
            self.phase ^= 1;
            self.age += 1;
        }
        Ok(work)
    }

    #[inline(always)]
    fn step(&mut self, current: &[u32], logic: impl Logic, zero: impl Lanes) -> Result<()> {
        for &id in current {
            let tile = &self.tiles[id as usize];
            let near = |direction: usize| &self.tiles[tile.around[direction] as usize].cells[self.phase % 2];
            let (top, bottom) =
                (near(1)[63].across(near(0)[63], near(2)[63]), near(6)[0].across(near(5)[0], near(7)[0]));
            let (west, own, east) =
                (near(3).as_chunks().0, tile.cells[self.phase % 2].as_chunks().0, near(4).as_chunks().0);
            let mut sums = [(zero.filled(top.0), zero.filled(top.1)); 10];
            for at in 0..8 {
                sums[at + 1] = zero.holding(own[at]).across(zero.holding(west[at]), zero.holding(east[at]));
            }
            sums[9] = (zero.filled(bottom.0), zero.filled(bottom.1));
            let [even, odd] = &mut self.tiles[id as usize].cells;
            let (own, next) = if self.phase == 0 { (even, odd) } else { (odd, even) };
            let (own, next, mut changes) = (own.as_chunks().0, next.as_chunks_mut().0, [zero; 8]);
            let mut changed = zero;
            for at in 0..8 {
                let (before, middle, after) = (sums[at], sums[at + 1], sums[at + 2]);
                let above = (middle.0.previous(before.0), middle.1.previous(before.1));
                let below = (middle.0.following(after.0), middle.1.following(after.1));
                let cells = logic.next(zero.holding(own[at]), above, middle, below);
                changes[at] = cells ^ zero.holding(next[at]);
                (next[at], changed) = (cells.words(), changed | changes[at]);
            }
            let changed = changed.words().into_iter().fold(0, |all, rows| all | rows);
            if changed != 0 {
                self.wake_around(id, borders(changes[0].words()[0], changed, changes[7].words()[7]))?;
            }
        }
        Ok(())
    }

    /// Drops the tiles that are asleep and empty, which a glider leaves in its wake.
    fn tidy(&mut self) {
        let mut first = true;
        self.tiles.retain(|tile| std::mem::take(&mut first) || tile.awake || tile.cells != [[0; 64]; 2]);
        self.index.clear();
        self.awake.clear();
        self.recent = 0;
        for at in 1..self.tiles.len() {
            let id = self.link(at);
            self.awake.extend(self.tiles[at].awake.then_some(id));
        }
        let (length, room) = (self.tiles.len(), (self.max_memory / TILE_BYTES) as usize);
        self.tidy_at = (2 * length + 256).min((length + room) / 2).max(length + length / 16 + 1);
    }
}
