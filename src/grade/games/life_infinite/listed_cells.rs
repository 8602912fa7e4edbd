//! Reads frames that are written as lists of rows and columns.

use std::sync::LazyLock;

use regex::{Captures, Regex};

use super::plane::Cells;
use crate::grade::games::boards::SignedSquare;
use crate::grade::regex;

fn square_in(pair: &Captures<'_>) -> Option<SignedSquare> {
    let mut numbers = pair.iter().skip(1).flatten().filter_map(|number| number.as_str().parse::<i32>().ok());
    Some((numbers.next()? as isize, numbers.next()? as isize))
}

/// A frame is a line of several pairs, or a run of lines that each hold one pair and no words.
pub fn frames_in(text: &str) -> Vec<Cells> {
    static PAIR: LazyLock<Regex> = LazyLock::new(|| {
        regex(r"[(\[] *(-?[0-9]+)(?: *, *| \. | )(-?[0-9]+) *[)\]]|^ *(-?[0-9]+)(?: *, *| +)(-?[0-9]+) *$")
    });
    let mut frames: Vec<Cells> = Vec::new();
    let mut follows_a_bare_pair = false;
    for line in text.lines() {
        let cells: Cells = PAIR.captures_iter(line).filter_map(|pair| square_in(&pair)).collect();
        let is_bare_pair = cells.len() == 1 && !line.contains(char::is_alphabetic);
        match frames.last_mut() {
            Some(frame) if follows_a_bare_pair && is_bare_pair => frame.extend(cells),
            _ if is_bare_pair || cells.len() > 2 => frames.push(cells),
            _ => {}
        }
        follows_a_bare_pair = is_bare_pair;
    }
    frames
}
