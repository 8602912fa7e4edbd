//! Plays every trial, and hands the records to the rules judge.

use super::session::Session;
use super::trial_runner::TrialRunner;
use crate::grade::check::cases::Skipper;
use crate::grade::check::context::{CheckContext, Stop};
use crate::grade::check::interface::Check;
use crate::grade::check::runner::ProgramRunner;
use crate::grade::dialogue::IoOptions;
use crate::grade::judge::fairness::Tally;
use crate::grade::judge::finding::{Finding, Item};
use crate::grade::judge::rules::{Draws, RulesJudge, TrialRecord};
use crate::grade::model::problem::Problem;
use crate::grade::model::results::Verdict;
use crate::grade::model::settings::Settings;

pub struct RulesCheck<'a> {
    pub judge: RulesJudge<'a>,
    pub io_options: IoOptions,
    pub settings: &'a Settings,
}

impl RulesCheck<'_> {
    fn play_trials(&self, runner: &mut ProgramRunner<'_>, stop: Stop) -> Result<Vec<Finding>, Problem> {
        let RulesJudge { rules, rubric, trials, .. } = &self.judge;
        let mut session = Session::new(*rules, &self.io_options, self.settings.seed, self.settings.limits(0));
        session.learn_program(runner, trials)?;
        let draws =
            Draws { tally: Tally::new(rules.series(), runner.program.reads_the_clock), follows_the_clock: false };
        let mut trial_runner = TrialRunner { session, rubric, draws };
        let mut records = Vec::new();
        let mut skipper = Skipper::new(stop);
        for trial in trials {
            if let Some(reason) = skipper.reason_to_skip() {
                records.push(TrialRecord::skipped(reason));
                continue;
            }
            let record = trial_runner.run(runner, trial)?;
            if trial_runner.session.host_has_misled {
                // The host has been stopped, so this happens only once.
                return self.play_trials(runner, stop);
            }
            // A program that hangs only after its answer still has points to earn.
            skipper.record(if record.failed_at_the_end > 0 {
                Verdict::Accepted
            } else {
                record.leading_finding().verdict()
            });
            records.push(record);
        }
        Ok(self.judge.judge(&records, &trial_runner.draws, &mut runner.notes))
    }
}

impl Check for RulesCheck<'_> {
    fn items(&self) -> Vec<Item> {
        self.judge.items()
    }

    fn run(&self, context: &mut CheckContext<'_>) -> Result<Vec<Finding>, Problem> {
        let stop = context.stop;
        context.with_runner(|runner| self.play_trials(runner, stop))
    }
}
