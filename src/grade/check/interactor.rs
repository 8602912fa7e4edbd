//! An ICPC interactive validator: its stdout is the program's stdin, and the other way round.

use std::io::{self, PipeReader, PipeWriter, Read, Write};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Mutex, PoisonError};
use std::time::Duration;

use super::cases::try_each;
use super::context::CheckContext;
use super::interface::Check;
use super::runner::ProgramRunner;
use super::teachers_program::{ACCEPTS, TeachersProgram};
use crate::grade::judge::crash;
use crate::grade::judge::exact::Group;
use crate::grade::judge::finding::{Finding, Item, SHOWN_BYTES};
use crate::grade::model::case::Case;
use crate::grade::model::confinement::Limits;
use crate::grade::model::outcome::{Fault, Outcome};
use crate::grade::model::problem::Problem;
use crate::grade::model::results::{Evidence, Verdict};
use crate::grade::model::run::{Ending, RunOutput};
use crate::grade::model::settings::Settings;
use crate::grade::reading::transcript::TYPED;
use crate::grade::sandbox::{Input, Invocation};

/// How many bytes of the exchange are kept.
const MOST_LOGGED: usize = 1 << 16;
/// The program also waits while the interactor starts and thinks.
const INTERACTORS_TIME: Duration = Duration::from_secs(2);

pub struct InteractorCheck<'a> {
    pub cases: Vec<Case>,
    pub groups: Vec<Group>,
    pub interactor: TeachersProgram<'a>,
    pub settings: &'a Settings,
}

/// What both sides wrote, with the interactor's lines marked as typed.
#[derive(Default)]
struct Log {
    text: String,
    /// Whether the interactor's last line has not been ended yet.
    is_within_a_reply: bool,
}

impl Log {
    fn add_output(&mut self, text: &str) {
        self.text += text;
    }

    fn add_reply(&mut self, text: &str) {
        let closing = format!("{}\n", TYPED[1]);
        for line in text.split_inclusive('\n') {
            // A line may come in pieces, and is shown whole.
            if self.is_within_a_reply && self.text.ends_with(&closing) {
                self.text.truncate(self.text.len() - closing.len());
            } else {
                self.text.push(TYPED[0]);
            }
            self.text += line.trim_end_matches(['\r', '\n']);
            self.text += &closing;
            self.is_within_a_reply = !line.ends_with('\n');
        }
    }
}

/// Passes on all that one side writes, even once the other has gone, and adds it to `log`.
fn relay(mut from: PipeReader, mut to: PipeWriter, log: &Mutex<Log>, add: fn(&mut Log, &str)) {
    let mut buffer = [0; 1 << 14];
    while let Ok(count @ 1..) = from.read(&mut buffer) {
        let mut log = log.lock().unwrap_or_else(PoisonError::into_inner);
        if log.text.len() < MOST_LOGGED {
            add(&mut log, &String::from_utf8_lossy(&buffer[..count]));
        }
        drop(log);
        let _ = to.write_all(&buffer[..count]);
    }
}

/// One run of a program against the interactor.
struct Exchange {
    program_run: RunOutput,
    interactors_outcome: Outcome,
    /// Whether the interactor rejected the program while it was still running, so that it was stopped.
    was_stopped: bool,
    log: String,
}

/// Puts the interactor's opinion together with the way in which the program failed, if it did.
fn combine(interactors_outcome: Outcome, failure: Option<Fault>, ending: Ending) -> Outcome {
    let Some(Fault { verdict, message, .. }) = failure else { return interactors_outcome };
    match interactors_outcome {
        fault_of_the_interactor @ Outcome::Ask(_) => fault_of_the_interactor,
        _ if ending == Ending::Asleep => {
            Outcome::wrong(verdict, format!("{message}; does it flush its output before it reads?"))
        }
        Outcome::Wrong(objection) => {
            Outcome::wrong(verdict, format!("it {message}; the interactor says: {}", objection.message))
        }
        Outcome::Right => Outcome::wrong(verdict, message),
    }
}

impl InteractorCheck<'_> {
    fn exchange(&self, runner: &ProgramRunner<'_>, case: &Case, limits: &Limits) -> io::Result<Exchange> {
        let validation = self.interactor.prepare_validation(case)?;
        let (from_program, program_stdout) = io::pipe()?;
        let (program_stdin, to_program) = io::pipe()?;
        let (from_interactor, interactor_stdout) = io::pipe()?;
        let (interactor_stdin, to_interactor) = io::pipe()?;
        // Each side sees the end of its input only once it is noted that the other has ended, so the first to end
        // is known at any load. These copies hold the pipes open until then.
        let program_is_running = program_stdout.try_clone()?;
        let interactor_is_running = interactor_stdout.try_clone()?;
        let log = Mutex::default();
        let program_has_ended = AtomicBool::new(false);
        let stop_program = AtomicBool::new(false);
        let never_stop = AtomicBool::new(false);
        let (program_run, interactor_run) = std::thread::scope(|scope| {
            scope.spawn(|| relay(from_program, to_interactor, &log, Log::add_output));
            scope.spawn(|| relay(from_interactor, to_program, &log, Log::add_reply));
            let interacting = scope.spawn(|| {
                let run = validation.run(Input::Linked(interactor_stdin, interactor_stdout, &never_stop));
                let has_accepted = run.as_ref().is_ok_and(|run| run.ending == Ending::Exit(ACCEPTS));
                stop_program.store(!has_accepted && !program_has_ended.load(Ordering::SeqCst), Ordering::SeqCst);
                drop(interactor_is_running);
                run
            });
            let input = Input::Linked(program_stdin, program_stdout, &stop_program);
            let ran = runner.run(Invocation { args: &case.args, files: &case.files, ..Invocation::of(input) }, limits);
            program_has_ended.store(true, Ordering::SeqCst);
            drop(program_is_running);
            (ran, interacting.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)))
        });
        Ok(Exchange {
            program_run: program_run?.outcome,
            interactors_outcome: validation.outcome(&interactor_run?, "interactor"),
            was_stopped: stop_program.into_inner(),
            log: log.into_inner().unwrap_or_else(PoisonError::into_inner).text,
        })
    }

    fn try_case(&self, runner: &ProgramRunner<'_>, case: &Case) -> Result<Finding, Problem> {
        let usual = self.settings.limits(0);
        let limits = Limits { asleep: usual.asleep + INTERACTORS_TIME, ..usual };
        let Exchange { program_run, interactors_outcome, was_stopped, log } = self.exchange(runner, case, &limits)?;
        let failure = if was_stopped { None } else { crash::failure(&program_run, &limits) };
        if failure.is_some() {
            runner.program.excuse(&program_run)?;
        }
        let mut finding = Finding::of(combine(interactors_outcome, failure, program_run.ending));
        if finding.verdict() == Verdict::WrongAnswer {
            finding.evidence = Some(Evidence::new("", None, log.as_bytes(), "", None, SHOWN_BYTES));
            finding.advice = Some(format!("It fails on case {}.", case.name));
        } else if !finding.is_right() {
            finding.evidence = Some(Evidence::new("", None, log.as_bytes(), &program_run.stderr, None, SHOWN_BYTES));
        }
        Ok(finding)
    }
}

impl Check for InteractorCheck<'_> {
    fn items(&self) -> Vec<Item> {
        Item::of_cases(&self.cases)
    }

    fn run(&self, context: &mut CheckContext<'_>) -> Result<Vec<Finding>, Problem> {
        let stop = context.stop;
        let mut findings =
            context.with_runner(|runner| try_each(&self.cases, stop, |case| self.try_case(runner, case)))?;
        for group in &self.groups {
            group.apply(&mut findings);
        }
        Ok(findings)
    }
}
