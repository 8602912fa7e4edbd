//! Finds the other versions of a language that are installed, besides the one that its name on PATH runs.

use std::collections::BTreeSet;
use std::env::consts::EXE_SUFFIX;
use std::path::{MAIN_SEPARATOR, Path, PathBuf};

use walkdir::WalkDir;
use wildmatch::WildMatch;

use super::language::Language;
use super::toolchain::is_executable;

/// Where systems and version managers keep them. `~` is the home folder, and `$PATH` each folder on PATH.
const PLACES: &[(&str, &str)] = &[
    ("python", "$PATH/python?"),
    ("python", "$PATH/python?.?"),
    ("python", "$PATH/python?.??"),
    ("python", "$PYENV_ROOT/versions/*/bin/python"),
    ("python", "~/.pyenv/versions/*/bin/python"),
    ("python", "~/.local/share/uv/python/*/bin/python"),
    ("python", "$LOCALAPPDATA/Programs/Python/*/python"),
    ("python", "$LOCALAPPDATA/Programs/Thonny/python"),
    ("python", "$ProgramFiles/Python3*/python"),
    ("python", "$USERPROFILE/*conda3/python"),
    ("java", "$PATH/java"),
    ("java", "$JAVA_HOME/bin/java"),
    ("java", "/usr/lib/jvm/*/bin/java"),
    ("java", "/Library/Java/JavaVirtualMachines/*/Contents/Home/bin/java"),
    ("java", "~/.sdkman/candidates/java/*/bin/java"),
    ("java", "$ProgramFiles/*/jdk*/bin/java"),
    ("java", "$USERPROFILE/.jdks/*/bin/java"),
    ("javascript", "$PATH/node"),
    ("javascript", "~/.nvm/versions/node/*/bin/node"),
    ("javascript", "$ProgramFiles/nodejs/node"),
    ("racket", "$ProgramFiles/Racket/racket"),
];

/// The folders in which installers put GCC on Windows.
const GCC_FOLDERS: [&str; 5] = [
    "C:/msys64/ucrt64/bin",
    "C:/msys64/mingw64/bin",
    "C:/mingw*/bin",
    "$ProgramFiles/CodeBlocks/MinGW/bin",
    "$ProgramFiles(x86)/Dev-Cpp/MinGW64/bin",
];

/// What lies in `folder` under a name that fits `pattern`.
fn matching(folder: &Path, pattern: &str) -> Vec<PathBuf> {
    if !pattern.contains(['*', '?']) {
        return vec![folder.join(pattern)];
    }
    let pattern = if cfg!(windows) { WildMatch::new_case_insensitive(pattern) } else { WildMatch::new(pattern) };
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
        None => vec![format!("{start}{MAIN_SEPARATOR}").into()],
    };
    paths.retain(|path| path.is_absolute());
    for part in rest.split('/') {
        paths = paths.iter().flat_map(|folder| matching(folder, part)).collect();
    }
    paths
}

/// Every tool of `language` that may be another version, each once. A shim is left out for what it stands for.
pub fn tools(language: &Language) -> Vec<PathBuf> {
    let own_places = PLACES.iter().filter(|(name, _)| *name == language.name);
    let mut places: Vec<String> = own_places.map(|(_, place)| (*place).to_owned()).collect();
    if language.is_c_or_cpp() {
        places.extend(GCC_FOLDERS.map(|folder| format!("{folder}/{}", language.tools[0])));
    }
    let mut tools = Vec::new();
    let mut seen = BTreeSet::new();
    for path in places.iter().flat_map(|place| expand(&format!("{place}{EXE_SUFFIX}"))) {
        let is_shim = path.parent().is_some_and(|folder| folder.ends_with(".pyenv/shims"));
        if !is_shim && is_executable(&path) && dunce::canonicalize(&path).is_ok_and(|real| seen.insert(real)) {
            tools.push(path);
        }
    }
    tools
}
