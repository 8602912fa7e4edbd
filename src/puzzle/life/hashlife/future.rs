//! The HashLife recursion: the centre of a square, some power of two generations on.

use super::LEAF_LEVEL;
use super::store::{Full, Id, Leaf, Store};
use crate::puzzle::life::lanes::{Lanes, with_lanes};
use crate::puzzle::life::logic::{Logic, Sum};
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
        let inner = |at: usize| self.store.quarters(quarters[at]);
        let (nw, ne, sw, se) = (inner(0), inner(1), inner(2), inner(3));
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
        let square = |at: usize| [nine[at], nine[at + 1], nine[at + 3], nine[at + 4]];
        let mut four = self.store.nodes([square(0), square(1), square(3), square(4)])?;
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
        let (store, logic, [nw, ne, sw, se]) = (&*self.store, self.logic, quarters);
        let leaves = [store.cells(nw), store.cells(ne), store.cells(sw), store.cells(se)];
        let centre = with_lanes!(self.simd, |zero| run_square(leaves, generations, logic, zero));
        self.store.leaf(&centre)
    }
}

/// The sums along two rows in each word. Cells pass from one row to the other, but only at the border.
#[inline(always)]
fn sum_of<W: Lanes>(rows: W) -> Sum<W> {
    W::add(rows.shifted(true), rows, rows.shifted(false))
}

// Rows are paired by their places in memory.
const _: () = assert!(cfg!(target_endian = "little"));

#[inline(always)]
fn run_square([nw, ne, sw, se]: [&Leaf; 4], generations: u32, logic: impl Logic, zero: impl Lanes) -> Leaf {
    // The even rows, and the odd ones. A row's neighbours are then in the same place of the other half, or beside it.
    let pairs = |leaf: &Leaf| pulp::cast::<Leaf, [u32; 8]>(*leaf);
    let (west, east): ([u32; 16], [u32; 16]) = (pulp::cast([pairs(nw), pairs(sw)]), pulp::cast([pairs(ne), pairs(se)]));
    let (mut even, mut odd) = ([0_u32; 16], [0_u32; 16]);
    for at in 0..16 {
        (even[at], odd[at]) = (west[at] & 0xFFFF | east[at] << 16, west[at] >> 16 | east[at] & 0xFFFF_0000);
    }
    let (mut even, mut odd) = (zero.holding(pulp::cast(even)), zero.holding(pulp::cast(odd)));
    // The border is wrong after each generation, but the error never reaches the centre.
    for _ in 0..generations {
        let (of_even, of_odd) = (sum_of(even), sum_of(odd));
        let above = (of_odd.0.halves_moved(true), of_odd.1.halves_moved(true));
        let below = (of_even.0.halves_moved(false), of_even.1.halves_moved(false));
        (even, odd) = (logic.next(even, above, of_even, of_odd), logic.next(odd, of_even, of_odd, below));
    }
    let (even, odd): ([u32; 16], [u32; 16]) = (pulp::cast(even.words()), pulp::cast(odd.words()));
    let mut centre = [0_u32; 8];
    for at in 0..8 {
        centre[at] = even[at + 4] >> 8 & 0xFFFF | odd[at + 4] << 8 & 0xFFFF_0000;
    }
    pulp::cast(centre)
}
