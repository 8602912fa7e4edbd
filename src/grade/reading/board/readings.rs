//! Reads a whole output as boards and the prose between them, by picking one arrangement for each block.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use super::arrangement::Arrangement;
use super::blocks::{Block, LEAST_CELLS_AFTER_A_PROMPT, Row, frame_of};
use super::characters::{is_ruled, is_separator};
use super::frame::{Frame, Shape};
use super::pieces::Piece;

/// The most readings of one set of blocks.
const MOST_READINGS: usize = 160;
/// This many marks on a line of their own could be a row of any board.
const LEAST_MARKS_OF_A_ROW: usize = 3;
/// Fewer marks than this after the last word of a sentence are punctuation.
const LEAST_MARKS_AFTER_WORDS: usize = 9;
/// Fewer numbers than this may be a remark, such as a position.
const LEAST_NUMBERS_OF_A_ROW: usize = 5;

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

fn is_number(symbol: &str) -> bool {
    symbol.parse::<u32>().is_ok()
}

fn has_digit(text: &str) -> bool {
    text.contains(|c: char| c.is_ascii_digit())
}

impl Reading {
    /// The text after the last board.
    pub fn closing(&self) -> &str {
        self.prose.last().map_or("", String::as_str)
    }

    /// Whether some line looks like a row, but is in no board.
    pub(super) fn has_strays(&self) -> bool {
        !self.strays.is_empty()
    }

    /// Whether some stray line is drawn like the boards, and so may be a damaged one.
    pub(super) fn has_stray_like_its_boards(&self) -> bool {
        if !self.has_strays() {
            return false;
        }
        let symbols: BTreeSet<&str> = self.frames.iter().flat_map(Frame::symbols).collect();
        let has_numbers = symbols.iter().any(|symbol| is_number(symbol));
        self.strays.iter().any(|stray| {
            let takes_any_number = has_numbers && stray.touches_a_board;
            stray.symbols.iter().all(|text| symbols.contains(text.as_str()) || (takes_any_number && is_number(text)))
        })
    }
}

/// The edge of a block from which the boards keep the same distance, and how many rows that is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Anchor {
    Bottom(Reverse<usize>),
    Top(usize),
}

/// What the arrangements of a reading's blocks have in common, since one program prints them all.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
struct Layout {
    left: usize,
    anchor: Anchor,
    gap: usize,
}

impl Layout {
    /// The layouts that `arrangement` could be an instance of.
    fn of(arrangement: &Arrangement) -> [Self; 2] {
        let anchors = [Anchor::Top(arrangement.top), Anchor::Bottom(Reverse(arrangement.bottom))];
        anchors.map(|anchor| Self { left: arrangement.left, anchor, gap: arrangement.gap })
    }

    fn fits(self, arrangement: &Arrangement) -> bool {
        // A lone board shows nothing of the gap between boards.
        let gap = if arrangement.count == 1 { arrangement.gap } else { self.gap };
        Self::of(arrangement).contains(&Self { gap, ..self })
    }

    /// How many rows and columns it leaves out. The layouts that leave out the fewest are the likeliest.
    fn slack(self) -> usize {
        let (Anchor::Top(rows) | Anchor::Bottom(Reverse(rows))) = self.anchor;
        self.left + self.gap + rows
    }
}

/// What to make of rows that could all be filler.
#[derive(Clone, Copy, PartialEq)]
enum EmptyBoards {
    Drop,
    Keep,
}

/// A block, with the ways in which boards can lie in it.
struct ArrangedBlock<'a> {
    block: &'a Block,
    arrangements: Vec<Arrangement>,
}

impl<'a> ArrangedBlock<'a> {
    /// Arranges `block` for the first of `shapes` that it can hold.
    fn new(block: &'a Block, shapes: &[Shape]) -> Self {
        let arrangements = if shapes.is_empty() {
            Arrangement::whole(block).into_iter().collect()
        } else {
            let mut by_shape = shapes.iter().map(|&shape| Arrangement::all(block, shape));
            by_shape.find(|arrangements| !arrangements.is_empty()).unwrap_or_default()
        };
        Self { block, arrangements }
    }

    /// Whether the block is only blank lines, with at most one line that could part boards of this `width`.
    fn is_only_filler(&self, width: usize) -> bool {
        let mut drawn = self.block.rows.iter().filter(|row| !row.is_empty);
        let Some(only) = drawn.next() else { return true };
        drawn.next().is_none() && only.is_filler(width) && (!self.block.is_padded || only.stroke().is_some())
    }

    /// The index of the arrangement that is nearest to `layout`, or `None` if the block holds no board.
    fn pick(&self, layout: Layout, empty_boards: EmptyBoards, width: usize) -> Option<usize> {
        if self.arrangements.is_empty() || (empty_boards == EmptyBoards::Drop && self.is_only_filler(width)) {
            return None;
        }
        // Of two arrangements with one layout, the later has more boards.
        let fitting = match empty_boards {
            EmptyBoards::Drop => self.arrangements.iter().position(|arrangement| layout.fits(arrangement)),
            EmptyBoards::Keep => self.arrangements.iter().rposition(|arrangement| layout.fits(arrangement)),
        };
        let nearest = fitting.or_else(|| self.arrangements.iter().position(|other| other.left == layout.left));
        Some(nearest.unwrap_or(0))
    }
}

/// Every layout that some block suggests, the likeliest first.
fn layouts(blocks: &[ArrangedBlock<'_>]) -> Vec<Layout> {
    let mut layouts: Vec<Layout> = blocks.iter().flat_map(|block| &block.arrangements).flat_map(Layout::of).collect();
    layouts.sort_by_key(|&layout| (layout.slack(), layout));
    layouts.dedup();
    layouts
}

/// The symbols of a piece that is in no board, if it looks like a row of a board of this `width`. `row` is the piece as
/// cells, if it could be split into them.
fn stray_symbols(piece: &Piece, row: Option<&Row>, width: usize) -> Option<Vec<String>> {
    // A row that could not be parted from its prompt is a stray too.
    let marks: Vec<char> = piece.after_words().chars().filter(|&c| !is_separator(c)).collect();
    let least_marks = if piece.is_prose {
        width.max(LEAST_MARKS_AFTER_WORDS)
    } else if piece.is_tail() {
        width.max(LEAST_CELLS_AFTER_A_PROMPT)
    } else {
        width.min(LEAST_MARKS_OF_A_ROW)
    };
    if marks.len() < least_marks || is_ruled(&piece.text) {
        return None;
    }
    let is_one_mark = marks.iter().all(|&mark| mark == marks[0] && !mark.is_ascii_digit());
    let is_divider = is_one_mark && !piece.text.trim().contains("  ");
    let is_sum = piece.text.contains('=') && has_digit(&piece.text);
    if is_divider || is_sum {
        return None;
    }
    let symbols: Vec<String> = match row {
        Some(row) => row.shown().map(|cell| cell.text.clone()).collect(),
        None => marks.into_iter().map(String::from).collect(),
    };
    let is_few = symbols.len() < width.div_ceil(2).min(LEAST_NUMBERS_OF_A_ROW);
    let is_remark = is_few && symbols.iter().all(|symbol| has_digit(symbol));
    if is_remark { None } else { Some(symbols) }
}

/// Makes the readings of one set of blocks.
struct Reader<'a> {
    pieces: &'a [Piece],
    blocks: Vec<ArrangedBlock<'a>>,
    /// The least width of a board.
    width: usize,
    is_board: &'a dyn Fn(&Frame) -> bool,
}

impl Reader<'_> {
    /// For each block, the index of its arrangement under `layout`.
    fn picks(&self, layout: Layout, empty_boards: EmptyBoards) -> Vec<Option<usize>> {
        self.blocks.iter().map(|block| block.pick(layout, empty_boards, self.width)).collect()
    }

    /// The reading with these arrangements, unless it has no board that shows anything.
    fn read(&self, picks: &[Option<usize>]) -> Option<Reading> {
        let mut frames = Vec::new();
        let mut board_of_piece = vec![None; self.pieces.len()];
        for (ArrangedBlock { block, arrangements }, pick) in self.blocks.iter().zip(picks) {
            let Some(arrangement) = pick.map(|index| arrangements[index]) else { continue };
            for rows in arrangement.boards(block) {
                let frame = frame_of(rows, arrangement.left, arrangement.shape.1);
                if (self.is_board)(&frame) {
                    for row in rows {
                        board_of_piece[row.piece] = Some(frames.len());
                    }
                    frames.push(frame);
                }
            }
        }
        if frames.iter().flat_map(Frame::cells).all(|(_, cell)| cell.is_blank()) {
            return None;
        }
        let prose = self.prose(&board_of_piece, frames.len());
        Some(Reading { frames, prose, strays: self.strays(&board_of_piece) })
    }

    fn prose(&self, board_of_piece: &[Option<usize>], board_count: usize) -> Vec<String> {
        let mut prose = vec![String::new(); board_count + 1];
        let mut boards_above = 0;
        for (piece, board) in self.pieces.iter().zip(board_of_piece) {
            if let Some(board) = board {
                boards_above = board + 1;
                continue;
            }
            if !piece.is_tail() {
                prose[boards_above].push('\n');
            }
            prose[boards_above] += &piece.text;
        }
        prose
    }

    fn strays(&self, board_of_piece: &[Option<usize>]) -> Vec<Stray> {
        let rows = self.blocks.iter().flat_map(|arranged| &arranged.block.rows);
        let row_of_piece: BTreeMap<usize, &Row> = rows.map(|row| (row.piece, row)).collect();
        let mut strays = Vec::new();
        for (index, piece) in self.pieces.iter().enumerate() {
            if board_of_piece[index].is_none()
                && let Some(symbols) = stray_symbols(piece, row_of_piece.get(&index).copied(), self.width)
            {
                let neighbours = [board_of_piece[..index].last(), board_of_piece.get(index + 1)];
                let is_next_to_a_board = neighbours.into_iter().flatten().any(Option::is_some);
                let touches_a_board = is_next_to_a_board && !piece.is_prose && !piece.is_tail();
                strays.push(Stray { symbols, touches_a_board });
            }
        }
        strays
    }
}

/// Every reading of `blocks` that has a board, the likeliest first. Each is made only when it is asked for.
pub fn readings<'a>(
    pieces: &'a [Piece],
    blocks: &'a [Block],
    shapes: &[Shape],
    is_board: &'a dyn Fn(&Frame) -> bool,
) -> impl Iterator<Item = Reading> + 'a {
    let reader = Reader {
        pieces,
        blocks: blocks.iter().map(|block| ArrangedBlock::new(block, shapes)).collect(),
        width: shapes.iter().map(|&(_, width)| width).min().unwrap_or(LEAST_MARKS_OF_A_ROW),
        is_board,
    };
    let mut tried = BTreeSet::new();
    layouts(&reader.blocks)
        .into_iter()
        .flat_map(|layout| [(layout, EmptyBoards::Drop), (layout, EmptyBoards::Keep)])
        .filter_map(move |(layout, empty_boards)| {
            if tried.len() == MOST_READINGS {
                return None;
            }
            let picks = reader.picks(layout, empty_boards);
            if tried.insert(picks.clone()) { reader.read(&picks) } else { None }
        })
}
