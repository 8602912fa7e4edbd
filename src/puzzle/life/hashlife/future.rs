//! The HashLife recursion: the centre of a square, some power of two generations on.

use super::LEAF_LEVEL;
use super::store::{Full, Id, Leaf, Store};
use crate::puzzle::life::logic::{Logic, add};
use crate::simd::Level;

pub struct Stepper<'s, L> {
    pub store: &'s mut Store,
    pub logic: L,
    pub simd: Level,
    /// Work stops with [`Full`] once the store has made this many nodes.
    pub pause_at: u64,
}

impl<L: Logic> Stepper<'_, L> {
    /// The centre of a node of side 2^`level`, after 2^`step` generations; `step` is at most `level - 2`.
    #[inline(always)]
    pub fn future(&mut self, id: Id, level: u8, step: u8) -> Result<Id, Full> {
        let node = *self.store.node_mut(id);
        if node.step == step || id == 0 {
            return Ok(node.future);
        }
        let future = match level - 1 {
            LEAF_LEVEL => self.run_leaves(node.quarters, 1 << step)?,
            _ => self.recurse(node.quarters, level - 1, step)?,
        };
        let node = self.store.node_mut(id);
        (node.future, node.step) = (future, step);
        Ok(future)
    }

    /// `level` is that of the quarters.
    fn recurse(&mut self, quarters: [Id; 4], level: u8, step: u8) -> Result<Id, Full> {
        if self.store.made >= self.pause_at {
            return Err(Full);
        }
        let [nw, ne, sw, se] = quarters.map(|id| self.store.quarters(id));
        let [north, west, centre, east, south] = self.store.nodes([
            [nw[1], ne[0], nw[3], ne[2]],
            [nw[2], nw[3], sw[0], sw[1]],
            [nw[3], ne[2], sw[1], se[0]],
            [ne[2], ne[3], se[0], se[1]],
            [sw[1], se[0], sw[3], se[2]],
        ])?;
        // Nine overlapping squares.
        let mut nine = [quarters[0], north, quarters[1], west, centre, east, quarters[2], south, quarters[3]];
        // The longest step is taken in two halves. A shorter one is taken whole, in the second round.
        let (halves, step) = (step == level - 1, step.min(level - 2));
        for id in &mut nine {
            *id = if halves { self.future(*id, level, step)? } else { self.centre(*id, level)? };
        }
        let mut four = self.store.nodes([0, 1, 3, 4].map(|at| [nine[at], nine[at + 1], nine[at + 3], nine[at + 4]]))?;
        for id in &mut four {
            *id = self.future(*id, level, step)?;
        }
        self.store.node(four)
    }

    fn centre(&mut self, id: Id, level: u8) -> Result<Id, Full> {
        let quarters = self.store.quarters(id);
        if level == LEAF_LEVEL + 1 {
            return self.run_leaves(quarters, 0);
        }
        let [nw, ne, sw, se] = quarters.map(|id| self.store.quarters(id));
        self.store.node([nw[3], ne[2], sw[1], se[0]])
    }

    /// The base case: 32 x 32 cells, run for up to eight generations by the vector kernel.
    #[inline(never)]
    fn run_leaves(&mut self, quarters: [Id; 4], generations: u32) -> Result<Id, Full> {
        let (leaves, logic) = (quarters.map(|id| self.store.cells(id)), self.logic);
        let centre = self.simd.run(
            #[inline(always)]
            || run_square(leaves, generations, logic),
        );
        self.store.leaf(&centre)
    }
}

#[inline(always)]
fn run_square([nw, ne, sw, se]: [&Leaf; 4], generations: u32, logic: impl Logic) -> Leaf {
    let mut rows = [0; 32];
    for row in 0..16 {
        rows[row] = u32::from(nw[row]) | u32::from(ne[row]) << 16;
        rows[row + 16] = u32::from(sw[row]) | u32::from(se[row]) << 16;
    }
    // The border is wrong after each generation, but the error never reaches the centre.
    let (mut ones, mut twos) = ([0; 34], [0; 34]);
    for _ in 0..generations {
        for row in 0..32 {
            (ones[row + 1], twos[row + 1]) = add(rows[row] << 1, rows[row], rows[row] >> 1);
        }
        for (row, cells) in rows.iter_mut().enumerate() {
            let sum = |at: usize| (ones[at], twos[at]);
            *cells = logic.next(*cells, sum(row), sum(row + 1), sum(row + 2));
        }
    }
    let mut centre = [0; 16];
    for row in 0..16 {
        centre[row] = (rows[row + 8] >> 8) as u16;
    }
    centre
}
