//! What each name in one file stands for.

use std::collections::BTreeMap;

use tree_sitter::Node;

use super::name_nodes::{is_name, last_name_of, owner_of};
use super::name_paths::{NamePath, member_of, name_parts, unknown_value};
use super::student_names::StudentNames;
use crate::grade::syntax::{Syntax, ancestors, is_function};

/// The words of an import that are no part of what it names.
const IMPORT_KEYWORDS: [&str; 8] = ["import", "from", "static", "using", "namespace", "use", "include", "h"];
/// How far owners and variables are followed, which could otherwise go round in a circle.
const MOST_STEPS: usize = 8;

/// One place where the student gives a name a meaning.
struct Binding<'s> {
    binder: Node<'s>,
    /// The function in which it holds, unless that is the whole file.
    scope: Option<Node<'s>>,
}

impl<'s> Binding<'s> {
    fn holds_at(&self, name: Node<'s>) -> bool {
        // In `sorted = sorted`, the one on the right is not yet the student's.
        let is_its_value = ["assignment", "default_parameter"].contains(&self.binder.kind())
            && ancestors(name).any(|outer| outer == self.binder);
        !is_its_value && self.scope.is_none_or(|scope| ancestors(name).any(|outer| outer == scope))
    }
}

pub struct Scopes<'s> {
    syntax: &'s Syntax<'s>,
    student: &'s StudentNames,
    bindings: BTreeMap<&'s str, Vec<Binding<'s>>>,
    /// What each imported name stands for.
    aliases: BTreeMap<String, NamePath>,
    /// The modules from which every name was imported.
    opened_modules: Vec<NamePath>,
}

impl<'s> Scopes<'s> {
    pub fn new(syntax: &'s Syntax<'s>, student: &'s StudentNames) -> Self {
        Self { syntax, student, bindings: BTreeMap::new(), aliases: BTreeMap::new(), opened_modules: Vec::new() }
    }

    /// Notes what an import makes known, and returns the paths that it names.
    pub fn add_import(&mut self, statement: &str) -> Vec<NamePath> {
        let (module, items) = split_import(statement);
        let is_include = statement.starts_with('#');
        let mut paths = Vec::new();
        for item in items.split(',') {
            let (name, alias) = item.split_once(" as ").unwrap_or((item, ""));
            let alias = imported_words(alias).pop();
            let path = [imported_words(module), imported_words(name)].concat();
            if (name.contains('*') && alias.is_none()) || name.contains("namespace") {
                self.opened_modules.push(path.clone());
            } else if !is_include && let Some(local_name) = alias.or(path.last().cloned()) {
                self.aliases.insert(local_name, path.clone());
            }
            paths.push(path);
        }
        paths
    }

    /// Notes that `binder` gives `name` a meaning.
    pub fn add_binding(&mut self, name: Node<'s>, binder: Node<'s>) {
        let mut functions = ancestors(name).filter(is_function).peekable();
        // A function's name holds outside it, and in a script a method's name holds only through an object.
        let names_a_function = functions.next_if(|&function| self.syntax.name_of(function) == Some(name)).is_some();
        let needs_an_object = names_a_function
            && !self.syntax.grammar.is_compiled()
            && ancestors(name).any(|outer| outer.kind().starts_with("class"));
        if binder.kind() != "keyword_argument" && !needs_an_object {
            let binding = Binding { binder, scope: functions.next() };
            self.bindings.entry(self.syntax.text_of(name)).or_default().push(binding);
        }
    }

    /// Every path that `node` could stand for. There is none if it is the student's own.
    pub fn paths(&self, node: Node<'s>) -> Vec<NamePath> {
        self.paths_after(node, 0)
    }

    fn paths_after(&self, node: Node<'s>, steps: usize) -> Vec<NamePath> {
        let name = last_name_of(node);
        if !is_name(name) || steps > MOST_STEPS {
            return vec![unknown_value()];
        }
        match owner_of(name) {
            Some(owner) => self.member_paths(owner, self.syntax.text_of(name), steps),
            None => self.bare_name_paths(name),
        }
    }

    fn member_paths(&self, owner: Node<'s>, member: &str, steps: usize) -> Vec<NamePath> {
        if self.is_students_owner(owner) {
            return Vec::new();
        }
        let mut owner_paths = self.paths_after(owner, steps + 1);
        let is_a_value = owner_paths.first().is_none_or(|path| path[0].is_empty());
        if is_a_value && self.student.methods.contains(member) {
            return Vec::new();
        }
        if owner_paths.is_empty()
            && let Some(binder) = self.binder_in_force(owner)
        {
            owner_paths = self.variable_paths(binder, steps);
        }
        if is_a_value {
            owner_paths.push(unknown_value());
        }
        owner_paths.iter().map(|path| member_of(path, member)).collect()
    }

    /// Whether all members of `owner` are the student's.
    fn is_students_owner(&self, owner: Node<'s>) -> bool {
        let text = self.syntax.text_of(owner);
        ["self", "this"].contains(&text)
            || self.student.classes.contains(text)
            || (self.student.modules.contains(text) && self.binder_in_force(owner).is_none())
    }

    /// A variable stands for its declared type, and for the name that was assigned to it.
    fn variable_paths(&self, binder: Node<'s>, steps: usize) -> Vec<NamePath> {
        let mut paths = Vec::new();
        if let Some(declaration) = binder.parent()
            && let Some(declared_type) = binder.child_by_field_name("type").or(declaration.child_by_field_name("type"))
        {
            let without_generics = self.syntax.text_of(declared_type).split('<').next().unwrap_or_default();
            paths.push(name_parts(without_generics));
        }
        if let Some(value) = binder.child_by_field_name("right").or(binder.child_by_field_name("value")) {
            paths.extend(self.paths_after(value, steps + 1));
        }
        paths
    }

    fn bare_name_paths(&self, name: Node<'s>) -> Vec<NamePath> {
        let text = self.syntax.text_of(name);
        let is_defined = self.student.defines(text);
        if self.binder_in_force(name).is_some() || (is_defined && self.syntax.grammar.is_compiled()) {
            return Vec::new();
        }
        if let Some(path) = self.aliases.get(text) {
            let is_from_students_module = path.first().is_none_or(|module| self.student.modules.contains(module));
            return if is_from_students_module { Vec::new() } else { vec![path.clone()] };
        }
        if is_defined && self.opened_modules.iter().flatten().any(|module| self.student.modules.contains(module)) {
            return Vec::new();
        }
        let mut paths = vec![vec![text.to_owned()]];
        paths.extend(self.opened_modules.iter().map(|module| member_of(module, text)));
        paths
    }

    fn binder_in_force(&self, name: Node<'s>) -> Option<Node<'s>> {
        let bindings = self.bindings.get(self.syntax.text_of(name))?;
        bindings.iter().rfind(|binding| binding.holds_at(name)).map(|binding| binding.binder)
    }
}

/// The module that a statement imports from, which may be empty, and the list of what it imports.
fn split_import(statement: &str) -> (&str, &str) {
    if statement.starts_with("from")
        && let Some((module, items)) = statement.split_once(" import")
    {
        return (module, items);
    }
    match statement.rsplit_once(" from ") {
        Some((items, module)) => (module, items),
        None => ("", statement),
    }
}

fn imported_words(text: &str) -> NamePath {
    let mut words = name_parts(text);
    words.retain(|word| !IMPORT_KEYWORDS.contains(&word.as_str()));
    words
}
