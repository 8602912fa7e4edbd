//! Gives the variables of a right program the names that a student has for them.

use std::collections::{BTreeMap, BTreeSet};

use tree_sitter::Node;

use super::likeness::{Phrases, likeness, phrases_without_names};
use super::nodes::{self, function_around, statements_of};
use super::source_file::{SourceFile, introduces_a_variable, may_be_a_variable};
use crate::grade::syntax::{Edit, Files, apply, descendants};

/// A function, or the statements of a script that are in none.
pub struct Routine<'f, 's> {
    pub file: &'f SourceFile<'s>,
    pub function: Option<Node<'f>>,
    pub body: Node<'f>,
}

impl<'f, 's> Routine<'f, 's> {
    pub fn all_in(file: &'f SourceFile<'s>) -> Vec<Self> {
        let functions = file.syntax.nodes().into_iter().filter(|node| nodes::is_named_function(*node));
        let mut all: Vec<Self> = functions
            .filter_map(|node| Some(Self { file, function: Some(node), body: node.child_by_field_name("body")? }))
            .collect();
        let root = file.syntax.root();
        if !file.syntax.grammar.is_compiled() && !statements_of(root).is_empty() {
            all.push(Self { file, function: None, body: root });
        }
        all
    }

    pub fn name(&self) -> Option<&'s str> {
        self.file.syntax.name_text(self.function?)
    }

    pub fn variables(&self) -> BTreeSet<&'s str> {
        self.file.variables_in(self.function)
    }

    /// Its nodes, with those of its heading.
    pub fn nodes(&self) -> Vec<Node<'f>> {
        match self.function {
            Some(function) => descendants(function),
            None => statements_of(self.body).into_iter().flat_map(descendants).collect(),
        }
    }

    pub fn code(&self) -> String {
        let statements = statements_of(self.body).into_iter();
        let lines = statements
            .map(|statement| format!("{}{}", self.file.indentation_of(statement), self.file.text_of(statement)));
        lines.collect::<Vec<_>>().join("\n")
    }

    pub fn phrases(&self) -> Phrases {
        phrases_without_names(&self.code(), &self.variables())
    }

    /// Each place where it names one of its variables.
    fn uses(&self) -> Vec<Node<'f>> {
        let variables = self.variables();
        let is_a_use = |node: &Node<'_>| may_be_a_variable(*node) && variables.contains(self.file.text_of(*node));
        self.nodes().into_iter().filter(is_a_use).collect()
    }

    fn parameters(&self) -> Vec<&'s str> {
        let is_a_parameter = |node: &Node<'_>| {
            node.start_byte() < self.body.start_byte()
                && introduces_a_variable(*node)
                && function_around(*node) == self.function
        };
        self.nodes().into_iter().filter(is_a_parameter).map(|node| self.file.text_of(node)).collect()
    }

    /// For each variable, the ways in which it is used: what stands around it, and how many times that has come before.
    fn roles(&self) -> BTreeMap<&'s str, BTreeSet<(String, usize)>> {
        let variables = self.variables();
        let mut roles: BTreeMap<&str, BTreeSet<(String, usize)>> = BTreeMap::new();
        for node in self.uses() {
            let Some(parent) = node.parent() else { continue };
            let [previous, next] =
                [node.prev_sibling(), node.next_sibling()].map(|sibling| sibling.map_or("", |sibling| sibling.kind()));
            let holder = parent.parent().filter(|holder| !nodes::is_compound(*holder)).unwrap_or(parent);
            let mut around = if nodes::is_compound(holder) { Vec::new() } else { self.file.tokens(holder) };
            around.retain(|token| !variables.contains(token) && !token.starts_with('"'));
            let near = format!("{} {previous} {next}", parent.kind());
            let wide = format!("{near} {} {}", around.concat(), parent.prev_named_sibling().is_some());
            let known = roles.entry(self.file.text_of(node)).or_default();
            for role in [near, wide] {
                let count = known.iter().filter(|(other, _)| *other == role).count();
                known.insert((role, count));
            }
        }
        roles
    }

    /// The variable of `student` that each of its own stands for, as far as one can be found.
    fn counterparts<'o>(&self, student: &Routine<'_, 'o>) -> BTreeMap<&'s str, &'o str> {
        let (own_parameters, students_parameters) = (self.parameters(), student.parameters());
        let students_roles = student.roles();
        let mut pairs = Vec::new();
        for (own_position, (own, own_roles)) in self.roles().into_iter().enumerate() {
            for (position, (&other, other_roles)) in students_roles.iter().enumerate() {
                let place = own_parameters.iter().position(|name| *name == own);
                let is_the_same_parameter =
                    place.is_some() && place == students_parameters.iter().position(|name| *name == other);
                let fit = likeness(&own_roles, other_roles)
                    + 2.0 * f64::from(is_the_same_parameter)
                    + 0.3 * f64::from(own == other)
                    + 0.05 * f64::from(own_position == position);
                pairs.push((fit, own, other));
            }
        }
        pairs.sort_by(|(one, ..), (other, ..)| other.total_cmp(one));
        let mut counterparts = BTreeMap::new();
        for (_, own, other) in pairs {
            if !counterparts.contains_key(own) && !counterparts.values().any(|taken| *taken == other) {
                counterparts.insert(own, other);
            }
        }
        counterparts
    }

    /// The text of its file, with its variables named as `student` names them. The others get names that it lacks.
    pub fn file_renamed_for(&self, student: &Routine<'_, '_>) -> String {
        let counterparts = self.counterparts(student);
        let students_variables = student.variables();
        let mut edits: Vec<Edit> = Vec::new();
        for node in self.uses() {
            let name = self.file.text_of(node);
            match counterparts.get(name) {
                Some(counterpart) => edits.push(self.file.replacing(node, *counterpart)),
                None if students_variables.contains(name) => edits.push(self.file.replacing(node, format!("{name}_2"))),
                None => {}
            }
        }
        let path = self.file.path;
        apply(&Files::single(path, self.file.syntax.text), &edits).source.remove(path).unwrap_or_default()
    }
}
