//! Runs each test of a suite, and says how it went.

use std::time::Duration;

use super::listing::{Framework, Test};
use super::test_file::{BuiltSuite, TestFile};
use crate::grade::check::context::CheckContext;
use crate::grade::check::harness::{self, SEPARATOR, Step, Subject};
use crate::grade::check::interface::Check;
use crate::grade::judge::finding::{Finding, Item, SHOWN_BYTES, keep_little_evidence};
use crate::grade::model::confinement::Limits;
use crate::grade::model::outcome::Fault;
use crate::grade::model::problem::Problem;
use crate::grade::model::results::{Evidence, Verdict};
use crate::grade::model::settings::Settings;
use crate::grade::model::visible;

/// What pytest or JUnit takes to start is not the student's time.
const FRAMEWORK_START_TIME: Duration = Duration::from_secs(2);

pub struct Suite<'a> {
    pub file: &'a TestFile,
    pub weights: Vec<f64>,
    pub is_hidden: bool,
    pub settings: &'a Settings,
}

impl Suite<'_> {
    fn limits(&self) -> Limits {
        let mut limits = self.settings.limits(0);
        if self.file.framework != Framework::Unittest {
            limits.cpu += FRAMEWORK_START_TIME;
        }
        limits
    }

    /// The line that tells the harness to run `test`.
    fn order(&self, test: &Test) -> String {
        let runner = if self.file.framework == Framework::Pytest { "pytest" } else { "" };
        [runner, &self.file.name, &test.path].join(SEPARATOR)
    }
}

impl Check for Suite<'_> {
    fn items(&self) -> Vec<Item> {
        let weighted = self.file.tests.iter().zip(&self.weights);
        weighted.map(|(test, &weight)| Item::whole(&test.name, self.is_hidden, weight)).collect()
    }

    fn run(&self, context: &mut CheckContext<'_>) -> Result<Vec<Finding>, Problem> {
        let file = self.file;
        let subject = Subject::find(context, "a suite's tests", &|name| file.uses(name))?;
        if subject.language.id != file.language.id {
            return Err(Problem::Review(format!(
                "it is in {}, and the suite is for {}",
                subject.language.title, file.language.title
            )));
        }
        let BuiltSuite { program, refused } = file.build(context, &subject)?;
        let built_tests = file.tests.iter().enumerate().filter(|(number, _)| !refused.contains_key(number));
        let orders: Vec<String> = built_tests.map(|(_, test)| self.order(test)).collect();
        let mut steps = harness::run(context, &program, &orders, usize::MAX, &self.limits())?.into_iter();

        let mut findings = Vec::new();
        for (number, test) in file.tests.iter().enumerate() {
            let step = match refused.get(&number) {
                Some(message) => Step::unbuilt(message),
                None => steps.next().unwrap_or_default(),
            };
            findings.push(judge(test, &step));
        }
        keep_little_evidence(&mut findings);
        Ok(findings)
    }
}

fn judge(test: &Test, step: &Step) -> Finding {
    let Some(fault) = fault_in(step) else { return Finding::right() };
    let message = visible::line(fault.message.trim_start_matches([',', ' ']), 600);
    Finding {
        evidence: Some(Evidence::new("", None, step.printed.trim().as_bytes(), &step.stderr, None, SHOWN_BYTES)),
        advice: Some(format!("It fails the test {}.", test.name)),
        ..Finding::wrong(fault.verdict, message)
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
