//! Undoes what Canvas does to a file's name when a student has uploaded that name before: it adds `-1`, `-2` and
//! so on (`make_unique_filename` in `app/models/attachment.rb`). A download holds only the current attempt, so
//! `lab-3.c` may as well be the name that the student gave. Only the files themselves can tell.

use std::collections::BTreeMap;

use super::Files;
use crate::grade::build::language;

pub fn repeated(name: &str) -> String {
    format!("{name} was handed in more than once; the last upload is graded")
}

/// Whether a file other than `own` has the stem of `name` as a word.
fn is_mentioned(files: &Files, own: &str, name: &str) -> bool {
    let (stem, is_in_word) =
        (crate::grade::intake::download_names::stem(name), |c: char| c.is_alphanumeric() || c == '_' || c == '-');
    let has_word = |text: &str| {
        text.match_indices(stem)
            .any(|(at, _)| !text[..at].ends_with(is_in_word) && !text[at + stem.len()..].starts_with(is_in_word))
    };
    files.source.iter().any(|(path, text)| path != own && has_word(text))
}

/// The name that the student gave the file called `name`, if that is plainly another.
fn original(files: &Files, name: &str) -> Option<String> {
    let starts = |path: &str| language::starts_a_program(path, &files.source[path]);
    let mut shorter = name.to_owned();
    while !is_mentioned(files, name, &shorter) {
        shorter = language::without_upload_number(&shorter)?;
        if files.source.contains_key(&shorter) {
            return (starts(&shorter) == starts(name)).then_some(shorter);
        } else if crate::grade::intake::download_names::stem(&shorter).eq_ignore_ascii_case("main") {
            break;
        }
    }
    // Two names that differ only in their numbers are both the student's own.
    let has_twin = files
        .source
        .keys()
        .any(|other| other != name && language::without_upload_number(other).as_ref() == Some(&shorter));
    Some(shorter).filter(|shorter| shorter != name && !has_twin)
}

/// Gives back their names to the files in `uploads`, which holds Canvas's number for each. Of two uploads of one
/// file, the later stays.
pub fn restore_names(files: &mut Files, uploads: &BTreeMap<String, u64>) {
    let mut uploads = uploads.clone();
    for (name, upload) in uploads.clone() {
        let Some(original) = files.source.contains_key(&name).then(|| original(files, &name)).flatten() else {
            continue;
        };
        let text = files.source.remove(&name).unwrap_or_default();
        if files.source.contains_key(&original) && !files.notes.contains(&repeated(&original)) {
            files.notes.push(repeated(&original));
        }
        if uploads.get(&original).is_none_or(|&other| other < upload) {
            uploads.insert(original.clone(), upload);
            files.source.insert(original, text);
        }
    }
}
