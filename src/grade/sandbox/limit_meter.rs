//! Holds a running program to its limits, on any system, from readings of what it uses.

use std::io;
use std::path::PathBuf;
use std::time::{Duration, Instant};

use super::disk_use::is_disk_over;
use crate::grade::model::confinement::{Limits, MAX_PROCESSES, MAX_THREADS};
use crate::grade::model::run::Ending;

/// How often a reading is taken. On Windows, one costs more.
pub const TICK: Duration = Duration::from_millis(if cfg!(windows) { 30 } else { 10 });
/// The system's own limit on CPU time lies this far beyond the program's, as a backstop.
pub const SPARE_CPU: Duration = Duration::from_secs(3);

/// What all the processes of a run are using.
#[derive(Debug, Default)]
pub struct Usage {
    pub cpu: Duration,
    pub processes: usize,
    pub threads: usize,
    /// Whether some thread is running, or waiting for a processor or a disk.
    pub awake: bool,
    /// The resident memory, in bytes.
    pub memory: u64,
}

pub struct LimitMeter<'a> {
    /// The folders whose contents count towards the disk limit.
    folders: &'a [PathBuf],
    pub limits: &'a Limits,
    started: Instant,
    last_measured: Instant,
    /// How long the program has been asleep so far.
    pub asleep: Duration,
}

impl<'a> LimitMeter<'a> {
    pub fn new(folders: &'a [PathBuf], limits: &'a Limits) -> Self {
        let now = Instant::now();
        Self { folders, limits, started: now, last_measured: now, asleep: Duration::ZERO }
    }

    pub fn time_to_next_reading(&self) -> Duration {
        TICK.saturating_sub(self.last_measured.elapsed())
    }

    /// Leaves out the time that the grader took over a reply, if that was long enough to matter.
    pub fn leave_out(&mut self, graders_time: Duration) {
        if graders_time > TICK {
            self.last_measured += graders_time;
        }
    }

    /// Takes a reading, and returns the limit that has been passed, if any.
    pub fn measure(&mut self, usage: &Usage) -> io::Result<Option<Ending>> {
        if !usage.awake {
            // A long gap means that the grader was held up, which is not the program's doing.
            self.asleep += self.last_measured.elapsed().min(2 * TICK);
        }
        self.last_measured = Instant::now();
        let passed = self.passed_limit(usage);
        // A run that takes far longer than its limits could explain is a fault of the machine, and not of the program.
        let longest = 100 * self.limits.cpu + 3 * self.limits.asleep + Duration::from_secs(120);
        if passed.is_none() && self.started.elapsed() > longest {
            return Err(io::Error::other("the machine is too busy to give the program its CPU time"));
        }
        Ok(passed)
    }

    pub fn passed_limit(&self, usage: &Usage) -> Option<Ending> {
        if usage.processes > MAX_PROCESSES || usage.threads > MAX_THREADS {
            Some(Ending::Processes)
        } else if usage.memory > self.limits.memory {
            Some(Ending::Memory)
        } else if usage.cpu > self.limits.cpu {
            Some(Ending::Cpu)
        } else if self.asleep > self.limits.asleep {
            Some(Ending::Asleep)
        } else if is_disk_over(self.folders, self.limits.disk) {
            Some(Ending::Disk)
        } else {
            None
        }
    }
}
