//! What a program printed and the files that it wrote, as one text. Each file follows a line that names it.

use crate::grade::model::case::FileContents;

fn heading(name: &str, is_written: bool) -> String {
    format!("\n==> {name}{} <==\n", if is_written { "" } else { " is not written" })
}

/// What follows stdout in that text, after a run that left these `files`.
pub fn written(files: &FileContents, outputs: &[String]) -> Vec<u8> {
    let sheet = |name: &String| {
        let file = files.get(name).cloned();
        [heading(name, file.is_some()).into_bytes(), file.unwrap_or_default()].concat()
    };
    outputs.iter().flat_map(sheet).collect()
}

/// What was printed, and then each of `outputs` that was written, with how many lines stand before it.
pub fn split<'t>(mut text: &'t [u8], outputs: &[String]) -> Vec<Option<(&'t [u8], usize)>> {
    let mut sheets = Vec::new();
    for name in outputs.iter().rev() {
        let find = |is_written: bool| {
            let heading = heading(name, is_written);
            // An editor may have saved a stored answer without the blank first line, or the last line's end.
            let bare = heading.trim_matches('\n').as_bytes();
            let at = memchr::memmem::rfind(text, bare)?;
            Some((at.saturating_sub(1), (at + bare.len() + 1).min(text.len()), is_written))
        };
        let (start, end, is_written) = find(true).max(find(false)).unwrap_or((text.len(), text.len(), false));
        sheets.push(is_written.then(|| (&text[end..], memchr::memchr_iter(b'\n', &text[..end]).count())));
        text = &text[..start];
    }
    sheets.into_iter().chain([Some((text, 0))]).rev().collect()
}

/// Whether `text` says anything of the files.
pub fn has_files(text: &str, outputs: &[String]) -> bool {
    outputs.iter().all(|name| [true, false].iter().any(|&is_written| text.contains(heading(name, is_written).trim())))
}

/// What is wrong if one of the two has written a file, and the other has not.
pub fn mismatch(name: &str, is_wanted: bool) -> String {
    if is_wanted {
        format!("it does not write {name}")
    } else {
        format!("it writes {name}, and should not for this input")
    }
}
