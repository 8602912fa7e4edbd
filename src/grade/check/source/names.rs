//! The outside names that source uses, with its aliases seen through and its own names left out.

use std::collections::{BTreeMap, BTreeSet};

use tree_sitter::Node;

use crate::grade::syntax::{Syntax, ancestors, descendants, is_function, line_of};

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
const IMPORTS: [&str; 6] = [
    "import_statement",
    "import_from_statement",
    "import_declaration",
    "using_declaration",
    "use_declaration",
    "preproc_include",
];
/// Python's types, whose methods are used without naming them.
const BUILT_IN: [&str; 7] = ["list", "str", "dict", "set", "tuple", "Array", "String"];

#[derive(Clone, Debug)]
pub struct Use {
    /// From the outside in, as in `Integer.toBinaryString`. An empty first part is a value of unknown type.
    path: Vec<String>,
    pub line: usize,
    pub is_import: bool,
}

pub fn parts(name: &str) -> Vec<String> {
    name.split(|c: char| !c.is_alphanumeric() && c != '_').filter(|part| !part.is_empty()).map(str::to_owned).collect()
}

impl Use {
    pub fn is_of(&self, name: &[String]) -> bool {
        let is_a_method =
            matches!(name, [kind, method] if BUILT_IN.contains(&kind.as_str()) && self.path == ["", method]);
        self.path.windows(name.len().max(1)).any(|own| own == name) || is_a_method
    }
}

/// The names that the student's own files define for all of them.
#[derive(Default)]
pub struct Own {
    pub functions: BTreeSet<String>,
    pub classes: BTreeSet<String>,
    /// The methods that are called on an object.
    methods: BTreeSet<String>,
    modules: BTreeSet<String>,
}

impl Own {
    pub fn add(&mut self, module: &str, syntax: &Syntax<'_>) {
        for function in syntax.functions() {
            let is_static = function.node.child(0).is_some_and(|first| syntax.text_of(first).contains("static"));
            let is_method = function.class.is_some() && !is_static;
            self.methods.extend(is_method.then(|| function.name.to_owned()));
            self.functions.extend((!is_method || syntax.grammar.is_compiled()).then(|| function.name.to_owned()));
        }
        self.classes.extend(syntax.class_names().into_iter().map(str::to_owned));
        self.modules.insert(module.to_owned());
    }

    pub fn has(&self, name: &str) -> bool {
        self.functions.contains(name) || self.classes.contains(name) || self.methods.contains(name)
    }
}

/// The node that gives `name` a meaning, if this is where it gets one.
fn binder(name: Node<'_>) -> Option<Node<'_>> {
    let is_a_pattern = |node: &Node<'_>| {
        ["pattern_list", "tuple_pattern", "list_splat_pattern", "typed_parameter", "array_pattern"]
            .contains(&node.kind())
    };
    let held = ancestors(name).take_while(is_a_pattern).last().unwrap_or(name);
    let parent = held.parent()?;
    let is_field = |field: &str| parent.children_by_field_name(field, &mut parent.walk()).any(|own| own == held);
    let binds = ["parameters", "lambda_parameters", "formal_parameters", "as_pattern_target", "reference_declarator"]
        .contains(&parent.kind())
        || is_field("declarator")
        || BINDERS.iter().any(|(kind, field)| *kind == parent.kind() && is_field(field));
    binds.then_some(parent)
}

/// What a member is taken from, if `name` is one.
fn owner(name: Node<'_>) -> Option<Node<'_>> {
    let parent = name.parent()?;
    let member = MEMBERS
        .iter()
        .filter(|(kind, _, field)| *kind == parent.kind() && parent.child_by_field_name(field) == Some(name));
    let is_reference =
        ["method_reference", "scoped_type_identifier"].contains(&parent.kind()) && parent.named_child(0) != Some(name);
    let pattern = Some(parent)
        .filter(|parent| parent.kind() == "object_pattern")
        .and_then(|pattern| pattern.parent()?.child_by_field_name("value"));
    let mut owners = member.filter_map(|(_, field, _)| parent.child_by_field_name(field));
    owners.next().or(pattern).or_else(|| parent.named_child(0).filter(|_| is_reference))
}

/// The names in one file, and what they stand for.
struct Scopes<'s> {
    syntax: &'s Syntax<'s>,
    own: &'s Own,
    /// For each name, the nodes that bind it, each with the function in which it holds.
    bound: BTreeMap<&'s str, Vec<(Node<'s>, Option<Node<'s>>)>>,
    aliases: BTreeMap<String, Vec<String>>,
    /// What every name was imported from.
    opened: Vec<Vec<String>>,
}

impl<'s> Scopes<'s> {
    /// Notes what an import makes known, and gives the paths that it names.
    fn import(&mut self, text: &str) -> Vec<Vec<String>> {
        let words = |text: &str| {
            parts(text)
                .into_iter()
                .filter(|word| {
                    !["import", "from", "static", "using", "namespace", "use", "include", "h"].contains(&word.as_str())
                })
                .collect::<Vec<_>>()
        };
        let (base, items) = match text.split_once(" import").filter(|_| text.starts_with("from")) {
            Some((base, items)) => (words(base), items),
            None => text.rsplit_once(" from ").map_or((Vec::new(), text), |(items, base)| (words(base), items)),
        };
        let mut paths = Vec::new();
        for item in items.split(',') {
            let (name, alias) =
                item.split_once(" as ").map_or((item, None), |(name, alias)| (name, words(alias).pop()));
            let path = [base.clone(), words(name)].concat();
            if name.contains('*') && alias.is_none() || name.contains("namespace") {
                self.opened.push(path.clone());
            } else if let Some(name) = alias.or(path.last().cloned()).filter(|_| !text.starts_with('#')) {
                self.aliases.insert(name, path.clone());
            }
            paths.push(path);
        }
        paths
    }

    fn binding(&self, name: Node<'s>) -> Option<Node<'s>> {
        // In `sorted = sorted`, the one on the right is not yet the student's.
        let is_in_force = |(binder, scope): &&(Node<'s>, Option<Node<'s>>)| {
            let is_its_value = ["assignment", "default_parameter"].contains(&binder.kind())
                && ancestors(name).any(|outer| outer == *binder);
            !is_its_value && scope.is_none_or(|scope| ancestors(name).any(|outer| outer == scope))
        };
        self.bound.get(self.syntax.text_of(name))?.iter().rfind(is_in_force).map(|(binder, _)| *binder)
    }

    /// Every path that `node` could stand for; none if it is the student's own.
    fn paths(&self, node: Node<'s>, depth: usize) -> Vec<Vec<String>> {
        let is_member = MEMBERS.iter().any(|(kind, ..)| *kind == node.kind() && *kind != "method_invocation");
        let name = if is_member {
            node.named_child(node.named_child_count().saturating_sub(1) as _).unwrap_or(node)
        } else {
            node
        };
        let text = self.syntax.text_of(name).to_owned();
        if !NAMES.contains(&name.kind()) || depth > 8 {
            return vec![vec![String::new()]];
        } else if let Some(owner) = owner(name) {
            let held = self.syntax.text_of(owner);
            let is_own = self.own.classes.contains(held)
                || self.own.modules.contains(held) && self.binding(owner).is_none()
                || ["self", "this"].contains(&held);
            let mut above = self.paths(owner, depth + 1);
            let is_a_value = above.is_empty() || above[0][0].is_empty();
            if is_own || is_a_value && self.own.methods.contains(&text) {
                return Vec::new();
            }
            // A variable stands for its declared type, or for the name that it was given.
            let binder = self.binding(owner).filter(|_| above.is_empty());
            let declared =
                binder.and_then(|own| own.child_by_field_name("type").or(own.parent()?.child_by_field_name("type")));
            above.extend(declared.map(|kind| parts(self.syntax.text_of(kind).split('<').next().unwrap_or_default())));
            let given = binder.and_then(|own| own.child_by_field_name("right").or(own.child_by_field_name("value")));
            above.extend(given.into_iter().flat_map(|given| self.paths(given, depth + 1)));
            above.extend(is_a_value.then(|| vec![String::new()]));
            return above.into_iter().map(|path| [path, vec![text.clone()]].concat()).collect();
        }
        let is_own = self.binding(name).is_some() || self.syntax.grammar.is_compiled() && self.own.has(&text);
        match self.aliases.get(&text) {
            _ if is_own => Vec::new(),
            Some(path) => Vec::from_iter(Some(path.clone()).filter(|path| !self.own.modules.contains(&path[0]))),
            None if self.own.has(&text)
                && self.opened.iter().flatten().any(|module| self.own.modules.contains(module)) =>
            {
                Vec::new()
            }
            None => [&Vec::new()]
                .into_iter()
                .chain(&self.opened)
                .map(|path| [path.clone(), vec![text.clone()]].concat())
                .collect(),
        }
    }
}

pub fn uses(syntax: &Syntax<'_>, own: &Own) -> Vec<Use> {
    let mut scopes = Scopes { syntax, own, bound: BTreeMap::new(), aliases: BTreeMap::new(), opened: Vec::new() };
    let (mut found, mut skipped, nodes) = (Vec::new(), BTreeSet::new(), syntax.nodes());
    for &node in &nodes {
        let (line, text) = (line_of(node), syntax.text_of(node));
        if IMPORTS.contains(&node.kind()) {
            let outside = scopes
                .import(text)
                .into_iter()
                .filter(|path| path.first().is_some_and(|first| !own.modules.contains(first)));
            found.extend(outside.map(|path| Use { path, line, is_import: true }));
            skipped.extend(descendants(node).iter().map(Node::id));
        } else if let Some(binder) = binder(node).filter(|_| NAMES.contains(&node.kind())) {
            // A function's name holds outside it, and a method's only through an object.
            let names_a_function =
                ancestors(node).find(is_function).is_some_and(|function| syntax.name_of(function) == Some(node));
            let scope = ancestors(node).filter(is_function).nth(usize::from(names_a_function));
            let is_a_member = names_a_function
                && !syntax.grammar.is_compiled()
                && ancestors(node).any(|outer| outer.kind().starts_with("class"));
            let bindings = scopes.bound.entry(text).or_default();
            bindings.extend((binder.kind() != "keyword_argument" && !is_a_member).then_some((binder, scope)));
            skipped.insert(node.id());
        } else if node.kind() == "preproc_arg" {
            let code = crate::grade::syntax::code_only(syntax.grammar, text);
            found.extend(parts(&code).into_iter().filter(|word| !own.has(word)).map(|word| Use {
                path: vec![word],
                line,
                is_import: false,
            }));
        } else if let Some(at) =
            text.chars().next_back().and_then(|last| "boxX".find(last)).filter(|_| node.kind() == "format_specifier")
        {
            // `f"{n:08b}"` is `format(n, "08b")`.
            found.extend(["format", ["bin", "oct", "hex", "hex"][at]].map(|name| Use {
                path: vec![name.to_owned()],
                line,
                is_import: false,
            }));
        }
    }
    let is_a_key = |node: &Node<'_>| {
        node.parent().is_some_and(|pair| {
            pair.kind() == "pair" && pair.child_by_field_name("key") == Some(*node) && node.kind() != "identifier"
        })
    };
    let is_assigned = |node: &Node<'_>| {
        node.parent().and_then(|member| Some((member, member.parent()?))).is_some_and(|(member, outer)| {
            outer.kind().starts_with("assignment")
                && outer.child_by_field_name("left") == Some(member)
                && owner(*node).is_some()
        })
    };
    for node in nodes.into_iter().filter(|node| {
        NAMES.contains(&node.kind()) && !skipped.contains(&node.id()) && !is_a_key(node) && !is_assigned(node)
    }) {
        found.extend(scopes.paths(node, 0).into_iter().map(|path| Use { path, line: line_of(node), is_import: false }));
    }
    found.sort_by_key(|own| (own.is_import, own.line));
    found
}
