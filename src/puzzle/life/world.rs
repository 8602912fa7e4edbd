//! A grid or a plane, behind one face.

use super::{Grid, Plane};
use crate::text::Result;

/// Where a pattern lives.
#[derive(Clone, Debug)]
pub enum World {
    /// A grid with dead or wrapped edges.
    Bounded(Grid),
    /// The infinite plane.
    Infinite(Plane),
}

impl World {
    /// Runs on by `generations`, telling `progress` now and then how many are done.
    pub fn advance(&mut self, generations: u64, progress: &mut dyn FnMut(u64)) -> Result<()> {
        match self {
            Self::Bounded(grid) => grid.advance(generations, progress),
            Self::Infinite(plane) => plane.advance(generations, progress)?,
        }
        Ok(())
    }

    /// The number of live cells.
    pub fn population(&self) -> u128 {
        match self {
            Self::Bounded(grid) => grid.words().map(|word| u128::from(word.bits.count_ones())).sum(),
            Self::Infinite(plane) => plane.population(),
        }
    }
}
