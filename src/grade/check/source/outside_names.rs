//! The outside names that source uses, with its aliases seen through and its own names left out.

use std::collections::BTreeSet;

use tree_sitter::Node;

use super::name_nodes::{binder_of, is_assigned_member, is_import, is_name, is_object_key};
use super::name_paths::{NamePath, name_parts};
use super::scopes::Scopes;
use super::student_names::StudentNames;
use crate::grade::syntax::{Syntax, code_only, descendants, line_of};

/// The types whose methods are used without naming them.
const BUILT_IN_TYPES: [&str; 7] = ["list", "str", "dict", "set", "tuple", "Array", "String"];

/// One use of a name that is not the student's.
pub struct Use {
    path: NamePath,
    pub line: usize,
    pub is_import: bool,
}

impl Use {
    fn in_code(path: NamePath, line: usize) -> Self {
        Self { path, line, is_import: false }
    }

    pub fn is_of(&self, name: &[String]) -> bool {
        let is_a_built_in_method =
            matches!(name, [kind, method] if BUILT_IN_TYPES.contains(&kind.as_str()) && self.path == ["", method]);
        is_a_built_in_method || self.path.windows(name.len().max(1)).any(|part| part == name)
    }
}

/// The uses in one file by their lines, and then its imports.
pub fn uses(syntax: &Syntax<'_>, student: &StudentNames) -> Vec<Use> {
    let nodes = syntax.nodes();
    let mut scopes = Scopes::new(syntax, student);
    let mut uses = Vec::new();
    // The nodes that give a name its meaning, and so are no use of it.
    let mut declaring = BTreeSet::new();
    for &node in &nodes {
        if is_import(node) {
            for path in scopes.add_import(syntax.text_of(node)) {
                if path.first().is_some_and(|module| !student.modules.contains(module)) {
                    uses.push(Use { path, line: line_of(node), is_import: true });
                }
            }
            declaring.extend(descendants(node).iter().map(Node::id));
        } else if is_name(node)
            && let Some(binder) = binder_of(node)
        {
            scopes.add_binding(node, binder);
            declaring.insert(node.id());
        } else {
            let names = names_inside_leaf(syntax, node, student);
            uses.extend(names.into_iter().map(|name| Use::in_code(vec![name], line_of(node))));
        }
    }
    for node in nodes {
        if is_name(node) && !declaring.contains(&node.id()) && !is_object_key(node) && !is_assigned_member(node) {
            uses.extend(scopes.paths(node).into_iter().map(|path| Use::in_code(path, line_of(node))));
        }
    }
    uses.sort_by_key(|used| (used.is_import, used.line));
    uses
}

/// The outside names that `node` uses, though the grammar gives them no nodes.
fn names_inside_leaf(syntax: &Syntax<'_>, node: Node<'_>, student: &StudentNames) -> Vec<String> {
    let text = syntax.text_of(node);
    match node.kind() {
        // The body of a macro.
        "preproc_arg" => {
            let mut names = name_parts(&code_only(syntax.grammar, text));
            names.retain(|name| !student.defines(name));
            names
        }
        // `f"{n:08b}"` is `format(n, "08b")`, and does the work of `bin`.
        "format_specifier" => {
            let function = match text.chars().next_back() {
                Some('b') => "bin",
                Some('o') => "oct",
                Some('x' | 'X') => "hex",
                _ => return Vec::new(),
            };
            vec!["format".to_owned(), function.to_owned()]
        }
        _ => Vec::new(),
    }
}
