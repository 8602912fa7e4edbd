//! Tells a board that is drawn with the strokes of a border, such as `-` and `+`, from a border.
//!
//! A border comes again unchanged, with rows in between. The rows of a board touch, and differ.

use std::collections::{BTreeMap, BTreeSet};

use super::characters::{is_separator, is_stroke};

/// Stands for the stroke that marks a full square.
const FULL: &str = "✚";
/// A box has at most a top and a bottom that touch and differ. A board has at least this many kinds of row.
const LEAST_KINDS_OF_ROW: usize = 3;

/// The strokes of a line that holds nothing else.
fn strokes_of(line: &str) -> Option<Vec<char>> {
    let mut strokes = Vec::new();
    for mark in line.chars().filter(|&c| !is_separator(c)) {
        if !is_stroke(mark) {
            return None;
        }
        strokes.push(mark);
    }
    if strokes.is_empty() { None } else { Some(strokes) }
}

/// The stroke for a full square, if `rows` are a picture in two strokes. It is `+`, or else the rarer one.
fn full_stroke(rows: &BTreeSet<&[char]>) -> Option<char> {
    let mut counts = BTreeMap::<char, usize>::new();
    for &stroke in rows.iter().copied().flatten() {
        *counts.entry(stroke).or_default() += 1;
    }
    if counts.len() != 2 || rows.len() < LEAST_KINDS_OF_ROW {
        return None;
    }
    counts.into_iter().min_by_key(|&(stroke, count)| (stroke != '+', count)).map(|(stroke, _)| stroke)
}

/// `lines`, with a symbol that is not a stroke for the full squares of such boards.
pub fn with_strokes_as_cells(mut lines: Vec<String>) -> Vec<String> {
    let strokes: Vec<Option<Vec<char>>> = lines.iter().map(|line| strokes_of(line)).collect();
    let mut rows_by_width = BTreeMap::<usize, BTreeSet<&[char]>>::new();
    for pair in strokes.windows(2) {
        if let [Some(upper), Some(lower)] = pair
            && upper.len() == lower.len()
            && upper != lower
        {
            rows_by_width.entry(upper.len()).or_default().extend([&upper[..], &lower[..]]);
        }
    }
    let full_by_width: BTreeMap<usize, char> =
        rows_by_width.iter().filter_map(|(&width, rows)| Some((width, full_stroke(rows)?))).collect();
    for (line, strokes) in lines.iter_mut().zip(&strokes) {
        if let Some(strokes) = strokes
            && let Some(&full) = full_by_width.get(&strokes.len())
        {
            *line = line.replace(full, FULL);
        }
    }
    lines
}
