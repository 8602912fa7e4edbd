//! Runs a program once on each case, with the input piped in, for the exact judge or the teacher's checker.

use std::collections::BTreeSet;

use super::cases::try_each;
use super::context::{CheckContext, Stop};
use super::interface::Check;
use super::recorder::TranscriptRecorder;
use super::runner::ProgramRunner;
use super::screening::try_failed_first;
use super::teachers_program::TeachersProgram;
use crate::grade::dialogue::{FixedReplies, IoOptions};
use crate::grade::judge::exact::{self, ExactJudge, Group, PromptExtent, Prompts};
use crate::grade::judge::finding::{Finding, Item, SHOWN_BYTES};
use crate::grade::judge::recorded::RecordedRun;
use crate::grade::judge::written_files;
use crate::grade::model::case::Case;
use crate::grade::model::confinement::Limits;
use crate::grade::model::outcome::Outcome;
use crate::grade::model::problem::Problem;
use crate::grade::model::run::RunOutput;
use crate::grade::model::settings::{Compare, Settings};
use crate::grade::sandbox::{Input, Invocation, Restartable};

pub struct ExactCheck<'a> {
    pub cases: Vec<Case>,
    pub groups: Vec<Group>,
    pub judge: ExactJudge,
    pub checker: Option<TeachersProgram<'a>>,
    pub io_options: IoOptions,
    pub settings: &'a Settings,
    /// Limits that stand in for those of the settings.
    pub limits: Option<Limits>,
}

fn with_unix_line_endings(text: &[u8]) -> Vec<u8> {
    let mut changed = Vec::new();
    for line in text.split_inclusive(|&byte| byte == b'\n') {
        match line.strip_suffix(b"\r\n") {
            Some(line) => changed.extend(line.iter().chain(b"\n")),
            None => changed.extend(line),
        }
    }
    changed
}

impl ExactCheck<'_> {
    fn limits(&self, case: &Case) -> Limits {
        self.limits.unwrap_or_else(|| self.settings.limits(case.answer.text().len()))
    }

    /// Judges what a program did on `case`.
    pub fn outcome(&self, case: &Case, output: &RunOutput) -> Outcome {
        let limits = self.limits(case);
        match &self.checker {
            Some(checker) => self.judge.judge(case, output, &limits, Some(&|printed| checker.check(case, printed))),
            None => self.judge.judge(case, output, &limits, None),
        }
    }

    /// The finding for `output`, which is recorded in it.
    pub fn finding(&self, case: &Case, mut output: RunOutput) -> Finding {
        let mut finding = Finding::of(self.outcome(case, &output));
        // No answer is this long, and a class of endless loops must not fill the grader's memory.
        output.stdout.truncate(4 * case.answer.text().len() + (64 << 10));
        output.stdout.shrink_to_fit();
        if self.judge.comparison.compare != Compare::Bytes && output.stdout.contains(&b'\r') {
            output.stdout = with_unix_line_endings(&output.stdout);
        }
        if !finding.is_right() {
            finding.evidence = Some(exact::evidence(case, &output, &finding.outcome, SHOWN_BYTES));
        }
        finding.run = Some(RecordedRun { given: self.io_options.run_input(case), output, transcript: None });
        finding
    }

    /// What the program does on `case`, with the files that it writes after its output, and whether a host served it.
    fn run_case(&self, runner: &ProgramRunner<'_>, case: &Case, fresh: bool) -> Result<(RunOutput, bool), Problem> {
        if self.judge.prompts == Prompts::Any {
            return self.run_without_prompts(runner, case, fresh);
        }
        let given = self.io_options.run_input(case);
        let invocation = Invocation {
            args: &given.args,
            files: &given.files,
            outputs: &self.judge.output_files,
            needs_fresh_process: fresh,
            ..Invocation::of(Input::Piped(given.input.as_bytes()))
        };
        let ran = runner.run(invocation, &self.limits(case))?;
        let mut output = ran.outcome;
        runner.program.excuse(&output)?;
        output.stdout.extend(written_files::written(&ran.written, &self.judge.output_files));
        Ok((output, ran.was_hosted))
    }

    /// As [`run_case`](Self::run_case), but at a terminal, which shows what the program's prompts are.
    fn run_without_prompts(
        &self,
        runner: &ProgramRunner<'_>,
        case: &Case,
        fresh: bool,
    ) -> Result<(RunOutput, bool), Problem> {
        let given = self.io_options.run_input(case);
        let mut keyboard = Restartable::new(|| TranscriptRecorder::new(FixedReplies::of_input(&given.input)));
        let invocation = Invocation {
            args: &given.args,
            files: &given.files,
            outputs: &self.judge.output_files,
            needs_fresh_process: fresh,
            ..Invocation::of(Input::Terminal(&mut keyboard, usize::MAX))
        };
        let ran = runner.run(invocation, &self.limits(case))?;
        runner.program.excuse(&ran.outcome)?;
        let (_, transcript) = keyboard.into_inner().leave(&ran);
        let written = written_files::written(&ran.written, &self.judge.output_files);
        let readings = PromptExtent::ALL.map(|extent| {
            let stdout = [extent.rest_of(&transcript).as_bytes(), &written].concat();
            RunOutput { stdout, ..ran.outcome.clone() }
        });
        let right = readings.iter().find(|output| self.outcome(case, output).is_right());
        Ok((right.unwrap_or(&readings[0]).clone(), ran.was_hosted))
    }

    /// Tries every case. The first failure of each kind in a host is confirmed in a fresh process. If the two runs
    /// differ, no hosted run can be trusted, and all the cases are tried again without a host.
    fn try_cases(&self, runner: &ProgramRunner<'_>, stop: Stop) -> Result<Vec<Finding>, Problem> {
        let mut confirmed = BTreeSet::new();
        let mut host_has_misled = false;
        let findings = try_each(&self.cases, stop, |case| {
            let (output, was_hosted) = self.run_case(runner, case, false)?;
            let finding = self.finding(case, output);
            if was_hosted && !finding.is_right() && confirmed.insert(finding.verdict()) {
                let (fresh_output, _) = self.run_case(runner, case, true)?;
                host_has_misled |= self.outcome(case, &fresh_output) != finding.outcome;
            }
            Ok(finding)
        })?;
        if host_has_misled {
            runner.stop_hosting();
            return self.try_cases(runner, stop);
        }
        Ok(findings)
    }
}

impl Check for ExactCheck<'_> {
    fn items(&self) -> Vec<Item> {
        Item::of_cases(&self.cases)
    }

    fn run(&self, context: &mut CheckContext<'_>) -> Result<Vec<Finding>, Problem> {
        let stop = context.stop;
        let mut findings = context.with_runner(|runner| self.try_cases(runner, stop))?;
        for group in &self.groups {
            group.apply(&mut findings);
        }
        Ok(findings)
    }

    fn screen(&self, context: &mut CheckContext<'_>, before: &[Finding]) -> Result<Vec<Finding>, Problem> {
        context.with_runner(|runner| {
            try_failed_first(before, |item| {
                let case = &self.cases[item];
                Ok(self.finding(case, self.run_case(runner, case, false)?.0))
            })
        })
    }

    fn exact_cases(&self) -> Option<&[Case]> {
        Some(&self.cases)
    }
}
