//! Finds the other versions of a language that are installed, besides the one that its name on PATH runs.

use std::path::{Path, PathBuf};

use wildmatch::WildMatch;

use super::language::Language;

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
    let (pattern, entries) = (WildMatch::new(pattern), std::fs::read_dir(folder).into_iter().flatten().flatten());
    let mut found: Vec<PathBuf> = entries
        .filter(|entry| pattern.matches(&entry.file_name().to_string_lossy()))
        .map(|entry| entry.path())
        .collect();
    found.sort();
    found
}

fn expand(place: &str) -> Vec<PathBuf> {
    let (start, rest) = place.split_once('/').unwrap_or_default();
    let starts = match start.strip_prefix('$') {
        Some(name) => std::env::var_os(name).map_or(Vec::new(), |value| std::env::split_paths(&value).collect()),
        None if start == "~" => Vec::from_iter(std::env::home_dir()),
        None => vec!["/".into()],
    };
    let deeper = |folders: Vec<PathBuf>, part| folders.iter().flat_map(|folder| matching(folder, part)).collect();
    rest.split('/').fold(starts, deeper)
}

/// Every tool of `language` that may be another version, each once. A shim is left out for what it stands for.
pub fn tools(language: &Language) -> Vec<PathBuf> {
    let places = PLACES.iter().filter(|(name, _)| *name == language.name).flat_map(|(_, place)| expand(place));
    let is_shim = |path: &Path| path.parent().is_some_and(|folder| folder.ends_with(".pyenv/shims"));
    let mut seen = std::collections::BTreeSet::new();
    places
        .filter(|path| path.is_absolute() && crate::grade::build::toolchain::is_executable(path) && !is_shim(path))
        .filter(|path| path.canonicalize().is_ok_and(|real| seen.insert(real)))
        .collect()
}
