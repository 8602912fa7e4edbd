//! Tells which of a submission's files use which.

use std::sync::LazyLock;

use regex::Regex;

use super::paths::stem;
use super::table::{Language, of};
use crate::grade::regex;
use crate::grade::syntax::Files;

/// Tests and build scripts have a `main` of their own, but are not the program.
pub fn is_test_or_script(path: &str, text: &str) -> bool {
    static PATH: LazyLock<Regex> = LazyLock::new(|| {
        regex(
            r"(?:^|/)(?:tests?/|test_[^/]*$|[^/]*[._-]test\.\w+$|(?:setup|conftest|__init__)\.py$|Setup\.hs$|build\.rs$|info\.rkt$|(?:module|package)-info\.java$)",
        )
    });
    PATH.is_match(path) || text.contains("import org.junit") || text.contains("import static org.junit")
}

fn has_word(text: &str, wanted: &str) -> bool {
    text.split(|c: char| !c.is_alphanumeric() && c != '_' && c != '-').any(|word| word == wanted)
}

/// Whether `text` imports the file at `path`.
fn imports(language: &Language, text: &str, path: &str) -> bool {
    language.import_lines(text).iter().any(|line| has_word(line, stem(path)))
}

/// Whether `text` uses the file at `path`. A compiled language needs no import for that: it names a class or a module
/// of the file, or includes its header.
fn uses(language: &Language, text: &str, path: &str) -> bool {
    if language.is_c_or_cpp() {
        imports(language, text, path) || text.contains(&format!("{}.h", stem(path)))
    } else if language.is_compiled() {
        !stem(path).eq_ignore_ascii_case("main") && has_word(text, stem(path))
    } else {
        imports(language, text, path)
    }
}

/// Whether a file could be part of a program in `language`.
fn is_program_file(language: &Language, path: &str, text: &str) -> bool {
    language.owns(path) && !is_test_or_script(path, text)
}

/// Whether another file of the same language names the one at `path`.
pub fn is_imported(files: &Files, language: &Language, path: &str) -> bool {
    let mut others = files.source.iter().filter(|(other, _)| *other != path);
    others.any(|(other, text)| is_program_file(language, other, text) && imports(language, text, path))
}

/// The file at `entry`, and all that it uses in turn.
pub fn parts_of<'f>(files: &'f Files, language: &Language, entry: &'f str) -> Vec<&'f str> {
    let mut parts = vec![entry];
    let mut next = 0;
    while let Some(&user) = parts.get(next) {
        for (path, text) in &files.source {
            if !parts.contains(&path.as_str())
                && is_program_file(language, path, text)
                && uses(language, &files.source[user], path)
            {
                parts.push(path);
            }
        }
        next += 1;
    }
    parts
}

/// The source files that go into the program which starts in `entry`.
pub fn in_use<'f>(files: &'f Files, language: &Language, entry: &'f str) -> Vec<&'f str> {
    let mut used = parts_of(files, language, entry);
    for (path, text) in &files.source {
        if !used.contains(&path.as_str()) && is_always_compiled(language, path, text) {
            used.push(path);
        }
    }
    used
}

/// Whether a build takes this file even though nothing is seen to use it.
fn is_always_compiled(language: &Language, path: &str, text: &str) -> bool {
    if of(path).is_none() {
        let is_header = !path.ends_with(".toml") && !path.ends_with(".json");
        return language.is_c_or_cpp() && is_header;
    }
    language.is_compiled() && is_program_file(language, path, text) && !language.has_main(text)
}
