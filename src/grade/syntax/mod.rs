//! Source as a syntax tree, for the languages that have a grammar here.

use tree_sitter::{Node, Parser, Tree};

use crate::grade::build::language::Language;

pub struct Syntax<'s> {
    tree: Tree,
    pub text: &'s str,
    pub language: &'static Language,
}

/// A function, a method, or a name for an unnamed function.
#[derive(Clone, Copy)]
pub struct Function<'t> {
    pub name: &'t str,
    /// The class that holds it.
    pub class: Option<&'t str>,
    pub node: Node<'t>,
}

const CLASSES: [&str; 7] = [
    "class_definition",
    "class_declaration",
    "record_declaration",
    "enum_declaration",
    "interface_declaration",
    "class_specifier",
    "struct_specifier",
];
const FUNCTIONS: [&str; 6] = [
    "function_definition",
    "function_declaration",
    "generator_function_declaration",
    "method_declaration",
    "method_definition",
    "function_item",
];
const UNNAMED: [&str; 4] = ["lambda", "arrow_function", "function_expression", "lambda_expression"];

/// `node` and all within it, each before its children.
pub fn within(node: Node<'_>) -> Vec<Node<'_>> {
    let (mut found, mut cursor) = (Vec::new(), node.walk());
    'nodes: loop {
        found.push(cursor.node());
        if cursor.goto_first_child() {
            continue;
        }
        while !cursor.goto_next_sibling() {
            if !cursor.goto_parent() {
                break 'nodes;
            }
        }
    }
    found
}

/// The nodes that hold `node`, the nearest first.
pub fn around(node: Node<'_>) -> impl Iterator<Item = Node<'_>> {
    std::iter::successors(node.parent(), Node::parent)
}

pub fn line_of(node: Node<'_>) -> usize {
    node.start_position().row + 1
}

pub fn is_function(node: &Node<'_>) -> bool {
    node.is_named()
        && (FUNCTIONS.contains(&node.kind())
            || UNNAMED.contains(&node.kind())
            || node.kind() == "constructor_declaration")
}

pub fn is_class(node: &Node<'_>) -> bool {
    CLASSES.contains(&node.kind()) && node.child_by_field_name("body").is_some()
}

impl<'s> Syntax<'s> {
    pub fn parse(language: &'static Language, text: &'s str) -> Option<Self> {
        let grammar = match language.name {
            "python" => tree_sitter_python::LANGUAGE,
            "java" => tree_sitter_java::LANGUAGE,
            "c" => tree_sitter_c::LANGUAGE,
            "cpp" => tree_sitter_cpp::LANGUAGE,
            "javascript" => tree_sitter_javascript::LANGUAGE,
            "rust" => tree_sitter_rust::LANGUAGE,
            _ => return None,
        };
        let mut parser = Parser::new();
        parser.set_language(&grammar.into()).ok()?;
        Some(Self { tree: parser.parse(text, None)?, text, language })
    }

    pub fn root(&self) -> Node<'_> {
        self.tree.root_node()
    }

    pub fn nodes(&self) -> Vec<Node<'_>> {
        within(self.root())
    }

    pub fn text_of(&self, node: Node<'_>) -> &'s str {
        self.text.get(node.byte_range()).unwrap_or_default()
    }

    /// The node that names what `node` declares. In C that lies within pointers and parameters.
    pub fn name_of<'t>(&self, node: Node<'t>) -> Option<Node<'t>> {
        let inner = |node: &Node<'t>| {
            let named = ["declarator", "name"].into_iter().find_map(|field| node.child_by_field_name(field));
            named.or_else(|| node.named_child(0).filter(|_| node.kind().ends_with("_declarator")))
        };
        std::iter::successors(inner(&node), inner).last()
    }

    pub fn classes(&self) -> Vec<(&str, Node<'_>)> {
        let named = |node| Some((self.text_of(self.name_of(node)?), node));
        self.nodes().into_iter().filter(is_class).filter_map(named).collect()
    }

    pub fn functions(&self) -> Vec<Function<'_>> {
        let mut found = Vec::new();
        for node in self.nodes().into_iter().filter(is_function) {
            let name = if UNNAMED.contains(&node.kind()) {
                let holder = node
                    .parent()
                    .filter(|parent| ["assignment", "variable_declarator", "init_declarator"].contains(&parent.kind()));
                holder.and_then(|holder| holder.child_by_field_name("left").or(self.name_of(holder)))
            } else {
                self.name_of(node)
            };
            let class =
                around(node).find(is_class).and_then(|class| self.name_of(class)).map(|name| self.text_of(name));
            found.extend(name.map(|name| Function { name: self.text_of(name), class, node }));
        }
        found
    }
}
