//! Watches a running program, and stops it at a limit.

use std::io::{self, PipeReader, Read};
use std::os::fd::{AsFd, BorrowedFd, OwnedFd};
use std::sync::atomic::Ordering;
use std::time::{Duration, Instant};

use rustix::event::{PollFd, PollFlags, Timespec, poll};
use rustix::process::{Pid, PidfdFlags, WaitId, WaitIdOptions};

use super::meter::{self, Usage};
use super::{Runner, spawn};
use crate::grade::model::confinement::{Limits, MAX_PROCESSES, MAX_THREADS};
use crate::grade::model::run::{Ending, Printed, RunOutput};
use crate::grade::sandbox::{Command, INTERRUPTED, Ran, Stopped, keep_ends};

/// How often the meters are read.
pub const TICK: Duration = Duration::from_millis(10);

/// Our ends of a program's stdin and stdout.
pub trait Streams {
    /// Moves what can be moved without waiting, and says whether anything was read.
    fn pump(&mut self) -> bool;

    fn printed(&mut self) -> &mut Printed;

    /// What to wait on before the next pump.
    fn ends(&self) -> Vec<PollFd<'_>>;

    /// Replies to the program of `group`, if it waits. It says how soon to be called again, or `None` to stop it.
    fn attend(&mut self, _group: Pid, _stderr: &mut Stderr) -> io::Result<Option<Duration>> {
        Ok(Some(TICK))
    }

    /// Makes a program that waits for input return from its read.
    fn wake_reader(&mut self) {}

    fn went_by_silence(&self) -> bool {
        false
    }
}

/// Reads what `source` holds into `keep`, and says whether it held anything. At its end, it is dropped.
pub fn read_some(source: &mut Option<impl Read>, keep: impl FnOnce(&[u8])) -> bool {
    let mut buffer = [0; 1 << 14];
    match source.as_mut().map(|source| source.read(&mut buffer)) {
        Some(Ok(count @ 1..)) => {
            keep(&buffer[..count]);
            return true;
        }
        Some(Err(error)) if matches!(error.kind(), io::ErrorKind::WouldBlock | io::ErrorKind::Interrupted) => {}
        _ => *source = None,
    }
    false
}

/// A program's stderr, which is always a pipe.
pub struct Stderr {
    reader: Option<PipeReader>,
    pub kept: Vec<u8>,
}

impl Stderr {
    /// Our end and the program's.
    pub fn open() -> io::Result<(Self, io::PipeWriter)> {
        let (reader, writer) = io::pipe()?;
        rustix::io::ioctl_fionbio(&reader, true)?;
        Ok((Self { reader: Some(reader), kept: Vec::new() }, writer))
    }

    pub fn pump(&mut self) -> bool {
        read_some(&mut self.reader, |bytes| keep_ends(&mut self.kept, bytes))
    }
}

/// Why the watching ended.
pub enum Watched {
    /// The first process ended, or its host has something to say.
    Ended,
    Passed(Ending),
    Stopped(Stopped),
}

/// Whether `file` can be read within this time.
pub fn is_readable(file: impl AsFd, within: Duration) -> bool {
    let within = Timespec { tv_sec: 0, tv_nsec: within.subsec_nanos().into() };
    poll(&mut [PollFd::new(&file, PollFlags::IN)], Some(&within)).is_ok_and(|ready| ready > 0)
}

/// Reads what an ended run has left in its streams. That is no more than the pipes hold, unless a child has escaped an
/// unconfined run, so the reading is bounded.
pub fn drain(streams: &mut impl Streams, stderr: &mut Stderr) {
    const MOST_READS: usize = 128;
    for _ in 0..MOST_READS {
        if !(streams.pump() | stderr.pump()) {
            break;
        }
    }
}

/// Watches until the run ends or must be ended, adding up the time `asleep`. It ends with the first process, or when
/// there is a report on a host's `line`.
pub fn watch(
    runner: &Runner,
    (id, line): (Pid, Option<BorrowedFd<'_>>),
    (streams, stderr): (&mut impl Streams, &mut Stderr),
    limits: &Limits,
    asleep: &mut Duration,
) -> io::Result<Watched> {
    let exit = line.is_none().then(|| rustix::process::pidfd_open(id, PidfdFlags::empty()).ok()).flatten();
    let sign = line.or(exit.as_ref().map(AsFd::as_fd));
    let mut has_ended = false;
    let (started, mut measured) = (Instant::now(), Instant::now());
    loop {
        let _ = streams.pump() | stderr.pump();
        if streams.printed().total > limits.output {
            return Ok(Watched::Passed(Ending::Output));
        } else if streams.printed().is_cut {
            return Ok(Watched::Stopped(Stopped::AtLastLine));
        }
        let peek = WaitIdOptions::EXITED | WaitIdOptions::NOHANG | WaitIdOptions::NOWAIT;
        if has_ended || sign.is_none() && rustix::process::waitid(WaitId::Pid(id), peek)?.is_some() {
            return Ok(Watched::Ended);
        }
        if INTERRUPTED.load(Ordering::Relaxed) {
            return Err(io::ErrorKind::Interrupted.into());
        }
        let attended = Instant::now();
        let Some(soon) = streams.attend(id, stderr)? else { return Ok(Watched::Stopped(Stopped::ByKeyboard)) };
        // The time that a reply takes is the grader's.
        measured += if attended.elapsed() > TICK { attended.elapsed() } else { Duration::ZERO };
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
                return Ok(Watched::Passed(ending));
            }
            if started.elapsed() > 100 * limits.cpu + 3 * limits.asleep + Duration::from_secs(120) {
                return Err(io::Error::other("the machine is too busy to give the program its CPU time"));
            }
        }
        let mut ends = streams.ends();
        ends.extend(stderr.reader.iter().map(|end| PollFd::new(end, PollFlags::IN)));
        ends.extend(sign.iter().map(|sign| PollFd::new(sign, PollFlags::IN)));
        let longest = soon.min(TICK.saturating_sub(measured.elapsed()));
        let _ = poll(&mut ends, Some(&Timespec { tv_sec: 0, tv_nsec: longest.subsec_nanos().into() }));
        has_ended = sign.is_some() && ends.last().is_some_and(|sign| !sign.revents().is_empty());
    }
}

/// Runs `command` with `theirs` as its stdin and stdout, of which `streams` holds the other ends.
pub fn run(
    runner: &Runner,
    command: &Command,
    mut streams: impl Streams,
    theirs: [OwnedFd; 2],
    limits: &Limits,
) -> io::Result<Ran> {
    let (mut stderr, its_stderr) = Stderr::open()?;
    streams.pump();
    let id = spawn::start(runner, command, &[theirs[0].as_fd(), theirs[1].as_fd(), its_stderr.as_fd()], limits)?;
    drop((theirs, its_stderr));
    let mut asleep = Duration::ZERO;
    let watched = runner
        .group_file
        .record(id)
        .and_then(|()| watch(runner, (id, None), (&mut streams, &mut stderr), limits, &mut asleep));

    runner.group_file.kill(id);
    let (mut status, mut cpu, mut peak) = (0, Duration::ZERO, 0);
    while let Some(reaped) = spawn::wait(-id.as_raw_pid()) {
        status = if reaped.id == id.as_raw_pid() { reaped.status } else { status };
        (cpu, peak) = (cpu + reaped.cpu, peak.max(reaped.peak_memory));
    }
    drain(&mut streams, &mut stderr);

    let signal = libc::WIFSIGNALED(status).then(|| libc::WTERMSIG(status));
    // Output that goes on past its last line is cut there, however the program would have ended.
    let is_cut = streams.printed().is_cut && streams.printed().total <= limits.output;
    let watched = if is_cut { watched.and(Ok(Watched::Stopped(Stopped::AtLastLine)))? } else { watched? };
    let stopped = if let Watched::Stopped(cause) = watched { Some(cause) } else { None };
    let ending = match (watched, signal) {
        (Watched::Passed(ending), _) => ending,
        (Watched::Stopped(_), _) => Ending::Exit(0),
        _ if streams.printed().total > limits.output => Ending::Output,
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
    let stderr = if is_cut { String::new() } else { String::from_utf8_lossy(&stderr.kept).into_owned() };
    let outcome = RunOutput { ending, stdout: streams.printed().take(limits.output), stderr, time: cpu + asleep };
    Ok(Ran::new(outcome, stopped, streams.went_by_silence()))
}
