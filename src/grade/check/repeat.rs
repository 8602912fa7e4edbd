//! Gives a program the same input as an earlier run had, and asks only that it end well.

use super::context::CheckContext;
use super::interface::Check;
use super::recorder::TranscriptRecorder;
use super::runner::ProgramRunner;
use crate::grade::dialogue::FixedReplies;
use crate::grade::judge::crash;
use crate::grade::judge::finding::{Finding, Item};
use crate::grade::judge::recorded::RecordedRun;
use crate::grade::model::confinement::Limits;
use crate::grade::model::outcome::Outcome;
use crate::grade::model::problem::Problem;
use crate::grade::model::run::RunInput;
use crate::grade::sandbox::{Input, Invocation};

pub struct RepeatCheck<'a> {
    pub given: &'a RunInput,
    pub limits: Limits,
}

impl RepeatCheck<'_> {
    fn repeat(&self, runner: &ProgramRunner<'_>) -> Result<Finding, Problem> {
        let given = self.given;
        let mut recorder = TranscriptRecorder::new(FixedReplies(given.input.lines().map(str::to_owned)));
        let input = if given.is_typed {
            Input::Terminal(&mut recorder, usize::MAX)
        } else {
            Input::Piped(given.input.as_bytes())
        };
        let invocation = Invocation {
            args: &given.args,
            files: &given.files,
            randomness: given.is_typed.then_some(given.randomness),
            ..Invocation::of(input)
        };
        let ran = runner.run(invocation, &self.limits)?;
        let (_, transcript) = recorder.leave(&ran);
        let outcome = match crash::failure(&ran.outcome, &self.limits) {
            Some(failure) => Outcome::Wrong(failure),
            None if ran.stopped.is_some() => Outcome::wrong_answer("asked for more input than there is"),
            None => Outcome::Right,
        };
        let run = RecordedRun { given: given.clone(), output: ran.outcome, transcript: Some(transcript) };
        Ok(Finding { run: Some(run), ..Finding::of(outcome) })
    }
}

impl Check for RepeatCheck<'_> {
    fn items(&self) -> Vec<Item> {
        vec![Item::whole("repeat", false, 1.0)]
    }

    fn run(&self, context: &mut CheckContext<'_>) -> Result<Vec<Finding>, Problem> {
        context.with_runner(|runner| Ok(vec![self.repeat(runner)?]))
    }
}
