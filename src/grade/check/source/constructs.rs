//! Finds loops, global variables and recursion in a syntax tree.

use std::collections::BTreeSet;

use tree_sitter::Node;

use crate::grade::syntax::{Function, Syntax, ancestors, descendants, is_function, line_of};

const FOR: [&str; 6] = [
    "for_statement",
    "for_in_clause",
    "for_in_statement",
    "enhanced_for_statement",
    "for_range_loop",
    "for_expression",
];
const WHILE: [&str; 4] = ["while_statement", "do_statement", "while_expression", "loop_expression"];
const CALLS: [&str; 3] = ["call", "call_expression", "method_invocation"];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Construct {
    Recursion,
    Loop,
    For,
    While,
    Global,
}

/// A line of one of the files, by their numbers.
pub type Place = (usize, usize);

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
        ["recursion", "a loop", "a for loop", "a while loop", "a global variable"][self as usize]
    }

    /// Where it is first used, unless it is recursion.
    pub fn find(self, syntax: &Syntax<'_>) -> Option<usize> {
        let is_it = |node: &Node<'_>| match self {
            Self::Loop => FOR.contains(&node.kind()) || WHILE.contains(&node.kind()),
            Self::For => FOR.contains(&node.kind()),
            Self::While => WHILE.contains(&node.kind()),
            Self::Global => is_global(syntax, *node),
            Self::Recursion => false,
        };
        syntax.nodes().into_iter().find(is_it).map(line_of)
    }
}

/// Whether `node` makes a variable that every function can change. A constant is none.
fn is_global(syntax: &Syntax<'_>, node: Node<'_>) -> bool {
    let says = |word: &str| {
        let head = syntax.text_of(node).split(['=', '{']).next().unwrap_or_default();
        head.split(|c: char| !c.is_alphanumeric() && c != '_').any(|own| own == word)
    };
    let is_at_the_top = || node.parent().is_some_and(|parent| parent.parent().is_none());
    let is_changed = |name: Node<'_>| {
        let changes = |change: &Node<'_>| {
            let target = change.child_by_field_name("left").or(change.child_by_field_name("argument"));
            (change.kind().contains("assignment") || change.kind() == "update_expression")
                && target.is_some_and(|target| syntax.text_of(target) == syntax.text_of(name))
                && ancestors(*change).any(|outer| is_function(&outer))
        };
        syntax.nodes().iter().any(changes)
    };
    match node.kind() {
        "global_statement" => true,
        "declaration" => {
            is_at_the_top()
                && !says("const")
                && !says("constexpr")
                && !says("extern")
                && !descendants(node).iter().any(|inner| inner.kind() == "function_declarator")
        }
        "field_declaration" => {
            syntax.grammar == crate::grade::syntax::Grammar::Java && says("static") && !says("final")
        }
        "static_item" => says("mut"),
        "lexical_declaration" | "variable_declaration" => {
            is_at_the_top()
                && node
                    .named_children(&mut node.walk())
                    .filter_map(|own| own.child_by_field_name("name"))
                    .any(is_changed)
        }
        _ => false,
    }
}

/// One function's call of another of the student's.
struct Edge {
    from: Option<usize>,
    to: usize,
    place: Place,
    /// Whether it is not on some other object, whose method may only share the name.
    is_sure: bool,
}

fn count(node: Node<'_>, field: &str) -> Option<usize> {
    let list = node.child_by_field_name(field)?;
    Some(list.named_children(&mut list.walk()).filter(|own| !own.is_extra()).count())
}

fn edges(files: &[Syntax<'_>], functions: &[Function<'_>]) -> Vec<Edge> {
    let mut edges = Vec::new();
    for (file, syntax) in files.iter().enumerate() {
        for call in syntax.nodes().into_iter().filter(|node| CALLS.contains(&node.kind())) {
            let Some(arguments) = call.child_by_field_name("arguments") else { continue };
            let callee =
                syntax.text[call.start_byte()..arguments.start_byte()].trim_end().replace("->", ".").replace("::", ".");
            let (receiver, name) = callee.rsplit_once('.').unwrap_or(("", &callee));
            let from = ancestors(call).find_map(|outer| functions.iter().position(|function| function.node == outer));
            for (to, function) in functions.iter().enumerate().filter(|(_, function)| function.name == name) {
                // Java and C++ tell functions of one name apart by their parameters.
                let parameters = count(function.node, "parameters")
                    .or_else(|| count(function.node.child_by_field_name("declarator")?, "parameters"));
                let has_namesakes =
                    functions.iter().filter(|other| other.name == name).count() > 1 && syntax.grammar.is_compiled();
                let is_sure = ["", "self", "this", "Self"].contains(&receiver) || function.class == Some(receiver);
                let is_reached = if receiver.is_empty() {
                    function.class.is_none() || syntax.grammar.is_compiled()
                } else {
                    is_sure || function.class.is_some()
                };
                if is_reached && receiver != "super" && !(has_namesakes && parameters != count(call, "arguments")) {
                    edges.push(Edge {
                        from,
                        to,
                        place: (file, line_of(call)),
                        is_sure: is_sure
                            && !(has_namesakes
                                && from == Some(to)
                                && functions.iter().any(|other| {
                                    other.name == name
                                        && other.node != function.node
                                        && count(other.node, "parameters") == parameters
                                })),
                    });
                }
            }
        }
    }
    edges
}

/// The first call that leads back to its own function. With `is_called`, which says what the teacher's code calls,
/// the search is for recursion that may be at work; without, for any that is sure.
pub fn recursion(files: &[Syntax<'_>], is_called: Option<&dyn Fn(&str) -> bool>) -> Option<Place> {
    let functions: Vec<Function<'_>> = files.iter().flat_map(Syntax::functions).collect();
    let mut edges = edges(files, &functions);
    edges.retain(|edge| edge.is_sure || is_called.is_some());
    let reached = |starts: BTreeSet<usize>| {
        let mut all = starts;
        while let Some(edge) =
            edges.iter().find(|edge| edge.from.is_some_and(|from| all.contains(&from)) && !all.contains(&edge.to))
        {
            all.insert(edge.to);
        }
        all
    };
    // A function that is handed to another, as to `map`, is named more often than it is defined and called.
    let is_handed_on = |at: usize| {
        let name = functions[at].name;
        let named = files.iter().flat_map(|syntax| {
            syntax.nodes().into_iter().filter(move |node| node.child_count() == 0 && syntax.text_of(*node) == name)
        });
        named.count() > 1 + edges.iter().filter(|edge| edge.to == at).count()
    };
    let is_a_start = |at: &usize| {
        let name = functions[*at].name;
        is_called.is_none_or(|is_called| {
            name == "main"
                || name.starts_with("__")
                || functions[*at].class == Some(name)
                || is_called(name)
                || is_handed_on(*at)
        }) || edges.iter().any(|edge| edge.from.is_none() && edge.to == *at)
    };
    let at_work = reached((0..functions.len()).filter(is_a_start).collect());
    let leads_back = |edge: &&Edge| {
        edge.from.is_some_and(|from| at_work.contains(&from) && reached([edge.to].into()).contains(&from))
    };
    edges.iter().find(leads_back).map(|edge| edge.place)
}
