//! The edits that would turn a student's function into a right one, whose variables have been given the student's names.

use std::collections::BTreeSet;

use tree_sitter::Node;

use super::likeness::likeness;
use super::nodes::{self, children, is_block, is_compound, line_count, statements_of};
use super::renaming::Routine;
use super::small_edit::SmallEdit;
use super::source_file::{SourceFile, may_be_a_variable};
use crate::grade::syntax::descendants;

/// A change to more lines than this is no small edit.
const MOST_LINES: usize = 3;
/// A difference that no small edit makes counts as this many.
const SIZE_OF_A_LARGE_DIFFERENCE: usize = 3;

#[derive(Default)]
pub struct Differences {
    pub edits: Vec<SmallEdit>,
    large_count: usize,
}

impl Differences {
    /// How far apart the two functions are, in edits.
    pub fn distance(&self) -> usize {
        self.edits.len() + SIZE_OF_A_LARGE_DIFFERENCE * self.large_count
    }
}

/// One step in lining two lists of statements up.
enum Step {
    Pair,
    OnlyOwn,
    OnlyRight,
}

pub struct Comparison<'c, 's, 'r> {
    own: &'c SourceFile<'s>,
    right: &'c SourceFile<'r>,
    /// The names in the right program that mean nothing in the student's.
    foreign_names: BTreeSet<&'r str>,
    own_has_a_comprehension: bool,
}

impl<'c, 's, 'r> Comparison<'c, 's, 'r> {
    pub fn new(own: &Routine<'c, 's>, right: &Routine<'c, 'r>) -> Self {
        let mut foreign_names = right.variables();
        foreign_names.extend(
            right.file.syntax.functions().iter().filter_map(|function| right.file.syntax.name_text(function.node)),
        );
        let (own_variables, own_functions) = (own.variables(), own.file.syntax.defined_names());
        foreign_names.retain(|name| !own_variables.contains(name) && !own_functions.contains(name));
        let own_has_a_comprehension = own.nodes().into_iter().any(nodes::is_comprehension);
        Self { own: own.file, right: right.file, foreign_names, own_has_a_comprehension }
    }

    /// Whether `node` of the right program is small, and would have a meaning in the student's.
    pub fn can_borrow(&self, node: Node<'_>) -> bool {
        let brings_along =
            if is_compound(node) || node.kind().contains("comprehension") || node.kind() == "return_statement" {
                self.right.variables_made_in(node)
            } else {
                BTreeSet::new()
            };
        let is_foreign = |inner: Node<'_>| {
            let name = self.right.text_of(inner);
            inner.kind() == "identifier"
                && (may_be_a_variable(inner) || nodes::is_field(inner, "function"))
                && self.foreign_names.contains(name)
                && !brings_along.contains(name)
        };
        // A whole loop is a solution of its own, and says nothing of the student's slip.
        let is_a_new_loop =
            |inner: Node<'_>| nodes::is_loop(inner) || nodes::is_comprehension(inner) && !self.own_has_a_comprehension;
        line_count(node) <= MOST_LINES
            && !descendants(node).into_iter().any(|inner| is_foreign(inner) || is_a_new_loop(inner))
    }

    pub fn borrowed_text(&self, node: Node<'_>, beside: Node<'_>) -> String {
        self.right.text_indented(node, self.own.indentation_of(beside))
    }

    fn replace(&self, own: Node<'_>, right: Node<'_>, found: &mut Differences) {
        if line_count(own) <= MOST_LINES && self.can_borrow(right) && !is_block(right) {
            found.edits.push(SmallEdit::borrowing(self.own, own, &self.borrowed_text(right, own), 0.0));
        } else {
            found.large_count += 1;
        }
    }

    /// What it costs to take two statements for each other. To leave both out costs 2.
    fn cost_of_pair(&self, own: Node<'_>, right: Node<'_>) -> f64 {
        let (own_tokens, right_tokens) = (self.own.tokens(own), self.right.tokens(right));
        if own_tokens == right_tokens {
            return 0.0;
        }
        let shared = likeness(&own_tokens.into_iter().collect(), &right_tokens.into_iter().collect());
        let least = if own.kind() == right.kind() {
            0.3
        } else if is_compound(own) || is_compound(right) {
            1.5
        } else {
            0.8
        };
        least + 1.0 - shared
    }

    /// The cheapest way to line `own` up with `right`.
    fn line_up(&self, own: &[Node<'_>], right: &[Node<'_>]) -> Vec<Step> {
        let pair_costs: Vec<Vec<f64>> =
            own.iter().map(|&one| right.iter().map(|&other| self.cost_of_pair(one, other)).collect()).collect();
        // `rest[a][b]` is the cost of lining up what follows the first `a` and the first `b` statements.
        let mut rest = vec![vec![0.0; right.len() + 1]; own.len() + 1];
        let best_step = |rest: &[Vec<f64>], a: usize, b: usize| {
            let pair = (a < own.len() && b < right.len()).then(|| (pair_costs[a][b] + rest[a + 1][b + 1], Step::Pair));
            let only_own = (a < own.len()).then(|| (1.0 + rest[a + 1][b], Step::OnlyOwn));
            let only_right = (b < right.len()).then(|| (1.0 + rest[a][b + 1], Step::OnlyRight));
            [pair, only_own, only_right].into_iter().flatten().min_by(|(one, _), (other, _)| one.total_cmp(other))
        };
        for a in (0..=own.len()).rev() {
            for b in (0..=right.len()).rev() {
                rest[a][b] = best_step(&rest, a, b).map_or(0.0, |(cost, _)| cost);
            }
        }
        let (mut a, mut b, mut steps) = (0, 0, Vec::new());
        while let Some((_, step)) = best_step(&rest, a, b) {
            a += usize::from(!matches!(step, Step::OnlyRight));
            b += usize::from(!matches!(step, Step::OnlyOwn));
            steps.push(step);
        }
        steps
    }

    /// Adds `right` between the first `position` of `own` and the rest.
    fn insert(&self, own: &[Node<'_>], position: usize, right: Node<'_>, found: &mut Differences) {
        let beside = own.get(position.saturating_sub(1)).filter(|beside| beside.parent().is_some_and(is_block));
        // A `return` before the end of a block would only shut the student's code out.
        let shuts_code_out = right.kind() == "return_statement" && position < own.len();
        match beside.filter(|_| self.can_borrow(right) && !shuts_code_out) {
            Some(&beside) => {
                let add = if position == 0 { SmallEdit::adding_before } else { SmallEdit::adding_after };
                found.edits.push(add(self.own, beside, &self.borrowed_text(right, beside), 0.0));
            }
            None => found.large_count += 1,
        }
    }

    fn compare_statements(&self, own: &[Node<'_>], right: &[Node<'_>], found: &mut Differences) {
        let (mut a, mut b) = (0, 0);
        for step in self.line_up(own, right) {
            match step {
                Step::Pair => self.compare(own[a], right[b], found),
                Step::OnlyOwn if line_count(own[a]) > MOST_LINES => found.large_count += 1,
                Step::OnlyOwn => found.edits.push(SmallEdit::dropping(self.own, own[a], 0.0)),
                Step::OnlyRight => self.insert(own, a, right[b], found),
            }
            a += usize::from(!matches!(step, Step::OnlyRight));
            b += usize::from(!matches!(step, Step::OnlyOwn));
        }
    }

    /// Compares two statements of one kind, of which one has more branches.
    fn compare_branches(&self, own: Node<'_>, right: Node<'_>, found: &mut Differences) {
        let (own_children, right_children) = (children(own), children(right));
        let shared = own_children.len().min(right_children.len());
        for (&one, &other) in own_children.iter().zip(&right_children) {
            self.compare(one, other, found);
        }
        match (&own_children[shared..], &right_children[shared..]) {
            ([], &[branch]) if self.can_borrow(branch) && branch.kind().ends_with("_clause") => {
                found.edits.push(SmallEdit::adding_after(self.own, own, &self.borrowed_text(branch, own), 0.0));
            }
            (&[branch], []) if line_count(branch) <= MOST_LINES => {
                found.edits.push(SmallEdit::replacing(self.own, branch, "", 0.0))
            }
            _ => found.large_count += 1,
        }
    }

    fn compare(&self, own: Node<'_>, right: Node<'_>, found: &mut Differences) {
        if is_block(own) || is_block(right) {
            return self.compare_statements(&statements_of(own), &statements_of(right), found);
        }
        let is_alike = own.kind() == right.kind();
        if is_alike && is_compound(own) && children(own).len() != children(right).len() {
            return self.compare_branches(own, right, found);
        }
        if !is_compound(own) && self.own.tokens(own) == self.right.tokens(right) {
            return;
        }
        let (own_children, right_children) = (children(own), children(right));
        if !is_alike || own_children.len() != right_children.len() || own_children.is_empty() || nodes::is_text(own) {
            return self.replace(own, right, found);
        }
        let mut within = Differences::default();
        for (one, other) in own_children.into_iter().zip(right_children) {
            self.compare(one, other, &mut within);
        }
        // Several changes to one expression or one simple statement are one edit.
        if is_compound(own) || within.distance() == 1 {
            found.edits.extend(within.edits);
            found.large_count += within.large_count;
        } else {
            self.replace(own, right, found);
        }
    }

    pub fn differences(&self, own: &Routine<'_, '_>, right: &Routine<'_, '_>) -> Differences {
        let mut found = Differences::default();
        self.compare(own.body, right.body, &mut found);
        found
    }
}
