//! Spaces the ant's grids evenly, so that they can be read as boards.

const TAB_WIDTH: usize = 4;

/// Whether `line` could be a row of counts with nothing between them.
fn is_packed_row(line: &str, size: usize) -> bool {
    line.len() >= size && line.bytes().all(|byte| byte.is_ascii_digit())
}

/// Whether the grids are packed, and a count of 10 or more has made some row too long.
fn has_overgrown_rows(text: &str, size: usize) -> bool {
    let rows: Vec<&str> = text.lines().filter(|line| is_packed_row(line, size)).collect();
    rows.iter().any(|row| row.len() > size) && rows.iter().take(size).all(|row| row.len() == size)
}

/// Spaces out a packed row. `counts` holds the same row of the frame before, and is brought up to date.
fn unpack_row(line: &str, counts: &mut [u32]) -> String {
    let size = counts.len();
    let mut spaced = String::new();
    let mut rest = line;
    for (col, count) in counts.iter_mut().enumerate() {
        // A count is as wide as it was in the frame before, or has just grown past 9.
        let has_spare_digits = rest.len() > size - col;
        let is_wide = has_spare_digits && (*count > 9 || *count == 9 && rest.starts_with("10"));
        let width = if is_wide { 2 } else { 1 };
        let (digits, after) = rest.split_at(width.min(rest.len()));
        *count = digits.parse().unwrap_or(0);
        spaced += &format!("{digits:>3}");
        rest = after;
    }
    format!("{spaced} {rest}")
}

fn expand_tabs(line: &str) -> String {
    let mut expanded = String::new();
    let mut rest = line;
    while let Some((cell, after)) = rest.split_once('\t') {
        let width = (cell.chars().count() / TAB_WIDTH + 1) * TAB_WIDTH;
        expanded += &format!("{cell:<width$}");
        rest = after;
    }
    expanded + rest
}

/// `text` with its tabs expanded, so that an `X` can be placed by its column. A grid that has nothing between its
/// counts is spaced out, since a count of 10 would spoil its shape.
pub fn evenly_spaced(text: &str, size: usize) -> String {
    let must_unpack = has_overgrown_rows(text, size);
    let mut counts = vec![vec![0; size]; size];
    let mut rows_seen = 0;
    let mut spaced = String::new();
    for line in text.lines() {
        if must_unpack && is_packed_row(line, size) {
            spaced += &unpack_row(line, &mut counts[rows_seen % size]);
            rows_seen += 1;
        } else {
            spaced += &expand_tabs(line);
        }
        spaced.push('\n');
    }
    spaced
}
