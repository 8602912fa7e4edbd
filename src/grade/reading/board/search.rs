//! Checks every reading of an output, and decides what they prove together.

use std::ops::ControlFlow;
use std::sync::atomic::Ordering;

use super::blocks::{Block, groupings};
use super::cells::Spacing;
use super::frame::{BLANK, Frame, Shape};
use super::pieces::Piece;
use super::readings::{Reading, readings};
use super::{labels, pieces};
use crate::grade::model::interruption::INTERRUPTED;
use crate::grade::model::outcome::{Question, ask_teacher};
use crate::grade::model::rules::{Observations, Ruling};
use crate::grade::reading::screen::Screen;

/// An output of up to this many bytes is read in every way before it is failed.
const SHORT_OUTPUT: usize = 2000;
/// Once the readings of a long output have had this many cells and raised a question, no more are tried.
const MOST_CELLS_IN_DOUBT: usize = 1 << 20;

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

/// What the readings that did not pass have shown.
#[derive(Default)]
struct Evidence {
    /// The failure that is nearest to passing, among the readings that explain every line.
    nearest_failure: Option<Observations>,
    /// The first question that a check had for the teacher.
    question: Option<Question>,
    /// Whether some reading had to be set aside because of lines that look like rows.
    has_unexplained_rows: bool,
    /// The shape of boards that are regular, but of the wrong size.
    wrong_shape: Option<Shape>,
    cells_read: usize,
}

impl Evidence {
    /// Takes in the ruling on one reading, and breaks with it if it passes. It also breaks with a question that has cost too much.
    fn add(&mut self, reading: &Reading, ruling: Ruling) -> ControlFlow<Ruling> {
        match ruling {
            Err(question) => {
                self.question.get_or_insert(question);
            }
            Ok(passed) if passed.breaches.is_empty() && !reading.has_stray_like_its_boards() => {
                return ControlFlow::Break(Ok(passed));
            }
            Ok(_) if reading.has_strays() => self.has_unexplained_rows = true,
            Ok(failure) => {
                if self.nearest_failure.as_ref().is_none_or(|nearest| failure.distance < nearest.distance) {
                    self.nearest_failure = Some(failure);
                }
            }
        }
        self.cells_read += reading.frames.iter().map(Frame::shape).map(|(rows, cols)| rows * cols).sum::<usize>();
        match &self.question {
            Some(question) if self.cells_read > MOST_CELLS_IN_DOUBT => ControlFlow::Break(Err(question.clone())),
            _ => ControlFlow::Continue(()),
        }
    }

    /// The nearest failure, unless some reading left a question open.
    fn take_failure(&mut self) -> Option<Observations> {
        if self.question.is_some() { None } else { self.nearest_failure.take() }
    }
}

/// Breaks if the user has interrupted the grader, since a search of a long output can take seconds.
fn stop_if_interrupted() -> ControlFlow<Ruling> {
    if INTERRUPTED.load(Ordering::Relaxed) {
        return ControlFlow::Break(ask_teacher("interrupted"));
    }
    ControlFlow::Continue(())
}

impl Search<'_> {
    /// The ruling on `screen`, or `None` if it holds nothing like a board.
    pub fn run(&self, screen: &Screen) -> Option<Ruling> {
        let variants: Vec<Vec<Piece>> =
            pieces::variants(screen).iter().flat_map(|pieces| labels::variants(pieces, self.shapes)).collect();
        let mut evidence = Evidence::default();

        if let ControlFlow::Break(ruling) = self.try_spacings(&variants, &Spacing::PLAIN, &mut evidence) {
            return Some(ruling);
        }
        // With no shape to go by, blank cells can be mistaken for spacing, so a failure is not yet sure.
        let mut failure = if self.shapes.is_empty() { None } else { evidence.take_failure() };

        // Blank cells can only be told by counting columns. In a short output, labels and blank cells can chance to
        // form a board, so counting gets its turn even after a failure.
        if failure.is_none() || screen.text().len() <= SHORT_OUTPUT {
            if let ControlFlow::Break(ruling) = self.try_spacings(&variants, &Spacing::counted(), &mut evidence) {
                return Some(ruling);
            }
            // A regular board of the wrong size can be mistaken for one with blank cells.
            if failure.is_none() && evidence.wrong_shape.is_none() {
                failure = evidence.take_failure();
            }
        }
        match failure {
            Some(failure) => Some(Ok(failure)),
            None => self.ruling_with_no_reading(evidence),
        }
    }

    /// Checks every reading under `spacings`, and breaks with the first that passes.
    fn try_spacings(
        &self,
        variants: &[Vec<Piece>],
        spacings: &[Spacing],
        evidence: &mut Evidence,
    ) -> ControlFlow<Ruling> {
        for pieces in variants {
            for &spacing in spacings {
                stop_if_interrupted()?;
                for blocks in groupings(pieces, spacing) {
                    for reading in readings(pieces, &blocks, self.shapes, self.is_board) {
                        stop_if_interrupted()?;
                        evidence.add(&reading, (self.check)(&reading))?;
                    }
                    if evidence.wrong_shape.is_none() && !spacing.is_counted() {
                        evidence.wrong_shape = self.wrong_shape(&blocks, pieces);
                    }
                }
            }
        }
        ControlFlow::Continue(())
    }

    /// The ruling when no reading has passed, and none has surely failed.
    fn ruling_with_no_reading(&self, evidence: Evidence) -> Option<Ruling> {
        if let Some(question) = evidence.question {
            return Some(Err(question));
        }
        if let Some((rows, cols)) = evidence.wrong_shape {
            let (height, width) = self.shapes[0];
            let message = format!("the board has {rows} rows of {cols} squares, not {height} of {width}");
            return Some(Ok(Observations::void(self.size_rule, message)));
        }
        if evidence.has_unexplained_rows {
            return Some(ask_teacher("some lines look like rows, but fit in no board of the right size"));
        }
        None
    }

    /// The shape of the boards, if all of them are regular, and of one shape that is wrong.
    fn wrong_shape(&self, blocks: &[Block], pieces: &[Piece]) -> Option<Shape> {
        let wanted = *self.shapes.first()?;
        let drawn: Vec<&Block> = blocks.iter().filter(|block| block.is_drawn()).collect();
        let boards: Vec<Frame> = drawn.iter().map(|block| block.frame()).collect();
        let found = boards.first()?.shape();
        let is_regular = boards
            .iter()
            .all(|board| board.shape() == found && (self.is_board)(board) && !board.symbols().contains(BLANK));
        let is_excused = self.shapes.iter().any(|&shape| could_be_misread(drawn[0], &boards[0], shape, pieces));
        if is_regular && !is_excused && is_near(found, wanted) { Some(found) } else { None }
    }
}

/// Whether a board of the `found` shape is near enough to the `wanted` one to be an attempt at it.
fn is_near(found: Shape, wanted: Shape) -> bool {
    /// A side may be twice as long as it should, and this much more.
    const SLACK: usize = 8;
    let (rows, cols) = found;
    let (height, width) = wanted;
    (2..2 * height.max(2) + SLACK).contains(&rows) && (2..2 * width.max(2) + SLACK).contains(&cols)
}

/// Whether `board`, which was read from `block`, could have the `wanted` shape after all.
fn could_be_misread(block: &Block, board: &Frame, wanted: Shape, pieces: &[Piece]) -> bool {
    let (rows, cols) = board.shape();
    let (height, width) = wanted;
    let may_have_large_cells = rows % height == 0 && cols % width == 0;
    let may_have_row_labels = cols > width && first_column_counts_up(board);
    let may_have_a_row_in_a_prompt = rows + 1 == height && cols == width && block.follows_marks(pieces);
    may_have_large_cells || may_have_row_labels || may_have_a_row_in_a_prompt
}

/// Whether each row starts with its own number, counted from 0 or from 1.
fn first_column_counts_up(board: &Frame) -> bool {
    (0..).zip(&board.rows).all(|(row, cells)| cells[0].number().is_some_and(|label| label == row || label == row + 1))
}
