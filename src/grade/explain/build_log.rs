//! The part of a compiler's log that a student may see when hidden calls or tests were compiled too.

use std::sync::LazyLock;

use regex::Regex;

use crate::grade::intake::Files;
use crate::grade::regex;

/// What `log` says about the student's own `files`, and about names that the linker could not settle.
pub fn about_students_files(log: &str, files: &Files) -> String {
    static FILE_AT_START: LazyLock<Regex> = LazyLock::new(|| regex(r"^(?:[^:|]*/)?([^\s:|/][^:|/]*\.\w+):"));
    static PYTHON_FILE: LazyLock<Regex> = LazyLock::new(|| regex(r#"^  File "(?:[^"]*/)?([^"/]+)", line"#));
    static LINKER: LazyLock<Regex> =
        LazyLock::new(|| regex(r"(?:undefined reference to|multiple definition of|undefined symbol:) [^;]*"));
    let mut kept = String::new();
    let mut is_about_the_student = false;
    for line in log.lines() {
        if let Some(found) = LINKER.find(line) {
            kept += &format!("{}\n", found.as_str());
            is_about_the_student = false;
            continue;
        }
        // A message starts with its file's name, and the lines that quote the source follow it.
        if let Some(found) = FILE_AT_START.captures(line).or_else(|| PYTHON_FILE.captures(line)) {
            is_about_the_student = is_students_file(&found[1], files);
        }
        if is_about_the_student {
            kept += &format!("{line}\n");
        }
    }
    if kept.is_empty() { "it does not build together with the hidden tests".to_owned() } else { kept }
}

/// A Java file is compiled under the name of its class.
fn is_students_file(name: &str, files: &Files) -> bool {
    let class = name.strip_suffix(".java");
    files.source.iter().any(|(path, text)| {
        let words: Vec<&str> = text.split(|c: char| !c.is_alphanumeric() && c != '_').collect();
        path.rsplit('/').next() == Some(name)
            || class.is_some_and(|class| words.windows(2).any(|pair| pair == ["class", class]))
    })
}
