//! The names that a student's own files define for all of them.

use std::collections::BTreeSet;

use crate::grade::syntax::Syntax;

#[derive(Default)]
pub struct StudentNames {
    /// What can be called by its bare name.
    functions: BTreeSet<String>,
    pub classes: BTreeSet<String>,
    /// The methods that are called on an object.
    pub methods: BTreeSet<String>,
    pub modules: BTreeSet<String>,
}

impl StudentNames {
    pub fn add(&mut self, module: &str, syntax: &Syntax<'_>) {
        for function in syntax.functions() {
            let is_static = function.node.child(0).is_some_and(|first| syntax.text_of(first).contains("static"));
            let is_method = function.class.is_some() && !is_static;
            if is_method {
                self.methods.insert(function.name.to_owned());
            }
            // In Java and C++, one method calls another by its bare name.
            if !is_method || syntax.grammar.is_compiled() {
                self.functions.insert(function.name.to_owned());
            }
        }
        self.classes.extend(syntax.class_names().into_iter().map(str::to_owned));
        self.modules.insert(module.to_owned());
    }

    pub fn defines(&self, name: &str) -> bool {
        self.functions.contains(name) || self.classes.contains(name) || self.methods.contains(name)
    }
}
