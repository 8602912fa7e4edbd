//! Imports in the grader go one way: down the list of its parts, and in no circle inside a folder.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use regex::Regex;

use crate::support::{listing, name_of};

/// Lowest first.
const PARTS: [&str; 21] = [
    "model",
    "reading",
    "dialogue",
    "judge",
    "games",
    "sandbox",
    "syntax",
    "build",
    "edits",
    "intake",
    "check",
    "spec",
    "evaluate",
    "explain",
    "marks",
    "grader",
    "authoring",
    "report",
    "review",
    "setup",
    "cli",
];
/// These are for the tests and the fuzzer, and may import anything.
const OUTSIDE: [&str; 2] = ["testing", "fuzzing"];
/// Stands for a folder's own `mod.rs` among its files.
const FOLDER_ITSELF: &str = "mod.rs";

/// The names that lead from `grade` to a module or an item.
type ModulePath = Vec<String>;

fn root() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("src/grade")
}

/// The source of each module under `folder`, without its tests.
fn modules(folder: &Path, path: &[String], all: &mut BTreeMap<ModulePath, String>) {
    for entry in listing(folder) {
        let name = name_of(&entry);
        let mut inner = path.to_vec();
        if name != "mod.rs" {
            inner.push(name.trim_end_matches(".rs").to_owned());
        }
        if entry.is_dir() {
            modules(&entry, &inner, all);
        } else if name.ends_with(".rs") && name != "tests.rs" {
            let source = std::fs::read_to_string(&entry).unwrap();
            all.insert(inner, source.split("#[cfg(test)]\nmod tests {").next().unwrap().to_owned());
        }
    }
}

/// Everything that `source`, which is the module at `path`, takes from the grader.
fn imports(source: &str, path: &[String]) -> Vec<ModulePath> {
    let import = Regex::new(r"\b(crate::grade::|self::|(?:super::)+)((?:\w+::)*)(\{[^;]*\}|\w+)").unwrap();
    let first_of_each = Regex::new(r"(?:^\{?|,)\s*(\w+)(?:::\{[^}]*\})?").unwrap();
    let code: Vec<&str> = source.lines().filter(|line| !line.trim_start().starts_with("//")).collect();
    let mut all = Vec::new();
    for found in import.captures_iter(&code.join("\n")) {
        let start = match &found[1] {
            "crate::grade::" => &[][..],
            prefix => &path[..path.len().saturating_sub(prefix.matches("super").count())],
        };
        for name in first_of_each.captures_iter(&found[3]) {
            let names = found[2].split_terminator("::").chain([&name[1]]).filter(|name| *name != "self");
            all.push(start.iter().cloned().chain(names.map(str::to_owned)).collect());
        }
    }
    all
}

/// For each folder, which of its files and subfolders import which.
fn imports_by_folder() -> BTreeMap<ModulePath, BTreeSet<(String, String)>> {
    let mut all = BTreeMap::new();
    modules(&root(), &[], &mut all);
    let mut by_folder = BTreeMap::<ModulePath, BTreeSet<(String, String)>>::new();
    for (path, source) in &all {
        for target in imports(source, path) {
            let shared = path.iter().zip(&target).take_while(|(one, other)| one == other).count();
            let is_a_module = target.len() > shared && all.contains_key(&target[..=shared]);
            let from = path.get(shared).map_or(FOLDER_ITSELF, String::as_str);
            let to = if is_a_module { &target[shared] } else { FOLDER_ITSELF };
            if from != to {
                by_folder.entry(path[..shared].to_vec()).or_default().insert((from.to_owned(), to.to_owned()));
            }
        }
    }
    by_folder
}

/// The imports that lie on a circle, or between two circles.
fn circles(mut imports: BTreeSet<(String, String)>) -> BTreeSet<(String, String)> {
    loop {
        let before = imports.clone();
        imports.retain(|(from, to)| {
            before.iter().any(|(_, end)| end == from) && before.iter().any(|(start, _)| start == to)
        });
        if imports == before {
            return imports;
        }
    }
}

#[test]
fn every_way_of_writing_an_import_is_seen() {
    let source =
        "use super::super::{cli, report::{a, b}};\nuse self::inner::X;\nfn f() { crate::grade::games::names() }";
    let seen: Vec<String> =
        imports(source, &["spec".to_owned(), "file".to_owned()]).iter().map(|path| path.join("/")).collect();
    assert_eq!(seen, ["cli", "report", "spec/file/inner/X", "games/names"]);
    let edges = [("a", "b"), ("b", "c"), ("c", "b"), ("c", "d")].map(|(from, to)| (from.to_owned(), to.to_owned()));
    assert_eq!(circles(edges.into()).len(), 2);
}

#[test]
fn no_part_imports_a_higher_one() {
    let rank = |name: &str| {
        PARTS.iter().position(|part| *part == name).unwrap_or_else(|| panic!("{name} needs a place in PARTS"))
    };
    let mut upward = imports_by_folder().remove(&Vec::new()).unwrap();
    assert!(upward.len() > 50, "{upward:?}");
    upward.retain(|(from, to)| !OUTSIDE.contains(&from.as_str()) && to != FOLDER_ITSELF && rank(from) < rank(to));
    assert!(upward.is_empty(), "{upward:?}");
}

#[test]
fn no_folder_has_a_circle_of_imports() {
    let mut report = String::new();
    for (folder, imports) in imports_by_folder() {
        for (from, to) in circles(imports) {
            report += &format!("{}: {from} imports {to}\n", folder.join("/"));
        }
    }
    assert!(report.is_empty(), "{report}");
}
