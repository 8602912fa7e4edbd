//! The exact judge: each output is compared with its answer, or shown to the teacher's checker.

use std::collections::BTreeMap;

use super::rules::IoOptions;
use super::teachers_program::TeachersProgram;
use super::{Cases, Check, CheckContext, Finding, Item, ProgramRunner, Rerun, SHOWN_BYTES};
use crate::grade::judge::exact::compare::{Comparison, Difference};
use crate::grade::judge::exact::kattis::Validator;
use crate::grade::judge::exact::{Refusal, RefusalJudge};
use crate::grade::judge::{crash, written_files};
use crate::grade::model::case::{Answer, Case, Extras};
use crate::grade::model::confinement::Limits;
use crate::grade::model::problem::Problem;
use crate::grade::model::results::{Evidence, Verdict};
use crate::grade::model::run::{Ending, RunOutput};
use crate::grade::model::settings::{Compare, Settings};
use crate::grade::sandbox::{Input, Invocation};

/// Judges outputs against answers.
pub struct Marker<'w> {
    pub comparison: Comparison,
    pub checker: Option<TeachersProgram<'w>>,
    pub io_options: IoOptions,
    pub refusals: Option<RefusalJudge>,
    /// By the case's name.
    pub extras: BTreeMap<String, Extras>,
    pub outputs: Vec<String>,
    /// Whether outputs are compared as the Kattis format does it.
    pub is_kattis: bool,
}

/// One judged run.
#[derive(Clone, Debug)]
pub struct Attempt {
    /// The case.
    pub case: Case,
    /// What the program did.
    pub outcome: RunOutput,
    /// How it went.
    pub verdict: Verdict,
    /// What went wrong.
    pub message: String,
    /// Where.
    pub place: Option<(usize, usize)>,
}

impl Attempt {
    /// The run, in about `room` bytes for each text.
    pub fn evidence(&self, room: usize) -> Evidence {
        let expected =
            matches!(&self.case.answer, Answer::Text(text) if !text.is_empty()).then(|| self.case.answer.text());
        Evidence::new(&self.case.input, expected, &self.outcome.stdout, &self.outcome.stderr, self.place, room)
    }
}

impl Marker<'_> {
    fn flags(&self, case: &Case) -> &[String] {
        self.extras.get(&case.name).map_or(&[], |extras| &extras.flags)
    }

    fn difference(&self, case: &Case, output: &[u8]) -> Option<Difference> {
        let compare =
            |wanted: &[u8], given: &[u8]| match Validator::new(self.flags(case)).ok().filter(|_| self.is_kattis) {
                Some(validator) => validator.difference(wanted, given),
                None => self.comparison.difference(wanted, given),
            };
        let names = [None].into_iter().chain(self.outputs.iter().map(Some));
        let sheets = written_files::split(case.answer.text().as_bytes(), &self.outputs)
            .into_iter()
            .zip(written_files::split(output, &self.outputs));
        names.zip(sheets).find_map(|(name, sheets)| match sheets {
            (Some((wanted, _)), Some((given, above))) => compare(wanted, given).map(|found| Difference {
                line: above + found.line,
                message: name.map_or(found.message.clone(), |name| {
                    format!("{name}: {}", found.message.replace("printed nothing", "it is empty"))
                }),
                ..found
            }),
            (None, None) => None,
            (wanted, _) => {
                Some(Difference { line: 1, column: 1, message: written_files::mismatch(name?, wanted.is_some()) })
            }
        })
    }

    /// What a run that ended badly had done before that.
    fn before_failing(&self, case: &Case, outcome: &RunOutput, message: String) -> String {
        let objection = match &self.checker {
            Some(_) if outcome.stdout.trim_ascii().is_empty() => return message,
            Some(checker) => checker.check_with(&case.input, case.answer.text(), &outcome.stdout, self.flags(case)),
            None if self.difference(case, &outcome.stdout).is_none() => Ok(None),
            None => return message,
        };
        match objection {
            Ok(None) => format!("the output is right, but it {message}"),
            Ok(Some(objection)) => format!("{objection}; then it {message}"),
            Err(_) => message,
        }
    }

    /// Judges what a program did on `case`.
    pub fn judge(&self, case: Case, mut outcome: RunOutput, limits: &Limits) -> Attempt {
        let failure = crash::failure(&outcome, limits);
        let wrong = |message: Option<String>| {
            message.map_or((Verdict::Accepted, String::new(), None), |message| (Verdict::WrongAnswer, message, None))
        };
        let may_have_refused = matches!(outcome.ending, Ending::Exit(_) | Ending::Signal(_))
            && matches!(failure, None | Some((Verdict::RuntimeError, _)));
        let refusal = match (&case.answer, self.refusals) {
            (Answer::Refusal { after_asking_again: again, .. }, Some(judge)) if may_have_refused => {
                Some(judge(again, &outcome))
            }
            _ => None,
        };
        let (verdict, message, place) = match (&case.answer, failure, &self.checker) {
            _ if matches!(refusal, Some(Refusal::Made)) => wrong(None),
            _ if let Some(Refusal::Missing(message)) = refusal => wrong(Some(message.to_owned())),
            (_, Some((Verdict::RuntimeError, message)), _) => {
                (Verdict::RuntimeError, self.before_failing(&case, &outcome, message), None)
            }
            (_, Some((verdict, message)), _) => (verdict, message, None),
            (answer, None, Some(checker)) => checker
                .check_with(&case.input, answer.text(), &outcome.stdout, self.flags(&case))
                .map_or_else(|error| (Verdict::GraderError, format!("{error:#}"), None), wrong),
            (_, None, None) => match self.difference(&case, &outcome.stdout) {
                Some(difference) => {
                    (Verdict::WrongAnswer, difference.message, Some((difference.line, difference.column)))
                }
                None => wrong(None),
            },
        };
        // No answer is this long, and a class of endless loops must not fill the grader's memory.
        outcome.stdout.truncate(4 * case.answer.text().len() + (64 << 10));
        outcome.stdout.shrink_to_fit();
        if self.comparison.compare != Compare::Bytes && outcome.stdout.contains(&b'\r') {
            outcome.stdout = outcome
                .stdout
                .split_inclusive(|&byte| byte == b'\n')
                .flat_map(|line| line.strip_suffix(b"\r\n").map_or(line.to_vec(), |line| [line, b"\n"].concat()))
                .collect();
        }
        Attempt { case, outcome, verdict, message, place }
    }

    /// All that a run on `case` is given.
    pub fn rerun(&self, case: &Case) -> Rerun {
        let (extras, input) = self.io_options.deliver_with(case, self.extras.get(&case.name));
        Rerun { extras, input: input.to_owned(), ..Rerun::default() }
    }

    /// Runs the program on `case`, and judges it.
    pub fn attempt(&self, runner: &ProgramRunner<'_>, case: Case, limits: &Limits) -> Result<Attempt, Problem> {
        let Rerun { extras: Extras { args, files, .. }, input, .. } = &self.rerun(&case);
        let input = Input::Piped(input.as_bytes());
        let ran = runner.run(Invocation { args, files, outputs: &self.outputs, ..Invocation::of(input) }, limits)?;
        let mut outcome = ran.outcome;
        runner.program.excuse(&outcome)?;
        outcome.stdout.extend(written_files::written(&ran.written, &self.outputs));
        Ok(self.judge(case, outcome, limits))
    }
}

impl IoOptions {
    /// What a run on `case` gets beside its stdin, and that stdin.
    pub fn deliver_with<'c>(&self, case: &'c Case, extras: Option<&Extras>) -> (Extras, &'c str) {
        let (mut extras, (args, input)) = (extras.cloned().unwrap_or_default(), self.deliver(&case.input));
        extras.args.splice(0..0, args);
        (extras, input)
    }
}

/// Cases that stand or fall together, by their numbers.
#[derive(Clone, Debug)]
pub enum Group {
    AllOrNothing(Vec<usize>),
    /// Those after the first failure earn nothing.
    UntilFailure(Vec<usize>),
}

impl Group {
    pub fn apply(&self, findings: &mut [Finding]) {
        let (Self::AllOrNothing(members) | Self::UntilFailure(members)) = self;
        let Some(failed) = members.iter().position(|&at| findings[at].verdict != Verdict::Accepted) else { return };
        for &at in &members[if matches!(self, Self::UntilFailure(_)) { failed } else { 0 }..] {
            if findings[at].verdict == Verdict::Accepted {
                findings[at] = Finding::of(
                    Verdict::Skipped,
                    "it is right, but earns nothing since another case of its group fails",
                );
            }
        }
    }
}

/// Cases with answers, each run once.
pub struct Exact<'a> {
    pub cases: Cases,
    pub groups: Vec<Group>,
    pub marker: Marker<'a>,
    pub settings: &'a Settings,
}

impl Check for Exact<'_> {
    fn items(&self) -> Vec<Item> {
        self.cases.items()
    }

    fn run(&self, context: &mut CheckContext<'_>) -> Result<Vec<Finding>, Problem> {
        let try_one = |runner: &ProgramRunner<'_>, case: &Case| {
            let attempt = self.marker.attempt(runner, case.clone(), &self.settings.limits(case.answer.text().len()))?;
            let finding = match attempt.verdict {
                Verdict::Accepted => Finding::accepted(),
                verdict => {
                    Finding { evidence: Some(attempt.evidence(SHOWN_BYTES)), ..Finding::of(verdict, &attempt.message) }
                }
            };
            Ok(Finding { attempt: Some(attempt), rerun: Some(self.marker.rerun(case)), ..finding })
        };
        let mut findings = context.with_runner(|runner| self.cases.try_each(|case| try_one(runner, case)))?;
        self.groups.iter().for_each(|group| group.apply(&mut findings));
        Ok(findings)
    }

    fn marker(&self) -> Option<&Marker<'_>> {
        Some(&self.marker)
    }
}
