//! Puts some source through some checks.

use crate::grade::check::{Check, CheckContext, Stop};
use crate::grade::judge::finding::Finding;
use crate::grade::model::problem::Problem;

/// What one check found.
pub enum CheckResult {
    /// One finding for each of its items.
    Findings(Vec<Finding>),
    /// The source does not build for this check, as the compiler's log says. It may still build for another.
    DoesNotBuild(String),
}

/// How some source did.
pub struct Evaluation {
    /// One result for each check. After [`Stop::AtFirstFailure`], the checks after the failing one have none.
    pub results: Vec<CheckResult>,
}

impl CheckResult {
    pub fn passes(&self) -> bool {
        matches!(self, Self::Findings(findings) if findings.iter().all(Finding::is_right))
    }
}

impl Evaluation {
    /// Whether everything was right.
    pub fn passes(&self) -> bool {
        self.results.iter().all(CheckResult::passes)
    }

    /// The findings of all the checks. It is a problem if the source did not build for one of them.
    pub fn into_findings(self) -> Result<Vec<Finding>, Problem> {
        let mut all = Vec::new();
        for result in self.results {
            match result {
                CheckResult::Findings(findings) => all.extend(findings),
                CheckResult::DoesNotBuild(log) => return Err(Problem::Build(log)),
            }
        }
        Ok(all)
    }
}

/// Puts the source in `context` through `checks`.
///
/// The checks may be those of a prepared exercise, or ones that were made for other cases.
/// An error means that nothing can be said of the source: a person must look at it, or the grader has failed.
pub fn evaluate(checks: &[&dyn Check], context: &mut CheckContext<'_>, stop: Stop) -> Result<Evaluation, Problem> {
    context.stop = stop;
    let mut results = Vec::new();
    for check in checks {
        let result = match check.run(context).and_then(|findings| context.excuse_failures(findings)) {
            Ok(findings) => CheckResult::Findings(findings),
            Err(Problem::Build(log)) => CheckResult::DoesNotBuild(log),
            Err(problem) => return Err(problem),
        };
        let should_stop = stop == Stop::AtFirstFailure && !result.passes();
        results.push(result);
        if should_stop {
            break;
        }
    }
    Ok(Evaluation { results })
}

/// The finding of a `check` that has just one item.
pub fn evaluate_one(check: &dyn Check, context: &mut CheckContext<'_>) -> Result<Finding, Problem> {
    let finding = evaluate(&[check], context, Stop::AfterAll)?.into_findings()?.pop();
    finding.ok_or_else(|| Problem::Grader("a check has no item".to_owned()))
}
