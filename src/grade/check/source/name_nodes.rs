//! What the grammars call names, members, bindings and imports.

use tree_sitter::Node;

use crate::grade::syntax::ancestors;

const NAMES: [&str; 7] = [
    "identifier",
    "type_identifier",
    "field_identifier",
    "property_identifier",
    "namespace_identifier",
    "shorthand_property_identifier",
    "shorthand_property_identifier_pattern",
];
/// Nodes that name a member of something, with the fields that hold the two.
const MEMBERS: [(&str, &str, &str); 8] = [
    ("attribute", "object", "attribute"),
    ("member_expression", "object", "property"),
    ("field_access", "object", "field"),
    ("method_invocation", "object", "name"),
    ("field_expression", "argument", "field"),
    ("field_expression", "value", "field"),
    ("qualified_identifier", "scope", "name"),
    ("scoped_identifier", "path", "name"),
];
/// Nodes that give a name a meaning, with the field that holds the name.
const BINDERS: [(&str, &str); 22] = [
    ("assignment", "left"),
    ("for_statement", "left"),
    ("for_in_clause", "left"),
    ("for_in_statement", "left"),
    ("default_parameter", "name"),
    ("typed_default_parameter", "name"),
    ("function_definition", "name"),
    ("class_definition", "name"),
    ("function_declaration", "name"),
    ("class_declaration", "name"),
    ("method_declaration", "name"),
    ("method_definition", "name"),
    ("variable_declarator", "name"),
    ("formal_parameter", "name"),
    ("enhanced_for_statement", "name"),
    ("function_item", "name"),
    ("let_declaration", "pattern"),
    ("parameter", "pattern"),
    ("arrow_function", "parameter"),
    ("struct_specifier", "name"),
    ("class_specifier", "name"),
    ("keyword_argument", "name"),
];
/// Nodes that give a meaning to every name in them.
const PARAMETER_LISTS: [&str; 5] =
    ["parameters", "lambda_parameters", "formal_parameters", "as_pattern_target", "reference_declarator"];
/// Nodes that may stand between a name and what binds it.
const PATTERNS: [&str; 5] = ["pattern_list", "tuple_pattern", "list_splat_pattern", "typed_parameter", "array_pattern"];
const IMPORTS: [&str; 6] = [
    "import_statement",
    "import_from_statement",
    "import_declaration",
    "using_declaration",
    "use_declaration",
    "preproc_include",
];

pub fn is_name(node: Node<'_>) -> bool {
    NAMES.contains(&node.kind())
}

pub fn is_import(node: Node<'_>) -> bool {
    IMPORTS.contains(&node.kind())
}

/// The `b` of `a.b`, or else `node` itself.
pub fn last_name_of(node: Node<'_>) -> Node<'_> {
    let is_member = node.kind() != "method_invocation" && MEMBERS.iter().any(|(kind, ..)| *kind == node.kind());
    if !is_member {
        return node;
    }
    node.named_children(&mut node.walk()).last().unwrap_or(node)
}

/// The node that gives `name` a meaning, if this is where it gets one.
pub fn binder_of(name: Node<'_>) -> Option<Node<'_>> {
    let pattern = ancestors(name).take_while(|outer| PATTERNS.contains(&outer.kind())).last().unwrap_or(name);
    let parent = pattern.parent()?;
    let binds = PARAMETER_LISTS.contains(&parent.kind())
        || is_in_field(parent, "declarator", pattern)
        || BINDERS.iter().any(|(kind, field)| *kind == parent.kind() && is_in_field(parent, field, pattern));
    binds.then_some(parent)
}

fn is_in_field<'t>(parent: Node<'t>, field: &str, node: Node<'t>) -> bool {
    parent.children_by_field_name(field, &mut parent.walk()).any(|child| child == node)
}

/// What a member is taken from, if `name` is one.
pub fn owner_of(name: Node<'_>) -> Option<Node<'_>> {
    let parent = name.parent()?;
    match parent.kind() {
        // As in `const { sqrt } = Math`.
        "object_pattern" => parent.parent()?.child_by_field_name("value"),
        "method_reference" | "scoped_type_identifier" => parent.named_child(0).filter(|first| *first != name),
        parent_kind => MEMBERS
            .iter()
            .filter(|(kind, _, name_field)| {
                *kind == parent_kind && parent.child_by_field_name(name_field) == Some(name)
            })
            .find_map(|(_, owner_field, _)| parent.child_by_field_name(owner_field)),
    }
}

/// Whether `name` only labels a value, as in JavaScript's `{ sort: 1 }`.
pub fn is_object_key(name: Node<'_>) -> bool {
    name.kind() != "identifier"
        && name.parent().is_some_and(|pair| pair.kind() == "pair" && pair.child_by_field_name("key") == Some(name))
}

/// Whether `name` is a member that is being set, as in `self.sum = 0`.
pub fn is_assigned_member(name: Node<'_>) -> bool {
    let Some(member) = name.parent() else { return false };
    let Some(outer) = member.parent() else { return false };
    outer.kind().starts_with("assignment")
        && outer.child_by_field_name("left") == Some(member)
        && owner_of(name).is_some()
}
