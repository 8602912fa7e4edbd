//! The one way to change source.

use std::collections::BTreeMap;
use std::ops::Range;

use super::files::Files;

/// One change to one source file.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Edit {
    pub path: String,
    /// The bytes that `text` replaces. With `None` it is the whole file, which need not exist yet.
    pub range: Option<Range<usize>>,
    pub text: String,
}

impl Edit {
    pub fn replace(path: &str, range: Range<usize>, text: impl Into<String>) -> Self {
        Self { path: path.to_owned(), range: Some(range), text: text.into() }
    }

    pub fn insert(path: &str, at: usize, text: impl Into<String>) -> Self {
        Self::replace(path, at..at, text)
    }

    /// Adds a file, or replaces all of one.
    pub fn write(path: &str, text: impl Into<String>) -> Self {
        Self { path: path.to_owned(), range: None, text: text.into() }
    }
}

/// `files` with `edits` made.
///
/// Whole files are written first. Every range then counts from the text as it stands, so no edit moves another and
/// their order does not matter, except that insertions at one place keep theirs. An edit is left out if its range is
/// not in its file, or starts inside another's.
pub fn apply(files: &Files, edits: &[Edit]) -> Files {
    let mut edited = files.clone();
    let mut replacements: BTreeMap<&str, Vec<(&Range<usize>, &str)>> = BTreeMap::new();
    for edit in edits {
        match &edit.range {
            Some(range) => replacements.entry(&edit.path).or_default().push((range, &edit.text)),
            None => drop(edited.source.insert(edit.path.clone(), edit.text.clone())),
        }
    }
    for (path, replacements) in replacements {
        if let Some(text) = edited.source.get_mut(path) {
            *text = with_replacements(text, replacements);
        }
    }
    edited
}

fn with_replacements(text: &str, mut replacements: Vec<(&Range<usize>, &str)>) -> String {
    replacements.sort_by_key(|(range, _)| (range.start, range.end));
    let mut result = String::with_capacity(text.len());
    let mut copied = 0;
    for (range, replacement) in replacements {
        if range.start < copied || text.get(range.clone()).is_none() {
            continue;
        }
        result.push_str(&text[copied..range.start]);
        result.push_str(replacement);
        copied = range.end;
    }
    result + &text[copied..]
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn ranges_count_from_the_text_before_any_edit() {
        let edits = [
            Edit::replace("a.py", 4..5, "three"),
            Edit::replace("a.py", 0..1, "name"),
            Edit::insert("a.py", 4, "1 + "),
            Edit::insert("a.py", 4, "2 + "),
            Edit::write("b.py", "pass"),
        ];
        let edited = apply(&Files::single("a.py", "x = 3\n"), &edits);
        assert_eq!(edited.source["a.py"], "name = 1 + 2 + three\n");
        assert_eq!(edited.source["b.py"], "pass");
    }

    #[test]
    fn an_edit_that_does_not_fit_is_left_out() {
        let edits = [
            Edit::replace("a.py", 0..2, "A"),
            Edit::replace("a.py", 1..3, "overlaps"),
            Edit::insert("a.py", 4, "inside a letter"),
            Edit::insert("a.py", 9, "past the end"),
            Edit::insert("b.py", 0, "no such file"),
        ];
        assert_eq!(apply(&Files::single("a.py", "abcé"), &edits).source, Files::single("a.py", "Acé").source);
    }
}
