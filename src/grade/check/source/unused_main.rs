//! Takes out the part of a program that only its author runs, to try the functions.

use std::ops::Range;

use crate::grade::build::language;
use crate::grade::reading::words::blank;
use crate::grade::syntax::{Files, Syntax};

/// The tests by which a script tells that it was started, and not imported.
const GUARDS: [&str; 2] = ["__name__", "require.main"];

fn bytes_of_main(syntax: &Syntax<'_>) -> Vec<Range<usize>> {
    let root = syntax.root();
    let is_a_guard = |condition| GUARDS.iter().any(|guard| syntax.text_of(condition).contains(guard));
    let mut parts: Vec<Range<usize>> = (root.children(&mut root.walk()))
        .filter(|node| node.kind() == "if_statement" && node.child_by_field_name("condition").is_some_and(is_a_guard))
        .map(|node| node.byte_range())
        .collect();
    let functions = syntax.functions();
    let is_called_by_a_function =
        functions.iter().any(|function| function.name != "main" && syntax.text_of(function.node).contains(" main("));
    if !is_called_by_a_function {
        parts.extend(
            functions.iter().filter(|function| function.name == "main").map(|function| function.node.byte_range()),
        );
    }
    parts
}

/// `files` with each `main` blanked. All else keeps its line.
pub fn without_main(files: &Files) -> Files {
    let mut files = files.clone();
    for (path, text) in &mut files.source {
        let parts = language::of(path).and_then(|language| language.parse(text)).map(|syntax| bytes_of_main(&syntax));
        for part in parts.into_iter().flatten() {
            blank(text, part);
        }
    }
    files
}
