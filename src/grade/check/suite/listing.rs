//! Finds the tests in a teacher's pytest, unittest or JUnit 5 file.

use std::ops::Range;

use crate::grade::build::language::Language;
use crate::grade::syntax::{Function, Syntax, ancestors, is_class, is_function, line_of};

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

fn test(syntax: &Syntax<'_>, function: Function<'_>) -> Option<Test> {
    let classes: Vec<_> = ancestors(function.node).filter(is_class).collect();
    let whole =
        function.node.parent().filter(|parent| parent.kind() == "decorated_definition").unwrap_or(function.node);
    let head = &syntax.text[whole.start_byte()..syntax.name_of(function.node)?.start_byte()];
    let bases = classes.first().and_then(|class| class.child_by_field_name("superclasses"));
    let is_unittest = bases.is_some_and(|bases| syntax.text_of(bases).contains("Test"));
    let is_test = match syntax.grammar {
        crate::grade::syntax::Grammar::Java => {
            ["@Test", "@ParameterizedTest", "@RepeatedTest", "api.Test"].iter().any(|mark| head.contains(mark))
        }
        _ => {
            function.name.starts_with("test")
                && (is_unittest || function.class.is_none_or(|class| class.starts_with("Test")))
        }
    };
    let is_off =
        ["@Disabled", ".skip", "@skip", ".xfail", "expectedFailure", ".fixture"].iter().any(|mark| head.contains(mark));
    let names = classes.iter().rev().filter_map(|class| syntax.name_of(*class)).map(|name| syntax.text_of(name));
    (is_test && !is_off && !ancestors(function.node).any(|outer| is_function(&outer))).then(|| Test {
        path: names.chain([function.name]).collect::<Vec<_>>().join("::"),
        name: function.name.to_owned(),
        bytes: whole.byte_range(),
        lines: line_of(whole)..whole.end_position().row + 2,
        is_unittest,
    })
}

pub fn tests(language: &'static Language, text: &str) -> Result<(Framework, Vec<Test>), String> {
    let syntax = language.parse(text).filter(|_| ["python", "java"].contains(&language.name));
    let syntax = syntax.ok_or("a suite is a pytest, unittest or JUnit 5 file")?;
    if let Some(error) = syntax.nodes().into_iter().find(|node| node.is_error() || node.is_missing()) {
        return Err(format!("line {} of the suite has a syntax error", line_of(error)));
    } else if text.contains("org.junit.Test") {
        return Err("the suite is for JUnit 4; import its names from org.junit.jupiter.api".to_owned());
    }
    let mut tests: Vec<Test> = syntax.functions().into_iter().filter_map(|function| test(&syntax, function)).collect();
    let all = tests.clone();
    if let Some(twice) = all.iter().find(|test| all.iter().filter(|other| other.path == test.path).count() > 1) {
        return Err(format!("the suite has two tests called {}", twice.path));
    }
    for test in tests.iter_mut().filter(|test| all.iter().filter(|other| other.name == test.name).count() > 1) {
        test.name = test.path.replace("::", ".");
    }
    let framework = match language.name {
        "java" => Framework::Junit,
        _ if tests.iter().all(|test| test.is_unittest) && !text.contains("import pytest") => Framework::Unittest,
        _ => Framework::Pytest,
    };
    if tests.is_empty() { Err("the suite has no tests".to_owned()) } else { Ok((framework, tests)) }
}
