//! Finds numbers in sentences, by the words that label them.

use std::ops::Range;
use std::sync::LazyLock;

use regex::{Captures, Regex};

use super::english;
pub use super::english::{LINK, spells_a_number};
use crate::grade::regex;

/// A number, and where it stands in the text.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Figure {
    /// The byte at which it starts.
    pub at: usize,
    /// Its value.
    pub value: i64,
}

/// The numbers that `pattern` finds: each match's first group that took part.
pub fn figures(pattern: &Regex, text: &str) -> Vec<Figure> {
    pattern.captures_iter(text).filter_map(|found| first_group_as_figure(&found)).collect()
}

fn first_group_as_figure(found: &Captures<'_>) -> Option<Figure> {
    let digits = found.iter().skip(1).flatten().next()?;
    Some(Figure { at: digits.start(), value: digits.as_str().replace('$', "").parse().ok()? })
}

/// Every whole number in `text`. A minus counts where it is not a dash between two things.
pub fn all_figures(text: &str) -> Vec<Figure> {
    static NUMBER: LazyLock<Regex> = LazyLock::new(|| regex(r"(?:^|[\s:=$(])(-[0-9]+)|([0-9]+)"));
    figures(&NUMBER, text)
}

/// Overwrites a range with spaces, so that all else keeps its place. Line ends stay.
pub fn blank(text: &mut String, range: Range<usize>) {
    let spaces: String = text[range.clone()].bytes().map(|byte| if byte == b'\n' { '\n' } else { ' ' }).collect();
    text.replace_range(range, &spaces);
}

/// `text` with each match of `noise` blanked; of a match that has groups, only the groups.
pub fn without(noise: &Regex, text: &str) -> String {
    let mut rest = text.to_owned();
    for found in noise.captures_iter(text) {
        let groups: Vec<_> = found.iter().skip(1).flatten().collect();
        if groups.is_empty() {
            blank(&mut rest, found.get_match().range());
        }
        for group in groups {
            blank(&mut rest, group.range());
        }
    }
    rest
}

/// `text` in lower case, with money's `.00` dropped, and with the same length in bytes.
pub fn plain(text: &str) -> String {
    static CENTS: LazyLock<Regex> = LazyLock::new(|| regex(r"[0-9](\.00?)\b"));
    without(&CENTS, &text.to_ascii_lowercase())
}

/// `text`, which is in lower case, without what explains the game and so reports nothing.
pub fn without_instructions(text: &str) -> String {
    without(&english::INSTRUCTIONS, text)
}
