//! Finds recursion in the calls between a student's functions. Any doubt goes in the student's favour: a ban counts
//! only recursion that is certain, and a requirement is met by any that may be at work.

use std::collections::BTreeSet;

use tree_sitter::Node;

use crate::grade::syntax::{Function, Syntax, ancestors, line_of};

const CALLS: [&str; 3] = ["call", "call_expression", "method_invocation"];

/// A line, in the file of this number.
#[derive(Clone, Copy)]
pub struct SourcePlace {
    pub file: usize,
    pub line: usize,
}

/// The first call that is certain to lead back to its own function.
pub fn first_certain(files: &[Syntax<'_>]) -> Option<SourcePlace> {
    let mut graph = CallGraph::of(files);
    graph.calls.retain(|call| call.is_certain);
    graph.calls.iter().find(|call| graph.leads_back(call)).map(|call| call.place)
}

/// Whether a function that the program may reach may lead back to itself. `teachers_names` are those that the
/// teacher's code uses.
pub fn may_be_at_work(files: &[Syntax<'_>], teachers_names: &[String]) -> bool {
    let graph = CallGraph::of(files);
    let starts = (0..graph.functions.len()).filter(|&function| graph.is_a_start(function, files, teachers_names));
    let at_work = graph.reached_from(starts.collect());
    graph.calls.iter().any(|call| call.caller.is_some_and(|caller| at_work.contains(&caller)) && graph.leads_back(call))
}

/// A call of one of the student's functions. Functions go by their numbers in the graph.
struct FunctionCall {
    /// It is `None` for a call at the top level.
    caller: Option<usize>,
    callee: usize,
    place: SourcePlace,
    /// Whether it cannot be a call of another function that only shares the name.
    is_certain: bool,
}

struct CallGraph<'s> {
    functions: Vec<Function<'s>>,
    calls: Vec<FunctionCall>,
}

impl<'s> CallGraph<'s> {
    fn of(files: &'s [Syntax<'_>]) -> Self {
        let mut graph = Self { functions: files.iter().flat_map(Syntax::functions).collect(), calls: Vec::new() };
        for (file, syntax) in files.iter().enumerate() {
            for call in syntax.nodes().into_iter().filter(|node| CALLS.contains(&node.kind())) {
                graph.add_call(file, syntax, call);
            }
        }
        graph
    }

    /// Adds a call of each function that `call` could mean.
    fn add_call(&mut self, file: usize, syntax: &Syntax<'_>, call: Node<'_>) {
        let Some(arguments) = call.child_by_field_name("arguments") else { return };
        let called = syntax.text[call.start_byte()..arguments.start_byte()].trim_end();
        let called = called.replace("->", ".").replace("::", ".");
        let (receiver, name) = called.rsplit_once('.').unwrap_or(("", &called));
        if receiver == "super" {
            return;
        }
        let caller =
            ancestors(call).find_map(|outer| self.functions.iter().position(|function| function.node == outer));
        let namesakes: Vec<(usize, &Function<'_>)> =
            self.functions.iter().enumerate().filter(|(_, function)| function.name == name).collect();
        // Java and C++ tell functions of one name apart by their parameters.
        let is_overloaded = namesakes.len() > 1 && syntax.grammar.is_compiled();

        for &(callee, function) in &namesakes {
            let is_own_receiver = ["", "self", "this", "Self"].contains(&receiver) || function.class == Some(receiver);
            let can_be_meant = if receiver.is_empty() {
                function.class.is_none() || syntax.grammar.is_compiled()
            } else {
                is_own_receiver || function.class.is_some()
            };
            if !can_be_meant || (is_overloaded && parameter_count(function) != item_count(call, "arguments")) {
                continue;
            }
            // Only the types of the arguments could tell a call of itself from a call of such an overload.
            let may_mean_an_overload = is_overloaded
                && caller == Some(callee)
                && namesakes.iter().any(|(_, other)| {
                    other.node != function.node && item_count(other.node, "parameters") == parameter_count(function)
                });
            let place = SourcePlace { file, line: line_of(call) };
            let is_certain = is_own_receiver && !may_mean_an_overload;
            self.calls.push(FunctionCall { caller, callee, place, is_certain });
        }
    }

    /// The functions in `reached`, and all that they lead to.
    fn reached_from(&self, mut reached: BTreeSet<usize>) -> BTreeSet<usize> {
        let mut unvisited = Vec::from_iter(reached.iter().copied());
        while let Some(caller) = unvisited.pop() {
            for call in self.calls.iter().filter(|call| call.caller == Some(caller)) {
                if reached.insert(call.callee) {
                    unvisited.push(call.callee);
                }
            }
        }
        reached
    }

    fn leads_back(&self, call: &FunctionCall) -> bool {
        call.caller.is_some_and(|caller| self.reached_from([call.callee].into()).contains(&caller))
    }

    /// Whether the function may be called by something other than the student's functions.
    fn is_a_start(&self, number: usize, files: &[Syntax<'_>], teachers_names: &[String]) -> bool {
        let Function { name, class, .. } = self.functions[number];
        let is_called_by_the_language = name == "main" || name.starts_with("__") || class == Some(name);
        is_called_by_the_language
            || teachers_names.iter().any(|used| used == name)
            || self.calls.iter().any(|call| call.caller.is_none() && call.callee == number)
            || self.is_handed_on(number, files)
    }

    /// A function that is handed to another, as to `map`, is named more often than it is defined and called.
    fn is_handed_on(&self, number: usize, files: &[Syntax<'_>]) -> bool {
        let name = self.functions[number].name;
        let mut mentions = 0;
        for syntax in files {
            let leaves = syntax.nodes().into_iter().filter(|node| node.child_count() == 0);
            mentions += leaves.filter(|&leaf| syntax.text_of(leaf) == name).count();
        }
        mentions > 1 + self.calls.iter().filter(|call| call.callee == number).count()
    }
}

/// The length of the list in this `field` of `node`, without its comments.
fn item_count(node: Node<'_>, field: &str) -> Option<usize> {
    let list = node.child_by_field_name(field)?;
    Some(list.named_children(&mut list.walk()).filter(|item| !item.is_extra()).count())
}

fn parameter_count(function: &Function<'_>) -> Option<usize> {
    item_count(function.node, "parameters")
        .or_else(|| item_count(function.node.child_by_field_name("declarator")?, "parameters"))
}
