//! The parts of a path in a submission, where folders are always set off by `/`.

use std::sync::LazyLock;

use regex::Regex;

use crate::grade::regex;

/// The folders, with the `/` that ends them; nothing for a file at the top.
pub fn folder_of(path: &str) -> &str {
    path.rfind('/').map_or("", |at| &path[..=at])
}

pub fn file_name(path: &str) -> &str {
    &path[folder_of(path).len()..]
}

/// The file's name without its folders and its ending.
pub fn stem(path: &str) -> &str {
    let name = file_name(path);
    name.rsplit_once('.').map_or(name, |(stem, _)| stem)
}

/// The ending in small letters, without its dot.
pub fn extension(path: &str) -> String {
    path.rsplit_once('.').map_or(String::new(), |(_, ending)| ending.to_lowercase())
}

/// `path` without one number that a course site may have added to a second upload, as in `lab-1.c`.
pub fn without_upload_number(path: &str) -> Option<String> {
    static NUMBERED: LazyLock<Regex> = LazyLock::new(|| regex(r"^(.+)-[0-9]{1,3}((?:\.[A-Za-z][A-Za-z0-9+]*)+)$"));
    if !path.contains('-') {
        return None;
    }
    NUMBERED.captures(path).map(|parts| format!("{}{}", &parts[1], &parts[2]))
}
