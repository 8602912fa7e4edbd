//! The infinite plane as a quadtree of shared squares that remember their futures (Gosper's HashLife):
//! the engine for long runs, where space and time repeat.

mod future;
mod pages;
mod store;

use std::collections::HashMap;

use future::Stepper;
pub use store::{Full, Id, Leaf, Store};

use super::logic::with_logic;
use super::tiles::{Cells, Key};
use super::{Rect, Rule, Word};
use crate::simd::Level;

/// A square of level `n` has a side of 2^n cells.
pub const LEAF_LEVEL: u8 = 4;
const TILE_LEVEL: u8 = 6;
/// The root is never smaller, so that its grandchildren are whole tiles.
const MIN_LEVEL: u8 = 8;

/// A pattern whose root square is centred on the origin.
#[derive(Clone, Debug)]
pub struct Tree {
    pub store: Store,
    root: Id,
    level: u8,
}

/// What a square holds.
#[derive(Clone, Copy, Default)]
pub struct Census {
    pub population: u128,
    /// How many tiles have a live cell.
    pub tiles: u128,
}

fn corner(index: usize, half: i128) -> (i128, i128) {
    (half * (index / 2) as i128, half * (index % 2) as i128)
}

impl Tree {
    /// The tree whose root, a node of `level`, is already in `store`.
    pub fn new(store: Store, root: Id, level: u8) -> Result<Self, Full> {
        let mut tree = Self { store, root, level };
        while tree.level < MIN_LEVEL {
            tree.grow()?;
        }
        Ok(tree)
    }

    pub fn from_tiles<'t>(tiles: impl Iterator<Item = (Key, &'t Cells)>, max_memory: u64) -> Result<Self, Full> {
        let mut store = Store::new(max_memory);
        let mut squares = Vec::new();
        for (key, cells) in tiles {
            squares.push((key, tile_square(&mut store, cells, TILE_LEVEL, 0)?));
        }
        let mut level = TILE_LEVEL;
        while squares.iter().any(|((row, col), _)| !(-1..=0).contains(row) || !(-1..=0).contains(col)) {
            let parent = |&((row, col), _): &(Key, Id)| (row >> 1, col >> 1);
            squares.sort_unstable_by_key(parent);
            let families = squares.chunk_by(|a, b| parent(a) == parent(b));
            squares = families
                .map(|family| Ok((parent(&family[0]), join(&mut store, family, 0)?)))
                .collect::<Result<_, _>>()?;
            level += 1;
        }
        let root = join(&mut store, &squares, 1)?;
        Self::new(store, root, level + 1)
    }

    /// Surrounds the root with empty space.
    fn grow(&mut self) -> Result<(), Full> {
        let mut quarters = self.store.quarters(self.root);
        for (index, quarter) in quarters.iter_mut().enumerate() {
            let mut padded = [0; 4];
            padded[3 - index] = *quarter;
            *quarter = self.store.node(padded)?;
        }
        self.root = self.store.node(quarters)?;
        self.level += 1;
        Ok(())
    }

    /// Whether every live cell is in the middle half of the root.
    fn is_padded(&self) -> bool {
        self.store.quarters(self.root).into_iter().enumerate().all(|(index, quarter)| {
            self.store.quarters(quarter).into_iter().enumerate().all(|(inner, id)| inner == 3 - index || id == 0)
        })
    }

    /// Runs on by 2^`step` generations. It gives up, keeping what it has learnt, once the store has made
    /// `pause_at` nodes or is full.
    pub fn leap(&mut self, step: u8, rule: Rule, simd: Level, pause_at: u64) -> Result<(), Full> {
        while self.level < step + 2 || !self.is_padded() {
            self.grow()?;
        }
        let before = (self.root, self.level);
        self.grow()?;
        let (store, root, level) = (&mut self.store, self.root, self.level);
        (self.root, self.level) = before;
        self.root = with_logic!(rule, |logic| Stepper { store, logic, simd, pause_at }.future(root, level, step))?;
        Ok(())
    }

    /// Frees all that the pattern itself does not use.
    pub fn collect(&mut self) {
        self.root = self.store.collect(self.root);
    }

    pub fn census(&self) -> Census {
        self.count(self.root, self.level, &mut HashMap::new())
    }

    fn count(&self, id: Id, level: u8, known: &mut HashMap<Id, Census>) -> Census {
        if id == 0 || level == LEAF_LEVEL {
            let population = self.store.cells(id).iter().map(|row| row.count_ones()).sum::<u32>().into();
            return Census { population, tiles: 0 };
        }
        if let Some(&census) = known.get(&id) {
            return census;
        }
        let mut census = Census { population: 0, tiles: u128::from(level == TILE_LEVEL) };
        for quarter in self.store.quarters(id) {
            let part = self.count(quarter, level - 1, known);
            census = Census { population: census.population + part.population, tiles: census.tiles + part.tiles };
        }
        // Small squares are many, and quicker to count again than to remember.
        if level > TILE_LEVEL {
            known.insert(id, census);
        }
        census
    }

    /// The smallest rectangle around the live cells.
    pub fn bounds(&self) -> Option<Rect> {
        let [top, left, bottom, right] = [[0, 1], [0, 2], [2, 3], [1, 3]].map(|near| self.reach(near));
        (self.root != 0).then_some(Rect { top, left, bottom, right })
    }

    /// The outermost live row or column, on the side where the `near` quarters lie.
    fn reach(&self, near: [usize; 2]) -> i64 {
        let (is_row, is_last) = (near[1] - near[0] == 1, near[1] == 3);
        let (mut squares, mut start) = (vec![self.root], -(1i128 << (self.level - 1)));
        for level in (LEAF_LEVEL..self.level).rev() {
            let side = |which: [usize; 2]| -> Vec<Id> {
                squares
                    .iter()
                    .flat_map(|&id| which.map(|at| self.store.quarters(id)[at]))
                    .filter(|&id| id != 0)
                    .collect()
            };
            let outer = side(near);
            start += i128::from(outer.is_empty() != is_last) << level;
            squares = if outer.is_empty() { side(near.map(|at| 3 - at)) } else { outer };
            squares.sort_unstable();
            squares.dedup();
        }
        let rows =
            squares.iter().flat_map(|&id| self.store.cells(id).iter().enumerate()).filter(|(_, bits)| **bits != 0);
        let used = rows.fold(0, |used: u16, (row, &bits)| used | if is_row { 1 << row } else { bits }).max(1);
        (start + i128::from(if is_last { used.ilog2() } else { used.trailing_zeros() })) as i64
    }

    /// Hands `visit` every live cell, in no order. Ask [`census`](Self::census) first: they may be countless.
    pub fn for_each_word(&self, visit: &mut dyn FnMut(Word)) {
        let start = -(1 << (self.level - 1));
        self.walk(self.root, self.level, (start, start), visit);
    }

    fn walk(&self, id: Id, level: u8, (top, left): (i128, i128), visit: &mut dyn FnMut(Word)) {
        if id == 0 {
            return;
        }
        if level == LEAF_LEVEL {
            for (row, &bits) in (top as i64..).zip(self.store.cells(id)).filter(|(_, bits)| **bits != 0) {
                visit(Word { row, col: left as i64, bits: bits.into() });
            }
            return;
        }
        for (index, quarter) in self.store.quarters(id).into_iter().enumerate() {
            let (down, right) = corner(index, 1 << (level - 1));
            self.walk(quarter, level - 1, (top + down, left + right), visit);
        }
    }
}

/// The square of `level` whose top row is `rows[0]` and whose left column is `left`.
fn tile_square(store: &mut Store, rows: &[u64], level: u8, left: usize) -> Result<Id, Full> {
    if level == LEAF_LEVEL {
        return store.leaf(&std::array::from_fn(|row| (rows[row] >> left) as u16));
    }
    let mut quarters = [0; 4];
    for (index, quarter) in quarters.iter_mut().enumerate() {
        let (down, right) = corner(index, 1 << (level - 1));
        *quarter = tile_square(store, &rows[down as usize..], level - 1, left + right as usize)?;
    }
    store.node(quarters)
}

/// One node from up to four siblings. Keys are moved by `shift` before their last bits place them.
fn join(store: &mut Store, family: &[(Key, Id)], shift: i64) -> Result<Id, Full> {
    let mut quarters = [0; 4];
    for &((row, col), id) in family {
        quarters[(((row + shift) & 1) * 2 + ((col + shift) & 1)) as usize] = id;
    }
    store.node(quarters)
}
