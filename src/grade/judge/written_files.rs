//! What a program printed and the files that it wrote, as one text. Each file follows a heading that names it.

use crate::grade::model::case::FileContents;

fn heading(name: &str, is_written: bool) -> String {
    if is_written { format!("\n==> {name} <==\n") } else { format!("\n==> {name} is not written <==\n") }
}

/// What follows the printed output in that text, after a run that left these `files`.
pub fn written(files: &FileContents, names: &[String]) -> Vec<u8> {
    let mut text = Vec::new();
    for name in names {
        text.extend(heading(name, files.contains_key(name)).bytes());
        text.extend(files.get(name).into_iter().flatten());
    }
    text
}

/// Where a file's heading stands in a text.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct HeadingPlace {
    start: usize,
    end: usize,
    is_written: bool,
}

fn find_last_heading(text: &[u8], name: &str, is_written: bool) -> Option<HeadingPlace> {
    let heading = heading(name, is_written);
    // An editor may have saved a stored answer without the blank first line, or without the last newline.
    let bare = heading.trim_matches('\n').as_bytes();
    let at = memchr::memmem::rfind(text, bare)?;
    Some(HeadingPlace { start: at.saturating_sub(1), end: (at + bare.len() + 1).min(text.len()), is_written })
}

/// What was printed, and then each file of `names`. Each comes with the number of lines that stand before it in
/// `text`. A file that was not written is `None`.
pub fn split<'t>(mut text: &'t [u8], names: &[String]) -> Vec<Option<(&'t [u8], usize)>> {
    let mut parts = Vec::new();
    for name in names.iter().rev() {
        let Some(heading) = find_last_heading(text, name, true).max(find_last_heading(text, name, false)) else {
            parts.push(None);
            continue;
        };
        let lines_before = memchr::memchr_iter(b'\n', &text[..heading.end]).count();
        parts.push(heading.is_written.then_some((&text[heading.end..], lines_before)));
        text = &text[..heading.start];
    }
    parts.push(Some((text, 0)));
    parts.reverse();
    parts
}

/// The part of `text` that was printed, without the files.
pub fn printed<'t>(text: &'t [u8], names: &[String]) -> &'t [u8] {
    split(text, names)[0].map_or(text, |(printed, _)| printed)
}

/// Whether `text` has a heading for each file of `names`.
pub fn has_files(text: &str, names: &[String]) -> bool {
    names.iter().all(|name| text.contains(heading(name, true).trim()) || text.contains(heading(name, false).trim()))
}

/// What is wrong when only one of the solution and the program has written a file.
pub fn mismatch(name: &str, is_wanted: bool) -> String {
    if is_wanted {
        format!("it does not write {name}")
    } else {
        format!("it writes {name}, and should not for this input")
    }
}
