//! What editors, compilers and systems leave among a student's files.

use std::collections::BTreeSet;
use std::path::Path;

use super::entry::Entry;

/// What tools leave in a project. None of it is the student's program.
const CLUTTER: [&str; 9] = [
    "__MACOSX",
    "__pycache__",
    "node_modules",
    "site-packages",
    "CMakeFiles",
    "dist-newstyle",
    "nbproject",
    "Thumbs.db",
    "desktop.ini",
];
/// These are clutter only inside a folder, because at the top they could be the name of a student's work.
const INNER_CLUTTER: [&str; 3] = ["target", "venv", "compiled"];

/// A virtual environment is known by this file, whatever its folder is called.
const ENVIRONMENT_SIGN: &str = "pyvenv.cfg";
/// What else it holds. Some students make one in the folder of their own work, which must stay.
const ENVIRONMENT_PARTS: [&str; 10] =
    ["bin", "Scripts", "lib", "Lib", "lib64", "include", "Include", "share", "etc", "CACHEDIR.TAG"];

/// Whether a file or folder of this `name` is left out, where it lies inside `depth` folders.
pub fn is_clutter(name: &str, depth: usize) -> bool {
    let is_hidden = name.starts_with('.') && name != "..";
    is_hidden || CLUTTER.contains(&name) || (depth > 0 && INNER_CLUTTER.contains(&name))
}

/// Whether `path` is one of the folders of a virtual environment, which may be too large to walk through.
pub fn is_environment_part(path: &Path) -> bool {
    ENVIRONMENT_PARTS.iter().any(|part| path.ends_with(part)) && path.with_file_name(ENVIRONMENT_SIGN).exists()
}

/// Sorts `entries` by path, and drops those of virtual environments.
pub fn tidy(mut entries: Vec<Entry>) -> Vec<Entry> {
    let signs = entries.iter().filter(|entry| entry.name() == ENVIRONMENT_SIGN);
    let environments: BTreeSet<Vec<String>> = signs.map(|entry| entry.path[..entry.path.len() - 1].to_vec()).collect();
    entries.retain(|entry| !belongs_to_one_of(&environments, &entry.path));
    entries.sort_by(|a, b| a.path.cmp(&b.path));
    entries
}

fn belongs_to_one_of(environments: &BTreeSet<Vec<String>>, path: &[String]) -> bool {
    if environments.contains(path) {
        return true;
    }
    path.iter().enumerate().any(|(depth, name)| {
        let is_part = name == ENVIRONMENT_SIGN || ENVIRONMENT_PARTS.contains(&name.as_str());
        is_part && environments.contains(&path[..depth])
    })
}
