//! The infinite plane as sparse tiles of 64 x 64 cells: the engine for chaos, where nothing repeats.
//!
//! A tile keeps its last two generations. If neither it nor its surroundings differ from two generations
//! ago, the older one is also the next, so still lifes and blinkers cost nothing.

use std::collections::HashMap;

use super::logic::{Logic, across, with_logic};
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

#[derive(Clone, Debug)]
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

/// The directions in which `top`, `bottom` and the union of all rows reach a tile's border.
#[inline(always)]
fn borders(top: u64, all: u64, bottom: u64) -> [bool; 8] {
    [top & 1, top, top >> 63, all & 1, all >> 63, bottom & 1, bottom, bottom >> 63].map(|bits| bits != 0)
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
    fn wake_around(&mut self, id: u32, borders: [bool; 8]) -> Result<()> {
        self.wake(id);
        for direction in (0..8).filter(|&direction| borders[direction]) {
            let Tile { around, key: (row, col), .. } = self.tiles[id as usize];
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
            with_logic!(rule, |logic| level.run(
                #[inline(always)]
                || self.step(&current, logic)
            ))?;
            work += current.len() as u64;
            self.phase ^= 1;
            self.age += 1;
        }
        Ok(work)
    }

    #[inline(always)]
    fn step(&mut self, current: &[u32], logic: impl Logic) -> Result<()> {
        let (mut ones, mut twos) = ([0; 66], [0; 66]);
        for &id in current {
            let tile = &self.tiles[id as usize];
            let [nw, north, ne, west, east, sw, south, se] =
                tile.around.map(|other| &self.tiles[other as usize].cells[self.phase]);
            let own = &tile.cells[self.phase];
            (ones[0], twos[0]) = across(nw[63], north[63], ne[63]);
            (ones[65], twos[65]) = across(sw[0], south[0], se[0]);
            for row in 0..64 {
                (ones[row + 1], twos[row + 1]) = across(west[row], own[row], east[row]);
            }
            let [even, odd] = &mut self.tiles[id as usize].cells;
            let (own, next) = if self.phase == 0 { (even, odd) } else { (odd, even) };
            let (old_top, old_bottom, mut changed) = (next[0], next[63], 0);
            for row in 0..64 {
                let sum = |at: usize| (ones[at], twos[at]);
                let word = logic.next(own[row], sum(row), sum(row + 1), sum(row + 2));
                changed |= word ^ next[row];
                next[row] = word;
            }
            if changed != 0 {
                let borders = borders(next[0] ^ old_top, changed, next[63] ^ old_bottom);
                self.wake_around(id, borders)?;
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
