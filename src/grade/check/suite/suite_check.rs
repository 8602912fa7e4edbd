//! Runs the tests of a suite, and says how each went.

use std::time::Duration;

use super::outline::Framework;
use super::test::{Solution, Test};
use super::test_file::{BuiltSuite, TestFile};
use crate::grade::check::context::CheckContext;
use crate::grade::check::harness::{self, SEPARATOR, Step, Subject};
use crate::grade::check::interface::Check;
use crate::grade::judge::finding::{Finding, Item, SHOWN_BYTES, keep_little_evidence};
use crate::grade::model::confinement::Limits;
use crate::grade::model::outcome::{Fault, Outcome};
use crate::grade::model::problem::Problem;
use crate::grade::model::results::{Evidence, Verdict};
use crate::grade::model::settings::Settings;
use crate::grade::model::visible;

/// What pytest or JUnit takes to start is not the student's time.
const FRAMEWORK_START_TIME: Duration = Duration::from_secs(2);

pub struct Suite<'a> {
    pub file: &'a TestFile,
    pub solution: Solution,
    pub tests: Vec<Test>,
    /// The paths of the tests that the solution skips.
    pub left_out: Vec<String>,
    /// For each test, its weight in `assignment.toml`.
    pub weights: Vec<f64>,
    pub is_hidden: bool,
    pub settings: &'a Settings,
}

impl Suite<'_> {
    fn limits(&self) -> Limits {
        let mut limits = self.settings.limits(0);
        if self.file.outline.framework != Framework::Unittest {
            limits.cpu += FRAMEWORK_START_TIME;
        }
        limits
    }

    /// The line that tells the harness to run `test`.
    fn order(&self, test: &Test) -> String {
        let outline = &self.file.outline;
        match outline.framework {
            Framework::Pytest => [&test.path, "pytest", &self.file.name].join(SEPARATOR),
            Framework::Unittest => [&test.path, "unittest", &self.file.name].join(SEPARATOR),
            Framework::Junit => {
                let known: Vec<&str> =
                    self.tests.iter().map(|test| &test.path).chain(&self.left_out).map(String::as_str).collect();
                [test.path.clone(), outline.classes.join(","), known.join(",")].join(SEPARATOR)
            }
        }
    }

    /// One step for each of `tests`. They run in the framework's order, in one process until one crashes or hangs it.
    pub(super) fn steps(&self, context: &mut CheckContext<'_>, tests: &[Test]) -> Result<Vec<Step>, Problem> {
        let file = self.file;
        let subject = Subject::find(context, "a suite's tests", &|name| file.uses(name))?;
        if subject.language.id != file.language.id {
            return Err(Problem::Review(format!(
                "it is in {}, and the suite is for {}",
                subject.language.title, file.language.title
            )));
        }
        let BuiltSuite { program, refused } = file.build(context, &subject, tests)?;
        let mut steps: Vec<Step> =
            tests.iter().map(|test| refused.get(&test.path).map(Step::unbuilt).unwrap_or_default()).collect();
        let mut built: Vec<usize> = (0..tests.len()).filter(|&at| !steps[at].is_unbuilt()).collect();
        built.sort_by_key(|&at| tests[at].turn);
        let orders: Vec<String> = built.iter().map(|&at| self.order(&tests[at])).collect();
        for (at, step) in built.into_iter().zip(harness::run(context, &program, &orders, usize::MAX, &self.limits())?) {
            steps[at] = step;
        }
        Ok(steps)
    }

    /// The finding of a test that has set its own score, as one with `@partial_credit` does.
    fn of_score(test: &Test, score: f64) -> Finding {
        match test.points {
            Some(points) if score >= points => Finding::right(),
            Some(points) => Finding {
                earned: vec![(score / points).max(0.0)],
                ..Finding::wrong(Verdict::WrongAnswer, format!("the test gives it {score} of {points} points"))
            },
            None if score <= 0.0 => Finding::wrong(Verdict::WrongAnswer, "the test gives it no points"),
            None => {
                Finding::of(Outcome::unclear(format!("the test gives it {score} points, and does not say of how many")))
            }
        }
    }

    pub(super) fn judge(&self, test: &Test, step: &Step) -> Finding {
        let mut finding = match (step.score(), fault_in(step)) {
            // Without a solution, only the run shows which tests JUnit leaves out, or that the suite skips one here.
            _ if self.solution == Solution::StandIn && step.report("disabled").is_some() => {
                return Finding { is_void: true, ..Finding::right() };
            }
            _ if self.solution == Solution::StandIn && step.is_skipped() => Finding::of(Outcome::unclear(
                "the suite skipped this test, and there is no reference to show whether it should",
            )),
            (Some(score), _) if step.failure.is_none() => Self::of_score(test, score),
            (_, Some(fault)) => {
                Finding::wrong(fault.verdict, visible::line(fault.message.trim_start_matches([',', ' ']), 600))
            }
            (_, None) => Finding::right(),
        };
        if !finding.is_right() {
            finding.evidence =
                Some(Evidence::new("", None, step.printed.trim().as_bytes(), &step.stderr, None, SHOWN_BYTES));
            finding.advice = Some(format!("It fails the test {}.", test.name));
        }
        finding
    }
}

impl Check for Suite<'_> {
    /// Where some tests state their points, one that does not earns none, as on Gradescope.
    fn items(&self) -> Vec<Item> {
        let unstated =
            if self.tests.iter().any(|test| test.points.is_some_and(|points| points > 0.0)) { 0.0 } else { 1.0 };
        let weighted = self.tests.iter().zip(&self.weights);
        weighted
            .map(|(test, &weight)| Item::whole(&test.name, self.is_hidden, weight * test.points.unwrap_or(unstated)))
            .collect()
    }

    fn run(&self, context: &mut CheckContext<'_>) -> Result<Vec<Finding>, Problem> {
        let steps = self.steps(context, &self.tests)?;
        if let Some(unlisted) = steps.iter().find_map(Step::unlisted_tests) {
            let cause = format!(
                "JUnit finds tests that cannot be listed without a solution ({unlisted}); name one as the reference"
            );
            return Err(Problem::Grader(cause));
        }
        let mut findings: Vec<Finding> =
            self.tests.iter().zip(&steps).map(|(test, step)| self.judge(test, step)).collect();
        if findings.iter().all(|finding| finding.is_void) {
            return Err(Problem::Grader("JUnit runs none of the suite's tests here".to_owned()));
        }
        keep_little_evidence(&mut findings);
        Ok(findings)
    }
}

/// There is none only if the harness has said that the test passed.
fn fault_in(step: &Step) -> Option<Fault> {
    if let Some(Fault { verdict, message, .. }) = &step.failure {
        let lead = if step.is_unbuilt() { "it does not build with this test:" } else { "it" };
        return Some(Fault::new(*verdict, format!("{lead} {message}")));
    }
    if let Some(raised) = step.raised() {
        return Some(fault_of_error(raised));
    }
    match step.report("passed") {
        Some(_) => None,
        None if step.is_skipped() => Some(Fault::new(Verdict::WrongAnswer, "the test was skipped")),
        None => Some(Fault::new(Verdict::WrongAnswer, "the test did not run to its end")),
    }
}

fn fault_of_error(raised: &str) -> Fault {
    let is_assertion = raised.starts_with("Assertion") || raised.starts_with("Failed");
    // The names of these errors come from a framework or from the harness, and tell a student nothing.
    let message = match raised.split_once(": ") {
        Some((_, message)) if is_assertion || raised.starts_with("Missing") => message,
        _ => raised,
    };
    let verdict = if is_assertion { Verdict::WrongAnswer } else { Verdict::RuntimeError };
    Fault::new(verdict, message.replace(SEPARATOR, ", on "))
}
