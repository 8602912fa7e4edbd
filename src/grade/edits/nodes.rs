//! What a node of a syntax tree is, in terms that hold for all five languages.

use tree_sitter::Node;

use crate::grade::syntax::{ancestors, descendants, is_function};

const BLOCKS: [&str; 6] = ["block", "compound_statement", "statement_block", "constructor_body", "module", "program"];
const NUMBERS: [&str; 6] =
    ["integer", "float", "number", "number_literal", "decimal_integer_literal", "decimal_floating_point_literal"];
const TEXTS: [&str; 5] = ["string", "string_literal", "char_literal", "character_literal", "template_string"];
const LOOPS: [&str; 6] = [
    "for_statement",
    "while_statement",
    "do_statement",
    "for_in_statement",
    "enhanced_for_statement",
    "for_range_loop",
];
const DECLARATIONS: [&str; 4] =
    ["declaration", "local_variable_declaration", "lexical_declaration", "variable_declaration"];
const OPERATIONS: [&str; 4] = ["binary_operator", "boolean_operator", "comparison_operator", "binary_expression"];
const ASSIGNMENTS: [&str; 4] =
    ["assignment", "augmented_assignment", "assignment_expression", "augmented_assignment_expression"];
const CALLS: [&str; 3] = ["call", "call_expression", "method_invocation"];

pub fn is_block(node: Node<'_>) -> bool {
    BLOCKS.contains(&node.kind())
}

pub fn is_number(node: Node<'_>) -> bool {
    node.is_named() && NUMBERS.contains(&node.kind())
}

pub fn is_text(node: Node<'_>) -> bool {
    node.is_named() && TEXTS.contains(&node.kind())
}

pub fn is_loop(node: Node<'_>) -> bool {
    LOOPS.contains(&node.kind())
}

/// Whether it is a loop within an expression, as in `[2 * x for x in items]`.
pub fn is_comprehension(node: Node<'_>) -> bool {
    node.kind() == "for_in_clause"
}

pub fn is_declaration(node: Node<'_>) -> bool {
    DECLARATIONS.contains(&node.kind())
}

pub fn is_assignment(node: Node<'_>) -> bool {
    ASSIGNMENTS.contains(&node.kind())
}

pub fn is_call(node: Node<'_>) -> bool {
    CALLS.contains(&node.kind())
}

/// Whether it is two operands with an operator between them.
pub fn is_operation(node: Node<'_>) -> bool {
    OPERATIONS.contains(&node.kind())
}

/// Whether it is a step of a program, as opposed to an import, a definition or a docstring.
pub fn is_statement(node: Node<'_>) -> bool {
    let kind = node.kind();
    let is_a_docstring =
        kind == "expression_statement" && node.child_count() == 1 && node.child(0).is_some_and(is_text);
    let is_a_step = kind.ends_with("_statement") && !kind.contains("import") && !is_block(node) && !is_a_docstring;
    is_a_step || is_declaration(node) || is_loop(node)
}

/// Whether it holds other statements.
pub fn is_compound(node: Node<'_>) -> bool {
    descendants(node).into_iter().skip(1).any(|inner| is_block(inner) || is_statement(inner))
}

/// Its children, without comments.
pub fn children(node: Node<'_>) -> Vec<Node<'_>> {
    node.children(&mut node.walk()).filter(|child| !child.is_extra()).collect()
}

/// Its children, without comments, keywords and punctuation.
pub fn parts(node: Node<'_>) -> Vec<Node<'_>> {
    children(node).into_iter().filter(Node::is_named).collect()
}

/// The statements of a block. Any other node stands for itself, as the body of an `if` without braces does.
pub fn statements_of(node: Node<'_>) -> Vec<Node<'_>> {
    if is_block(node) { parts(node).into_iter().filter(|part| is_statement(*part)).collect() } else { vec![node] }
}

/// The statement that comes `step` places after `statement` in its block.
pub fn neighbour(statement: Node<'_>, step: isize) -> Option<Node<'_>> {
    let all = statements_of(statement.parent()?);
    all.get(all.iter().position(|other| *other == statement)?.checked_add_signed(step)?).copied()
}

/// Whether it is the child of its parent that has the name `field`.
pub fn is_field(node: Node<'_>, field: &str) -> bool {
    node.parent()
        .is_some_and(|parent| parent.children_by_field_name(field, &mut parent.walk()).any(|child| child == node))
}

/// The expression that an `if`, a loop or a `? :` tests, without the brackets around it.
pub fn condition_of(node: Node<'_>) -> Option<Node<'_>> {
    let condition = node.child_by_field_name("condition").filter(|_| !node.kind().starts_with("switch"))?;
    match (condition.kind(), &parts(condition)[..]) {
        ("parenthesized_expression" | "condition_clause" | "expression_statement", [inner]) => Some(*inner),
        _ => Some(condition),
    }
}

/// Whether it is an `if`, an `elif` or an `else if`.
pub fn is_a_branch(node: Node<'_>) -> bool {
    ["if_statement", "elif_clause"].contains(&node.kind())
}

/// The statements that run when the condition of `branch` holds.
pub fn statements_of_branch(branch: Node<'_>) -> Vec<Node<'_>> {
    branch.child_by_field_name("consequence").map(statements_of).unwrap_or_default()
}

/// Whether it is an `if` that follows an `else`.
pub fn is_a_later_branch(node: Node<'_>) -> bool {
    is_field(node, "alternative") || node.parent().is_some_and(|parent| parent.kind() == "else_clause")
}

/// An `if`, and each `elif` and `else if` that follows it.
pub fn branches_of(statement: Node<'_>) -> Vec<Node<'_>> {
    let mut branches = vec![statement];
    for alternative in statement.children_by_field_name("alternative", &mut statement.walk()) {
        let inner = if alternative.kind() == "else_clause" { parts(alternative).pop() } else { Some(alternative) };
        let further = inner.filter(|inner| is_a_branch(*inner));
        branches.extend(further.into_iter().flat_map(branches_of));
    }
    branches
}

/// Whether it is a function with a name and a body of its own.
pub fn is_named_function(node: Node<'_>) -> bool {
    is_function(&node) && node.child_by_field_name("body").is_some_and(is_block)
}

/// The function that holds it, if there is one.
pub fn function_around(node: Node<'_>) -> Option<Node<'_>> {
    ancestors(node).find(|holder| is_named_function(*holder))
}

/// The statements that hold it within its function, the nearest first.
pub fn statements_around(node: Node<'_>) -> impl Iterator<Item = Node<'_>> {
    ancestors(node).take_while(|holder| !is_named_function(*holder)).filter(|holder| is_statement(*holder))
}

pub fn line_count(node: Node<'_>) -> usize {
    node.end_position().row - node.start_position().row + 1
}
