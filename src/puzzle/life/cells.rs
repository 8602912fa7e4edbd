//! The form in which cells pass between the engines, the readers and the writers.

/// Up to 64 cells of one row. Bit 0 is the cell at `col`, bit 1 the next to the right.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Word {
    /// The row, growing downwards.
    pub row: i64,
    /// The column of bit 0.
    pub col: i64,
    /// The live cells.
    pub bits: u64,
}

impl Word {
    /// The columns of the live cells, from the left.
    pub fn columns(self) -> impl Iterator<Item = i64> {
        let rest = std::iter::successors(Some(self.bits), |bits| Some(bits & bits.wrapping_sub(1)));
        rest.take_while(|&bits| bits != 0).map(move |bits| self.col + i64::from(bits.trailing_zeros()))
    }

    /// The smallest rectangle around the live cells.
    pub(super) fn bounds(self) -> Option<Rect> {
        (self.bits != 0).then(|| Rect {
            top: self.row,
            left: self.col + i64::from(self.bits.trailing_zeros()),
            bottom: self.row,
            right: self.col + i64::from(self.bits.ilog2()),
        })
    }

    /// Packs a row of ones and zeros that starts in column 0.
    pub(super) fn pack(row: i64, cells: &[u8]) -> impl Iterator<Item = Self> {
        (0..).step_by(64).zip(cells.chunks(64)).map(move |(col, chunk)| {
            let mut padded = [0; 64];
            padded[..chunk.len()].copy_from_slice(chunk);
            // The product gathers the low bits of eight bytes in its top byte.
            let gather = |eight: &[u8; 8]| u64::from_le_bytes(*eight).wrapping_mul(0x0102_0408_1020_4080) >> 56;
            Self { row, col, bits: padded.as_chunks().0.iter().rev().fold(0, |bits, eight| bits << 8 | gather(eight)) }
        })
    }
}

/// A rectangle of cells, its last row and column included.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Rect {
    /// The first row.
    pub top: i64,
    /// The first column.
    pub left: i64,
    /// The last row.
    pub bottom: i64,
    /// The last column.
    pub right: i64,
}

impl Rect {
    pub(super) fn new(top: i64, left: i64, rows: u64, cols: u64) -> Self {
        Self { top, left, bottom: top + rows as i64 - 1, right: left + cols as i64 - 1 }
    }

    /// The height.
    pub fn rows(self) -> u64 {
        self.bottom.abs_diff(self.top) + 1
    }

    /// The width.
    pub fn cols(self) -> u64 {
        self.right.abs_diff(self.left) + 1
    }

    pub(super) fn union(self, other: Self) -> Self {
        Self {
            top: self.top.min(other.top),
            left: self.left.min(other.left),
            bottom: self.bottom.max(other.bottom),
            right: self.right.max(other.right),
        }
    }
}
