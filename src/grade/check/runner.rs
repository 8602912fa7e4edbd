//! The one way for a check to run a program.

use std::cell::RefCell;
use std::io;
use std::sync::Arc;

use super::host::Hosts;
use crate::grade::build::Program;
use crate::grade::model::confinement::Limits;
use crate::grade::sandbox::{Invocation, Ran, Sandbox, Workspace};

/// Runs one program, as often as is wanted.
pub struct ProgramRunner<'a> {
    pub program: Arc<Program>,
    /// What was forgiven or noticed.
    pub notes: Vec<String>,
    // Declared before the sandbox, so that the hosts end before their folders are removed.
    hosts: RefCell<Hosts>,
    sandbox: Sandbox<'a>,
}

impl<'a> ProgramRunner<'a> {
    pub fn new(workspace: &'a Workspace, program: Arc<Program>) -> io::Result<Self> {
        let sandbox = program.sandbox(workspace)?;
        Ok(Self { notes: program.notes.clone(), program, hosts: RefCell::default(), sandbox })
    }

    /// Runs the program once. An error is the grader's, never the program's.
    ///
    /// The run takes place in a host where that gives the same result as a fresh process. A host may give a run up
    /// halfway, so it serves only piped input and a [`Restartable`](crate::grade::sandbox::Restartable) keyboard.
    pub fn run(&self, invocation: Invocation<'_>, limits: &Limits) -> io::Result<Ran> {
        let limits = self.program.limits_within(limits);
        let ran = self.hosts.borrow_mut().run(&self.program, &self.sandbox, invocation, &limits)?;
        self.program.count_run(&ran.outcome);
        Ok(ran)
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
