//! A runtime that stays between runs, so that each is spared its start.
//!
//! Its host, a small program of ours, has a line to the grader as file 3. It says `ID CODE` when it is ready: the
//! thread or process that takes the next order, and the exit code of the last run. An order is a run's randomness and
//! its arguments, set off by tabs. An empty order stops a run that has no process of its own.

use std::io;

use super::{Command, Input, Invocation, Ran, Sandbox, platform, steady};
use crate::grade::model::confinement::Limits;

/// Plays runs of one program on a terminal, in a sandbox of its own.
pub struct HostedRunner<'w> {
    // Dropped first, since it ends what runs in the sandbox.
    host_process: Option<platform::HostProcess>,
    sandbox: Sandbox<'w>,
    host: Command,
}

impl<'w> HostedRunner<'w> {
    /// Whether runs can be told apart inside one runtime here. That takes the library that steadies them.
    pub fn is_possible() -> bool {
        steady::is_available() && !crate::grade::sandbox::is_switched_off("host")
    }

    /// One that starts `host` when it is first wanted, and again whenever it has had to be ended.
    pub fn new(sandbox: Sandbox<'w>, host: Command) -> Self {
        Self { host_process: None, sandbox, host }
    }

    /// As [`Sandbox::invoke`], but only a run that ends well, and far within `limits`, is given. Any other must be
    /// made alone, so that a crash or a limit is never the host's word.
    pub fn invoke(&mut self, invocation: Invocation<'_>, limits: &Limits) -> io::Result<Option<Ran>> {
        let (Input::Terminal(keyboard, most_lines), Some(randomness)) = (invocation.input, invocation.randomness)
        else {
            return Ok(None);
        };
        if invocation.args.iter().any(|word| word.contains(['\t', '\n'])) {
            return Ok(None);
        }
        let Limits { cpu, asleep, memory, .. } = *limits;
        let limits = self.sandbox.make_ready(invocation.files, limits)?;
        let limits = Limits { cpu: cpu / 4, asleep: asleep / 4, memory: memory / 2, ..limits };
        if self.host_process.is_none() {
            // With another number than the run's, so that a host which kept it would be found out.
            let mut host = self.sandbox.dressed(&self.host, &[], Some(!randomness >> 1))?;
            host.env.push((steady::HOSTED, "1".into()));
            self.host_process = self.sandbox.runner.start_host(&host, &limits)?;
        }
        let Some(host_process) = self.host_process.take() else { return Ok(None) };
        let order = invocation.args.iter().fold(randomness.to_string(), |order, word| format!("{order}\t{word}"));
        let (host_process, mut ran) =
            host_process.run(&self.sandbox.runner, &order, (keyboard, most_lines), &limits)?;
        self.host_process = host_process;
        ran.iter_mut().for_each(|ran| ran.outcome.stderr = self.sandbox.workspace.scrub(&ran.outcome.stderr));
        Ok(ran)
    }
}
