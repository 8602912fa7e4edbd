//! Measures what a process group is using, from `/proc` and from its folders.

use std::fs;
use std::os::unix::fs::MetadataExt;
use std::path::PathBuf;
use std::time::Duration;

use procfs::process::{Process, Stat};
use rustix::process::Pid;

use super::spawn;
use crate::grade::model::confinement::MAX_FILES;

#[derive(Debug, Default)]
pub struct Usage {
    pub cpu: Duration,
    pub processes: usize,
    pub threads: usize,
    /// Whether some thread is running, or waiting for a processor or a disk.
    pub awake: bool,
    hosted_runner: u64,
    members: Vec<i32>,
}

/// The processes of a group.
pub fn members(group: Pid) -> impl Iterator<Item = Process> {
    // Asking for each one's group is far quicker than opening its files.
    let ids = fs::read_dir("/proc")
        .into_iter()
        .flatten()
        .flatten()
        .filter_map(|entry| entry.file_name().to_str()?.parse().ok());
    ids.filter(move |&id| spawn::group_of(id) == group.as_raw_pid()).filter_map(|id| Process::new(id).ok())
}

pub fn is_awake(stat: &Stat) -> bool {
    matches!(stat.state, 'R' | 'D')
}

impl Usage {
    pub fn of(group: Pid) -> Self {
        Self::read(group, true)
    }

    /// As [`of`](Self::of), but no thread is asked whether it is awake.
    pub fn at_rest(group: Pid) -> Self {
        Self::read(group, false)
    }

    fn read(group: Pid, asks_threads: bool) -> Self {
        let mut usage = Self::default();
        for process in members(group) {
            let Ok(stat) = process.stat() else { continue };
            // Its own time and that of the children that it has waited for.
            let ticks = stat.utime + stat.stime + (stat.cutime + stat.cstime).unsigned_abs();
            usage.cpu += Duration::from_secs(ticks) / procfs::ticks_per_second() as u32;
            usage.threads += stat.num_threads as usize;
            usage.processes += usize::from(stat.state != 'Z' || stat.num_threads > 1);
            let tasks = || process.tasks().into_iter().flatten().filter_map(|task| task.ok()?.stat().ok());
            // A first thread that has ended shows no memory, though the others still hold it.
            let pages = if stat.rss > 0 { stat.rss } else { tasks().map(|task| task.rss).max().unwrap_or(0) };
            usage.hosted_runner += pages * procfs::page_size();
            usage.awake = usage.awake
                || is_awake(&stat)
                || asks_threads && stat.num_threads > 1 && tasks().any(|task| is_awake(&task));
            usage.members.push(process.pid);
        }
        usage
    }

    /// Whether the group holds more than `limit` bytes. Pages that its processes share count once.
    pub fn is_over(&self, limit: u64) -> bool {
        let share = |&id: &i32| {
            let process = Process::new(id).ok()?;
            let rollup = process.smaps_rollup().ok();
            let own = rollup.and_then(|rollup| rollup.memory_map_rollup.0.first()?.extension.map.get("Pss").copied());
            own.or_else(|| Some(1024 * process.status().ok()?.vmrss?))
        };
        self.hosted_runner > limit
            && (self.members.len() == 1 || self.members.iter().filter_map(share).sum::<u64>() > limit)
    }
}

/// The most memory that the grader itself has held.
pub fn own_peak() -> u64 {
    let status = Process::myself().and_then(|own| own.status());
    status.ok().and_then(|status| status.vmhwm).map_or(u64::MAX, |kibibytes| 1024 * kibibytes)
}

/// Whether `folders` hold more than `limit` bytes or too many files.
pub fn is_disk_over(folders: &[PathBuf], limit: u64) -> bool {
    let (mut pending, mut files, mut bytes) = (folders.to_vec(), 0, 0);
    while let Some(folder) = pending.pop() {
        let entries = match fs::read_dir(&folder) {
            Ok(entries) => entries,
            Err(error) if matches!(error.kind(), std::io::ErrorKind::NotFound | std::io::ErrorKind::NotADirectory) => {
                continue;
            }
            // What is locked or nested out of sight cannot be measured, so it is not allowed.
            Err(error) => return matches!(error.raw_os_error(), Some(libc::EACCES | libc::ENAMETOOLONG)),
        };
        for entry in entries.flatten() {
            let Ok(about) = entry.metadata() else { continue };
            (files, bytes) = (files + 1, bytes + if about.is_file() { about.size() } else { 0 });
            if files > MAX_FILES || bytes > limit {
                return true;
            }
            pending.extend(about.is_dir().then(|| entry.path()));
        }
    }
    false
}
