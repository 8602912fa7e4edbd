//! A host that is running, and the runs that are ordered from it.

use std::fs;
use std::io::{self, Read, Write};
use std::os::fd::{AsFd, OwnedFd};
use std::os::unix::net::UnixStream;
use std::sync::atomic::Ordering;
use std::time::{Duration, Instant};

use rustix::event::{PollFd, PollFlags};
use rustix::process::{Pid, PidfdFlags, Signal};

use super::cleanup::GroupFile;
use super::host_streams::HostStreams;
use super::linux;
use super::reaping::{group_of, reap_group};
use super::runner::Runner;
use super::streams::{Streams, drain_after_end};
use super::watch::{wait_for_any, watch};
use crate::grade::model::confinement::Limits;
use crate::grade::model::interruption::INTERRUPTED;
use crate::grade::model::run::{Ending, RunOutput};
use crate::grade::sandbox::command::Command;
use crate::grade::sandbox::disk_use::is_disk_over;
use crate::grade::sandbox::invocation::{Input, Ran, Stopped, Watched};
use crate::grade::sandbox::keyboard_session::KeyboardSession;
use crate::grade::sandbox::limit_meter::{LimitMeter, TICK};

/// The CPU time after which the system ends a host. The run that it was in is then given up.
const LIFETIME: Duration = Duration::from_secs(120);
/// How long a host may take to start, and to stop a run. One that is slower costs time, and changes no result.
const TIME_TO_START: Duration = Duration::from_secs(30);
const TIME_TO_STOP: Duration = Duration::from_millis(500);
/// The exit code by which a host gives a run up.
const GIVEN_UP: i32 = 255;
/// Runs that share a process share its limit on open files. A host is replaced long before they reach it.
const MOST_OPEN_FILES: usize = 64;
const LONGEST_REPORT: usize = 64;

/// What a host says of its last run.
struct Report {
    exit_code: i32,
    peak_memory: u64,
}

/// Whoever takes the next order.
struct Worker {
    id: Pid,
    /// A handle on it, if it is a process of its own and not a thread of the host.
    process: Option<OwnedFd>,
}

pub struct HostProcess {
    group: Pid,
    group_file: GroupFile,
    socket: UnixStream,
    streams: HostStreams,
    /// What the runtime said as it started, which it would say before each run in a fresh process.
    warnings: Vec<u8>,
    worker: Worker,
    /// The CPU time of all that came before the next run.
    cpu: Duration,
}

impl HostProcess {
    /// Starts a host. It gives none if the host does not report that it is ready.
    pub fn start(runner: &Runner, command: &Command, has_terminal: bool, limits: &Limits) -> io::Result<Option<Self>> {
        let streams = match &runner.terminal {
            _ if !has_terminal => HostStreams::on_pipes()?,
            Ok(terminal) => HostStreams::on_terminal(terminal)?,
            Err(_) => return Ok(None),
        };
        let group_file = GroupFile::create(&runner.home)?;
        let (socket, hosts_socket) = UnixStream::pair()?;
        let [stdin, stdout, stderr] = streams.hosts_ends();
        runner.lend_folders()?;
        let files = [stdin, stdout, stderr, hosts_socket.as_fd()];
        let group = linux::start(&runner.confinement, command, &files, &Limits { cpu: LIFETIME, ..*limits })?;
        drop(hosts_socket);

        let worker = Worker { id: group, process: None };
        let mut host = Self { group, group_file, socket, streams, warnings: Vec::new(), worker, cpu: Duration::ZERO };
        host.group_file.record(group)?;
        if host.await_report(TIME_TO_START, || false).is_none() {
            return Ok(None);
        }
        while host.streams.stderr.pump() {}
        host.warnings = std::mem::take(&mut host.streams.stderr.kept);
        Ok(Some(host))
    }

    /// Orders one run. It gives the host back if that is fit for another, and the run if that ended well.
    pub fn run(
        self,
        runner: &Runner,
        order: &str,
        input: Input<'_>,
        limits: &Limits,
    ) -> io::Result<(Option<Self>, Option<Ran>)> {
        runner.lend_folders()?;
        if self.streams.reset().is_err() {
            return Ok((None, None));
        }
        match (input, &runner.terminal) {
            (Input::Piped(bytes), _) => match self.streams.pipes(bytes) {
                Ok(pipes) => self.run_on(pipes, runner, order, limits),
                Err(_) => Ok((None, None)),
            },
            (Input::Terminal(keyboard, most_lines), Ok(terminal)) => {
                let (mut session, _) = terminal.start_session(KeyboardSession::new(keyboard, most_lines, false))?;
                session.expect(self.worker.id);
                self.run_on(session, runner, order, limits)
            }
            _ => Ok((None, None)),
        }
    }

    fn run_on(
        mut self,
        mut streams: impl Streams,
        runner: &Runner,
        order: &str,
        limits: &Limits,
    ) -> io::Result<(Option<Self>, Option<Ran>)> {
        self.streams.stderr.kept.clone_from(&self.warnings);
        streams.pump();
        if self.socket.write_all(order.as_bytes()).is_err() {
            return Ok((None, None));
        }
        let cpu_before = self.cpu;
        let group_limits = Limits { cpu: cpu_before + limits.cpu, ..*limits };
        let mut meter = LimitMeter::new(&runner.writable_folders, &group_limits);
        let watched = watch(self.group, &mut meter, &mut streams, &mut self.streams.stderr, Some(self.socket.as_fd()))?;
        let mut stopped = match watched {
            Watched::OverLimit(_) => return Ok((None, None)),
            Watched::Stopped(cause) => Some(cause),
            Watched::Ended => None,
        };
        if stopped.is_some() {
            self.stop_worker(&mut streams);
        }
        let Some(report) = self.await_report(TIME_TO_STOP, || streams.pump()) else { return Ok((None, None)) };
        drain_after_end(&mut streams, &mut self.streams.stderr);

        let mut stderr = String::from_utf8_lossy(&self.streams.stderr.kept).into_owned();
        if streams.printed().is_cut {
            stopped = Some(Stopped::AtLastLine);
            stderr.clear();
        }
        let exit_code = if stopped.is_some() { 0 } else { report.exit_code };
        let cpu = self.cpu.saturating_sub(cpu_before);
        let has_passed_a_limit = streams.printed().total > limits.output
            || cpu > limits.cpu
            || report.peak_memory > limits.memory
            || is_disk_over(&runner.writable_folders, limits.disk);
        if exit_code == GIVEN_UP || has_passed_a_limit {
            return Ok((self.if_reusable(), None));
        }
        let stdout = streams.printed().take(limits.output);
        let output = RunOutput { ending: Ending::Exit(exit_code), stdout, stderr, time: cpu + meter.asleep };
        Ok((self.if_reusable(), Some(Ran::new(output, stopped, streams.timing()))))
    }

    /// If this fails, no report comes, and the host is dropped.
    fn stop_worker(&mut self, streams: &mut impl Streams) {
        if let Some(process) = &self.worker.process {
            let _ = rustix::process::pidfd_send_signal(process, Signal::KILL);
        } else if self.socket.write_all(b"\n").is_ok() {
            // A thread notices the order when it next reads or writes.
            streams.wake_reader();
        }
    }

    fn if_reusable(self) -> Option<Self> {
        if self.worker.process.is_some() {
            return Some(self);
        }
        let open_files = fs::read_dir(format!("/proc/{}/fd", self.group.as_raw_pid())).ok()?.count();
        (open_files <= MOST_OPEN_FILES).then_some(self)
    }

    /// Waits until the host is ready for a run, and calls `pump` meanwhile. It gives no report if the host has gone
    /// wrong, or the last run has left a process behind.
    fn await_report(&mut self, patience: Duration, pump: impl FnMut() -> bool) -> Option<Report> {
        let line = self.read_line(patience, pump)?;
        let mut words = line.split_whitespace();
        let exit_code = words.next()?.parse().ok()?;
        let peak_memory = words.next()?.parse::<u64>().ok()?.saturating_mul(1024);
        let id = Pid::from_raw(words.next()?.parse::<i32>().ok()?.max(0))?;
        if group_of(id.as_raw_pid()) != self.group.as_raw_pid() {
            return None;
        }
        self.worker = Worker { id, process: rustix::process::pidfd_open(id, PidfdFlags::empty()).ok() };
        let usage = linux::usage_at_rest(self.group);
        self.cpu = usage.cpu;
        let expected_processes = if self.worker.process.is_some() { 2 } else { 1 };
        (usage.processes == expected_processes).then_some(Report { exit_code, peak_memory })
    }

    fn read_line(&mut self, patience: Duration, mut pump: impl FnMut() -> bool) -> Option<String> {
        let started = Instant::now();
        let mut line = Vec::new();
        while !line.ends_with(b"\n") {
            let wait = if pump() { Duration::ZERO } else { TICK / 10 };
            if wait_for_any(&mut [PollFd::new(&self.socket, PollFlags::IN)], wait) {
                let mut buffer = [0; LONGEST_REPORT];
                let length = self.socket.read(&mut buffer).ok()?;
                line.extend_from_slice(&buffer[..length]);
                if length == 0 || line.len() > LONGEST_REPORT {
                    return None;
                }
            } else if started.elapsed() > patience || INTERRUPTED.load(Ordering::Relaxed) {
                return None;
            }
        }
        String::from_utf8(line).ok()
    }
}

impl Drop for HostProcess {
    fn drop(&mut self) {
        self.group_file.kill(self.group);
        reap_group(self.group);
    }
}
