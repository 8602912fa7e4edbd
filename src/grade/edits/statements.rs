//! The edits of whole statements: one is dropped, moved, indented otherwise, or made to return.

use tree_sitter::Node;

use super::expressions::test_of_length;
use super::nodes::{self, function_around, is_block, neighbour, parts, statements_around, statements_of};
use super::small_edit::{Directness, SmallEdit, Topic};
use super::source_file::SourceFile;
use crate::grade::syntax::{Edit, descendants};

/// A statement is moved out of, or into, at most this many others.
const MOST_LEVELS: usize = 3;
/// The calls that print, and what a call that reads has in its name.
const PRINTERS: [&str; 5] = ["print", "console.log", "System.out.println", "System.out.print", "printf"];
const READERS: [&str; 7] = ["input", "scanf", "cin", "getchar", "Scanner", "nextInt", "nextLine"];

struct Editor<'f, 's> {
    file: &'f SourceFile<'s>,
    found: Vec<SmallEdit>,
}

fn is_in_a_block(statement: Node<'_>) -> bool {
    statement.parent().is_some_and(is_block)
}

/// The statement of a block that holds `statement`, or is it.
fn outermost_in_block(statement: Node<'_>) -> Option<Node<'_>> {
    std::iter::once(statement).chain(statements_around(statement)).find(|holder| is_in_a_block(*holder))
}

impl Editor<'_, '_> {
    fn add(&mut self, statement: Node<'_>, edits: Vec<Edit>, what: (Topic, &str), weight: f64, is_a_likely_bug: bool) {
        self.found
            .push(SmallEdit::of_statement(self.file, statement, edits, what, weight).with_likely_bug(is_a_likely_bug));
    }

    fn drop_statement(&mut self, statement: Node<'_>) {
        let tokens = self.file.tokens(statement);
        if tokens == [";"] {
            // In `if (x); { … }`, it is almost surely the fault.
            let weight = if is_in_a_block(statement) { 1.0 } else { 8.0 };
            let edits = vec![self.file.replacing(statement, "")];
            return self.add(statement, edits, (Topic::Semicolon, "left out"), weight, false);
        }
        if !nodes::is_declaration(statement) && tokens != ["pass"] {
            let is_a_likely_bug = !tokens.iter().any(|token| READERS.contains(token)) && !nodes::is_loop(statement);
            let weight = if nodes::is_compound(statement) { 1.0 } else { 1.4 };
            self.found.push(SmallEdit::dropping(self.file, statement, weight).with_likely_bug(is_a_likely_bug));
        }
    }

    /// In Python, a statement that only changes its block changes its indentation.
    fn topic_of_move(&self, keeps_its_line: bool) -> Topic {
        if self.file.is_python() && keeps_its_line { Topic::Indentation } else { Topic::Order }
    }

    fn move_out(&mut self, statement: Node<'_>) {
        let holders = statements_around(statement).filter(|holder| is_in_a_block(*holder));
        let first_move = self.found.len();
        for (level, holder) in holders.take(MOST_LEVELS).enumerate() {
            let text = self.file.text_indented(statement, self.file.indentation_of(holder));
            let is_last = statement.end_byte() == holder.end_byte();
            let after = vec![self.file.removing(statement), self.file.adding_after(holder, &text)];
            let is_at_the_end = is_last || neighbour(statement, 1).is_none();
            let weight = if is_at_the_end { 2.0 } else { 0.6 };
            let is_a_likely_bug = level == 0 && is_last && neighbour(statement, -1).is_some();
            self.add(
                statement,
                after,
                (self.topic_of_move(is_last), "moved out of its block"),
                weight,
                is_a_likely_bug,
            );
            let before = vec![self.file.adding_before(holder, &text), self.file.removing(statement)];
            let weight = if nodes::is_loop(holder) && neighbour(statement, -1).is_none() { 1.5 } else { 0.4 };
            self.add(statement, before, (Topic::Order, "moved before its block"), weight, false);
        }
        // To take the only step out of a branch is much the same as to add a statement.
        let is_all_of_a_branch = statements_around(statement).next().is_some_and(|holder| !nodes::is_loop(holder))
            && statement.parent().is_some_and(|parent| statements_of(parent).len() == 1);
        for edit in self.found[first_move..].iter_mut().filter(|_| is_all_of_a_branch) {
            edit.directness = Directness::MayHideTheFault;
        }
    }

    fn move_in(&mut self, statement: Node<'_>) {
        if let Some(previous) = neighbour(statement, -1) {
            let blocks = descendants(previous).into_iter().filter(|node| is_block(*node));
            for last in blocks.filter_map(|block| statements_of(block).pop()).take(2 * MOST_LEVELS) {
                let text = self.file.text_indented(statement, self.file.indentation_of(last));
                let edits = vec![self.file.adding_after(last, &text), self.file.removing(statement)];
                let keeps_its_line = last.end_byte() == previous.end_byte();
                let is_a_likely_bug =
                    keeps_its_line && nodes::is_loop(previous) && statements_around(last).next() == Some(previous);
                let what = (self.topic_of_move(keeps_its_line), "moved into the block above");
                self.add(statement, edits, what, if keeps_its_line { 1.6 } else { 0.6 }, is_a_likely_bug);
            }
        }
        let next_body =
            neighbour(statement, 1).and_then(|next| next.child_by_field_name("body")).filter(|body| is_block(*body));
        if let Some(&first) = next_body.map(statements_of).unwrap_or_default().first() {
            let text = self.file.text_indented(statement, self.file.indentation_of(first));
            let edits = vec![self.file.removing(statement), self.file.adding_before(first, &text)];
            self.add(statement, edits, (Topic::Order, "moved into the loop below"), 1.2, false);
        }
    }

    /// Puts braces around `statement` and the body before it, if that has none and the two are indented alike.
    fn add_braces(&mut self, statement: Node<'_>) {
        if self.file.is_python() {
            return;
        }
        let depth = |node: Node<'_>| self.file.indentation_of(node).len();
        let Some(holder) = neighbour(statement, -1).filter(|holder| depth(*holder) < depth(statement)) else { return };
        let is_the_body = |inner: &Node<'_>| {
            nodes::is_statement(*inner) && inner.end_byte() == holder.end_byte() && depth(*inner) == depth(statement)
        };
        if let Some(body) = descendants(holder).into_iter().find(is_the_body) {
            let path = self.file.path;
            let edits =
                vec![Edit::insert(path, body.start_byte(), "{ "), Edit::insert(path, statement.end_byte(), " }")];
            self.add(statement, edits, (Topic::Braces, "put in braces with the statement before it"), 6.0, false);
        }
    }

    fn swap_with_next(&mut self, statement: Node<'_>) {
        let Some(next) = neighbour(statement, 1) else { return };
        let edits = vec![
            self.file.replacing(statement, self.file.text_of(next)),
            self.file.replacing(next, self.file.text_of(statement)),
        ];
        let is_in_a_loop = statements_around(statement).any(nodes::is_loop);
        let swap = SmallEdit::of_statement(
            self.file,
            statement,
            edits,
            (Topic::Order, "swapped with the next statement"),
            1.2,
        );
        self.found.push(SmallEdit { further_offsets: vec![next.start_byte()], ..swap.with_likely_bug(is_in_a_loop) });
    }

    /// Makes an `if` an alternative to the one before it.
    fn join_branches(&mut self, statement: Node<'_>) {
        let follows_an_if = neighbour(statement, -1).is_some_and(|previous| previous.kind() == "if_statement");
        if statement.kind() == "if_statement" && follows_an_if {
            let start = if self.file.is_python() { "el" } else { "else " };
            let edit = Edit::insert(self.file.path, statement.start_byte(), start);
            self.add(statement, vec![edit], (Topic::Branching, "joined to the if before it"), 2.0, false);
        }
    }

    /// Makes an alternative an `if` of its own.
    fn part_branches(&mut self, keyword: Node<'_>) {
        let following = keyword.next_sibling().filter(|next| next.kind() == "if_statement");
        let edit = match (keyword.kind(), following) {
            ("elif", _) => self.file.replacing(keyword, "if"),
            ("else", Some(next)) => Edit::replace(self.file.path, keyword.start_byte()..next.start_byte(), ""),
            _ => return,
        };
        let Some(branch) = following.or(keyword.parent()) else { return };
        self.add(branch, vec![edit], (Topic::Branching, "made an if of its own"), 1.2, true);
        self.take_every_other_case(keyword, branch);
    }

    /// Makes a plain `else` of `branch`, if it is the last alternative.
    fn take_every_other_case(&mut self, keyword: Node<'_>, branch: Node<'_>) {
        let is_last = branch.child_by_field_name("alternative").is_none()
            && branch.next_named_sibling().is_none_or(|next| !next.kind().ends_with("_clause"));
        if let Some(condition) = branch.child_by_field_name("condition").filter(|_| is_last) {
            let edit = Edit::replace(self.file.path, keyword.start_byte()..condition.end_byte(), "else");
            self.add(branch, vec![edit], (Topic::Condition, "made a plain else"), 2.5, false);
        }
    }

    /// Makes the test of `branch` before the loop or the earlier branches, if it only returns and they do not affect it. A
    /// loop that never starts does not come to the test, and an earlier branch may crash where the test would hold.
    fn test_earlier(&mut self, branch: Node<'_>) {
        let outermost_loop = statements_around(branch).filter(|holder| nodes::is_loop(*holder)).last();
        let first_branch = statements_around(branch).find(|holder| is_in_a_block(*holder));
        let (earlier, outcome) = match (outermost_loop, first_branch) {
            (Some(outermost_loop), _) => (outermost_loop, "tested before the loop"),
            (None, Some(first_branch)) if nodes::is_a_later_branch(branch) => (first_branch, "tested first"),
            _ => return,
        };
        let body = nodes::statements_of_branch(branch);
        let (Some(condition), &[exit]) = (nodes::condition_of(branch), &body[..]) else { return };
        let changing = self.file.variables_made_in(earlier);
        let is_steady = self.file.tokens(condition).iter().all(|token| !changing.contains(token));
        if is_steady && exit.kind() == "return_statement" && is_in_a_block(earlier) {
            let of_length = descendants(condition).into_iter().find_map(|part| test_of_length(self.file, part));
            let condition = of_length.unwrap_or_else(|| self.file.text_of(condition).to_owned());
            let exit = self.file.text_of(exit);
            let text = if self.file.is_python() {
                format!("if {condition}: {exit}")
            } else {
                format!("if ({condition}) {exit}")
            };
            self.add(branch, vec![self.file.adding_before(earlier, &text)], (Topic::Order, outcome), 3.0, false);
        }
    }

    /// Sets a variable of Python to 0 before `statement`, if only that makes it and the next statement uses it.
    fn give_first_values(&mut self, statement: Node<'_>) {
        let Some(next) = neighbour(statement, 1).filter(|_| self.file.is_python() && nodes::is_compound(statement))
        else {
            return;
        };
        let scope = function_around(statement).unwrap_or(self.file.syntax.root());
        let earlier: Vec<Node<'_>> =
            descendants(scope).into_iter().filter(|node| node.end_byte() <= statement.start_byte()).collect();
        for variable in self.file.variables_made_in(statement) {
            let is_new = earlier.iter().all(|node| self.file.text_of(*node) != variable);
            if is_new && self.file.tokens(next).contains(&variable) {
                let edit = SmallEdit::adding_before(self.file, statement, &format!("{variable} = 0"), 4.0);
                self.found.push(SmallEdit { directness: Directness::MendsASlip, ..edit.about(Topic::UnsetVariable) });
            }
        }
    }

    fn make_it_return(&mut self, statement: Node<'_>) {
        let (Some(_), "expression_statement", &[expression]) =
            (function_around(statement), statement.kind(), &parts(statement)[..])
        else {
            return;
        };
        let printed = expression.child_by_field_name("arguments").filter(|arguments| {
            PRINTERS.contains(&self.file.syntax.text[expression.start_byte()..arguments.start_byte()].trim())
        });
        let (returned, topic, weight) = match (printed.map(parts), expression.child_by_field_name("right")) {
            (Some(mut arguments), _) => (arguments.pop(), Topic::PrintForReturn, 3.0),
            (None, Some(value)) if nodes::is_assignment(expression) => (Some(value), Topic::PrintForReturn, 0.6),
            (None, _) => (Some(expression), Topic::PrintForReturn, 2.0),
        };
        if let Some(returned) = returned.filter(|_| printed.is_some() || neighbour(statement, 1).is_none()) {
            let text = self.file.statement(&format!("return {}", self.file.text_of(returned)));
            self.found.push(SmallEdit::replacing(self.file, statement, &text, weight).about(topic));
        }
    }

    /// Adds a `return` at the end of a function, or a `break` at the end of a branch in a loop.
    fn add_an_exit(&mut self, last: Node<'_>) {
        let holders: Vec<Node<'_>> = statements_around(last).collect();
        if let ([], Some(function)) = (&holders[..], function_around(last)) {
            for variable in self.file.variables_made_in(function) {
                let text = self.file.statement(&format!("return {variable}"));
                self.found.push(SmallEdit::adding_after(self.file, last, &text, 1.4));
            }
        } else if holders.iter().skip(1).any(|holder| nodes::is_loop(*holder)) {
            self.found.push(SmallEdit::adding_after(self.file, last, &self.file.statement("break"), 1.4));
        }
    }

    fn edit(&mut self, statement: Node<'_>) {
        self.drop_statement(statement);
        self.make_it_return(statement);
        self.move_out(statement);
        if !is_in_a_block(statement) {
            return;
        }
        self.move_in(statement);
        self.add_braces(statement);
        self.swap_with_next(statement);
        self.join_branches(statement);
        self.give_first_values(statement);
        let ends_its_block = ["return_statement", "break_statement", "continue_statement"].contains(&statement.kind());
        if neighbour(statement, 1).is_none() && !ends_its_block {
            self.add_an_exit(statement);
        }
    }
}

/// Every edit of a statement in `file`.
pub fn edits_in(file: &SourceFile<'_>) -> Vec<SmallEdit> {
    let mut editor = Editor { file, found: Vec::new() };
    for node in file.syntax.nodes() {
        if nodes::is_a_branch(node) {
            editor.test_earlier(node);
        }
        let is_in_a_heading = ["initializer", "init", "condition"].iter().any(|field| nodes::is_field(node, field));
        if nodes::is_statement(node) && !is_in_a_heading && outermost_in_block(node).is_some() {
            editor.edit(node);
        } else if !node.is_named() {
            editor.part_branches(node);
        }
    }
    editor.found
}
