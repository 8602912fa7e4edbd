//! Finds the smallest input that fails. It makes no more runs than the cases did, and no more of them can time out.

use std::collections::BTreeSet;
use std::time::Duration;

use super::judged_case::JudgedCase;
use crate::grade::check::CheckContext;
use crate::grade::check::exact::ExactCheck;
use crate::grade::evaluate::{PreparedExercise, evaluate_one};
use crate::grade::games::Game;
use crate::grade::games::mistake::Mistake;
use crate::grade::model::case::Case;
use crate::grade::model::confinement::Limits;
use crate::grade::model::problem::Problem;
use crate::grade::model::results::Verdict;

/// Cases can be too quick to measure, and a further run must still have time to start.
const LEAST_TIME: Duration = Duration::from_millis(100);

/// What a diagnosis may still spend.
pub struct Budget {
    pub runs: usize,
    /// How many runs may end at the time limit.
    pub time_outs: usize,
    /// What the cases took, which bounds a run that was not expected to time out.
    time: Duration,
}

impl Budget {
    /// As much again as `all` the cases took.
    pub fn like(all: &[JudgedCase]) -> Self {
        let time_outs = all.iter().filter(|judged| judged.verdict() == Verdict::TimeLimit).count();
        let time: Duration = all.iter().map(|judged| judged.output().time).sum();
        Self { runs: all.len(), time_outs, time: time.max(LEAST_TIME) }
    }

    fn limits(&self, usual: Limits) -> Limits {
        if self.time_outs > 0 {
            usual
        } else {
            Limits { cpu: usual.cpu.min(self.time), asleep: usual.asleep.min(self.time), ..usual }
        }
    }

    fn spend(&mut self, verdict: Verdict) {
        self.runs -= 1;
        if verdict == Verdict::TimeLimit {
            self.time_outs = self.time_outs.saturating_sub(1);
            if self.time_outs == 0 {
                self.runs = 0;
            }
        }
    }
}

/// How hard a case is to read. The fields are compared in order.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub struct Size<'c> {
    bytes: usize,
    /// Boards mark a square that is not empty with a star.
    filled_squares: usize,
    input: &'c str,
}

pub fn size(case: &Case) -> Size<'_> {
    Size {
        bytes: case.input.len() + case.answer.text().len(),
        filled_squares: case.input.matches('*').count(),
        input: &case.input,
    }
}

/// Tries a program on simpler and simpler inputs of a game.
pub struct Shrinker<'s, 'a> {
    prepared: &'s PreparedExercise<'a>,
    game: &'s dyn Game,
    /// The mistake that explains the failures so far.
    known: Option<&'s Mistake<'s>>,
    tried: BTreeSet<String>,
    budget: Budget,
}

impl<'s, 'a> Shrinker<'s, 'a> {
    pub fn new(
        prepared: &'s PreparedExercise<'a>,
        game: &'s dyn Game,
        known: Option<&'s Mistake<'s>>,
        all: &[JudgedCase],
        budget: Budget,
    ) -> Self {
        let tried = all.iter().map(|judged| judged.case.input.clone()).collect();
        Self { prepared, game, known, tried, budget }
    }

    /// The smallest case that is found to fail in the same way as `failure`.
    pub fn shrink(mut self, context: &mut CheckContext<'_>, mut failure: JudgedCase) -> Result<JudgedCase, Problem> {
        while let Some(smaller) = self.smaller_failure(context, &failure)? {
            failure = smaller;
        }
        Ok(failure)
    }

    fn smaller_failure(
        &mut self,
        context: &mut CheckContext<'_>,
        failure: &JudgedCase,
    ) -> Result<Option<JudgedCase>, Problem> {
        for input in self.game.smaller(&failure.case.input) {
            if self.budget.runs == 0 {
                break;
            }
            let Ok(answer) = self.game.answer(&input) else { continue };
            let case = Case { input, answer, ..failure.case.clone() };
            if size(&case) >= size(&failure.case) || !self.tried.insert(case.input.clone()) {
                continue;
            }
            // Where the mistake is known, its model says without a run which inputs would pass.
            if self.known.is_some_and(|known| known.is_unseen_on(&case)) {
                continue;
            }
            let finding = evaluate_one(&self.check_of(&case)?, context)?;
            self.budget.spend(finding.verdict());
            if finding.verdict() == failure.verdict() {
                return Ok(JudgedCase::new(&case, &finding));
            }
        }
        Ok(None)
    }

    fn check_of(&self, case: &Case) -> Result<ExactCheck<'a>, Problem> {
        let PreparedExercise { exercise, settings, builder, .. } = self.prepared;
        let check = exercise
            .exact_check(vec![case.clone()], settings, builder.workspace)
            .map_err(|error| Problem::Grader(format!("{error:#}")))?;
        let limits = self.budget.limits(settings.limits(case.answer.text().len()));
        Ok(ExactCheck { limits: Some(limits), ..check })
    }
}
