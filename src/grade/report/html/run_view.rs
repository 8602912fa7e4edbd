//! A run as the pages show it: the input, and the output in frames that a reader steps through.

use std::ops::Range;

use serde::Serialize;

use super::board_rows::{cells, is_row_with_symbols};
use super::differences::{Block, Flag, Rows, blocks};
use crate::grade::model::results::Evidence;

/// One board of the output with the text around it, or all of an output that has no boards.
#[derive(Serialize)]
struct Frame {
    expected: Option<Vec<Block>>,
    actual: Vec<Block>,
    differs: bool,
}

/// A run, ready for the student's template and for the review page.
#[derive(Serialize)]
pub struct RunView {
    input: Vec<Block>,
    frames: Vec<Frame>,
    /// The frame to open at: the first that differs, or else the last.
    first: usize,
    stderr: String,
    skipped_lines: usize,
}

impl RunView {
    pub fn new(evidence: &Evidence) -> Self {
        let input: Vec<&str> = evidence.input.lines().collect();
        let frames = frames(evidence, &input);
        Self {
            input: input_blocks(&input),
            first: frames.iter().position(|frame| frame.differs).unwrap_or(frames.len().saturating_sub(1)),
            frames,
            stderr: evidence.stderr.clone(),
            skipped_lines: evidence.skipped_lines,
        }
    }
}

/// The numbers above the first board, such as its size, are not part of it.
fn input_blocks(input: &[&str]) -> Vec<Block> {
    let board_start = input.iter().position(|line| is_row_with_symbols(line)).unwrap_or(input.len());
    let mut input_blocks = blocks(&input[..board_start], Flag::Nothing, Rows::AsText);
    input_blocks.extend(blocks(&input[board_start..], Flag::Nothing, Rows::AsGrids));
    input_blocks
}

fn frames(evidence: &Evidence, input: &[&str]) -> Vec<Frame> {
    let actual: Vec<&str> = evidence.actual.lines().collect();
    let expected: Option<Vec<&str>> = evidence.expected.as_ref().map(|text| text.lines().collect());
    let was_run = !input.is_empty() || expected.is_some() || !actual.is_empty();
    if !was_run {
        return Vec::new();
    }
    // The expected output sets the layout, since the actual one may be anything.
    let model = expected.as_ref().unwrap_or(&actual);
    let rows = if shows_boards(input, model) { Rows::AsGrids } else { Rows::AsText };
    let starts = if rows == Rows::AsGrids { frame_starts(model) } else { vec![0] };

    let mut frames = Vec::new();
    for (index, &start) in starts.iter().enumerate() {
        let range = start..starts.get(index + 1).copied().unwrap_or(usize::MAX);
        let actual_part = lines_in(&actual, &range);
        frames.push(match &expected {
            Some(expected) if evidence.is_wording_free => Frame {
                expected: Some(blocks(lines_in(expected, &range), Flag::Nothing, rows)),
                ..marked_frame(actual_part, fault_in(evidence, &range), rows)
            },
            Some(expected) => compared_frame(lines_in(expected, &range), actual_part, rows),
            None => marked_frame(actual_part, fault_in(evidence, &range), rows),
        });
    }
    frames
}

fn compared_frame(expected: &[&str], actual: &[&str], rows: Rows) -> Frame {
    let is_same = expected.iter().map(|line| line.trim_end()).eq(actual.iter().map(|line| line.trim_end()));
    Frame {
        expected: Some(blocks(expected, Flag::DifferencesFrom(actual), rows)),
        actual: blocks(actual, Flag::DifferencesFrom(expected), rows),
        differs: !is_same,
    }
}

fn marked_frame(actual: &[&str], fault: Flag<'_>, rows: Rows) -> Frame {
    Frame { expected: None, actual: blocks(actual, fault, rows), differs: !matches!(fault, Flag::Nothing) }
}

/// The first wrong character, if it is on one of these lines.
fn fault_in(evidence: &Evidence, lines: &Range<usize>) -> Flag<'static> {
    match evidence.mark() {
        Some((line, column)) if lines.contains(&line) => Flag::Character { line: line - lines.start, column },
        _ => Flag::Nothing,
    }
}

fn lines_in<'a, 'l>(lines: &'a [&'l str], range: &Range<usize>) -> &'a [&'l str] {
    &lines[range.start.min(lines.len())..range.end.min(lines.len())]
}

/// Rows of numbers alone count as boards only beside something that plainly is one.
fn shows_boards(input: &[&str], output: &[&str]) -> bool {
    if input.iter().any(|line| is_row_with_symbols(line)) {
        return true;
    }
    // A number such as 2.5 would pass for a row of three cells.
    let has_decimal = output.iter().any(|line| line.contains('.') && line.parse::<f64>().is_ok());
    !has_decimal && output.iter().any(|line| is_row_with_symbols(line))
}

/// The lines on which frames start: after a blank line that leads to a board, and at a heading between two boards.
fn frame_starts(lines: &[&str]) -> Vec<usize> {
    let mut is_row: Vec<bool> = lines.iter().map(|line| cells(line).is_some()).collect();
    // The line after the last is looked at too.
    is_row.push(false);

    let mut starts = vec![0];
    let mut has_seen_a_row = false;
    for line in 1..lines.len() {
        has_seen_a_row |= is_row[line - 1];
        let is_heading = has_seen_a_row && !is_row[line] && is_row[line + 1] && !lines[line].trim().is_empty();
        let follows_gap = lines[line - 1].trim().is_empty() && (is_row[line] || is_row[line + 1]);
        let follows_a_start = starts.last() == Some(&(line - 1));
        if (is_heading || follows_gap) && !follows_a_start {
            starts.push(line);
        }
    }
    starts
}
