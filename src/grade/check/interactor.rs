//! An ICPC interactive validator: its stdout is the program's stdin, and the other way round.

use std::io::{self, PipeReader, PipeWriter, Read, Write};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Mutex, PoisonError};
use std::time::Duration;

use super::exact::Group;
use super::teachers_program::TeachersProgram;
use super::{Cases, Check, CheckContext, Finding, Item, ProgramRunner, SHOWN_BYTES};
use crate::grade::judge::crash;
use crate::grade::model::case::Case;
use crate::grade::model::confinement::Limits;
use crate::grade::model::problem::Problem;
use crate::grade::model::results::{Evidence, Verdict};
use crate::grade::model::run::Ending;
use crate::grade::model::settings::Settings;
use crate::grade::reading::transcript::TYPED;
use crate::grade::sandbox::{Input, Invocation};

/// How much of the exchange is kept.
const MOST_KEPT: usize = 1 << 16;
/// The program also waits while the validator starts and thinks.
const VALIDATORS_TIME: Duration = Duration::from_secs(2);

pub struct Interactor<'a> {
    pub cases: Cases,
    pub groups: Vec<Group>,
    pub validator: TeachersProgram<'a>,
    pub settings: &'a Settings,
}

/// Passes on all that one side writes, even once the other has gone, and notes it in `log`.
fn relay(mut from: PipeReader, mut to: PipeWriter, log: &Mutex<String>, is_reply: bool) {
    let (mut buffer, mut is_mid_line) = ([0; 1 << 14], false);
    let [opening, closing] = [TYPED[0].to_string(), format!("{}\n", TYPED[1])];
    while let Ok(count @ 1..) = from.read(&mut buffer) {
        let (text, mut log) =
            (String::from_utf8_lossy(&buffer[..count]), log.lock().unwrap_or_else(PoisonError::into_inner));
        if log.len() < MOST_KEPT && is_reply {
            for line in text.split_inclusive('\n') {
                // A line may come in pieces, and is shown whole.
                match log.strip_suffix(&closing).filter(|_| is_mid_line).map(str::len) {
                    Some(length) => log.truncate(length),
                    None => *log += &opening,
                }
                *log += line.trim_end_matches(['\r', '\n']);
                *log += &closing;
                is_mid_line = !line.ends_with('\n');
            }
        } else if log.len() < MOST_KEPT {
            *log += &text;
        }
        drop(log);
        let _ = to.write_all(&buffer[..count]);
    }
}

impl Interactor<'_> {
    fn try_one(&self, runner: &ProgramRunner<'_>, case: &Case) -> Result<Finding, Problem> {
        let (extras, usual) = (self.cases.extras(case), self.settings.limits(0));
        let limits = Limits { asleep: usual.asleep + VALIDATORS_TIME, ..usual };
        let hearing = self.validator.hearing(&case.input, case.answer.text(), &extras.flags)?;
        let [(said, its_stdout), (heard, to_validator), (replied, replies), (its_stdin, to_program)] =
            [io::pipe()?, io::pipe()?, io::pipe()?, io::pipe()?];
        // Each side sees the end of its input only once it is noted that the other has ended, so the first to end
        // is known at any load.
        let (program_is_running, validator_is_running) = (its_stdout.try_clone()?, replies.try_clone()?);
        let (log, [has_ended, is_rejected, never]) = (Mutex::default(), [(); 3].map(|()| AtomicBool::new(false)));
        let (ran, judged) = std::thread::scope(|scope| {
            scope.spawn(|| relay(said, to_validator, &log, false));
            scope.spawn(|| relay(replied, to_program, &log, true));
            let judging = scope.spawn(|| {
                let judged = hearing.run(Input::Linked(heard, replies, &never));
                let is_content = judged.as_ref().is_ok_and(|outcome| outcome.ending == Ending::Exit(42));
                is_rejected.store(!is_content && !has_ended.load(Ordering::SeqCst), Ordering::SeqCst);
                drop(validator_is_running);
                judged
            });
            let input = Input::Linked(its_stdin, its_stdout, &is_rejected);
            let invocation = Invocation { args: &extras.args, files: &extras.files, ..Invocation::of(input) };
            let ran = runner.run(invocation, &limits);
            has_ended.store(true, Ordering::SeqCst);
            drop(program_is_running);
            (ran, judging.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)))
        });
        let outcome = ran?.outcome;
        let failure = crash::failure(&outcome, &limits).filter(|_| !is_rejected.load(Ordering::SeqCst));
        failure.iter().try_for_each(|_| runner.program.excuse(&outcome))?;
        let (verdict, message) = match (hearing.ruling(&judged?, "interactor"), failure) {
            (Err(error), _) => (Verdict::GraderError, format!("{error:#}")),
            (_, Some((verdict, message))) if outcome.ending == Ending::Asleep => {
                (verdict, format!("{message}; does it flush its output before it reads?"))
            }
            (Ok(Some(objection)), Some((verdict, message))) => {
                (verdict, format!("it {message}; the interactor says: {objection}"))
            }
            (Ok(None), Some(failure)) => failure,
            (Ok(Some(objection)), None) => (Verdict::WrongAnswer, objection),
            (Ok(None), None) => return Ok(Finding::accepted()),
        };
        let log = log.into_inner().unwrap_or_else(PoisonError::into_inner);
        let stderr = if verdict == Verdict::WrongAnswer { "" } else { &outcome.stderr };
        let evidence = Evidence::new("", None, log.as_bytes(), stderr, None, SHOWN_BYTES);
        let advice = (verdict == Verdict::WrongAnswer).then(|| format!("It fails on the case {}.", case.name));
        Ok(Finding { evidence: Some(evidence), advice, ..Finding::of(verdict, message) })
    }
}

impl Check for Interactor<'_> {
    fn items(&self) -> Vec<Item> {
        self.cases.items()
    }

    fn run(&self, context: &mut CheckContext<'_>) -> Result<Vec<Finding>, Problem> {
        let mut findings = context.with_runner(|runner| self.cases.try_each(|case| self.try_one(runner, case)))?;
        self.groups.iter().for_each(|group| group.apply(&mut findings));
        Ok(findings)
    }
}
