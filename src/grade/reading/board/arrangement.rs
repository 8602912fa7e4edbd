//! Finds where the boards of a block can lie, among its borders and blank lines.

use std::collections::BTreeSet;
use std::ops::Range;

use super::blocks::{Block, Row};
use super::frame::{BLANK, Shape};

/// The most rows between two boards of a block.
const MOST_GAP: usize = 4;
/// The most columns before a board.
const MOST_MARGIN: usize = 12;

/// Where the boards of a block lie. All are of one shape, in the same columns, and evenly spaced.
#[derive(Clone, Copy, Debug)]
pub struct Arrangement {
    pub shape: Shape,
    /// How many boards there are.
    pub count: usize,
    /// The columns before each board.
    pub left: usize,
    /// The rows above the first board.
    pub top: usize,
    /// The rows between two boards.
    pub gap: usize,
    /// The rows below the last board.
    pub bottom: usize,
}

impl Arrangement {
    /// The rows of each board in `block`.
    pub fn boards(self, block: &Block) -> impl Iterator<Item = &[Row]> {
        let (height, _) = self.shape;
        (0..self.count).map(move |index| &block.rows[self.top + index * (height + self.gap)..][..height])
    }

    /// The whole of `block` as one board, for when its shape is not known.
    pub fn whole(block: &Block) -> Option<Self> {
        let first = &block.rows[0];
        // Numbers after a prompt are more likely a size or a count than the first row.
        let starts_with_numbers = first.is_tail && first.cells.iter().any(|cell| cell.number() > Some(1));
        let top = usize::from(starts_with_numbers);
        let height = block.rows.len() - top;
        if height == 0 || block.width() == 0 {
            return None;
        }
        Some(Self { shape: (height, block.width()), count: 1, left: 0, top, gap: 0, bottom: 0 })
    }

    /// Every way in which boards of `shape` can lie in `block`, with only filler and borders around them.
    pub fn all(block: &Block, shape: Shape) -> Vec<Self> {
        let (height, width) = shape;
        if block.rows.len() < height || (!block.is_padded && block.width() < width) {
            return Vec::new();
        }
        let most_left = if block.is_padded { MOST_MARGIN } else { (block.width() - width).min(MOST_MARGIN) };
        let mut found = Vec::new();
        for stacked in Self::down_the_rows(block, shape) {
            for left in 0..=most_left {
                if stacked.boards(block).all(|rows| has_clean_sides(rows, left..left + width)) {
                    found.push(Self { left, ..stacked });
                }
            }
        }
        found
    }

    /// The ways to stack boards so that every row outside them is filler. Their columns are still to be found.
    fn down_the_rows(block: &Block, shape: Shape) -> Vec<Self> {
        let (height, width) = shape;
        let length = block.rows.len();
        let is_filler: Vec<bool> = block.rows.iter().map(|row| row.is_filler(width)).collect();
        let most_top = is_filler.iter().position(|is_filler| !is_filler).unwrap_or(MOST_GAP).min(length - height);
        let end_of_content = is_filler.iter().rposition(|is_filler| !is_filler).map_or(0, |last| last + 1);

        let mut found = Vec::new();
        for top in (0..=most_top).filter(|top| *top <= MOST_GAP || length - height - top <= MOST_GAP) {
            for gap in 0..=MOST_GAP {
                let period = height + gap;
                let fitting = (length - top + gap) / period;
                let needed = (end_of_content.saturating_sub(top) + gap).div_ceil(period).max(1);
                // Boards that are all filler may be real ones, or a run of blank lines that clears the screen.
                for count in BTreeSet::from([needed.min(fitting), fitting]) {
                    // A lone board has no gap, so it is found only once.
                    if count == 1 && gap > 0 {
                        continue;
                    }
                    let end = top + count * period - gap;
                    if end >= end_of_content && (top..end).all(|row| (row - top) % period < height || is_filler[row]) {
                        found.push(Self { shape, count, left: 0, top, gap, bottom: length - end });
                    }
                }
            }
        }
        found
    }
}

/// The first two of `columns` that are not blank in all of `rows`.
fn first_drawn_columns(rows: &[Row], columns: Range<usize>) -> Vec<usize> {
    columns.filter(|&col| rows.iter().any(|row| row.text(col) != BLANK)).take(2).collect()
}

/// Whether all that lies beside the `board` columns of `rows` is blank, or an unbroken border.
fn has_clean_sides(rows: &[Row], board: Range<usize>) -> bool {
    let widest = rows.iter().map(|row| row.cells.len()).max().unwrap_or(0);
    let sides = [first_drawn_columns(rows, 0..board.start), first_drawn_columns(rows, board.end..widest)];
    if sides.iter().any(|side| side.len() > 1) {
        return false;
    }
    for &col in sides.iter().flatten() {
        let symbol = rows[0].text(col);
        if rows.iter().any(|row| row.text(col) != symbol) || rows[0].cell(col).number().is_some() {
            return false;
        }
        // A line on one side only could be a column of a wider board, unless its symbol is not among the squares.
        let is_on_both_sides = sides.iter().all(|side| side.iter().any(|&col| rows[0].text(col) == symbol));
        if !is_on_both_sides && (rows.len() <= 2 || has_symbol(rows, board.clone(), symbol)) {
            return false;
        }
    }
    true
}

fn has_symbol(rows: &[Row], columns: Range<usize>, symbol: &str) -> bool {
    rows.iter().any(|row| columns.clone().any(|col| row.text(col) == symbol))
}
