//! Writes one generation: as rows, as a count, or as RLE.

use std::fmt;
use std::io::{self, Write};

use super::pattern::write_rle;
use super::{Rect, Word, World};
use crate::text::Error;

/// The most cells that a text frame may hold.
const MAX_FRAME: u64 = 1 << 28;

/// The form of a frame.
#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub enum Output {
    /// Rows of '*' and '.'
    Text,
    /// The number of live cells
    Population,
    /// The last generation as RLE, which Golly opens
    Rle,
}

/// Why a frame was not written.
#[derive(Debug)]
pub enum Fault {
    /// It is past a limit.
    Refused(Error),
    /// The write failed.
    Write(io::Error),
}

impl fmt::Display for Fault {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Refused(error) => error.fmt(out),
            Self::Write(error) => error.fmt(out),
        }
    }
}

impl From<io::Error> for Fault {
    fn from(error: io::Error) -> Self {
        Self::Write(error)
    }
}

/// Refuses a text frame that is too large to print.
pub(super) fn check_size(rows: u64, cols: u64) -> Result<(), Error> {
    if rows.saturating_mul(cols) <= MAX_FRAME {
        return Ok(());
    }
    Err(Error::new(format!(
        "a frame of {rows} by {cols} cells is over the limit of {MAX_FRAME}; use --output population or --output rle"
    )))
}

/// Writes `world`. A text frame has a heading if `generation` is given, and shows dead cells as `dead`.
pub fn write_frame(
    world: &World,
    form: Output,
    generation: Option<u64>,
    dead: u8,
    out: &mut impl Write,
) -> Result<(), Fault> {
    match (form, world) {
        (Output::Population, _) => writeln!(out, "{}", world.population())?,
        (Output::Text, World::Bounded(grid)) => {
            let rect = Rect::new(0, 0, grid.bounds().rows, grid.bounds().cols);
            check_size(rect.rows(), rect.cols()).map_err(Fault::Refused)?;
            generation.map_or(Ok(()), |number| writeln!(out, "Generation {number}"))?;
            write_rows(rect, grid.words(), dead, out)?;
        }
        (Output::Text, World::Infinite(plane)) => match plane.bounds() {
            None => generation.map_or(Ok(()), |number| writeln!(out, "Generation {number} (empty)"))?,
            Some(rect @ Rect { top, left, .. }) => {
                let words =
                    check_size(rect.rows(), rect.cols()).and_then(|()| plane.words()).map_err(Fault::Refused)?;
                generation.map_or(Ok(()), |number| writeln!(out, "Generation {number} (row {top}, column {left})"))?;
                write_rows(rect, words.into_iter(), dead, out)?;
            }
        },
        (Output::Rle, World::Bounded(grid)) => {
            let rect = grid.words().filter_map(Word::bounds).reduce(Rect::union);
            write_rle(rect, grid.words(), grid.rule(), Some(grid.bounds()), out)?;
        }
        (Output::Rle, World::Infinite(plane)) => {
            write_rle(plane.bounds(), plane.words().map_err(Fault::Refused)?.into_iter(), plane.rule, None, out)?;
        }
    }
    Ok(())
}

fn write_rows(rect: Rect, words: impl Iterator<Item = Word>, dead: u8, out: &mut impl Write) -> io::Result<()> {
    let (mut words, cols) = (words.peekable(), rect.cols() as usize);
    let mut line = vec![b'\n'; cols + 1];
    for row in rect.top..=rect.bottom {
        line[..cols].fill(dead);
        while let Some(word) = words.next_if(|word| word.row == row) {
            word.columns().for_each(|col| line[(col - rect.left) as usize] = b'*');
        }
        out.write_all(&line)?;
    }
    Ok(())
}
