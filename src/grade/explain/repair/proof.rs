//! Decides whether an edited program is right: it must pass every case, and agree with the solution on further tests.

use anyhow::Result;

use crate::grade::check::CheckContext;
use crate::grade::evaluate::{NewTests, PreparedExercise, Trials, Variety};
use crate::grade::judge::finding::Finding;
use crate::grade::model::outcome::Outcome;
use crate::grade::model::results::Verdict;
use crate::grade::syntax::{Edit, Files, apply};

/// A repair must also agree with the solution on this many further tests.
const FURTHER_TEST_COUNT: usize = 24;
/// This many right classmates show which of those tests are fair.
const MOST_WITNESSES: usize = 5;

/// The tests that a repair must pass besides the cases.
pub struct FurtherTests<'f> {
    further: NewTests<'f>,
    /// For each of them, whether right programs agree on it.
    is_fair: Vec<bool>,
}

/// Whether a quick test of a version has found nothing against it.
pub fn has_no_failure(screened: &[Finding]) -> bool {
    screened.iter().all(|finding| finding.is_right() || finding.verdict() == Verdict::Skipped)
}

impl<'f> FurtherTests<'f> {
    /// `classmates` are programs that pass every case.
    pub fn new(prepared: &'f PreparedExercise<'f>, classmates: &[Files]) -> Result<Self> {
        let has_generator = prepared.exercise.custom().is_none_or(|custom| custom.generator.is_some());
        let trials = if prepared.can_have_new_tests() && !has_generator { prepared.solution_trials()? } else { None };
        let further = match &trials {
            Some(trials) => prepared.varied_tests(trials, FURTHER_TEST_COUNT, Variety::Ordinary)?,
            None if has_generator => prepared.generated_tests(FURTHER_TEST_COUNT)?,
            None => NewTests::default(),
        };
        let mut failures = vec![0; further.tests.len()];
        let witnesses = if trials.is_some() { &classmates[..classmates.len().min(MOST_WITNESSES)] } else { &[] };
        for files in witnesses {
            let witness = prepared.trials(files, false);
            let faults = witness.and_then(|witness| witness.with_context(files, |context| further.faults(context)));
            for (count, fault) in failures.iter_mut().zip(faults.unwrap_or_default()) {
                *count += usize::from(fault.is_some());
            }
        }
        let is_fair = failures.into_iter().map(|count| 4 * count <= witnesses.len()).collect();
        Ok(Self { further, is_fair })
    }

    /// The outcomes of the further tests that are fair, for the program in `context`.
    fn fair_outcomes(&self, context: &mut CheckContext<'_>) -> Option<Vec<Outcome>> {
        let outcomes = self.further.outcomes(context).ok()?.into_iter().zip(&self.is_fair);
        Some(outcomes.filter(|(_, is_fair)| **is_fair).map(|(outcome, _)| outcome).collect())
    }

    /// Whether the program is right with `edits` made: it passes every case, and fails no further test that is fair.
    /// It may raise a question on one of those only if it was not right there before.
    pub fn is_repaired_by(&self, trials: &Trials<'_>, edits: &[Edit]) -> bool {
        let is_a_failure = |outcome: &Outcome| outcome.failure().is_some();
        let is_a_question = |outcome: &Outcome| matches!(outcome, Outcome::Ask(_));
        let after = trials.with_context(&apply(&trials.files, edits), |context| {
            self.fair_outcomes(context).filter(|after| !after.iter().any(is_a_failure) && trials.passes(context))
        });
        let Some(after) = after else { return false };
        if !after.iter().any(is_a_question) {
            return true;
        }
        let before = trials.with_context(&trials.files, |context| self.fair_outcomes(context)).unwrap_or_default();
        !before.iter().zip(&after).any(|(before, after)| matches!(before, Outcome::Right) && is_a_question(after))
    }
}
