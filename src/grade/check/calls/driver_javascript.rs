//! Rewrites JavaScript so that its driver can load it as a plain script, and reach the names at its top level.

use std::sync::LazyLock;

use regex::{Captures, Regex};
use tree_sitter::Node;

use crate::grade::regex;
use crate::grade::syntax::{Edit, Files, Grammar, Syntax, apply};

/// `text`, in which an error at the top level stops only its own statement. Every line keeps its place.
pub fn guarded(text: &str) -> String {
    const PATH: &str = "script.js";
    let Some(syntax) = Syntax::parse(Grammar::JavaScript, text) else { return text.to_owned() };
    let root = syntax.root();
    let mut edits = Vec::new();
    for statement in root.named_children(&mut root.walk()) {
        edits.push(Edit::replace(PATH, statement.byte_range(), guarded_statement(&syntax, statement)));
    }
    apply(&Files::single(PATH, text), &edits).source.remove(PATH).unwrap_or_default()
}

fn guarded_statement(syntax: &Syntax<'_>, statement: Node<'_>) -> String {
    let unexported = match statement.kind() {
        "export_statement" => statement.child_by_field_name("declaration").unwrap_or(statement),
        _ => statement,
    };
    let text = syntax.text_of(unexported);
    let rewritten = match unexported.kind() {
        "comment" | "function_declaration" | "generator_function_declaration" | "class_declaration" => {
            return text.to_owned();
        }
        "expression_statement" if text.trim_start_matches(['"', '\'']).starts_with("use strict") => {
            return text.to_owned();
        }
        "hash_bang_line" | "export_statement" => line_ends_of(text),
        // Only a module may wait at its top level.
        _ if text.contains("await ") && !text.contains("async") => line_ends_of(text),
        "import_statement" => as_require(text),
        // A `let` or a `const` would not be seen outside its `try`.
        "lexical_declaration" => {
            format!("var {}", text.strip_prefix("const").or(text.strip_prefix("let")).unwrap_or(text))
        }
        _ => text.to_owned(),
    };
    format!("try {{ {rewritten} }} catch (error) {{ answerkeyFailed(error); }}")
}

fn line_ends_of(text: &str) -> String {
    "\n".repeat(text.matches('\n').count())
}

fn as_require(import: &str) -> String {
    static IMPORT: LazyLock<Regex> =
        LazyLock::new(|| regex(r#"(?s)^import\s*(?:\*\s*as\s)?(?<names>.*?)\bfrom\s*(?<module>['"].*['"])"#));
    let require = IMPORT.replace(import, |found: &Captures<'_>| {
        format!("var {} = require({})", found["names"].replace(" as ", ": "), &found["module"])
    });
    require.into_owned()
}
