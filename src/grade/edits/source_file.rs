//! One parsed file of a program: its variables, its tokens, and the edits that take its layout into account.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

use tree_sitter::Node;

use super::nodes::{self, function_around, is_field};
use crate::grade::build::language;
use crate::grade::syntax::{Edit, Files, Grammar, Syntax, ancestors, descendants, walk};

/// A longer file is not edited, since too few of its possible edits could be tried.
const MOST_BYTES: usize = 20_000;
/// Nor is a file whose tree is deeper than this.
const MOST_DEPTH: usize = 100;

/// The nodes in which a name, in any place, is that of a new variable.
const LISTS_OF_VARIABLES: [&str; 6] =
    ["parameters", "lambda_parameters", "typed_parameter", "pattern_list", "tuple_pattern", "formal_parameters"];
/// The nodes in which the `name`, the `left` side or the `declarator` is a variable.
const GIVERS_OF_VARIABLES: [&str; 16] = [
    "assignment",
    "augmented_assignment",
    "for_statement",
    "for_in_clause",
    "for_in_statement",
    "default_parameter",
    "typed_default_parameter",
    "declaration",
    "init_declarator",
    "array_declarator",
    "pointer_declarator",
    "parameter_declaration",
    "for_range_loop",
    "variable_declarator",
    "formal_parameter",
    "enhanced_for_statement",
];

pub struct SourceFile<'s> {
    pub path: &'s str,
    pub syntax: Syntax<'s>,
}

/// Whether it is a name that makes a variable, or gives one a value.
pub fn introduces_a_variable(node: Node<'_>) -> bool {
    let Some(parent) = node.parent().filter(|_| node.kind() == "identifier") else { return false };
    LISTS_OF_VARIABLES.contains(&parent.kind())
        || parent.kind() == "reference_declarator"
        || GIVERS_OF_VARIABLES.contains(&parent.kind())
            && ["name", "left", "declarator"].iter().any(|field| is_field(node, field))
}

/// Whether it is a name that could be a variable's, and not that of a member or a function.
pub fn may_be_a_variable(node: Node<'_>) -> bool {
    let is_a_name_of_something_else = ["attribute", "field", "function"].iter().any(|field| is_field(node, field))
        || is_field(node, "name") && !introduces_a_variable(node);
    node.kind() == "identifier" && !is_a_name_of_something_else
}

fn depth_of(root: Node<'_>) -> usize {
    let mut ends_of_holders: Vec<usize> = Vec::new();
    let mut deepest = 0;
    for node in descendants(root) {
        while ends_of_holders.last().is_some_and(|&end| end <= node.start_byte()) {
            ends_of_holders.pop();
        }
        ends_of_holders.push(node.end_byte());
        deepest = deepest.max(ends_of_holders.len());
    }
    deepest
}

impl<'s> SourceFile<'s> {
    /// The file, unless it cannot be edited.
    pub fn parse(path: &'s str, text: &'s str) -> Option<Self> {
        let language = language::of(path).filter(|_| text.len() <= MOST_BYTES)?;
        let syntax = language.parse(text).filter(|syntax| syntax.grammar != Grammar::Rust)?;
        (depth_of(syntax.root()) <= MOST_DEPTH).then_some(Self { path, syntax })
    }

    /// The files of a program that can be edited, tests aside.
    pub fn all_in(files: &'s Files) -> Vec<Self> {
        let work = files.source.iter().filter(|(path, text)| !language::is_test_or_script(path, text));
        work.filter_map(|(path, text)| Self::parse(path, text)).collect()
    }

    pub fn is_python(&self) -> bool {
        self.syntax.grammar == Grammar::Python
    }

    pub fn text_of(&self, node: Node<'_>) -> &'s str {
        self.syntax.text_of(node)
    }

    /// The words and signs of `node`, without comments. A string is one token.
    pub fn tokens(&self, node: Node<'_>) -> Vec<&'s str> {
        let mut tokens = Vec::new();
        walk(node, |inner| {
            let is_a_token = inner.child_count() == 0 || nodes::is_text(inner);
            if is_a_token && !inner.is_extra() {
                tokens.push(self.text_of(inner));
            }
            !is_a_token && !inner.is_extra()
        });
        tokens
    }

    /// The variables that are made anywhere within `node`.
    pub fn variables_made_in(&self, node: Node<'_>) -> BTreeSet<&'s str> {
        let names = descendants(node).into_iter().filter(|inner| introduces_a_variable(*inner));
        names.map(|name| self.text_of(name)).filter(|name| *name != "self").collect()
    }

    /// The variables that `function` can use: its own, and those outside all functions. With no function, only those.
    pub fn variables_in(&self, function: Option<Node<'_>>) -> BTreeSet<&'s str> {
        let mut variables = function.map(|function| self.variables_made_in(function)).unwrap_or_default();
        walk(self.syntax.root(), |node| {
            if introduces_a_variable(node) {
                variables.insert(self.text_of(node));
            }
            !nodes::is_named_function(node)
        });
        variables
    }

    /// The variables that are given a value in `function`, or in the file if there is none, and are not named otherwise.
    pub fn unread_variables_in(&self, function: Option<Node<'_>>) -> BTreeSet<&'s str> {
        let names =
            descendants(function.unwrap_or(self.syntax.root())).into_iter().filter(|node| may_be_a_variable(*node));
        let (made, read): (Vec<_>, Vec<_>) = names.partition(|name| introduces_a_variable(*name));
        let read: BTreeSet<&str> = read.into_iter().map(|name| self.text_of(name)).collect();
        let assigned = made.into_iter().filter(|name| name.parent().is_some_and(nodes::is_assignment));
        assigned.map(|name| self.text_of(name)).filter(|name| !read.contains(name)).collect()
    }

    /// How often a compiled language's variable is used where no declaration of it reaches.
    pub fn count_undeclared_uses(&self) -> usize {
        let nodes = self.syntax.nodes();
        let is_a_scope =
            |node: &Node<'_>| nodes::is_block(*node) || nodes::is_loop(*node) || nodes::is_named_function(*node);
        let mut reaches: BTreeMap<&str, Vec<Range<usize>>> = BTreeMap::new();
        for &name in nodes.iter().filter(|node| introduces_a_variable(**node)) {
            let scope = ancestors(name).find(is_a_scope).filter(|_| function_around(name).is_some());
            let reach = scope.map_or(0..usize::MAX, |scope| name.start_byte()..scope.end_byte());
            reaches.entry(self.text_of(name)).or_default().push(reach);
        }
        let is_undeclared = |node: &&Node<'_>| {
            let reaches = reaches.get(self.text_of(**node)).filter(|_| may_be_a_variable(**node));
            reaches.is_some_and(|reaches| !reaches.iter().any(|reach| reach.contains(&node.start_byte())))
        };
        nodes.iter().filter(|node| node.kind() == "identifier").filter(is_undeclared).count()
    }

    /// The name of the function that holds the byte at `offset`.
    pub fn function_name_at(&self, offset: usize) -> Option<&'s str> {
        let node = self.syntax.root().descendant_for_byte_range(offset, offset)?;
        let outermost = ancestors(node).filter(|holder| nodes::is_named_function(*holder)).last();
        self.syntax.name_text(outermost?)
    }

    /// The spaces at the start of the line on which `node` starts.
    pub fn indentation_of(&self, node: Node<'_>) -> &'s str {
        let text = self.syntax.text;
        let line = &text[text[..node.start_byte()].rfind('\n').map_or(0, |end| end + 1)..];
        &line[..line.len() - line.trim_start_matches([' ', '\t']).len()]
    }

    /// The text of `node`, with its later lines indented as if it started after `indentation`.
    pub fn text_indented(&self, node: Node<'_>, indentation: &str) -> String {
        self.text_of(node).replace(&format!("\n{}", self.indentation_of(node)), &format!("\n{indentation}"))
    }

    pub fn replacing(&self, node: Node<'_>, text: impl Into<String>) -> Edit {
        Edit::replace(self.path, node.byte_range(), text)
    }

    /// Takes `statement` out, with its line. An empty statement takes its place where one is needed.
    pub fn removing(&self, statement: Node<'_>) -> Edit {
        let is_one_of_several =
            statement.parent().is_some_and(|parent| nodes::is_block(parent) && nodes::parts(parent).len() > 1);
        let line_start = statement.start_byte() - statement.start_position().column;
        let starts_its_line = statement.start_position().column == self.indentation_of(statement).len();
        let ends_its_line =
            self.syntax.text[statement.end_byte()..].lines().next().is_none_or(|rest| rest.trim().is_empty());
        if is_one_of_several && starts_its_line && ends_its_line {
            Edit::replace(self.path, line_start.saturating_sub(1)..statement.end_byte(), "")
        } else {
            self.replacing(statement, if self.is_python() { "pass" } else { "{}" })
        }
    }

    /// Puts `text` on a line of its own after `statement`.
    pub fn adding_after(&self, statement: Node<'_>, text: &str) -> Edit {
        Edit::insert(self.path, statement.end_byte(), format!("\n{}{text}", self.indentation_of(statement)))
    }

    /// Puts `text` on a line of its own before `statement`.
    pub fn adding_before(&self, statement: Node<'_>, text: &str) -> Edit {
        Edit::insert(self.path, statement.start_byte(), format!("{text}\n{}", self.indentation_of(statement)))
    }

    /// `code` as a statement of this language.
    pub fn statement(&self, code: &str) -> String {
        if self.is_python() { code.to_owned() } else { format!("{code};") }
    }
}
