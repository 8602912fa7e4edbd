//! Finds loops and global variables in a syntax tree.

use tree_sitter::Node;

use crate::grade::syntax::{Grammar, Syntax, ancestors, descendants, is_function, line_of};

const FOR: [&str; 6] = [
    "for_statement",
    "for_in_clause",
    "for_in_statement",
    "enhanced_for_statement",
    "for_range_loop",
    "for_expression",
];
const WHILE: [&str; 4] = ["while_statement", "do_statement", "while_expression", "loop_expression"];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Construct {
    Recursion,
    Loop,
    For,
    While,
    Global,
}

impl Construct {
    pub fn named(name: &str) -> Option<Self> {
        Some(match name {
            "recursion" => Self::Recursion,
            "loop" | "loops" => Self::Loop,
            "for" => Self::For,
            "while" => Self::While,
            "global" | "globals" => Self::Global,
            _ => return None,
        })
    }

    pub fn describe(self) -> &'static str {
        match self {
            Self::Recursion => "recursion",
            Self::Loop => "a loop",
            Self::For => "a for loop",
            Self::While => "a while loop",
            Self::Global => "a global variable",
        }
    }

    /// The line on which it is first used. Recursion is no single node, so it is never found here.
    pub fn first_line(self, syntax: &Syntax<'_>) -> Option<usize> {
        syntax.nodes().into_iter().find(|&node| self.matches(syntax, node)).map(line_of)
    }

    fn matches(self, syntax: &Syntax<'_>, node: Node<'_>) -> bool {
        match self {
            Self::Loop => FOR.contains(&node.kind()) || WHILE.contains(&node.kind()),
            Self::For => FOR.contains(&node.kind()),
            Self::While => WHILE.contains(&node.kind()),
            Self::Global => is_global(syntax, node),
            Self::Recursion => false,
        }
    }
}

/// Whether `node` makes a variable that every function can change. A constant is none.
fn is_global(syntax: &Syntax<'_>, node: Node<'_>) -> bool {
    match node.kind() {
        // Python.
        "global_statement" => true,
        // C and C++.
        "declaration" => {
            is_at_top_level(node)
                && !["const", "constexpr", "extern"].iter().any(|word| has_modifier(syntax, node, word))
                && !descendants(node).iter().any(|inner| inner.kind() == "function_declarator")
        }
        "field_declaration" if syntax.grammar == Grammar::Java => {
            has_modifier(syntax, node, "static") && !has_modifier(syntax, node, "final")
        }
        // Rust.
        "static_item" => has_modifier(syntax, node, "mut"),
        // In JavaScript, a script's own variables are at the top level too, so only those that a function changes count.
        "lexical_declaration" | "variable_declaration" if is_at_top_level(node) => node
            .named_children(&mut node.walk())
            .filter_map(|declarator| declarator.child_by_field_name("name"))
            .any(|name| is_changed_in_a_function(syntax, syntax.text_of(name))),
        _ => false,
    }
}

fn is_at_top_level(node: Node<'_>) -> bool {
    node.parent().is_some_and(|parent| parent.parent().is_none())
}

fn has_modifier(syntax: &Syntax<'_>, declaration: Node<'_>, modifier: &str) -> bool {
    let before_value = syntax.text_of(declaration).split(['=', '{']).next().unwrap_or_default();
    before_value.split(|c: char| !c.is_alphanumeric() && c != '_').any(|word| word == modifier)
}

fn is_changed_in_a_function(syntax: &Syntax<'_>, name: &str) -> bool {
    syntax.nodes().into_iter().any(|node| {
        let is_a_change = node.kind().contains("assignment") || node.kind() == "update_expression";
        let target = node.child_by_field_name("left").or(node.child_by_field_name("argument"));
        is_a_change
            && target.is_some_and(|target| syntax.text_of(target) == name)
            && ancestors(node).any(|outer| is_function(&outer))
    })
}
