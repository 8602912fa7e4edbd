//! Undoes what Canvas does to a file's name when a student has uploaded that name before: it adds `-1`, `-2` and
//! so on (`make_unique_filename` in `app/models/attachment.rb`). A download holds only the current attempt, so
//! `lab-3.c` may as well be the name that the student gave. Only the files themselves can tell.

use std::collections::BTreeMap;

use super::download_names::stem;
use crate::grade::build::language;
use crate::grade::syntax::Files;

pub fn repeated_note(name: &str) -> String {
    format!("{name} was handed in more than once; the last upload is graded")
}

/// Gives back their names to the files in `uploads`, which holds Canvas's number for each. Of two uploads of one
/// file, the later stays.
pub fn restore_names(files: &mut Files, uploads: &BTreeMap<String, u64>) {
    let mut newest_uploads = uploads.clone();
    for (name, &upload) in uploads {
        if !files.source.contains_key(name) {
            continue;
        }
        let Some(original) = original_name(files, name) else { continue };
        let text = files.source.remove(name).unwrap_or_default();
        let note = repeated_note(&original);
        if files.source.contains_key(&original) && !files.notes.contains(&note) {
            files.notes.push(note);
        }
        if newest_uploads.get(&original).is_none_or(|&newest| newest < upload) {
            newest_uploads.insert(original.clone(), upload);
            files.source.insert(original, text);
        }
    }
}

/// The name that the student gave the file called `name`, if that is plainly another.
fn original_name(files: &Files, name: &str) -> Option<String> {
    let mut shorter = name.to_owned();
    while !is_mentioned_outside(files, name, stem(&shorter)) {
        shorter = language::without_upload_number(&shorter)?;
        if files.source.contains_key(&shorter) {
            // A program and a module are not two versions of one file.
            return (starts_a_program(files, &shorter) == starts_a_program(files, name)).then_some(shorter);
        }
        if stem(&shorter).eq_ignore_ascii_case("main") {
            break;
        }
    }
    // Two names that differ only in their numbers are both the student's own.
    let mut other_names = files.source.keys().filter(|other| *other != name);
    let has_twin = other_names.any(|other| language::without_upload_number(other).as_ref() == Some(&shorter));
    (shorter != name && !has_twin).then_some(shorter)
}

fn starts_a_program(files: &Files, path: &str) -> bool {
    language::starts_a_program(path, &files.source[path])
}

/// Whether any file but the one at `path` holds `word`.
fn is_mentioned_outside(files: &Files, path: &str, word: &str) -> bool {
    files.source.iter().any(|(other_path, text)| other_path != path && has_word(text, word))
}

fn has_word(text: &str, word: &str) -> bool {
    text.match_indices(word).any(|(start, _)| {
        !text[..start].ends_with(is_word_character) && !text[start + word.len()..].starts_with(is_word_character)
    })
}

fn is_word_character(c: char) -> bool {
    c.is_alphanumeric() || c == '_' || c == '-'
}
