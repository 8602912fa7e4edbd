//! Reads the names of files, whatever system wrote them, and tells archives by their endings.

use std::collections::BTreeSet;

use crate::grade::model::{encoding, visible};

/// The endings of archives.
const ENDINGS: [&str; 10] = [".zip", ".7z", ".tar", ".tar.gz", ".tgz", ".tar.bz2", ".tbz2", ".tbz", ".tar.xz", ".txz"];

pub fn is_zip(name: &str) -> bool {
    name.to_lowercase().ends_with(".zip")
}

/// The name of an archive, without its ending.
pub fn stem(name: &str) -> Option<&str> {
    ENDINGS.iter().find_map(|ending| {
        let (stem, rest) = name.split_at_checked(name.len().checked_sub(ending.len())?)?;
        rest.eq_ignore_ascii_case(ending).then_some(stem)
    })
}

fn first_part(path: &str) -> &str {
    path.split(['/', '\\']).next().unwrap_or_default()
}

/// Names as text. Macs write UTF-8 without saying so, and Windows its own code page. Names that differ stay apart.
pub fn decode_names<T: AsRef<[u8]>>(raw: &[T]) -> Vec<String> {
    let mut first_parts_in_utf_8 = BTreeSet::new();
    let mut not_utf_8 = Vec::new();
    for name in raw.iter().map(T::as_ref) {
        if let Ok(text) = str::from_utf8(name) {
            first_parts_in_utf_8.insert(first_part(text));
        } else {
            not_utf_8.push(name);
        }
    }
    // One name is too short to tell a code page by, so all are looked at together.
    let code_page = encoding::likeliest(&not_utf_8.join(&b'\n'));

    let mut names = Vec::new();
    for name in raw.iter().map(T::as_ref) {
        if let Ok(text) = str::from_utf8(name) {
            names.push(text.to_owned());
            continue;
        }
        let (text, _) = code_page.decode_without_bom_handling(name);
        let would_clash = !first_part(&text).is_ascii() && first_parts_in_utf_8.contains(first_part(&text));
        // The bytes are then spelt out, with a sign that cannot be taken for the end of a folder's name.
        names.push(if would_clash { visible::text(name).replace("\\x", "%") } else { text.into_owned() });
    }
    names
}
