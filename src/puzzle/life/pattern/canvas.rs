//! Collects a file's cells, and refuses the few bytes that describe a vast pattern before it expands them.

use super::Pattern;
use crate::puzzle::life::tiles::Tiles;
use crate::puzzle::life::{Plane, Word};
use crate::text::{Error, Result, excerpt};

/// No coordinate is further from the origin. With 10^18 generations of growth, all still fit in 63 bits.
pub const REACH: i64 = 1 << 61;
/// The longest run of live cells.
const MAX_RUN: i64 = 1 << 22;
/// The tiles that a file may fill, besides two for each of its runs.
const FREE_TILES: usize = 1 << 17;

pub struct Canvas {
    tiles: Tiles,
    runs: usize,
    max_memory: u64,
}

impl Canvas {
    pub fn new(max_memory: u64) -> Self {
        Self { tiles: Tiles::new(max_memory), runs: 0, max_memory }
    }

    /// Brings `length` cells to life, from `col` rightwards, as `line` of the file asks.
    pub fn run(&mut self, line: u64, row: i64, col: i64, length: i64) -> Result<()> {
        self.runs += 1;
        if length > MAX_RUN || self.tiles.len() + length as usize / 64 > FREE_TILES + 2 * self.runs {
            return Err(Error::on(
                line,
                format!("a run of {length} live cells makes the pattern too large to lay out"),
            ));
        }
        if row.abs() > REACH || col.abs() > REACH - length {
            return Err(Error::on(line, "a cell lies more than 2^61 from the origin"));
        }
        (0..length).step_by(64).try_for_each(|done| {
            self.tiles.insert(Word { row, col: col + done, bits: u64::MAX >> (64 - (length - done).min(64)) })
        })
    }

    pub fn into_pattern(self) -> Pattern {
        Pattern { plane: Plane::from_tiles(self.tiles, self.max_memory), rule: None, frame: None, positioned: true }
    }
}

/// A column and a row, in that order, as the files write them.
pub fn position(line: u64, text: &str) -> Result<(i64, i64)> {
    let mut parts = text.split(|c: char| c.is_whitespace() || c == ',').filter(|part| !part.is_empty());
    let mut next = || parts.next().map(|part| part.parse::<i64>().ok().filter(|at| (-REACH..=REACH).contains(at)));
    match (next(), next(), next()) {
        (Some(Some(col)), Some(Some(row)), None) => Ok((col, row)),
        _ => Err(Error::on(
            line,
            format!("\"{}\" is not a column and a row within 2^61 of the origin", excerpt(text.trim())),
        )),
    }
}
