//! The check that the values judge marks.

use super::recording::{RANDOMNESS, Recording};
use super::typing::Typist;
use crate::grade::check::context::CheckContext;
use crate::grade::check::interface::Check;
use crate::grade::check::runner::ProgramRunner;
use crate::grade::check::screening::try_failed_first;
use crate::grade::dialogue::FixedReplies;
use crate::grade::judge::finding::{Finding, Item};
use crate::grade::judge::recorded::RecordedRun;
use crate::grade::judge::values::{ValuesJudge, is_piped, is_troubled};
use crate::grade::model::problem::Problem;
use crate::grade::model::results::Verdict;
use crate::grade::model::run::RunInput;
use crate::grade::reading::transcript::{Role, Transcript};
use crate::grade::sandbox::Invocation;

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

    /// Types to an edited program what was typed in the `earlier` run of `case`, or the case itself if that run broke off.
    fn repeat(&self, runner: &ProgramRunner<'_>, case: usize, earlier: &RecordedRun) -> Result<RecordedRun, Problem> {
        let judge = &self.judge;
        let mut given = RunInput { randomness: self.randomness, ..judge.io_options.run_input(&judge.cases[case]) };
        let start = |invocation: Invocation<'_>| runner.run(invocation, &judge.limits(case)).map_err(Problem::from);
        let file_names = &judge.expected.file_names;
        if is_piped(&judge.cases[case]) {
            return Recording { given, file_names }.piped(start);
        }
        if !is_troubled(earlier, &judge.fields[case]) {
            given.input.clone_from(&earlier.given.input);
        }
        let recording = Recording { given, file_names };
        let (_, mut run) = recording.at_a_terminal(|| FixedReplies::of_input(&recording.given.input), start)?;
        // Each line is meant as it was before, and a further one is a line of the case.
        let earlier_turns = earlier.transcript.as_ref().map_or(&[][..], |transcript| &transcript.turns);
        for (position, turn) in run.transcript.iter_mut().flat_map(|transcript| &mut transcript.turns).enumerate() {
            let earlier_turn = earlier_turns.get(position).filter(|earlier_turn| earlier_turn.typed == turn.typed);
            turn.role = earlier_turn.map_or(Role::Move(position), |earlier_turn| earlier_turn.role);
        }
        Ok(run)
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

    /// No other way of typing is tried. Each new run is judged among the earlier ones, whose wording it shares.
    fn screen(&self, context: &mut CheckContext<'_>, before: &[Finding]) -> Result<Vec<Finding>, Problem> {
        let mut runs: Vec<RecordedRun> = before.iter().map_while(|finding| finding.run.clone()).collect();
        let mut has_changed = false;
        let mut findings = context.with_runner(|runner| {
            try_failed_first(before, |case| {
                let Some(earlier) = runs.get(case) else { return Ok(Finding::right()) };
                let run = self.repeat(runner, case, earlier)?;
                let shown = |run: &RecordedRun| (run.transcript.as_ref().map(Transcript::written), run.output.ending);
                if shown(&run) == shown(earlier) {
                    return Ok(before[case].clone());
                }
                has_changed = true;
                runs[case] = run;
                Ok(self.judge.judge(&runs).swap_remove(case))
            })
        })?;
        if has_changed && findings.iter().all(|finding| finding.verdict() != Verdict::Skipped) {
            findings.splice(..runs.len(), self.judge.judge(&runs));
        }
        Ok(findings)
    }

    fn rejudge(&self, runs: &[RecordedRun]) -> Option<Vec<Finding>> {
        Some(self.judge.judge(runs))
    }
}
