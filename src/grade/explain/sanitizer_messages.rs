//! Puts what the sanitizers and the compiler's warnings say into a beginner's words.

use std::collections::BTreeSet;
use std::sync::LazyLock;

use regex::Regex;

use crate::grade::intake::Files;
use crate::grade::regex;

/// What a sanitizer says, and what it means. The first that fits is taken.
const MEANINGS: [(&str, &str); 8] = [
    ("out of bounds for type", "it uses a position outside an array"),
    (
        "-buffer-|container-overflow|negative-size-param",
        "it goes past the end of an array or a string, or before its start",
    ),
    ("use-after-free|double-free|bad-free|not malloc", "it uses or frees memory that it has already freed"),
    ("use-after-(?:scope|return)", "it uses a variable that no longer exists"),
    ("division by zero|FPE", "it divides by zero"),
    ("null pointer", "it follows a null pointer"),
    ("stack-overflow", "a function calls itself without end, or has too large an array"),
    ("SEGV", "it follows a pointer that leads nowhere. Was it ever set, and has each variable of a scanf its &?"),
];

/// The student's file that a tool calls `named`. A path from the root, or from a folder above, is a library's.
fn students_file<'f>(named: &str, files: &'f Files) -> Option<&'f String> {
    if named.starts_with(['/', '.']) {
        return None;
    }
    let name = named.rsplit('/').next()?;
    files
        .source
        .keys()
        .find(|path| path.strip_suffix(name).is_some_and(|before| before.is_empty() || before.ends_with(['/', ' '])))
}

/// The first place in `text` that is in one of the student's `files`.
fn place(text: &str, files: &Files) -> Option<String> {
    static PLACE: LazyLock<Regex> = LazyLock::new(|| regex(r"(?m)(?:^| )(?:\./)*([^\s:]+\.\w+):([0-9]+)"));
    PLACE
        .captures_iter(text)
        .find_map(|found| Some(format!("on line {} of {}", &found[2], students_file(&found[1], files)?)))
}

/// The first fault that a sanitizer reports in `stderr`.
pub fn memory_fault(stderr: &str, files: &Files) -> Option<String> {
    static PATTERNS: LazyLock<[Regex; MEANINGS.len()]> = LazyLock::new(|| MEANINGS.map(|(pattern, _)| regex(pattern)));
    let report: Vec<&str> = stderr
        .lines()
        .skip_while(|line| !line.contains("ERROR: AddressSanitizer") && !line.contains(": runtime error: "))
        .take_while(|line| !line.contains("is located"))
        .collect();
    let heading = report.first()?;
    let (_, meaning) = MEANINGS[PATTERNS.iter().position(|pattern| pattern.is_match(heading))?];
    Some(format!("{}, {meaning}", place(&report.join("\n"), files)?))
}

/// One note for each variable that the compiler's `warnings` say is used before it is set. The `verb` says how sure
/// that is.
pub fn unset_variables(warnings: &str, files: &Files, verb: &str) -> Vec<String> {
    static UNSET: LazyLock<Regex> = LazyLock::new(|| {
        regex(
            r"warning: (?:variable )?[‘']\*?([\w.]+)\S*[’'] (?:is|may be) (?:used )?uninit|warning: use of uninitialized value [‘']\*?([\w.]+)",
        )
    });
    // The compiler also warns of variables that it made itself, such as `cells_61`.
    let is_in_the_source =
        |name: &str| name.split('.').all(|part| files.source.values().any(|text| text.contains(part)));
    let mut names = BTreeSet::new();
    let mut notes = Vec::new();
    for line in warnings.lines() {
        if let Some(found) = UNSET.captures(line)
            && let Some(name) = found.get(1).or(found.get(2)).map(|name| name.as_str())
            && let Some(place) = place(line, files)
            && is_in_the_source(name)
            && names.insert(name)
        {
            notes.push(format!("{place}, {name} {verb} used before it has been given a value"));
        }
    }
    notes
}
