//! Finds the tests in a teacher's pytest, unittest or JUnit 5 file.

use std::ops::Range;

use tree_sitter::Node;

use crate::grade::build::language::{Language, LanguageId};
use crate::grade::syntax::{Function, Grammar, Syntax, ancestors, is_class, is_function, line_of};

pub const UNKNOWN_KIND: &str = "a suite is a pytest, unittest or JUnit 5 file";
/// What makes a method of Java a test.
const JUNIT_ANNOTATIONS: [&str; 4] = ["@Test", "@ParameterizedTest", "@RepeatedTest", "api.Test"];
/// What makes a function no test, or one that is not meant to pass.
const EXCLUDING_DECORATORS: [&str; 6] = ["@Disabled", ".skip", "@skip", ".xfail", "expectedFailure", ".fixture"];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Framework {
    Pytest,
    Unittest,
    Junit,
}

#[derive(Clone, Debug)]
pub struct Test {
    /// Its classes and its own name, parted by `::`.
    pub path: String,
    /// Its name as a case: its own, unless another test has that too.
    pub name: String,
    pub bytes: Range<usize>,
    pub lines: Range<usize>,
    is_unittest: bool,
}

/// The framework that `text` is written for, and its tests.
pub fn tests(language: &'static Language, text: &str) -> Result<(Framework, Vec<Test>), String> {
    if !matches!(language.id, LanguageId::Python | LanguageId::Java) {
        return Err(UNKNOWN_KIND.to_owned());
    }
    let syntax = language.parse(text).ok_or(UNKNOWN_KIND)?;
    if let Some(error) = syntax.nodes().into_iter().find(|node| node.is_error() || node.is_missing()) {
        return Err(format!("line {} of the suite has a syntax error", line_of(error)));
    }
    if text.contains("org.junit.Test") {
        return Err("the suite is for JUnit 4; import its names from org.junit.jupiter.api".to_owned());
    }
    let tests: Vec<Test> = syntax.functions().into_iter().filter_map(|function| as_test(&syntax, function)).collect();
    if tests.is_empty() {
        return Err("the suite has no tests".to_owned());
    }
    let framework = if language.id == LanguageId::Java {
        Framework::Junit
    } else if tests.iter().all(|test| test.is_unittest) && !text.contains("import pytest") {
        Framework::Unittest
    } else {
        Framework::Pytest
    };
    Ok((framework, with_unique_names(&tests)?))
}

fn with_unique_names(tests: &[Test]) -> Result<Vec<Test>, String> {
    let mut named = tests.to_vec();
    for test in &mut named {
        if tests.iter().filter(|other| other.path == test.path).count() > 1 {
            return Err(format!("the suite has two tests called {}", test.path));
        }
        if tests.iter().filter(|other| other.name == test.name).count() > 1 {
            test.name = test.path.replace("::", ".");
        }
    }
    Ok(named)
}

fn as_test(syntax: &Syntax<'_>, function: Function<'_>) -> Option<Test> {
    let decorated =
        function.node.parent().filter(|parent| parent.kind() == "decorated_definition").unwrap_or(function.node);
    let before_name = &syntax.text[decorated.start_byte()..syntax.name_of(function.node)?.start_byte()];
    let classes: Vec<Node<'_>> = ancestors(function.node).filter(is_class).collect();
    let base_classes = classes.first().and_then(|class| class.child_by_field_name("superclasses"));
    let is_unittest = base_classes.is_some_and(|bases| syntax.text_of(bases).contains("Test"));

    let is_test = if syntax.grammar == Grammar::Java {
        JUNIT_ANNOTATIONS.iter().any(|annotation| before_name.contains(annotation))
    } else {
        function.name.starts_with("test")
            && (is_unittest || function.class.is_none_or(|class| class.starts_with("Test")))
    };
    let is_excluded = EXCLUDING_DECORATORS.iter().any(|decorator| before_name.contains(decorator));
    let is_nested = ancestors(function.node).any(|outer| is_function(&outer));
    if !is_test || is_excluded || is_nested {
        return None;
    }

    let mut path: Vec<&str> = classes.iter().rev().filter_map(|class| syntax.name_text(*class)).collect();
    path.push(function.name);
    let last_line = decorated.end_position().row + 1;
    Some(Test {
        path: path.join("::"),
        name: function.name.to_owned(),
        bytes: decorated.byte_range(),
        lines: line_of(decorated)..last_line + 1,
        is_unittest,
    })
}
