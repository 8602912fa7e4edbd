//! Tells which exercise a program is for by the cases that it passes.

use crate::grade::check::{Stop, SubmissionInput};
use crate::grade::evaluate::{CheckResult, PreparedExercise, evaluate};
use crate::grade::intake::Files;
use crate::grade::model::results::{Graded, Verdict};

/// How a program does on one exercise's cases.
#[derive(Clone, Copy, Default)]
pub struct Passes {
    pub passed: usize,
    pub total: usize,
}

impl Passes {
    pub fn of(graded: &Graded) -> Self {
        let counted = graded.cases.iter().filter(|case| case.max_score > 0.0);
        let passed = counted.clone().filter(|case| case.verdict == Verdict::Accepted).count();
        Self { passed, total: counted.count() }
    }

    fn share(self) -> f64 {
        self.passed as f64 / self.total.max(1) as f64
    }

    pub fn is_half_or_more(self) -> bool {
        self.passed > 0 && 2 * self.passed >= self.total
    }
}

/// Whether the program in `files` passes everything. It is stopped at its first failure.
pub fn passes_all(prepared: &PreparedExercise<'_>, files: &Files) -> bool {
    let mut context = prepared.context(SubmissionInput::Files(files));
    evaluate(&prepared.checks(), &mut context, Stop::AtFirstFailure).is_ok_and(|evaluation| evaluation.passes())
}

/// How many of the cases that are worth something the program in `files` passes.
pub fn count_passes(prepared: &PreparedExercise<'_>, files: &Files) -> Passes {
    let checks = prepared.checks();
    let mut context = prepared.context(SubmissionInput::Files(files));
    let Ok(evaluation) = evaluate(&checks, &mut context, Stop::AfterAll) else { return Passes::default() };
    let mut passes = Passes::default();
    for (check, result) in checks.iter().zip(evaluation.results) {
        for (at, item) in check.items().iter().enumerate() {
            if item.earns_points() {
                passes.total += 1;
                passes.passed += usize::from(matches!(&result, CheckResult::Findings(found) if found[at].is_right()));
            }
        }
    }
    passes
}

/// The exercise that a program is plainly for, given how it does on each. It must pass at least half of that one's cases
/// and a smaller share of every other's, or else pass several of them and none of any other's.
pub fn plainly_fitting(by_exercise: &[Passes]) -> Option<usize> {
    (0..by_exercise.len()).find(|&position| {
        let passes = by_exercise[position];
        let mut others = (0..by_exercise.len()).filter(|&other| other != position).map(|other| by_exercise[other]);
        if passes.is_half_or_more() {
            others.all(|other| other.share() < passes.share())
        } else {
            passes.passed > 1 && others.all(|other| other.passed == 0)
        }
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_pass_that_could_be_luck_is_no_match() {
        let fitting = |passed: [usize; 3]| plainly_fitting(&passed.map(|passed| Passes { passed, total: 6 }));
        assert_eq!([fitting([0, 3, 2]), fitting([2, 0, 0]), fitting([1, 5, 6])], [Some(1), Some(0), Some(2)]);
        assert_eq!([fitting([0, 1, 0]), fitting([2, 1, 0]), fitting([4, 4, 0]), fitting([0, 0, 0])], [None; 4]);
    }
}
