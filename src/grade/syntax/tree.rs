//! Source as a syntax tree, for the languages that have a grammar here.

use tree_sitter::{Node, Parser, Tree};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Grammar {
    Python,
    Java,
    C,
    Cpp,
    JavaScript,
    Rust,
}

impl Grammar {
    /// Whether its files are compiled together, and so can use each other's names without importing them.
    pub fn is_compiled(self) -> bool {
        !matches!(self, Self::Python | Self::JavaScript)
    }

    fn language(self) -> tree_sitter::Language {
        match self {
            Self::Python => tree_sitter_python::LANGUAGE.into(),
            Self::Java => tree_sitter_java::LANGUAGE.into(),
            Self::C => tree_sitter_c::LANGUAGE.into(),
            Self::Cpp => tree_sitter_cpp::LANGUAGE.into(),
            Self::JavaScript => tree_sitter_javascript::LANGUAGE.into(),
            Self::Rust => tree_sitter_rust::LANGUAGE.into(),
        }
    }
}

/// A parsed file. Text that does not fit the grammar lies in error nodes.
pub struct Syntax<'s> {
    tree: Tree,
    pub text: &'s str,
    pub grammar: Grammar,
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
/// The nodes that give a name to an unnamed function.
const NAME_GIVERS: [&str; 3] = ["assignment", "variable_declarator", "init_declarator"];

/// Calls `visit` on `root`, and on the children of each node for which it gives `true`. It does not recurse, since a
/// tree can be of any depth.
pub fn walk<'t>(root: Node<'t>, mut visit: impl FnMut(Node<'t>) -> bool) {
    let mut cursor = root.walk();
    loop {
        if visit(cursor.node()) && cursor.goto_first_child() {
            continue;
        }
        while !cursor.goto_next_sibling() {
            if !cursor.goto_parent() {
                return;
            }
        }
    }
}

/// `node` and all within it, each before its children.
pub fn descendants(node: Node<'_>) -> Vec<Node<'_>> {
    let mut found = Vec::new();
    walk(node, |inner| {
        found.push(inner);
        true
    });
    found
}

/// The nodes that hold `node`, the nearest first.
pub fn ancestors(node: Node<'_>) -> impl Iterator<Item = Node<'_>> {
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

/// The part of a declaration that is one step nearer to its name.
fn towards_name<'t>(node: &Node<'t>) -> Option<Node<'t>> {
    let named = node.child_by_field_name("declarator").or_else(|| node.child_by_field_name("name"));
    if named.is_none() && node.kind().ends_with("_declarator") { node.named_child(0) } else { named }
}

impl<'s> Syntax<'s> {
    pub fn parse(grammar: Grammar, text: &'s str) -> Option<Self> {
        let mut parser = Parser::new();
        parser.set_language(&grammar.language()).ok()?;
        Some(Self { tree: parser.parse(text, None)?, text, grammar })
    }

    pub fn root(&self) -> Node<'_> {
        self.tree.root_node()
    }

    pub fn nodes(&self) -> Vec<Node<'_>> {
        descendants(self.root())
    }

    pub fn text_of(&self, node: Node<'_>) -> &'s str {
        self.text.get(node.byte_range()).unwrap_or_default()
    }

    /// The node that names what `node` declares. In C that lies within pointers and parameters.
    pub fn name_of<'t>(&self, node: Node<'t>) -> Option<Node<'t>> {
        std::iter::successors(towards_name(&node), towards_name).last()
    }

    /// The name that `node` declares.
    pub fn name_text(&self, node: Node<'_>) -> Option<&'s str> {
        self.name_of(node).map(|name| self.text_of(name))
    }

    pub fn class_names(&self) -> Vec<&'s str> {
        self.nodes().into_iter().filter(is_class).filter_map(|class| self.name_text(class)).collect()
    }

    /// The names of its functions and classes.
    pub fn defined_names(&self) -> Vec<&str> {
        self.functions().into_iter().map(|function| function.name).chain(self.class_names()).collect()
    }

    pub fn functions(&self) -> Vec<Function<'_>> {
        let mut functions = Vec::new();
        for node in self.nodes().into_iter().filter(is_function) {
            if let Some(name) = self.function_name(node) {
                let class = ancestors(node).find(is_class).and_then(|class| self.name_text(class));
                functions.push(Function { name, class, node });
            }
        }
        functions
    }

    fn function_name(&self, function: Node<'_>) -> Option<&'s str> {
        if !UNNAMED.contains(&function.kind()) {
            return self.name_text(function);
        }
        let holder = function.parent().filter(|parent| NAME_GIVERS.contains(&parent.kind()))?;
        match holder.child_by_field_name("left") {
            Some(target) => Some(self.text_of(target)),
            None => self.name_text(holder),
        }
    }

    pub fn is_static(&self, function: &Function<'_>) -> bool {
        function.node.child(0).is_some_and(|modifiers| self.text_of(modifiers).contains("static"))
    }
}
