//! A rectangle of squares that are full or empty: mines on a field, or a small frame of Life.

/// A rectangle of full and empty squares, a bit each.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Board {
    rows: usize,
    cols: usize,
    bits: Vec<u64>,
}

impl Board {
    /// A board with no full square.
    pub fn new(rows: usize, cols: usize) -> Self {
        Self { rows, cols, bits: vec![0; (rows * cols).div_ceil(64)] }
    }

    /// A board whose squares `full` decides, row by row.
    pub fn from_fn(rows: usize, cols: usize, mut full: impl FnMut(usize, usize) -> bool) -> Self {
        let mut board = Self::new(rows, cols);
        for (row, col) in board.squares() {
            if full(row, col) {
                board.fill(row, col);
            }
        }
        board
    }

    /// The height.
    pub fn rows(&self) -> usize {
        self.rows
    }

    /// The width.
    pub fn cols(&self) -> usize {
        self.cols
    }

    /// Whether a square on the board is full.
    pub fn get(&self, row: usize, col: usize) -> bool {
        let at = row * self.cols + col;
        self.bits[at / 64] >> (at % 64) & 1 == 1
    }

    /// Whether a square is full. Squares off the board are empty.
    pub fn at(&self, row: isize, col: isize) -> bool {
        (row as usize) < self.rows && (col as usize) < self.cols && self.get(row as usize, col as usize)
    }

    /// Makes a square full.
    pub fn fill(&mut self, row: usize, col: usize) {
        self.set(row, col, true);
    }

    /// Makes a square full or empty.
    pub fn set(&mut self, row: usize, col: usize, full: bool) {
        let at = row * self.cols + col;
        self.bits[at / 64] = self.bits[at / 64] & !(1 << (at % 64)) | u64::from(full) << (at % 64);
    }

    /// How many squares are full.
    pub fn count(&self) -> usize {
        self.bits.iter().map(|word| word.count_ones() as usize).sum()
    }

    /// Every square's row and column, in reading order.
    pub fn squares(&self) -> impl Iterator<Item = (usize, usize)> + use<> {
        let cols = self.cols;
        (0..self.rows).flat_map(move |row| (0..cols).map(move |col| (row, col)))
    }

    /// The full squares, in reading order.
    pub fn full_squares(&self) -> impl Iterator<Item = (usize, usize)> {
        self.squares().filter(|&(row, col)| self.get(row, col))
    }

    /// One row, as 1 for full and 0 for empty.
    pub fn row(&self, row: usize) -> Vec<u8> {
        (0..self.cols).map(|col| u8::from(self.get(row, col))).collect()
    }

    /// The rows as lines, drawn with two characters.
    pub fn to_text(&self, full: char, empty: char) -> String {
        self.draw(|row, col| if self.get(row, col) { full } else { empty })
    }

    /// The rows as lines, with the character that `symbol` gives each square.
    pub fn draw(&self, symbol: impl Fn(usize, usize) -> char) -> String {
        let mut text = String::new();
        for row in 0..self.rows {
            text.extend((0..self.cols).map(|col| symbol(row, col)));
            text.push('\n');
        }
        text
    }
}
