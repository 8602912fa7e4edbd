//! Finds the other versions of a language that are installed, besides the one that its name on PATH runs.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use walkdir::WalkDir;
use wildmatch::WildMatch;

use super::language::Language;
use super::toolchain::is_executable;

/// Where systems and version managers keep them. `~` is the home folder, and `$PATH` each folder on PATH.
const PLACES: [(&str, &str); 15] = [
    ("python", "$PATH/python?"),
    ("python", "$PATH/python?.?"),
    ("python", "$PATH/python?.??"),
    ("python", "$PYENV_ROOT/versions/*/bin/python"),
    ("python", "~/.pyenv/versions/*/bin/python"),
    ("python", "~/.local/share/uv/python/*/bin/python"),
    ("python", "$LOCALAPPDATA/Programs/Python/*/python.exe"),
    ("java", "$PATH/java"),
    ("java", "$JAVA_HOME/bin/java"),
    ("java", "/usr/lib/jvm/*/bin/java"),
    ("java", "/Library/Java/JavaVirtualMachines/*/Contents/Home/bin/java"),
    ("java", "~/.sdkman/candidates/java/*/bin/java"),
    ("java", "$ProgramFiles/Java/*/bin/java.exe"),
    ("javascript", "$PATH/node"),
    ("javascript", "~/.nvm/versions/node/*/bin/node"),
];

/// What lies in `folder` under a name that fits `pattern`.
fn matching(folder: &Path, pattern: &str) -> Vec<PathBuf> {
    if !pattern.contains(['*', '?']) {
        return vec![folder.join(pattern)];
    }
    let pattern = WildMatch::new(pattern);
    let entries = WalkDir::new(folder).min_depth(1).max_depth(1).sort_by_file_name().into_iter().flatten();
    entries
        .filter(|entry| pattern.matches(&entry.file_name().to_string_lossy()))
        .map(|entry| entry.into_path())
        .collect()
}

/// The paths that one of [`PLACES`] could mean.
fn expand(place: &str) -> Vec<PathBuf> {
    let (start, rest) = place.split_once('/').unwrap_or_default();
    let mut paths: Vec<PathBuf> = match start.strip_prefix('$') {
        Some(variable) => std::env::split_paths(&std::env::var_os(variable).unwrap_or_default()).collect(),
        None if start == "~" => std::env::home_dir().into_iter().collect(),
        None => vec!["/".into()],
    };
    paths.retain(|path| path.is_absolute());
    for part in rest.split('/') {
        paths = paths.iter().flat_map(|folder| matching(folder, part)).collect();
    }
    paths
}

/// Every tool of `language` that may be another version, each once. A shim is left out for what it stands for.
pub fn tools(language: &Language) -> Vec<PathBuf> {
    let places = PLACES.iter().filter(|(name, _)| *name == language.name);
    let mut tools = Vec::new();
    let mut seen = BTreeSet::new();
    for path in places.flat_map(|(_, place)| expand(place)) {
        let is_shim = path.parent().is_some_and(|folder| folder.ends_with(".pyenv/shims"));
        if !is_shim && is_executable(&path) && path.canonicalize().is_ok_and(|real| seen.insert(real)) {
            tools.push(path);
        }
    }
    tools
}
