//! The one way to find out how some source does on some cases. Marking, diagnosis, the sanitizers and `suggest` all
//! call [`evaluate`].

use std::path::PathBuf;
use std::sync::OnceLock;

use anyhow::Result;

use crate::grade::build::Builder;
use crate::grade::check::values::ValuesCheck;
use crate::grade::check::{Check, CheckContext, Stop, SubmissionInput};
use crate::grade::judge::finding::{Finding, Item};
use crate::grade::model::problem::Problem;
use crate::grade::model::settings::{Judge, Settings};
use crate::grade::sandbox::Workspace;
use crate::grade::spec::Exercise;

/// An exercise with its cases made and the solution's runs kept, ready for any number of submissions.
pub struct PreparedExercise<'a> {
    pub exercise: &'a Exercise,
    pub settings: &'a Settings,
    pub builder: Builder<'a>,
    /// A hash of the cases, their answers and their weights.
    pub cases_hash: String,
    /// The names that a student's file is likely to have.
    pub stems: Vec<&'a str>,
    checks: Vec<Box<dyn Check + 'a>>,
    /// The values judge's check, which is made when it is first wanted for a second opinion.
    values_check: OnceLock<Option<ValuesCheck>>,
}

impl<'a> PreparedExercise<'a> {
    /// Makes the cases. No submission can read `secrets`.
    pub fn new(
        exercise: &'a Exercise,
        settings: &'a Settings,
        workspace: &'a Workspace,
        secrets: &[PathBuf],
    ) -> Result<Self> {
        let plan = exercise.plan(settings, workspace)?;
        Ok(Self {
            exercise,
            settings,
            cases_hash: plan.hash(),
            builder: Builder::new(workspace, secrets).by(plan.build_options),
            stems: exercise.stems(),
            checks: plan.checks,
            values_check: OnceLock::new(),
        })
    }

    /// The checks that make the mark.
    pub fn checks(&self) -> Vec<&dyn Check> {
        self.checks.iter().map(|check| check.as_ref() as &dyn Check).collect()
    }

    /// The items of all those checks.
    pub fn items(&self) -> Vec<Item> {
        self.checks.iter().flat_map(|check| check.items()).collect()
    }

    /// A submission, ready to be evaluated any number of times. It is built at most once.
    pub fn context<'c>(&'c self, submission: SubmissionInput<'c>) -> CheckContext<'c> {
        CheckContext::new(&self.builder, submission, &self.stems, self.settings.limits(0).memory)
    }

    /// The check that the values judge would make of the same cases, if it can make one.
    pub fn values_check(&self) -> Option<&ValuesCheck> {
        let check = self.values_check.get_or_init(|| {
            let by_values = Settings { judge: Judge::Values, ..self.settings.clone() };
            let cases = self.exercise.cases(&by_values, self.builder.workspace).ok()?;
            self.exercise.values_judge(cases, self.settings).ok().map(ValuesCheck::new)
        });
        check.as_ref()
    }
}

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
/// The checks may be those of a [`PreparedExercise`], or one that [`Exercise::cases_check`] has made for other cases.
/// An error means that nothing can be said of the source: a person must look at it, or the grader has failed.
pub fn evaluate(checks: &[&dyn Check], context: &mut CheckContext<'_>, stop: Stop) -> Result<Evaluation, Problem> {
    context.stop = stop;
    let mut results = Vec::new();
    for check in checks {
        let result = match check.run(context) {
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
