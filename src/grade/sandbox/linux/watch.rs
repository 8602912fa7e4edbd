//! Watches a running program until it ends, or must be stopped at a limit.

use std::io;
use std::os::fd::{AsFd, BorrowedFd};
use std::path::PathBuf;
use std::sync::atomic::Ordering;
use std::time::{Duration, Instant};

use rustix::event::{PollFd, PollFlags, Timespec, poll};
use rustix::process::{Pid, WaitId, WaitIdOptions};

use super::meter::{self, Usage};
use super::streams::{Stderr, Streams, pump_both};
use crate::grade::model::confinement::{Limits, MAX_PROCESSES, MAX_THREADS};
use crate::grade::model::interruption::INTERRUPTED;
use crate::grade::model::run::Ending;
use crate::grade::sandbox::invocation::Stopped;

/// How often the meters are read.
pub const TICK: Duration = Duration::from_millis(10);

/// Why the watching ended.
pub enum Watched {
    /// The first process ended, or its host has something to say.
    Ended,
    OverLimit(Ending),
    Stopped(Stopped),
}

pub struct Watcher<'a> {
    group: Pid,
    /// The folders whose contents count towards the disk limit.
    folders: &'a [PathBuf],
    limits: &'a Limits,
    started: Instant,
    last_measured: Instant,
    /// How long the program has been asleep so far.
    pub asleep: Duration,
}

impl<'a> Watcher<'a> {
    pub fn new(group: Pid, folders: &'a [PathBuf], limits: &'a Limits) -> Self {
        let now = Instant::now();
        Self { group, folders, limits, started: now, last_measured: now, asleep: Duration::ZERO }
    }

    /// The run has ended once `end_signal` can be read. Where there is no such file, the kernel is asked after the
    /// group's first process.
    pub fn watch(
        &mut self,
        streams: &mut impl Streams,
        stderr: &mut Stderr,
        end_signal: Option<BorrowedFd<'_>>,
    ) -> io::Result<Watched> {
        let mut is_signalled = false;
        loop {
            pump_both(streams, stderr);
            if streams.printed().total > self.limits.output {
                return Ok(Watched::OverLimit(Ending::Output));
            }
            if streams.printed().is_cut {
                return Ok(Watched::Stopped(Stopped::AtLastLine));
            }
            if is_signalled || (end_signal.is_none() && has_exited(self.group)?) {
                return Ok(Watched::Ended);
            }
            if INTERRUPTED.load(Ordering::Relaxed) {
                return Err(io::ErrorKind::Interrupted.into());
            }

            let attended = Instant::now();
            let Some(next_attention) = streams.attend(self.group, stderr)? else {
                return Ok(Watched::Stopped(Stopped::ByKeyboard));
            };
            // The time that a reply takes is the grader's.
            if attended.elapsed() > TICK {
                self.last_measured += attended.elapsed();
            }
            if self.last_measured.elapsed() >= TICK {
                if let Some(ending) = self.measure() {
                    return Ok(Watched::OverLimit(ending));
                }
                self.check_machine_keeps_up()?;
            }

            let mut files = streams.ends();
            files.extend(stderr.end());
            files.extend(end_signal.iter().map(|file| PollFd::new(file, PollFlags::IN)));
            wait_for_any(&mut files, next_attention.min(TICK.saturating_sub(self.last_measured.elapsed())));
            is_signalled = end_signal.is_some() && files.last().is_some_and(|file| !file.revents().is_empty());
        }
    }

    /// Reads the meters, and returns the limit that has been passed, if any.
    fn measure(&mut self) -> Option<Ending> {
        let usage = Usage::of(self.group);
        if !usage.awake {
            // A long gap means that the grader was held up, which is not the program's doing.
            self.asleep += self.last_measured.elapsed().min(2 * TICK);
        }
        self.last_measured = Instant::now();
        if usage.processes > MAX_PROCESSES || usage.threads > MAX_THREADS {
            Some(Ending::Processes)
        } else if usage.holds_more_than(self.limits.memory) {
            Some(Ending::Memory)
        } else if usage.cpu > self.limits.cpu {
            Some(Ending::Cpu)
        } else if self.asleep > self.limits.asleep {
            Some(Ending::Asleep)
        } else if meter::is_disk_over(self.folders, self.limits.disk) {
            Some(Ending::Disk)
        } else {
            None
        }
    }

    /// A run that takes far longer than its limits could explain is a fault of the machine, and not of the program.
    fn check_machine_keeps_up(&self) -> io::Result<()> {
        let longest = 100 * self.limits.cpu + 3 * self.limits.asleep + Duration::from_secs(120);
        if self.started.elapsed() > longest {
            return Err(io::Error::other("the machine is too busy to give the program its CPU time"));
        }
        Ok(())
    }
}

/// It leaves the process unreaped.
fn has_exited(process: Pid) -> io::Result<bool> {
    let peek = WaitIdOptions::EXITED | WaitIdOptions::NOHANG | WaitIdOptions::NOWAIT;
    Ok(rustix::process::waitid(WaitId::Pid(process), peek)?.is_some())
}

/// Whether one of `files` is ready `within` this time, which must be under a second.
fn wait_for_any(files: &mut [PollFd<'_>], within: Duration) -> bool {
    let timeout = Timespec { tv_sec: 0, tv_nsec: within.subsec_nanos().into() };
    poll(files, Some(&timeout)).is_ok_and(|ready| ready > 0)
}

/// Whether `file` can be read within this time.
pub fn is_readable(file: impl AsFd, within: Duration) -> bool {
    wait_for_any(&mut [PollFd::new(&file, PollFlags::IN)], within)
}
