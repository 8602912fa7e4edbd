//! A host that is running, and the runs that are ordered from it.

use std::fs::File;
use std::io::{self, Read, Write};
use std::os::fd::{AsFd, OwnedFd};
use std::os::unix::net::UnixStream;
use std::sync::atomic::Ordering;
use std::time::{Duration, Instant};

use rustix::process::{Pid, PidfdFlags, Signal};

use super::meter::{self, Usage};
use super::watch::{self, Stderr, Streams, TICK, Watched};
use super::{Runner, spawn};
use crate::grade::model::confinement::Limits;
use crate::grade::model::run::{Ending, RunOutput};
use crate::grade::sandbox::{Command, INTERRUPTED, Keyboard, Ran, Stopped};

/// The CPU time after which the system ends a host. The run that it was in is then made alone.
const LIFETIME: Duration = Duration::from_secs(120);
/// How long a host may take to start, and to stop a run. One that is slower costs time, and changes no result.
const TO_START: Duration = Duration::from_secs(30);
const TO_STOP: Duration = Duration::from_millis(500);
/// The exit code of a run that must be made alone.
const ALONE: i32 = 255;

pub struct HostProcess {
    group: Pid,
    group_file: File,
    line: UnixStream,
    stderr: Stderr,
    /// What the runtime said as it started, which it would say before each run of its own.
    warnings: Vec<u8>,
    /// Who takes the next order, and a handle on it if it is a process of its own.
    next: (Pid, Option<OwnedFd>),
    /// The CPU time of all that came before the next run.
    cpu: Duration,
}

impl HostProcess {
    pub(super) fn start(runner: &Runner, host: &Command, limits: &Limits) -> io::Result<Option<Self>> {
        let Ok(terminal) = &runner.terminal else { return Ok(None) };
        let (slave, (stderr, its_stderr), (line, its_line)) = (terminal.slave()?, Stderr::open()?, UnixStream::pair()?);
        let group_file = runner.group_file.try_clone()?;
        let streams = [slave.as_fd(), slave.as_fd(), its_stderr.as_fd(), its_line.as_fd()];
        runner.lend_folders()?;
        let group = spawn::start(runner, host, &streams, &Limits { cpu: LIFETIME, ..*limits })?;
        drop((slave, its_stderr, its_line));
        let mut host_process =
            Self { group, group_file, line, stderr, warnings: Vec::new(), next: (group, None), cpu: Duration::ZERO };
        watch::tell_warden(&host_process.group_file, Some(group))?;
        let is_ready = host_process.report(TO_START, || false).is_some();
        while host_process.stderr.pump() {}
        host_process.warnings = std::mem::take(&mut host_process.stderr.kept);
        Ok(is_ready.then_some(host_process))
    }

    /// Waits for the host to be ready, and gives the last run's exit code. It gives none if the host has gone wrong, or
    /// the run has left a process behind.
    fn report(&mut self, patience: Duration, mut pump: impl FnMut() -> bool) -> Option<i32> {
        let started = Instant::now();
        while !watch::is_readable(&self.line, if pump() { Duration::ZERO } else { TICK / 10 }) {
            if started.elapsed() > patience || INTERRUPTED.load(Ordering::Relaxed) {
                return None;
            }
        }
        let mut said = [0; 32];
        let length = self.line.read(&mut said).ok()?;
        let (id, code) = str::from_utf8(&said[..length]).ok()?.strip_suffix('\n')?.split_once(' ')?;
        let id = Pid::from_raw(id.parse::<i32>().ok()?.max(0))?;
        self.next = (id, rustix::process::pidfd_open(id, PidfdFlags::empty()).ok());
        let usage = Usage::at_rest(self.group);
        self.cpu = usage.cpu;
        let is_ours = spawn::group_of(id.as_raw_pid()) == self.group.as_raw_pid();
        code.parse().ok().filter(|_| is_ours && usage.processes == 1 + usize::from(self.next.1.is_some()))
    }

    /// Orders one run. It gives the host back if that is fit for another, and the run if that ended well.
    pub fn run(
        mut self,
        runner: &Runner,
        order: &str,
        (keyboard, most_lines): (&mut dyn Keyboard, usize),
        limits: &Limits,
    ) -> io::Result<(Option<Self>, Option<Ran>)> {
        let Ok(terminal) = &runner.terminal else { return Ok((None, None)) };
        runner.lend_folders()?;
        let (mut sitting, _) = terminal.sit(keyboard, most_lines)?;
        sitting.expect(self.next.0);
        self.stderr.kept.clone_from(&self.warnings);
        if self.line.write_all(format!("{order}\n").as_bytes()).is_err() {
            return Ok((None, None));
        }
        let (before, mut asleep) = (self.cpu, Duration::ZERO);
        let (watched, with_before) =
            ((self.group, Some(self.line.as_fd())), Limits { cpu: before + limits.cpu, ..*limits });
        let stopped = match watch::watch(runner, watched, (&mut sitting, &mut self.stderr), &with_before, &mut asleep)?
        {
            Watched::Passed(_) => return Ok((None, None)),
            Watched::Stopped(cause) => Some(cause),
            Watched::Ended => None,
        };
        match (stopped, &self.next.1) {
            (None, _) => {}
            (_, Some(process)) => drop(rustix::process::pidfd_send_signal(process, Signal::KILL)),
            // A thread notices the order when it next reads or writes.
            (_, None) => drop(self.line.write_all(b"\n").and_then(|()| sitting.type_line(""))),
        }
        let code = self.report(TO_STOP, || sitting.pump());
        (0..128).take_while(|_| sitting.pump() | self.stderr.pump()).for_each(drop);
        let (cpu, printed) = (self.cpu.saturating_sub(before), sitting.printed());
        let stopped = if printed.is_cut { Some(Stopped::AtLastLine) } else { stopped };
        let is_within =
            printed.total <= limits.output && cpu <= limits.cpu && !meter::is_disk_over(&runner.written, limits.disk);
        let ran = code
            .map(|code| if stopped.is_some() { 0 } else { code })
            .filter(|&code| code != ALONE && is_within)
            .map(|code| {
                let stderr = if stopped == Some(Stopped::AtLastLine) { &[][..] } else { &self.stderr.kept };
                let (stdout, stderr) =
                    (sitting.printed().take(limits.output), String::from_utf8_lossy(stderr).into_owned());
                let outcome = RunOutput { ending: Ending::Exit(code), stdout, stderr, time: cpu + asleep };
                Ran { outcome, stopped, went_by_silence: sitting.went_by_silence() }
            });
        Ok((code.map(|_| self), ran))
    }
}

impl Drop for HostProcess {
    fn drop(&mut self) {
        watch::end_group(&self.group_file, self.group);
        while spawn::wait(-self.group.as_raw_pid()).is_some() {}
    }
}
