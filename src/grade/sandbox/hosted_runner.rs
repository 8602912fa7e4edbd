//! Runs a program many times in one runtime, so that each run is spared the runtime's start.
//!
//! The runtime holds a host, a small program of ours that has a socket to the grader as file 3.
//!
//! - When it is ready for a run, the host reports `CODE PEAK ID`: the exit code of the last run, that run's peak memory
//!   in KiB (0 if unknown), and the thread or process that takes the next order.
//! - An order is a line with a run's randomness and its arguments, set off by tabs.
//! - An empty order stops a run that has no process of its own.

use std::io;

use super::command::Command;
use super::invocation::{Input, Invocation, Ran};
use super::runs::Sandbox;
use super::switches::{has_linux_facilities, is_switched_off};
use super::{platform, steady};
use crate::grade::model::confinement::Limits;

/// A host takes an order in one read, into a buffer of twice this size.
const LONGEST_ORDER: usize = 4096;

/// What a runtime settles as it starts, so that one host cannot serve runs that differ in it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct HostMode {
    pub has_terminal: bool,
    /// Whether a number decides each run's clock and entropy.
    pub is_steadied: bool,
}

impl HostMode {
    /// The kind of host that could serve `invocation`, if any could.
    pub fn of(invocation: &Invocation<'_>) -> Option<Self> {
        let has_terminal = match &invocation.input {
            Input::Piped(_) => false,
            Input::Terminal(keyboard, _) if keyboard.can_restart() => true,
            _ => return None,
        };
        let is_steadied = invocation.randomness.is_some();
        let has_hosts = has_linux_facilities() && !is_switched_off("host");
        if invocation.needs_fresh_process || !has_hosts || is_steadied && !steady::is_available() {
            return None;
        }
        Some(Self { has_terminal, is_steadied })
    }
}

/// Starts a host when it is first wanted, and again whenever it has had to be ended.
pub struct HostedRunner {
    command: Command,
    mode: HostMode,
    process: Option<platform::HostProcess>,
}

impl HostedRunner {
    pub fn new(command: Command, mode: HostMode) -> Self {
        Self { command, mode, process: None }
    }

    /// As [`Sandbox::invoke`], but only a run that ends well, and far within `limits`, is given. Any other must be made
    /// again in a fresh process, so that a crash or a limit is never the host's word. Every call must name the same
    /// `sandbox`.
    pub fn invoke(
        &mut self,
        sandbox: &Sandbox<'_>,
        invocation: Invocation<'_>,
        limits: &Limits,
    ) -> io::Result<Option<Ran>> {
        let Some(order) = order_for(&invocation) else { return Ok(None) };
        let limits = sandbox.prepare_scratch(invocation.files, limits)?;
        let limits = Limits { cpu: limits.cpu / 4, asleep: limits.asleep / 4, memory: limits.memory / 2, ..limits };
        if self.process.is_none() {
            self.process = self.start(sandbox, invocation.randomness, &limits)?;
        }
        let Some(process) = self.process.take() else { return Ok(None) };
        let (process, ran) = process.run(&sandbox.runner, &order, invocation.input, &limits)?;
        self.process = process;
        Ok(ran.map(|ran| sandbox.finish(Ran { was_hosted: true, ..ran }, invocation.outputs)))
    }

    fn start(
        &self,
        sandbox: &Sandbox<'_>,
        randomness: Option<u64>,
        limits: &Limits,
    ) -> io::Result<Option<platform::HostProcess>> {
        // The host starts with another number than the run's, so that one which kept it would be found out.
        let other_randomness = randomness.map(|number| !number >> 1);
        let mut command = sandbox.complete_command(&self.command, &[], other_randomness)?;
        if self.mode.is_steadied {
            command.env.push((steady::HOSTED, "1".into()));
        }
        platform::HostProcess::start(&sandbox.runner, &command, self.mode.has_terminal, limits)
    }
}

/// The order for a run, unless its arguments cannot be written in one.
fn order_for(invocation: &Invocation<'_>) -> Option<String> {
    let mut order = invocation.randomness.unwrap_or(0).to_string();
    for argument in invocation.args {
        if argument.contains(['\t', '\n', '\0']) {
            return None;
        }
        order.push('\t');
        order.push_str(argument);
    }
    order.push('\n');
    (order.len() <= LONGEST_ORDER).then_some(order)
}
