//! One test of a suite.

use std::ops::Range;

#[derive(Clone, Debug, Default)]
pub struct Test {
    /// Its classes and its own name, parted by `::`.
    pub path: String,
    /// Its name as a case: its own, unless another test has that too.
    pub name: String,
    /// Where it is written in the suite, as far as that is known.
    pub bytes: Range<usize>,
    pub lines: Range<usize>,
    /// What Gradescope's `@weight` or `@partial_credit` says that it is worth.
    pub points: Option<f64>,
    /// Its place in the order in which the framework runs the tests.
    pub turn: usize,
}

impl Test {
    pub fn at(path: &str) -> Self {
        Self { path: path.to_owned(), ..Self::default() }
    }

    fn own_name(&self) -> &str {
        self.path.rsplit("::").next().unwrap_or_default()
    }
}

/// Gives each of `tests` its name as a case.
pub fn name_all(tests: &mut [Test]) {
    let own_names: Vec<String> = tests.iter().map(|test| test.own_name().to_owned()).collect();
    for (test, own_name) in tests.iter_mut().zip(&own_names) {
        let is_shared = own_names.iter().filter(|other| *other == own_name).count() > 1;
        test.name = if is_shared { test.path.replace("::", ".") } else { own_name.clone() };
    }
}

/// What a suite is tried on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Solution {
    /// The teacher's reference.
    Real,
    /// An empty file, for which the harness makes up whatever the suite imports.
    StandIn,
}
