//! What the source of a suite shows: its framework, its classes, and a first list of a JUnit file's tests.

use std::sync::LazyLock;

use regex::Regex;
use tree_sitter::Node;

use super::test::{Test, name_all};
use crate::grade::build::language::{Language, LanguageId};
use crate::grade::regex;
use crate::grade::syntax::{Function, Syntax, ancestors, is_class, is_function, line_of};

pub const UNKNOWN_KIND: &str = "a suite is a pytest, unittest or JUnit 5 file";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Framework {
    Pytest,
    Unittest,
    Junit,
}

#[derive(Clone, Debug)]
pub struct Outline {
    pub framework: Framework,
    /// The classes that lie in no other, in order.
    pub classes: Vec<String>,
    /// Every method of a JUnit file that could be a test.
    pub junit_tests: Vec<Test>,
}

/// The names of the classes that `node` lies in, the outermost first.
fn classes_around<'s>(syntax: &Syntax<'s>, node: Node<'_>) -> Vec<&'s str> {
    let mut names: Vec<&str> = ancestors(node).filter(is_class).filter_map(|class| syntax.name_text(class)).collect();
    names.reverse();
    names
}

/// What stands before the body of a class or a function.
fn heading<'s>(syntax: &Syntax<'s>, node: Node<'_>) -> &'s str {
    let end = node.child_by_field_name("body").map_or(node.end_byte(), |body| body.start_byte());
    &syntax.text[node.start_byte()..end]
}

fn python_framework(syntax: &Syntax<'_>) -> Framework {
    let has_bare_test = syntax.functions().iter().any(|function| {
        function.name.starts_with("test")
            && function.class.is_none()
            && !ancestors(function.node).any(|outer| is_function(&outer))
    });
    // A class such as `TestShared` with no base is pytest's, unless another class inherits its tests.
    let has_bare_class = regex(r"(?m)^class (Test\w*)(?:\(\w*object\)|\(\))?:")
        .captures_iter(syntax.text)
        .any(|class| !regex(&format!(r"(?m)^class \w+\([^)]*\b{}\b", &class[1])).is_match(syntax.text));
    let imports_pytest = regex(r"(?m)^\s*(?:import|from) pytest\b").is_match(syntax.text);
    if syntax.text.contains("unittest")
        && syntax.text.contains("TestCase")
        && !has_bare_test
        && !has_bare_class
        && !imports_pytest
    {
        Framework::Unittest
    } else {
        Framework::Pytest
    }
}

/// A test that is written twice would vanish without a word, since the second takes the place of the first.
fn check_no_test_is_written_twice(
    syntax: &Syntax<'_>,
    is_a_test: impl Fn(&Function<'_>) -> bool,
) -> Result<(), String> {
    let mut paths = Vec::new();
    for function in syntax.functions().iter().filter(|function| is_a_test(function)) {
        let path = [classes_around(syntax, function.node), vec![function.name]].concat().join("::");
        if paths.contains(&path) && !ancestors(function.node).any(|outer| is_function(&outer)) {
            return Err(format!("the suite has two tests called {path}"));
        }
        paths.push(path);
    }
    Ok(())
}

fn is_a_junit_test(syntax: &Syntax<'_>, function: &Function<'_>) -> bool {
    static ANNOTATION: LazyLock<Regex> =
        LazyLock::new(|| regex(r"@(?:[\w.]+\.)?(?:Test|ParameterizedTest|RepeatedTest|TestFactory|TestTemplate)\b"));
    ANNOTATION.is_match(heading(syntax, function.node))
}

/// `class`, and then the classes and interfaces of the same file that it inherits from.
fn lineage<'t>(syntax: &'t Syntax<'_>, class: Node<'t>) -> Vec<Node<'t>> {
    let mut lineage = vec![class];
    let mut next = 0;
    while let Some(&child) = lineage.get(next) {
        let parents = heading(syntax, child).split(|c: char| !c.is_alphanumeric() && c != '_');
        let parents: Vec<&str> = parents.skip_while(|word| !["extends", "implements"].contains(word)).collect();
        for other in syntax.nodes().into_iter().filter(is_class) {
            if syntax.name_text(other).is_some_and(|name| parents.contains(&name)) && !lineage.contains(&other) {
                lineage.push(other);
            }
        }
        next += 1;
    }
    lineage
}

fn junit_tests(syntax: &Syntax<'_>) -> Vec<Test> {
    let mut functions = syntax.functions();
    functions.retain(|function| is_a_junit_test(syntax, function));
    let is_never_run = regex(r"\b(?:abstract|interface)\b");
    let mut tests: Vec<Test> = Vec::new();
    for class in
        syntax.nodes().into_iter().filter(|node| is_class(node) && !is_never_run.is_match(heading(syntax, *node)))
    {
        let class_path = [classes_around(syntax, class), Vec::from_iter(syntax.name_text(class))].concat().join("::");
        for owner in lineage(syntax, class) {
            for function in functions.iter().filter(|function| ancestors(function.node).find(is_class) == Some(owner)) {
                let path = format!("{class_path}::{}", function.name);
                if tests.iter().all(|test| test.path != path) {
                    let lines = line_of(function.node)..function.node.end_position().row + 2;
                    tests.push(Test { bytes: function.node.byte_range(), lines, ..Test::at(&path) });
                }
            }
        }
    }
    name_all(&mut tests);
    tests
}

impl Outline {
    pub fn read(language: &'static Language, text: &str) -> Result<Self, String> {
        if !matches!(language.id, LanguageId::Python | LanguageId::Java) {
            return Err(UNKNOWN_KIND.to_owned());
        }
        let syntax = language.parse(text).ok_or(UNKNOWN_KIND)?;
        if let Some(error) = syntax.nodes().into_iter().find(|node| node.is_error() || node.is_missing()) {
            return Err(format!("line {} of the suite has a syntax error", line_of(error)));
        }
        let outermost =
            syntax.nodes().into_iter().filter(|node| is_class(node) && classes_around(&syntax, *node).is_empty());
        let classes = outermost.filter_map(|class| syntax.name_text(class)).map(str::to_owned).collect();
        if language.id == LanguageId::Python {
            check_no_test_is_written_twice(&syntax, |function| function.name.starts_with("test"))?;
            return Ok(Self { framework: python_framework(&syntax), classes, junit_tests: Vec::new() });
        }
        if text.contains("org.junit.Test") {
            return Err("the suite is for JUnit 4; import its names from org.junit.jupiter.api".to_owned());
        }
        check_no_test_is_written_twice(&syntax, |function| is_a_junit_test(&syntax, function))?;
        Ok(Self { framework: Framework::Junit, classes, junit_tests: junit_tests(&syntax) })
    }
}
