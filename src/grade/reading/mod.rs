//! Reads free-form output as a teacher would: boards among prompts, and numbers in the words around them.
//!
//! No one layout is guessed. Every layout that we know is tried on the whole output, and the assignment checks
//! each [`Reading`] that comes of it. Its rules are far too tight for a false reading to pass by chance, so one
//! reading that passes is proof. A failure needs more: a reading that leaves nothing board-like unexplained.

mod arrange;
mod blocks;
mod cells;
pub mod contrast;
pub mod english;
pub mod escapes;
mod labels;
pub mod named;
mod pieces;
mod screen;
mod strokes;
pub mod transcript;
pub mod values;
pub mod words;

use std::collections::BTreeSet;
use std::sync::atomic::Ordering;

use self::arrange::readings;
use self::blocks::{Block, blocks};
use self::cells::Spacing;
pub use self::cells::{BLANK, Cell};
pub use self::screen::Screen;
use crate::grade::model::outcome::{Question, ask_teacher};
use crate::grade::model::rules::{Observations, Ruling};
use crate::grade::sandbox::INTERRUPTED;

/// An output of up to this many bytes is read in every way before it is failed.
const SHORT: usize = 2000;

/// A board's rows and columns.
pub type Shape = (usize, usize);

/// One board in the output.
#[derive(Clone, Debug)]
pub struct Frame {
    /// Its cells, row by row.
    pub rows: Vec<Vec<Cell>>,
}

impl Frame {
    /// Its rows and columns.
    pub fn shape(&self) -> Shape {
        (self.rows.len(), self.rows.first().map_or(0, Vec::len))
    }

    /// Every cell, with its row and column.
    pub fn cells(&self) -> impl Iterator<Item = ((usize, usize), &Cell)> {
        self.rows
            .iter()
            .enumerate()
            .flat_map(|(row, cells)| cells.iter().enumerate().map(move |(col, cell)| ((row, col), cell)))
    }

    /// The different texts of its cells.
    pub fn symbols(&self) -> BTreeSet<&str> {
        // To collect would sort them all first.
        let mut symbols = BTreeSet::new();
        symbols.extend(self.rows.iter().flatten().map(|cell| cell.text.as_str()));
        symbols
    }
}

/// The whole output, under one layout.
#[derive(Clone, Debug, Default)]
pub struct Reading {
    /// The boards, in order.
    pub frames: Vec<Frame>,
    /// The text before each board, and then the text after the last.
    pub prose: Vec<String>,
    strays: Vec<Stray>,
}

/// A line that looks like a row, but is in no board.
#[derive(Clone, Debug)]
struct Stray {
    symbols: Vec<String>,
    touches_a_board: bool,
}

impl Reading {
    /// The text after the last board.
    pub fn closing(&self) -> &str {
        self.prose.last().map_or("", String::as_str)
    }

    /// Whether some stray line is drawn like the boards, and so may be a damaged one.
    fn has_lookalike(&self) -> bool {
        if self.strays.is_empty() {
            return false;
        }
        let symbols: BTreeSet<&str> = self.frames.iter().flat_map(Frame::symbols).collect();
        let is_number = |symbol: &str| symbol.parse::<u32>().is_ok();
        let has_numbers = symbols.iter().any(|symbol| is_number(symbol));
        self.strays.iter().any(|stray| {
            stray.symbols.iter().all(|symbol| {
                symbols.contains(symbol.as_str()) || stray.touches_a_board && has_numbers && is_number(symbol)
            })
        })
    }
}

/// The boards of an output whose shape is not known: those of the shape that covers the most squares.
pub fn drawn_boards(screen: &Screen) -> Vec<Frame> {
    /// Anything smaller may be a few numbers.
    const LEAST_SIDE: usize = 3;
    let variants = labels::variants(&pieces::variants(screen)[0], &[]);
    let under = |spacing: Spacing| {
        let ways = variants.iter().flat_map(|pieces| blocks(pieces, spacing)).filter_map(|blocks| {
            let mut frames: Vec<Frame> = blocks.iter().filter(|block| block.is_drawn()).map(Block::frame).collect();
            frames.retain(|frame| frame.shape().0.min(frame.shape().1) >= LEAST_SIDE);
            let covered =
                |shape: &Shape| frames.iter().filter(|frame| frame.shape() == *shape).count() * shape.0 * shape.1;
            let shape = frames.iter().map(Frame::shape).max_by_key(covered)?;
            frames.retain(|frame| frame.shape() == shape);
            Some(frames)
        });
        // Joining blocks across blank lines is right only if it leaves more boards. Rows that were taken for labels
        // by chance leave a board in parts.
        ways.rev().max_by_key(|frames| frames.len() * frames[0].shape().0.min(frames[0].shape().1).pow(2))
    };
    Spacing::PLAIN.into_iter().find_map(under).unwrap_or_default()
}

/// What to look for.
pub struct Search<'a> {
    /// The shapes that a board may have; none means any.
    pub shapes: &'a [Shape],
    /// Whether a board's symbols could be this assignment's. Other boards are decoration.
    pub is_board: &'a dyn Fn(&Frame) -> bool,
    /// Checks a reading that has at least one board.
    pub check: &'a dyn Fn(&Reading) -> Ruling,
    /// The rule that a board of another shape breaks.
    pub size_rule: &'static str,
}

impl Search<'_> {
    /// The ruling on `screen`, or `None` if it holds nothing like a board.
    pub fn run(&self, screen: &Screen) -> Option<Ruling> {
        let variants: Vec<_> =
            pieces::variants(screen).iter().flat_map(|pieces| labels::variants(pieces, self.shapes)).collect();
        // Blank cells can only be told by counting columns, which is tried once plain cells have failed.
        let tiers = [Spacing::PLAIN.to_vec(), Spacing::counted()];
        let (mut undecided, mut unexplained, mut misfit, mut failure) = (None, false, None, None::<Observations>);
        let mut sure = None;
        for spacings in tiers {
            for (pieces, spacing) in
                variants.iter().flat_map(|pieces| spacings.iter().map(move |&spacing| (pieces, spacing)))
            {
                if INTERRUPTED.load(Ordering::Relaxed) {
                    return Some(ask_teacher("interrupted"));
                }
                for blocks in blocks(pieces, spacing) {
                    for reading in readings(pieces, &blocks, self.shapes, self.is_board)
                        .take_while(|_| !INTERRUPTED.load(Ordering::Relaxed))
                    {
                        match (self.check)(&reading) {
                            Ok(finding) if finding.breaches.is_empty() && !reading.has_lookalike() => {
                                return Some(Ok(finding));
                            }
                            Ok(finding) if finding.breaches.is_empty() => unexplained = true,
                            Ok(_) if !reading.strays.is_empty() => unexplained = true,
                            Ok(finding) if failure.as_ref().is_some_and(|best| best.distance <= finding.distance) => {}
                            Ok(finding) => failure = Some(finding),
                            Err(reason) => drop(undecided.get_or_insert(reason)),
                        }
                    }
                    misfit = misfit.or_else(|| if spacing.is_counted() { None } else { self.misfit(&blocks, pieces) });
                }
            }
            // With no shape to go by, blank cells can be mistaken for spacing. And a regular board of the wrong
            // size can be mistaken for one with blank cells.
            let is_sure = if spacings[0].is_counted() { misfit.is_none() } else { !self.shapes.is_empty() };
            sure = sure.or(failure.take_if(|_| is_sure && undecided.is_none()));
            // In a short output, labels and blank cells can chance to form a board, so counting gets its turn.
            if sure.is_some() && screen.text().len() > SHORT {
                break;
            }
        }
        if let Some(finding) = sure {
            return Some(Ok(finding));
        }
        match (undecided, misfit) {
            (Some(Question { text: reason, .. }), _) => Some(ask_teacher(reason)),
            (None, Some((rows, cols))) => {
                let (height, width) = self.shapes[0];
                Some(Ok(Observations::void(
                    self.size_rule,
                    format!("the board has {rows} rows of {cols} squares, not {height} of {width}"),
                )))
            }
            (None, None) => {
                unexplained.then(|| ask_teacher("some lines look like rows, but fit in no board of the right size"))
            }
        }
    }

    /// The shape of the boards, if all of them are regular, and of one shape that is wrong.
    fn misfit(&self, blocks: &[Block], pieces: &[pieces::Piece]) -> Option<Shape> {
        let (height, width) = *self.shapes.first()?;
        let drawn: Vec<&Block> = blocks.iter().filter(|block| block.is_drawn()).collect();
        let boards: Vec<Frame> = drawn.iter().map(|block| block.frame()).collect();
        let (rows, cols) = boards.first()?.shape();
        let is_near = |found: usize, wanted: usize| found >= 2 && found < 2 * wanted.max(height.min(width)).max(2) + 8;
        let is_regular = boards
            .iter()
            .all(|board| board.shape() == (rows, cols) && (self.is_board)(board) && !board.symbols().contains(BLANK));
        // A cell may be drawn two characters wide, a column may be labels, and a first row may be lost in a prompt.
        let is_excused = self.shapes.iter().any(|&(height, width)| {
            let is_label = |(row, cells): (usize, &Vec<Cell>)| {
                cells[0].number().is_some_and(|label| (row..=row + 1).contains(&(label as usize)))
            };
            rows % height == 0 && cols % width == 0
                || cols > width && boards[0].rows.iter().enumerate().all(is_label)
                || (rows + 1, cols) == (height, width) && drawn[0].follows_marks(pieces)
        });
        (is_regular && !is_excused && is_near(rows, height) && is_near(cols, width)).then_some((rows, cols))
    }
}
