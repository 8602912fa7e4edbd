//! The branches of a program, each with an edit that shows whether it ever runs.

use super::nodes::{is_a_branch, statements_of_branch};
use super::source_file::SourceFile;
use crate::grade::syntax::{Edit, Files, Grammar, line_of};

/// An `if`, an `elif` or an `else if`.
pub struct Branch {
    /// The line of its condition.
    pub line: usize,
    /// Makes the program crash as soon as it takes this branch.
    pub crash: Edit,
}

/// The branches in the file at `path`.
pub fn branches_in(files: &Files, path: &str) -> Vec<Branch> {
    let Some(file) = SourceFile::parse(path, &files.source[path]) else { return Vec::new() };
    let crash = match file.syntax.grammar {
        Grammar::Python => "raise BaseException()",
        Grammar::C | Grammar::Cpp => "__builtin_trap();",
        // Java refuses a statement that can never be reached.
        _ => "if (true) throw new Error();",
    };
    let mut branches = Vec::new();
    for node in file.syntax.nodes().into_iter().filter(|node| is_a_branch(*node)) {
        if let Some(&first) = statements_of_branch(node).first() {
            let text = if file.is_python() { crash.to_owned() } else { format!("{{ {crash} }}") };
            branches.push(Branch { line: line_of(node), crash: file.replacing(first, text) });
        }
    }
    branches
}
