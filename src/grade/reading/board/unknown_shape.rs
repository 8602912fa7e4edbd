//! Finds the boards in an output when their shape is not known, as when settings are inferred from a solution.

use std::cmp::Reverse;

use super::blocks::{Block, groupings};
use super::cells::Spacing;
use super::frame::Frame;
use super::{labels, pieces};
use crate::grade::reading::screen::Screen;

/// Anything with fewer rows or columns than this may be a few numbers.
const LEAST_SIDE: usize = 3;

fn shorter_side(frame: &Frame) -> usize {
    let (rows, cols) = frame.shape();
    rows.min(cols)
}

/// The boards among `blocks` that have the shape that covers the most squares.
fn commonest_boards(blocks: &[Block]) -> Option<Vec<Frame>> {
    let mut frames: Vec<Frame> = blocks.iter().filter(|block| block.is_drawn()).map(Block::frame).collect();
    frames.retain(|frame| shorter_side(frame) >= LEAST_SIDE);
    let shape = frames.iter().map(Frame::shape).max_by_key(|&(rows, cols)| {
        frames.iter().filter(|frame| frame.shape() == (rows, cols)).count() * rows * cols
    })?;
    frames.retain(|frame| frame.shape() == shape);
    Some(frames)
}

/// The boards of an output whose shape is not known: those of the shape that covers the most squares.
pub fn drawn_boards(screen: &Screen) -> Vec<Frame> {
    let variants = labels::variants(&pieces::variants(screen)[0], &[]);
    for spacing in Spacing::PLAIN {
        let candidates = variants.iter().flat_map(|pieces| groupings(pieces, spacing));
        // Joining blocks across blank lines is right only if it leaves more boards, and rows that were taken for labels
        // by chance leave a board in parts. So both the count and the size matter. Of equals, the first is taken.
        let best = candidates
            .filter_map(|blocks| commonest_boards(&blocks))
            .min_by_key(|frames| Reverse(frames.len() * shorter_side(&frames[0]).pow(2)));
        if let Some(frames) = best {
            return frames;
        }
    }
    Vec::new()
}
