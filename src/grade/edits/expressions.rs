//! The edits within one statement: another operator, number or variable, a bound moved by one, a part left out.

use tree_sitter::Node;

use super::nodes::{self, children, condition_of, function_around, is_field, parts};
use super::small_edit::{SmallEdit, Topic};
use super::source_file::{SourceFile, introduces_a_variable, may_be_a_variable};
use crate::grade::syntax::{Edit, Grammar, ancestors, descendants, line_of};

/// The weight of the edit that beginners most often need at a place, and that of the others there.
const LIKELY: f64 = 2.5;
const POSSIBLE: f64 = 1.2;
const UNLIKELY: f64 = 0.6;

/// What may have been meant by an operator or a name, the likeliest first.
fn alternatives(token: &str, is_python: bool) -> &'static [&'static str] {
    match token {
        "<" => &["<=", ">", ">=", "=="],
        "<=" => &["<", ">=", "==", ">"],
        ">" => &[">=", "<", "<=", "=="],
        ">=" => &[">", "<=", "==", "<"],
        "==" => &["!=", "<=", ">="],
        "!=" => &["==", "<", ">"],
        "===" => &["!==", "<=", ">="],
        "!==" => &["===", "<", ">"],
        "is" => &["=="],
        "is not" => &["!="],
        "in" => &["not in"],
        "not in" => &["in"],
        "and" => &["or"],
        "or" => &["and"],
        "&&" => &["||"],
        "||" => &["&&"],
        "&" | "|" if !is_python => &["&&", "||"],
        "^" if is_python => &["**"],
        "+" => &["-", "*"],
        "-" => &["+"],
        "*" if is_python => &["+", "/", "**"],
        "*" => &["+", "/"],
        "**" => &["*"],
        "/" if is_python => &["//", "*", "%"],
        "/" => &["*", "%"],
        "//" => &["/", "%"],
        "%" if is_python => &["//"],
        "%" => &["/"],
        "+=" => &["=", "-=", "*="],
        "-=" => &["+=", "="],
        "*=" => &["+=", "="],
        "/=" if is_python => &["//="],
        "//=" => &["/="],
        "=" => &["+="],
        "++" => &["--"],
        "--" => &["++"],
        "True" => &["False"],
        "False" => &["True"],
        "true" => &["false"],
        "false" => &["true"],
        "min" => &["max"],
        "max" => &["min"],
        "int" if is_python => &["float", "round"],
        "float" if is_python => &["int"],
        "round" if is_python => &["int"],
        _ => &[],
    }
}

/// `len(x) == 0`, if `comparison` is `x == []` or `x == ()`. In Python, an empty list is not equal to an empty tuple.
pub(super) fn test_of_length(file: &SourceFile<'_>, comparison: Node<'_>) -> Option<String> {
    let [left, sign, right] = children(comparison)[..] else { return None };
    let [left, sign, right] = [left, sign, right].map(|node| file.text_of(node));
    (["==", "!="].contains(&sign) && ["[]", "()"].contains(&right)).then(|| format!("len({left}) {sign} 0"))
}

struct Editor<'f, 's> {
    file: &'f SourceFile<'s>,
    found: Vec<SmallEdit>,
}

impl Editor<'_, '_> {
    fn add(&mut self, node: Node<'_>, text: &str, weight: f64, is_a_likely_bug: bool) {
        self.found.push(SmallEdit::replacing(self.file, node, text, weight).with_likely_bug(is_a_likely_bug));
    }

    fn swap_token(&mut self, node: Node<'_>) {
        let token = self.file.text_of(node);
        for (rank, other) in alternatives(token, self.file.is_python()).iter().enumerate() {
            let is_likely = rank == 0 && token != "=";
            self.add(node, other, if is_likely { LIKELY } else { POSSIBLE }, is_likely);
        }
    }

    fn edit_operation(&mut self, operation: Node<'_>) {
        let [left, operator, right] = children(operation)[..] else { return self.swap_operators_of_chain(operation) };
        self.swap_token(operator);
        let [left_text, operator_text, right_text] = [left, operator, right].map(|node| self.file.text_of(node));
        if ["and", "or", "&&", "||"].contains(&operator_text) {
            self.add(operation, left_text, POSSIBLE, false);
            self.add(operation, right_text, POSSIBLE, false);
            self.compare_each_constant(operation, operator_text);
            // The part then no longer counts.
            let neutral = self.truth(["and", "&&"].contains(&operator_text));
            for side in [left, right] {
                self.add(side, neutral, 0.0, true);
            }
        } else if ["+", "-", "*", "/", "%", "//"].contains(&operator_text) {
            self.add(operation, left_text, if right_text == "1" { LIKELY } else { UNLIKELY }, right_text == "1");
            self.drop_brackets(left);
            self.drop_brackets(right);
        }
        if ["-", "/", "%", "//"].contains(&operator_text) || operator_text == "+" && self.file.is_python() {
            self.add(operation, &format!("{right_text} {operator_text} {left_text}"), UNLIKELY, false);
        }
        if (operator_text, right_text) == ("<=", "0") {
            // Beginners forget the negative numbers.
            self.add(operator, "==", 0.0, true);
        }
        if let Some(test) = test_of_length(self.file, operation) {
            self.add(operation, &test, 2.0 * LIKELY, false);
        }
        if operator_text == "/" && self.file.syntax.grammar.is_compiled() {
            self.add(operation, &format!("1.0 * {left_text} / {right_text}"), LIKELY, false);
        }
        // In `a / 2 * b`, the brackets around the divisor may be missing.
        if let ("*", [dividend, sign, divisor]) = (operator_text, &children(left)[..])
            && self.file.text_of(*sign) == "/"
        {
            let [dividend, divisor] = [dividend, divisor].map(|node| self.file.text_of(*node));
            self.add(operation, &format!("{dividend} / ({divisor} * {right_text})"), LIKELY, false);
        }
        // In `a + b / 2`, the brackets around the sum may be missing.
        if let ("+" | "-", [inner_left, inner_operator, inner_right]) = (operator_text, &children(right)[..])
            && nodes::is_operation(right)
        {
            let [first, sign, second] = [inner_left, inner_operator, inner_right].map(|node| self.file.text_of(*node));
            self.add(operation, &format!("({left_text} {operator_text} {first}) {sign} {second}"), POSSIBLE, false);
        }
    }

    /// Makes `x == 1 or x == 2` of `x == 1 or 2`, where `joiner` is the `or`.
    fn compare_each_constant(&mut self, operation: Node<'_>, joiner: &str) {
        let mut constants = Vec::new();
        let mut first = operation;
        while let [left, sign, right] = children(first)[..] {
            let sign = self.file.text_of(sign);
            if ["==", "!=", "===", "!=="].contains(&sign) && !constants.is_empty() {
                let compared = self.file.text_of(left);
                let others = constants.iter().rev().map(|constant| format!(" {joiner} {compared} {sign} {constant}"));
                let text = format!("{}{}", self.file.text_of(first), others.collect::<String>());
                return self.add(operation, &text, 2.0 * LIKELY, false);
            }
            if sign != joiner || descendants(right).into_iter().any(may_be_a_variable) {
                return;
            }
            constants.push(self.file.text_of(right));
            first = left;
        }
    }

    /// Leaves out the brackets of an `operand`, if it is an operation in brackets.
    fn drop_brackets(&mut self, operand: Node<'_>) {
        if let ("parenthesized_expression", &[inner]) = (operand.kind(), &parts(operand)[..])
            && nodes::is_operation(inner)
        {
            self.add(operand, self.file.text_of(inner), UNLIKELY, true);
        }
    }

    /// Python's `a < b < c` is one node.
    fn swap_operators_of_chain(&mut self, chain: Node<'_>) {
        for operator in children(chain).into_iter().filter(|child| !child.is_named()) {
            self.swap_token(operator);
        }
    }

    fn truth(&self, value: bool) -> &'static str {
        let [no, yes] = match self.file.syntax.grammar {
            Grammar::Python => ["False", "True"],
            Grammar::C => ["0", "1"],
            _ => ["false", "true"],
        };
        if value { yes } else { no }
    }

    fn edit_condition(&mut self, holder: Node<'_>, condition: Node<'_>) {
        let text = self.file.text_of(condition);
        let negated = if self.file.is_python() { format!("not ({text})") } else { format!("!({text})") };
        self.add(condition, &negated, UNLIKELY, false);
        if !nodes::is_loop(holder) {
            self.add(condition, self.truth(false), 0.0, true);
        }
        if let [_, sign, _] = children(condition)[..]
            && self.file.text_of(sign) == "="
        {
            self.add(sign, "==", 2.0 * LIKELY, false);
        }
        // A beginner who forgets ties forgets them throughout a condition.
        let strict = self.strict_signs_in(condition);
        if strict.len() > 1 {
            let mut with_ties = text.to_owned();
            for sign in strict.iter().rev() {
                with_ties.insert(sign.end_byte() - condition.start_byte(), '=');
            }
            self.found.push(SmallEdit::replacing(self.file, condition, &with_ties, LIKELY).about(Topic::Comparison));
        }
    }

    /// Each `<` and `>` that compares two values in `condition`.
    fn strict_signs_in<'t>(&self, condition: Node<'t>) -> Vec<Node<'t>> {
        let mut signs = descendants(condition);
        signs.retain(|node| {
            ["<", ">"].contains(&self.file.text_of(*node)) && node.parent().is_some_and(nodes::is_operation)
        });
        signs
    }

    /// Allows for ties in every branch of an `if` that has several.
    fn allow_ties_in_all_branches(&mut self, statement: Node<'_>) {
        let conditions = nodes::branches_of(statement).into_iter().filter_map(condition_of);
        let signs: Vec<Node<'_>> = conditions.flat_map(|condition| self.strict_signs_in(condition)).collect();
        let Some(&first) = signs.first() else { return };
        if signs.iter().any(|sign| line_of(*sign) != line_of(first)) {
            self.found.push(SmallEdit {
                edits: signs.iter().map(|sign| Edit::insert(self.file.path, sign.end_byte(), "=")).collect(),
                further_offsets: signs.iter().map(Node::start_byte).collect(),
                before: "< and > in every branch".to_owned(),
                after: "<= and >=".to_owned(),
                ..SmallEdit::replacing(self.file, first, "", 2.0 * LIKELY)
            });
        }
    }

    fn edit_number(&mut self, node: Node<'_>) {
        let text = self.file.text_of(node);
        if let Ok(whole) = text.parse::<i32>().map(i64::from) {
            let below = if whole > 0 { (whole - 1).to_string() } else { "(-1)".to_owned() };
            self.add(node, &(whole + 1).to_string(), 2.0, true);
            self.add(node, &below, if whole > 0 { 2.0 } else { POSSIBLE }, whole > 0);
            if whole > 2 {
                self.add(node, "0", UNLIKELY, false);
                self.add(node, "1", UNLIKELY, false);
            }
        } else if let Ok(real) = text.parse::<f64>() {
            self.add(node, &format!("{:?}", real + 1.0), UNLIKELY, true);
            if real.fract() == 0.0 {
                self.add(node, &real.to_string(), UNLIKELY, true);
            }
        }
    }

    /// Whether `node` says where a loop stops, which item is taken, or which position is returned.
    fn is_a_bound(&self, node: Node<'_>) -> bool {
        let Some(parent) = node.parent().filter(|_| node.is_named() && !nodes::is_number(node)) else { return false };
        let callee = parent.parent().and_then(|call| call.child_by_field_name("function"));
        let is_compared = nodes::is_operation(parent)
            && children(parent)
                .get(1)
                .is_some_and(|sign| ["<", "<=", ">", ">=", "=="].contains(&self.file.text_of(*sign)))
            && children(parent).last() == Some(&node);
        parent.kind() == "argument_list" && callee.is_some_and(|callee| self.file.text_of(callee) == "range")
            || ["slice", "subscript_argument_list", "return_statement"].contains(&parent.kind())
            || node.kind() != "slice" && (is_field(node, "subscript") || is_field(node, "index"))
            || is_compared
    }

    fn move_bound(&mut self, node: Node<'_>) {
        let text = self.file.text_of(node);
        let is_in_a_loops_heading = Topic::of_replacing(node, self.file) == Topic::LoopRange;
        for sign in ["+", "-"] {
            let weight = if is_in_a_loops_heading { 2.0 } else { 1.0 };
            self.add(node, &format!("{text} {sign} 1"), weight, is_in_a_loops_heading);
        }
    }

    fn swap_variable(&mut self, node: Node<'_>) {
        let name = self.file.text_of(node);
        let variables = self.file.variables_in(function_around(node));
        let is_declared_here = introduces_a_variable(node) && !node.parent().is_some_and(nodes::is_assignment);
        // A name that nothing makes may be a slip for one that something does.
        let is_unknown =
            !variables.contains(name) && !self.file.syntax.grammar.is_compiled() && !is_field(node, "object");
        if is_declared_here || name == "self" || !variables.contains(name) && !is_unknown {
            return;
        }
        let unread = self.file.unread_variables_in(function_around(node));
        let next = variables.iter().find(|other| **other > name).or(variables.first()).copied();
        for other in variables.iter().filter(|other| **other != name) {
            let is_alike = is_unknown && strsim::jaro(name, other) > 0.7;
            // A variable that is set and never read was most likely meant to be read somewhere.
            let reads_an_unread_one = !introduces_a_variable(node) && unread.contains(other);
            let weight = if is_alike || reads_an_unread_one { 2.0 * LIKELY } else { 1.0 };
            let is_a_likely_bug = Some(*other) == next && !introduces_a_variable(node) && !is_unknown;
            let edit = SmallEdit::replacing(self.file, node, other, weight);
            self.found.push(edit.about(Topic::Variable).with_likely_bug(is_a_likely_bug));
            if is_alike {
                self.rename_where_made(node, other);
            }
        }
    }

    /// Gives the name of `unknown` to the variable `known`, at the place that first makes it.
    fn rename_where_made(&mut self, unknown: Node<'_>, known: &str) {
        let scope = function_around(unknown).unwrap_or(self.file.syntax.root());
        let makes_it = |node: &Node<'_>| introduces_a_variable(*node) && self.file.text_of(*node) == known;
        if let Some(made) = descendants(scope).into_iter().find(makes_it) {
            let edit = SmallEdit::replacing(self.file, made, self.file.text_of(unknown), LIKELY);
            self.found.push(edit.about(Topic::Variable));
        }
    }

    fn edit_call(&mut self, call: Node<'_>) {
        if let Some(name) = call.child_by_field_name("function").or(call.child_by_field_name("name")) {
            self.swap_token(name);
        }
        let Some(arguments) = call.child_by_field_name("arguments") else { return };
        match parts(arguments)[..] {
            [first, second] if !nodes::is_text(first) => {
                self.add(
                    arguments,
                    &format!("({}, {})", self.file.text_of(second), self.file.text_of(first)),
                    UNLIKELY,
                    false,
                );
            }
            [only] if !nodes::is_text(only) => {
                let is_abs = self.file.text_of(call).split('(').next().is_some_and(|name| name.ends_with("abs"));
                self.add(call, &format!("({})", self.file.text_of(only)), UNLIKELY, is_abs);
            }
            [] => self.drop_change_of_text(call),
            _ => {}
        }
    }

    /// Leaves out a call such as `.lower()`, which only some inputs need.
    fn drop_change_of_text(&mut self, call: Node<'_>) {
        let text = self.file.text_of(call);
        let endings =
            [".lower()", ".upper()", ".strip()", ".casefold()", ".toLowerCase()", ".toUpperCase()", ".trim()"];
        if let Some(rest) = endings.iter().find_map(|ending| text.strip_suffix(ending)) {
            self.add(call, rest, UNLIKELY, true);
        }
    }

    /// Whether the variable that is `declared` is read in or assigned first, in a block that holds all its later uses.
    fn is_set_at_once(&self, declared: Node<'_>) -> bool {
        let mut uses = descendants(function_around(declared).unwrap_or(self.file.syntax.root()));
        uses.retain(|node| {
            node.start_byte() > declared.start_byte() && self.file.text_of(*node) == self.file.text_of(declared)
        });
        let (Some(&first), Some(last)) = (uses.first(), uses.last()) else { return true };
        let code_before = self.file.syntax.text[..first.start_byte()].trim_end();
        let is_set = code_before.ends_with('&')
            || code_before.ends_with(">>")
            || is_field(first, "left") && first.next_sibling().is_some_and(|sign| sign.kind() == "=");
        let block = nodes::statements_around(first).next().and_then(|statement| statement.parent());
        is_set && block.is_some_and(|block| last.end_byte() <= block.end_byte())
    }

    fn edit_declaration(&mut self, declaration: Node<'_>) {
        let declarators: Vec<_> = declaration.children_by_field_name("declarator", &mut declaration.walk()).collect();
        for unset in declarators.into_iter().filter(|declarator| declarator.kind() == "identifier") {
            let weight = if self.is_set_at_once(unset) { UNLIKELY } else { 2.0 * LIKELY };
            self.add(unset, &format!("{} = 0", self.file.text_of(unset)), weight, false);
            self.add(unset, &format!("{} = 1", self.file.text_of(unset)), weight, false);
        }
        let Some(kind) = declaration.child_by_field_name("type") else { return };
        let others: &[&str] = match self.file.text_of(kind) {
            "int" => &["double", "long"],
            "float" => &["double"],
            "char" => &["int"],
            _ => &[],
        };
        for other in others {
            self.add(kind, other, 1.0, false);
        }
    }

    fn edit(&mut self, node: Node<'_>) {
        if nodes::is_operation(node) {
            self.edit_operation(node);
        } else if nodes::is_assignment(node) || node.kind() == "update_expression" {
            self.swap_operators_of_chain(node);
        } else if nodes::is_number(node) {
            self.edit_number(node);
        } else if nodes::is_call(node) {
            self.edit_call(node);
        } else if nodes::is_declaration(node) {
            self.edit_declaration(node);
        } else if ["true", "false"].contains(&node.kind()) {
            self.swap_token(node);
        } else if node.kind() == "attribute" && !is_field(node, "function") && !is_field(node, "left") {
            // The brackets of a call may be missing.
            self.add(node, &format!("{}()", self.file.text_of(node)), LIKELY, false);
        } else if node.kind() == "if_statement" && !nodes::is_a_later_branch(node) {
            self.allow_ties_in_all_branches(node);
        } else if may_be_a_variable(node) {
            self.swap_variable(node);
        } else if let ("not_operator" | "unary_operator" | "unary_expression", [_, operand]) =
            (node.kind(), &children(node)[..])
        {
            self.add(node, self.file.text_of(*operand), POSSIBLE, true);
        }
        if let Some(condition) = condition_of(node) {
            self.edit_condition(node, condition);
        }
        if self.is_a_bound(node) {
            self.move_bound(node);
        }
    }
}

/// Whether `node` is a part of what a program does, and not of an import, a type or a function's heading.
fn is_code(node: Node<'_>) -> bool {
    let mut holders = std::iter::once(node).chain(ancestors(node));
    let deciding = holders.find(|holder| {
        nodes::is_statement(*holder)
            || nodes::is_named_function(*holder)
            || ["type", "field_declaration"].contains(&holder.kind())
    });
    deciding.is_some_and(|holder| nodes::is_statement(holder) || holder.kind() == "field_declaration")
}

/// Every edit of an expression in `file`.
pub fn edits_in(file: &SourceFile<'_>) -> Vec<SmallEdit> {
    let mut editor = Editor { file, found: Vec::new() };
    for node in file.syntax.nodes().into_iter().filter(|node| node.is_named() && is_code(*node)) {
        editor.edit(node);
    }
    editor.found
}
