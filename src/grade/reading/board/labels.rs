//! Takes away the numbers or letters that label a board's rows and columns.

use std::ops::Range;
use std::sync::LazyLock;

use regex::Regex;

use super::characters::{is_ruled, is_separator, separated};
use super::frame::Shape;
use super::pieces::Piece;
use crate::grade::regex;

/// A count this long is a header wherever it stands. A shorter one could be a row of the board.
const LEAST_SURE_HEADER: usize = 6;
/// A row's label has at most two digits.
const MOST_LABELLED_ROWS: usize = 100;

/// A label's place in its count: `0`, `1`, and `A` or `a` as 1.
fn ordinal(label: &str) -> Option<usize> {
    match label.as_bytes() {
        [letter] if letter.is_ascii_alphabetic() => Some(usize::from(letter.to_ascii_lowercase() - b'a') + 1),
        [b'+', ..] => None,
        _ => label.parse().ok(),
    }
}

/// How many labels there are, if they count up from 0 or 1. Single digits may wrap round at ten.
fn count_of(labels: &[&str]) -> Option<usize> {
    let first = ordinal(labels.first()?).filter(|&first| first <= 1)?;
    for (expected, label) in (first..).zip(labels) {
        let found = ordinal(label)?;
        let has_wrapped = found == expected % 10 && label.len() == 1;
        if found != expected && !has_wrapped {
            return None;
        }
    }
    Some(labels.len())
}

/// Whether `text` can be the mark above a column of row labels, such as `\`.
fn is_corner(text: &str) -> bool {
    !text.contains(|c: char| c.is_alphanumeric() || c == '*' || c == '.')
}

/// How many columns this line labels.
fn header_width(line: &str) -> Option<usize> {
    let mut labels = separated(line).peekable();
    labels.next_if(|first| is_corner(first));
    let labels: Vec<&str> = labels.collect();
    match labels[..] {
        [packed] if packed.len() > 1 && packed.is_ascii() => {
            let characters: Vec<&str> = (0..packed.len()).map(|at| &packed[at..=at]).collect();
            count_of(&characters)
        }
        _ => count_of(&labels),
    }
}

/// The indices of the pieces that could be rows or headers.
fn possible_rows(pieces: &[Piece]) -> Vec<usize> {
    let mut rows = Vec::new();
    for (index, piece) in pieces.iter().enumerate() {
        if !piece.is_prose && !piece.text.trim().is_empty() && !is_ruled(&piece.text) {
            rows.push(index);
        }
    }
    rows
}

/// Whether `count` labels suit one of the `wanted` numbers of rows or columns. If none is wanted, any count will do.
fn fits(count: usize, wanted: &[usize]) -> bool {
    if wanted.is_empty() { count >= 2 } else { wanted.contains(&count) }
}

/// `pieces`, with each line of column labels emptied.
fn without_headers(pieces: &[Piece], widths: &[usize]) -> Vec<Piece> {
    let mut kept = pieces.to_vec();
    for run in kept.split_mut(|piece| piece.is_prose || piece.text.is_empty()) {
        let rows = possible_rows(run);
        let Some((&first, &last)) = rows.first().zip(rows.last()) else { continue };
        let is_repeated_below = run[first].text == run[last].text;
        for row in rows {
            let Some(width) = header_width(&run[row].text) else { continue };
            let is_at_edge = row == first || (row == last && is_repeated_below);
            if (is_at_edge || width >= LEAST_SURE_HEADER) && fits(width, widths) {
                run[row].is_prose = true;
                run[row].text.clear();
            }
        }
    }
    kept
}

/// What could be a label at the start of a row.
struct RowLabel<'a> {
    /// Which piece the row is.
    piece: usize,
    text: &'a str,
    ordinal: usize,
    /// The bytes of the row that it takes up, with its punctuation.
    span: Range<usize>,
}

impl<'a> RowLabel<'a> {
    fn read(pieces: &'a [Piece], piece: usize) -> Option<Self> {
        static SET_OFF: LazyLock<Regex> =
            LazyLock::new(|| regex(r"^[\s|│\[(]*(([0-9]{1,2}|[A-Za-z])(?:\. |\)|\])?)(?:[^0-9A-Za-z]|$)"));
        static BEFORE_A_LETTER: LazyLock<Regex> = LazyLock::new(|| regex(r"^\s*(([0-9]{1,2}))[A-Za-z]"));
        let row = &pieces[piece].text;
        let found = SET_OFF.captures(row).or_else(|| BEFORE_A_LETTER.captures(row))?;
        let text = found.get(2)?.as_str();
        Some(Self { piece, text, ordinal: ordinal(text)?, span: found.get(1)?.range() })
    }

    /// The byte at which the same label stands again at the end of the row, if it does.
    fn repeat_in(&self, pieces: &[Piece]) -> Option<usize> {
        let before = pieces[self.piece].text.trim_end().strip_suffix(self.text)?;
        if before.ends_with(is_separator) { Some(before.len()) } else { None }
    }
}

/// The labels at the start of `labels` that go up or down by `step`. A count stops at the first words, so that a number
/// after them does not carry it on.
fn counting<'l, 'a>(pieces: &[Piece], labels: &'l [Option<RowLabel<'a>>], step: isize) -> Vec<&'l RowLabel<'a>> {
    let mut count: Vec<&RowLabel<'_>> = Vec::new();
    for label in labels.iter().take(MOST_LABELLED_ROWS).map_while(Option::as_ref) {
        if let Some(previous) = count.last() {
            let is_next = previous.ordinal.checked_add_signed(step) == Some(label.ordinal);
            if !is_next || pieces[previous.piece..label.piece].iter().any(|piece| piece.is_prose) {
                break;
            }
        }
        count.push(label);
    }
    count
}

/// The labels at the start of `labels` that count up from 0 or 1, or down to 0 or 1.
fn first_count<'l, 'a>(pieces: &[Piece], labels: &'l [Option<RowLabel<'a>>]) -> Vec<&'l RowLabel<'a>> {
    let Some(Some(first)) = labels.first() else { return Vec::new() };
    let up = counting(pieces, labels, 1);
    let down = counting(pieces, labels, -1);
    if first.ordinal <= 1 && up.len() >= down.len() {
        up
    } else if first.ordinal <= down.len() {
        down
    } else {
        Vec::new()
    }
}

/// `pieces`, with the labels of rows blanked.
fn without_row_labels(pieces: &[Piece], heights: &[usize]) -> Vec<Piece> {
    let mut kept = pieces.to_vec();
    let labels: Vec<_> = possible_rows(pieces).into_iter().map(|piece| RowLabel::read(pieces, piece)).collect();
    let mut start = 0;
    while start < labels.len() {
        let count = first_count(pieces, &labels[start..]);
        if count.is_empty() || !fits(count.len(), heights) {
            start += 1;
            continue;
        }
        let is_on_both_sides = count.len() > 2 && count.iter().all(|label| label.repeat_in(pieces).is_some());
        for label in &count {
            let row = &mut kept[label.piece].text;
            row.replace_range(label.span.clone(), &" ".repeat(label.span.len()));
            if is_on_both_sides && let Some(repeat) = label.repeat_in(pieces) {
                row.truncate(repeat);
            }
        }
        start += count.len();
    }
    kept
}

/// The pieces without whatever labels they seem to have, and as they are, since a row can look like labels.
pub fn variants(pieces: &[Piece], shapes: &[Shape]) -> Vec<Vec<Piece>> {
    let (heights, widths): (Vec<usize>, Vec<usize>) = shapes.iter().copied().unzip();
    let headless = without_headers(pieces, &widths);
    let unlabelled = without_row_labels(&headless, &heights);
    let mut variants = Vec::new();
    for variant in [unlabelled, headless, without_row_labels(pieces, &heights), pieces.to_vec()] {
        if !variants.contains(&variant) {
            variants.push(variant);
        }
    }
    variants
}
