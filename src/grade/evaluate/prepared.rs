//! An exercise that is ready to have programs evaluated on it.

use std::path::PathBuf;
use std::sync::OnceLock;

use anyhow::Result;

use super::faulty_versions::student_tests_check;
use crate::grade::build::Builder;
use crate::grade::check::values::ValuesCheck;
use crate::grade::check::{Check, CheckContext, SubmissionInput};
use crate::grade::fingerprint;
use crate::grade::judge::finding::Item;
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
        let mut prepared = Self::with_teachers_tests(exercise, settings, workspace, secrets)?;
        if exercise.config.student_tests {
            let check = student_tests_check(exercise, settings, &prepared.builder, &prepared.checks())?;
            prepared.cases_hash = fingerprint([prepared.cases_hash, check.hash()]);
            prepared.checks = vec![Box::new(check)];
        }
        Ok(prepared)
    }

    /// The exercise with the teacher's own cases and calls as its checks, even if students hand in tests.
    pub fn with_teachers_tests(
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
