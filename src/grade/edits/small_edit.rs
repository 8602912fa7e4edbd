//! One small change, and what a person would say that it is about.

use std::collections::BTreeSet;

use tree_sitter::Node;

use super::nodes::{self, condition_of, is_field};
use super::source_file::SourceFile;
use crate::grade::line_at;
use crate::grade::syntax::{Edit, ancestors};

const COMPARISONS: [&str; 10] = ["<", "<=", ">", ">=", "==", "!=", "===", "!==", "is", "is not"];

/// The kind of thing that an edit changes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Topic {
    Comparison,
    Condition,
    Operator,
    Number,
    Variable,
    Text,
    Position,
    LoopRange,
    ReturnValue,
    Declaration,
    UnsetVariable,
    Branching,
    Semicolon,
    Braces,
    Statement,
    NeedlessStatement,
    MissingStatementAfter,
    MissingStatementBefore,
    Order,
    Indentation,
    PrintForReturn,
}

/// How surely a repair lies at the fault, from the least sure to the most.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Directness {
    /// It may only make up for a fault elsewhere: it adds a statement, takes one out of its branch, does more to a
    /// value as that is returned, or takes two edits.
    MayHideTheFault,
    /// It replaces some code, which may have been as right as the new code is.
    Rewrites,
    MendsASlip,
}

#[derive(Clone, Debug)]
pub struct SmallEdit {
    /// They are all in one file.
    pub edits: Vec<Edit>,
    pub topic: Topic,
    /// The byte of that file at which a person should look.
    pub offset: usize,
    /// A byte on each further line that it changes, or on the line that follows an added statement.
    pub further_offsets: Vec<usize>,
    /// The code before and after, on one line each.
    pub before: String,
    pub after: String,
    /// How likely it is to mend a beginner's program, from 0 to about 5.
    pub weight: f64,
    /// Whether it makes a bug of a kind that beginners write, when it is made in a right program.
    pub is_a_likely_bug: bool,
    /// How surely it lies at the fault, if it repairs a program.
    pub directness: Directness,
}

pub fn one_line(code: &str) -> String {
    code.split_whitespace().collect::<Vec<_>>().join(" ")
}

/// The topic of a change to `node`, by the place where it stands.
fn topic_of_place(node: Node<'_>) -> Option<Topic> {
    for inner in std::iter::once(node).chain(ancestors(node)) {
        let parent = inner.parent()?;
        let is_in_a_heading = !is_field(inner, "body");
        if nodes::is_loop(parent) && parent.kind().contains("for") && is_in_a_heading {
            return Some(Topic::LoopRange);
        }
        if inner.kind() == "return_statement" {
            return Some(Topic::ReturnValue);
        }
        if nodes::is_declaration(inner) {
            return Some(Topic::Declaration);
        }
        if nodes::is_statement(inner) {
            return None;
        }
        if inner.kind() == "slice" || ["subscript", "index", "indices"].iter().any(|field| is_field(inner, field)) {
            return Some(Topic::Position);
        }
        if is_field(inner, "condition") || condition_of(parent) == Some(inner) {
            return Some(Topic::Condition);
        }
    }
    None
}

impl Topic {
    /// The topic of putting something else in the place of `node`.
    pub(super) fn of_replacing(node: Node<'_>, file: &SourceFile<'_>) -> Self {
        let place = topic_of_place(node);
        if COMPARISONS.contains(&file.text_of(node)) {
            Self::Comparison
        } else if let Some(topic @ (Self::LoopRange | Self::Position)) = place {
            topic
        } else if nodes::is_number(node) {
            Self::Number
        } else if nodes::is_text(node) {
            Self::Text
        } else if let Some(topic) = place {
            topic
        } else if !node.is_named() && !file.text_of(node).starts_with(char::is_alphabetic) {
            Self::Operator
        } else {
            Self::Statement
        }
    }
}

impl SmallEdit {
    /// Puts `text` in the place of `node`. An operator or a number is described with the expression around it.
    pub(super) fn replacing(file: &SourceFile<'_>, node: Node<'_>, text: &str, weight: f64) -> Self {
        let is_too_small_to_show = node.child_count() == 0;
        let around =
            node.parent().filter(|parent| is_too_small_to_show && !nodes::is_compound(*parent)).unwrap_or(node);
        let source = file.syntax.text;
        let start = &source[around.start_byte()..node.start_byte()];
        let end = &source[node.end_byte()..around.end_byte()];
        let topic = Topic::of_replacing(node, file);
        let (before, after) = (one_line(file.text_of(around)), one_line(&format!("{start}{text}{end}")));
        let does_more_to_a_result = topic == Topic::ReturnValue && after.starts_with(&before);
        Self {
            edits: vec![file.replacing(node, text)],
            topic,
            offset: node.start_byte(),
            further_offsets: file.text_of(node).match_indices('\n').map(|(at, _)| node.start_byte() + at + 1).collect(),
            before,
            after,
            weight,
            is_a_likely_bug: false,
            directness: if does_more_to_a_result { Directness::MayHideTheFault } else { Directness::MendsASlip },
        }
    }

    /// Makes `edits` to `statement`. `outcome` says in words what becomes of it.
    pub(super) fn of_statement(
        file: &SourceFile<'_>,
        statement: Node<'_>,
        edits: Vec<Edit>,
        (topic, outcome): (Topic, &str),
        weight: f64,
    ) -> Self {
        let before = one_line(file.text_of(statement).lines().next().unwrap_or_default());
        Self {
            edits,
            topic,
            offset: statement.start_byte(),
            further_offsets: Vec::new(),
            before,
            after: format!("({outcome})"),
            weight,
            is_a_likely_bug: false,
            directness: Directness::MendsASlip,
        }
    }

    pub(super) fn dropping(file: &SourceFile<'_>, statement: Node<'_>, weight: f64) -> Self {
        Self::of_statement(
            file,
            statement,
            vec![file.removing(statement)],
            (Topic::NeedlessStatement, "left out"),
            weight,
        )
    }

    /// Adds the statement `text` after `neighbour`.
    pub(super) fn adding_after(file: &SourceFile<'_>, neighbour: Node<'_>, text: &str, weight: f64) -> Self {
        Self {
            edits: vec![file.adding_after(neighbour, text)],
            topic: Topic::MissingStatementAfter,
            offset: neighbour.end_byte() - 1,
            further_offsets: Vec::from_iter(nodes::neighbour(neighbour, 1).map(|next| next.start_byte())),
            before: "(nothing)".to_owned(),
            after: one_line(text),
            weight,
            is_a_likely_bug: false,
            directness: Directness::MayHideTheFault,
        }
    }

    /// Adds the statement `text` before `neighbour`.
    pub(super) fn adding_before(file: &SourceFile<'_>, neighbour: Node<'_>, text: &str, weight: f64) -> Self {
        Self {
            edits: vec![file.adding_before(neighbour, text)],
            topic: Topic::MissingStatementBefore,
            offset: neighbour.start_byte(),
            further_offsets: Vec::new(),
            ..Self::adding_after(file, neighbour, text, weight)
        }
    }

    pub(super) fn about(self, topic: Topic) -> Self {
        Self { topic, ..self }
    }

    pub(super) fn with_likely_bug(self, is_a_likely_bug: bool) -> Self {
        Self { is_a_likely_bug, ..self }
    }

    /// Whether it leaves all the code as it is, and only adds a statement.
    pub fn is_an_addition(&self) -> bool {
        matches!(self.topic, Topic::MissingStatementAfter | Topic::MissingStatementBefore)
    }

    pub fn path(&self) -> &str {
        &self.edits[0].path
    }

    /// The line at which a person should look, from 1, given the `text` of that file.
    pub fn line_in(&self, text: &str) -> usize {
        line_at(text, self.offset)
    }

    /// That line and the further ones, in order.
    pub fn lines_in(&self, text: &str) -> BTreeSet<usize> {
        self.further_offsets.iter().chain([&self.offset]).map(|&offset| line_at(text, offset)).collect()
    }

    /// The same edit, which was made after `first`, with the places to look at as they were before that.
    pub fn placed_before(&self, first: &Self) -> Self {
        let earlier = |offset| if self.path() == first.path() { first.earlier_offset(offset) } else { offset };
        let further_offsets = self.further_offsets.iter().copied().map(earlier).collect();
        Self { offset: earlier(self.offset), further_offsets, ..self.clone() }
    }

    /// Where the byte at `offset` of the edited file was before this edit. New text counts as this edit's own place.
    fn earlier_offset(&self, offset: usize) -> usize {
        let mut changes: Vec<_> =
            self.edits.iter().filter_map(|edit| Some((edit.range.clone()?, edit.text.len()))).collect();
        changes.sort_by_key(|(range, _)| (range.start, range.end));
        let mut earlier = offset;
        for (range, new_length) in changes {
            if earlier >= range.start + new_length {
                earlier = earlier + range.len() - new_length;
            } else if earlier >= range.start {
                return self.offset;
            }
        }
        earlier
    }
}
