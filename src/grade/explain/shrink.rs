//! Finds the smallest input that fails. It makes no more runs than the cases did, and no more of them can time out.

use std::collections::BTreeSet;
use std::time::Duration;

use crate::grade::check::ProgramRunner;
use crate::grade::check::exact::{Attempt, Marker};
use crate::grade::games::Game;
use crate::grade::games::mistake::Mistake;
use crate::grade::model::case::Case;
use crate::grade::model::confinement::Limits;
use crate::grade::model::problem::Problem;
use crate::grade::model::results::Verdict;
use crate::grade::model::run::Ending;
use crate::grade::model::settings::Settings;

/// Cases can be too quick to measure, and a further run must still have time to start.
const LEAST_TIME: Duration = Duration::from_millis(100);

/// What diagnosis may still spend.
pub struct Budget {
    pub runs: usize,
    /// Runs that may end at the time limit.
    pub timeouts: usize,
    /// What the cases took, which bounds a run that was not expected to time out.
    time: Duration,
}

impl Budget {
    /// As much again as `attempts` took.
    pub fn like(attempts: &[&Attempt]) -> Self {
        let timeouts = attempts.iter().filter(|attempt| attempt.verdict == Verdict::TimeLimit).count();
        let time = attempts.iter().map(|attempt| attempt.outcome.time).sum::<Duration>();
        Self { runs: attempts.len(), timeouts, time: time.max(LEAST_TIME) }
    }

    pub fn limits(&self, usual: Limits) -> Limits {
        if self.timeouts > 0 {
            usual
        } else {
            Limits { cpu: usual.cpu.min(self.time), asleep: usual.asleep.min(self.time), ..usual }
        }
    }

    pub fn spend(&mut self, ending: Ending) {
        self.runs -= 1;
        if matches!(ending, Ending::Cpu | Ending::Asleep) {
            self.timeouts = self.timeouts.saturating_sub(1);
            self.runs = if self.timeouts == 0 { 0 } else { self.runs };
        }
    }
}

/// Smaller is simpler to read.
pub fn size(case: &Case) -> (usize, usize, &str) {
    (case.input.len() + case.answer.text().len(), case.input.matches('*').count(), &case.input)
}

/// All that is needed to try a program on simpler inputs.
pub struct Shrinker<'a> {
    pub runner: &'a ProgramRunner<'a>,
    pub marker: &'a Marker<'a>,
    pub settings: &'a Settings,
    pub game: &'a dyn Game,
    /// The mistake that explains the failures so far.
    pub known: Option<&'a Mistake<'a>>,
}

impl Shrinker<'_> {
    /// Tries simpler and simpler inputs, keeping each that fails in the same way.
    pub fn shrink(&self, attempts: &[&Attempt], budget: &mut Budget, mut best: Attempt) -> Result<Attempt, Problem> {
        let Self { runner, marker, settings, game, known } = *self;
        let mut tried: BTreeSet<String> = attempts.iter().map(|attempt| attempt.case.input.clone()).collect();
        'smaller: loop {
            for input in game.smaller(&best.case.input) {
                let Ok(answer) = game.answer(&input) else { continue };
                let case = Case { input, answer, ..best.case.clone() };
                // Where the mistake is known, its model says for nothing which inputs are not worth a run.
                let would_pass = || known.is_some_and(|known| known.is_unseen_on(&case));
                if budget.runs == 0
                    || size(&case) >= size(&best.case)
                    || !tried.insert(case.input.clone())
                    || would_pass()
                {
                    continue;
                }
                let limits = budget.limits(settings.limits(case.answer.text().len()));
                let attempt = marker.attempt(runner, case, &limits)?;
                budget.spend(attempt.outcome.ending);
                if attempt.verdict == best.verdict {
                    best = attempt;
                    continue 'smaller;
                }
            }
            return Ok(best);
        }
    }
}
