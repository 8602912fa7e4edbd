//! Finds out which tests a suite has, and that the suite itself is sound, before anyone is marked by it.

use anyhow::{Result, bail, ensure};
use serde::Deserialize;

use super::outline::Framework;
use super::suite_check::Suite;
use super::test::{Solution, Test, name_all};
use crate::grade::check::context::CheckContext;
use crate::grade::check::harness::{SEPARATOR, Step};
use crate::grade::model::problem::Problem;

/// A test as Python's harness lists it.
#[derive(Deserialize)]
struct Listed {
    path: String,
    class: String,
    line: usize,
    weight: Option<f64>,
    is_meant_to_pass: bool,
    #[serde(default)]
    missing_fixtures: Vec<String>,
}

impl Suite<'_> {
    fn cannot_run(&self, problem: Problem) -> anyhow::Error {
        anyhow::Error::new(problem).context(format!("cannot run {} on the reference", self.file.name))
    }

    fn list_python_tests(&self, context: &mut CheckContext<'_>) -> Result<Vec<Test>> {
        let order = Test::at(if self.solution == Solution::Real { "*" } else { "?" });
        let step = self.steps(context, &[order]).map_err(|problem| self.cannot_run(problem))?.remove(0);
        let name = &self.file.name;
        if let Some(cause) = step.raised().or(step.failure.as_ref().map(|fault| fault.message.as_str())) {
            let is_the_suites = self.solution == Solution::Real || cause.starts_with("NameError");
            let advice =
                if is_the_suites { "" } else { "; if it needs a solution to be loaded, name one as the reference" };
            bail!(
                "nobody is graded, because the suite {name} is broken: {}{advice}",
                cause.replace(SEPARATOR, ", on ")
            );
        }
        let listed: Vec<Listed> = serde_json::from_str(step.report("tests").unwrap_or("[]"))?;
        let mut tests = Vec::new();
        for (turn, test) in listed.into_iter().filter(|test| test.is_meant_to_pass).enumerate() {
            if let Some(fixture) = test.missing_fixtures.first() {
                bail!(
                    "nobody is graded, because the suite {name} is broken: {} needs the fixture {fixture}, and there is none",
                    test.path
                );
            }
            let class_line =
                self.file.text.lines().position(|line| line.trim_start().starts_with(&format!("class {}", test.class)));
            let place = (class_line.filter(|_| !test.class.is_empty()).unwrap_or(test.line), test.line);
            tests.push((place, Test { turn, points: test.weight, ..Test::at(&test.path) }));
        }
        // Reports list the tests as they are written.
        tests.sort_by_key(|(place, _)| *place);
        Ok(tests.into_iter().map(|(_, test)| test).collect())
    }

    /// The steps of all the tests on the solution, with those that JUnit finds besides the listed ones.
    fn steps_on_the_solution(&mut self, context: &mut CheckContext<'_>) -> Result<Vec<Step>> {
        if self.tests.is_empty() {
            self.tests.push(Test::at("?"));
        }
        let steps = self.steps(context, &self.tests).map_err(|problem| self.cannot_run(problem))?;
        let Some(unlisted) = steps.iter().find_map(Step::unlisted_tests) else { return Ok(steps) };
        self.tests.extend(unlisted.split(',').map(Test::at));
        self.steps(context, &self.tests).map_err(|problem| self.cannot_run(problem))
    }

    /// Lists the tests, and gives their steps on the solution if there is one.
    pub(super) fn find_and_run(&mut self, context: &mut CheckContext<'_>) -> Result<Vec<Step>> {
        self.tests = match self.file.outline.framework {
            Framework::Junit => self.file.outline.junit_tests.clone(),
            Framework::Pytest | Framework::Unittest => self.list_python_tests(context)?,
        };
        let may_have_tests = !self.tests.is_empty() || self.file.outline.framework == Framework::Junit;
        let steps = if self.solution == Solution::Real && may_have_tests {
            self.steps_on_the_solution(context)?
        } else {
            Vec::new()
        };
        name_all(&mut self.tests);
        Ok(steps)
    }

    /// Lists the tests. Those that the solution skips are none. A test that it fails would be charged to every student,
    /// so that is an error.
    pub fn discover(&mut self, context: &mut CheckContext<'_>) -> Result<()> {
        let steps = self.find_and_run(context)?;
        if !steps.is_empty() {
            let mut kept = Vec::new();
            for (test, step) in self.tests.iter().zip(steps) {
                let finding = self.judge(test, &step);
                if step.is_skipped() || step.raised().is_some_and(|error| error.starts_with("TestAbortedException")) {
                    self.left_out.push(test.path.clone());
                } else if step.score().is_some() && test.points.is_none() && step.raised().is_none() {
                    kept.push(Test { points: step.score(), ..test.clone() });
                } else {
                    ensure!(finding.is_right(), "the reference fails the test {}: {}", test.name, finding.message());
                    kept.push(test.clone());
                }
            }
            self.tests = kept;
        }
        ensure!(!self.tests.is_empty(), "the suite {} has no tests", self.file.name);
        name_all(&mut self.tests);
        Ok(())
    }
}
