//! The check that the values judge marks.

use super::recording::RANDOMNESS;
use super::typing::Typist;
use crate::grade::check::context::CheckContext;
use crate::grade::check::interface::Check;
use crate::grade::judge::finding::{Finding, Item};
use crate::grade::judge::recorded::RecordedRun;
use crate::grade::judge::values::ValuesJudge;
use crate::grade::model::problem::Problem;

pub struct ValuesCheck {
    pub judge: ValuesJudge,
    /// The number that decides the clock and the entropy of each run.
    randomness: u64,
}

impl ValuesCheck {
    pub fn new(judge: ValuesJudge) -> Self {
        Self { judge, randomness: RANDOMNESS }
    }

    /// The same check with other random numbers than the solution's runs had. Only a repeatable solution passes it.
    pub fn with_other_randomness(self) -> Self {
        Self { randomness: RANDOMNESS + 1, ..self }
    }
}

impl Check for ValuesCheck {
    fn items(&self) -> Vec<Item> {
        Item::of_cases(&self.judge.cases)
    }

    fn run(&self, context: &mut CheckContext<'_>) -> Result<Vec<Finding>, Problem> {
        context.with_runner(|runner| {
            Typist { judge: &self.judge, runner, randomness: self.randomness, time_outs: 0 }.findings()
        })
    }

    fn rejudge(&self, runs: &[RecordedRun]) -> Option<Vec<Finding>> {
        Some(self.judge.judge(runs))
    }
}
