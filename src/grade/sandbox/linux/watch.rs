//! Feeds a running program, collects what it prints, and stops it at a limit.

use std::io::{self, PipeReader, PipeWriter, Read, Write};
use std::os::fd::AsFd;
use std::os::unix::fs::FileExt;
use std::sync::atomic::Ordering;
use std::time::{Duration, Instant};

use rustix::event::{PollFd, PollFlags, Timespec, poll};
use rustix::process::{Pid, PidfdFlags, Signal, WaitId, WaitIdOptions};

use super::meter::{self, Usage};
use super::{Runner, spawn};
use crate::grade::sandbox::{Command, Ending, INTERRUPTED, Limits, MAX_PROCESSES, MAX_THREADS, Outcome, keep_ends};

/// How often the meters are read.
const TICK: Duration = Duration::from_millis(10);

/// Our ends of the program's three streams, each until it is done with.
struct Streams<'i> {
    stdin: Option<PipeWriter>,
    unsent: &'i [u8],
    readers: [Option<PipeReader>; 2],
    stdout: Vec<u8>,
    stderr: Vec<u8>,
}

impl Streams<'_> {
    /// Moves what can be moved without waiting, and says whether anything was read.
    fn pump(&mut self) -> bool {
        let is_waiting =
            |error: &io::Error| matches!(error.kind(), io::ErrorKind::WouldBlock | io::ErrorKind::Interrupted);
        if let Some(stdin) = &mut self.stdin {
            match stdin.write(self.unsent) {
                Ok(count) => self.unsent = &self.unsent[count..],
                Err(error) if is_waiting(&error) => {}
                // A program is free to ignore its input.
                Err(_) => self.unsent = &[],
            }
            self.stdin.take_if(|_| self.unsent.is_empty());
        }
        let (mut buffer, mut moved) = ([0; 1 << 15], false);
        for (index, reader) in self.readers.iter_mut().enumerate() {
            match reader.as_mut().map(|reader| reader.read(&mut buffer)) {
                Some(Ok(count @ 1..)) => {
                    moved = true;
                    match index {
                        0 => self.stdout.extend_from_slice(&buffer[..count]),
                        _ => keep_ends(&mut self.stderr, &buffer[..count]),
                    }
                }
                Some(Err(error)) if is_waiting(&error) => {}
                _ => *reader = None,
            }
        }
        moved
    }

    fn wait(&self, exit: Option<impl AsFd>, longest: Duration) {
        let mut waiting: Vec<PollFd<'_>> =
            self.readers.iter().flatten().map(|end| PollFd::new(end, PollFlags::IN)).collect();
        waiting.extend(self.stdin.iter().map(|end| PollFd::new(end, PollFlags::OUT)));
        waiting.extend(exit.iter().map(|exit| PollFd::new(exit, PollFlags::IN)));
        let _ = poll(&mut waiting, Some(&Timespec { tv_sec: 0, tv_nsec: longest.subsec_nanos().into() }));
    }
}

/// Watches until the first process ends (`None`) or a limit is passed, adding up the time `asleep`.
fn watch(
    runner: &Runner,
    id: Pid,
    streams: &mut Streams<'_>,
    limits: &Limits,
    asleep: &mut Duration,
) -> io::Result<Option<Ending>> {
    let exit = rustix::process::pidfd_open(id, PidfdFlags::empty()).ok();
    let (started, mut measured) = (Instant::now(), Instant::now());
    loop {
        streams.pump();
        if streams.stdout.len() > limits.output {
            return Ok(Some(Ending::Output));
        }
        let peek = WaitIdOptions::EXITED | WaitIdOptions::NOHANG | WaitIdOptions::NOWAIT;
        if rustix::process::waitid(WaitId::Pid(id), peek)?.is_some() {
            return Ok(None);
        }
        if INTERRUPTED.load(Ordering::Relaxed) {
            return Err(io::ErrorKind::Interrupted.into());
        }
        if measured.elapsed() >= TICK {
            let usage = Usage::of(id);
            // A long gap means that the grader was held up, which is not the program's doing.
            *asleep += if usage.awake { Duration::ZERO } else { measured.elapsed().min(2 * TICK) };
            measured = Instant::now();
            let passed = [
                (usage.processes > MAX_PROCESSES || usage.threads > MAX_THREADS, Ending::Processes),
                (usage.is_over(limits.memory), Ending::Memory),
                (usage.cpu > limits.cpu, Ending::Cpu),
                (*asleep > limits.asleep, Ending::Asleep),
                (meter::is_disk_over(&runner.written, limits.disk), Ending::Disk),
            ];
            if let Some((_, ending)) = passed.into_iter().find(|(is_passed, _)| *is_passed) {
                return Ok(Some(ending));
            }
            if started.elapsed() > 100 * limits.cpu + 3 * limits.asleep + Duration::from_secs(120) {
                return Err(io::Error::other("the machine is too busy to give the program its CPU time"));
            }
        }
        streams.wait(exit.as_ref(), TICK.saturating_sub(measured.elapsed()));
    }
}

pub fn run(runner: &Runner, command: &Command, input: &[u8], limits: &Limits) -> io::Result<Outcome> {
    let ((its_stdin, stdin), (stdout, its_stdout), (stderr, its_stderr)) = (io::pipe()?, io::pipe()?, io::pipe()?);
    for end in [stdin.as_fd(), stdout.as_fd(), stderr.as_fd()] {
        rustix::io::ioctl_fionbio(end, true)?;
    }
    let readers = [Some(stdout), Some(stderr)];
    let mut streams = Streams { stdin: Some(stdin), unsent: input, readers, stdout: Vec::new(), stderr: Vec::new() };
    streams.pump();
    let id = spawn::start(runner, command, [its_stdin.as_fd(), its_stdout.as_fd(), its_stderr.as_fd()], limits)?;
    drop((its_stdin, its_stdout, its_stderr));
    let tell_warden = |group: &str| runner.group_file.write_all_at(format!("{group:<11}\n").as_bytes(), 0);
    let mut asleep = Duration::ZERO;
    let stopped =
        tell_warden(&id.as_raw_pid().to_string()).and_then(|()| watch(runner, id, &mut streams, limits, &mut asleep));

    // The first process is not reaped yet, so the group's id cannot have passed to anyone else.
    let _ = rustix::process::kill_process_group(id, Signal::KILL);
    let _ = tell_warden("");
    let (mut status, mut cpu, mut peak) = (0, Duration::ZERO, 0);
    while let Some(reaped) = spawn::wait(-id.as_raw_pid()) {
        status = if reaped.id == id.as_raw_pid() { reaped.status } else { status };
        (cpu, peak) = (cpu + reaped.cpu, peak.max(reaped.peak_memory));
    }
    // No more than the pipes hold is left, unless a child has escaped an unconfined run.
    (0..64).take_while(|_| streams.pump()).for_each(drop);

    let signal = libc::WIFSIGNALED(status).then(|| libc::WTERMSIG(status));
    let ending = match (stopped?, signal) {
        (Some(ending), _) => ending,
        _ if streams.stdout.len() > limits.output => Ending::Output,
        // A child starts in the grader's memory, and inherits its peak. Only a higher one is its own.
        _ if peak > limits.memory && peak > meter::own_peak().saturating_add(1 << 20) => Ending::Memory,
        _ if cpu > limits.cpu => Ending::Cpu,
        _ if signal == Some(libc::SIGXFSZ) || meter::is_disk_over(&runner.written, limits.disk) => Ending::Disk,
        (_, Some(libc::SIGKILL)) => {
            return Err(io::Error::other(
                "the program was killed, but not by the grader; is the machine out of memory?",
            ));
        }
        (_, Some(signal)) => Ending::Signal(signal),
        (_, None) => Ending::Exit(libc::WEXITSTATUS(status)),
    };
    streams.stdout.truncate(limits.output);
    let stderr = String::from_utf8_lossy(&streams.stderr).into_owned();
    Ok(Outcome { ending, stdout: streams.stdout, stderr, time: cpu + asleep })
}
