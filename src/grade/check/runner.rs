//! The one way for a check to run a program.

use std::cell::{Cell, RefCell};
use std::io;
use std::sync::Arc;

use super::host::Hosts;
use crate::grade::build::Program;
use crate::grade::model::confinement::Limits;
use crate::grade::model::problem::Problem;
use crate::grade::model::run::Ending;
use crate::grade::sandbox::{Invocation, Ran, Sandbox, Timing, Workspace};

/// Runs one program, as often as is wanted.
pub struct ProgramRunner<'a> {
    pub program: Arc<Program>,
    /// What was forgiven or noticed.
    pub notes: Vec<String>,
    /// The least certain timing of any run so far.
    timing: Cell<Timing>,
    // Declared before the sandbox, so that the hosts end before their folders are removed.
    hosts: RefCell<Hosts>,
    sandbox: Sandbox<'a>,
}

impl<'a> ProgramRunner<'a> {
    pub fn new(workspace: &'a Workspace, program: Arc<Program>) -> io::Result<Self> {
        let sandbox = program.sandbox(workspace)?;
        Ok(Self { notes: program.notes.clone(), program, timing: Cell::default(), hosts: RefCell::default(), sandbox })
    }

    /// Runs the program once. An error is the grader's, never the program's.
    ///
    /// The run takes place in a host where that gives the same result as a fresh process. A host may give a run up
    /// halfway, so it serves only piped input and a [`Restartable`](crate::grade::sandbox::Restartable) keyboard.
    pub fn run(&self, invocation: Invocation<'_>, limits: &Limits) -> io::Result<Ran> {
        let limits = self.program.limits_within(limits);
        let ran = self.hosts.borrow_mut().run(&self.program, &self.sandbox, invocation, &limits)?;
        self.program.count_run(&ran.outcome);
        self.timing.set(self.timing.get().max(ran.timing));
        Ok(ran)
    }

    /// Gives the reason if a conversation failed through no fault of the program, and notes how it was timed.
    pub fn excuse_conversation(&mut self, ran: &Ran) -> Result<(), Problem> {
        self.program.excuse(&ran.outcome)?;
        if ran.timing != Timing::WhenItWaited {
            self.note("this system cannot tell when a program waits, so replies were typed after a silence");
        }
        if ran.outcome.ending == Ending::Asleep { self.excuse_failure() } else { Ok(()) }
    }

    /// Gives the reason if a failure may come from a reply that was typed too early.
    pub fn excuse_failure(&self) -> Result<(), Problem> {
        let may_be_early = match self.timing.get() {
            Timing::WhenItWaited => false,
            Timing::AfterSilence => self.program.may_pause_unseen,
            Timing::DuringAPause => true,
        };
        if !may_be_early {
            return Ok(());
        }
        Err(Problem::Review("it pauses, and on this system the grader cannot tell a pause from a question".to_owned()))
    }

    /// Makes every later run in a fresh process.
    pub fn stop_hosting(&self) {
        self.hosts.borrow_mut().close();
    }

    pub fn note(&mut self, note: &str) {
        if !self.notes.iter().any(|known| known == note) {
            self.notes.push(note.to_owned());
        }
    }
}
