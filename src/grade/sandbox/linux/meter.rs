//! Measures what a process group is using, from `/proc` and from its folders.

use std::fs;
use std::path::{Path, PathBuf};
use std::time::Duration;

use procfs::process::{Process, Stat};
use rustix::process::Pid;

use super::reaping::group_of;
use crate::grade::model::confinement::MAX_FILES;
use crate::grade::sandbox::workdir_files::walk;

#[derive(Debug, Default)]
pub struct Usage {
    pub cpu: Duration,
    pub processes: usize,
    pub threads: usize,
    /// Whether some thread is running, or waiting for a processor or a disk.
    pub awake: bool,
    /// The resident memory in bytes, in which a page that processes share counts for each of them.
    resident: u64,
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
    ids.filter(move |&id| group_of(id) == group.as_raw_pid()).filter_map(|id| Process::new(id).ok())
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
            let has_threads = stat.num_threads > 1;
            if stat.state != 'Z' || has_threads {
                usage.processes += 1;
            }
            // A first thread that has ended shows no memory, though the others still hold it.
            let pages = if stat.rss > 0 {
                stat.rss
            } else {
                thread_stats(&process).map(|thread| thread.rss).max().unwrap_or(0)
            };
            usage.resident += pages * procfs::page_size();
            usage.awake |= is_awake(&stat);
            if !usage.awake && asks_threads && has_threads {
                usage.awake = thread_stats(&process).any(|thread| is_awake(&thread));
            }
            usage.members.push(process.pid);
        }
        usage
    }

    /// Whether the group holds more than `limit` bytes. Pages that its processes share count once.
    pub fn holds_more_than(&self, limit: u64) -> bool {
        if self.resident <= limit {
            return false;
        }
        self.members.len() == 1 || self.members.iter().filter_map(|&id| share_of_memory(id)).sum::<u64>() > limit
    }
}

fn thread_stats(process: &Process) -> impl Iterator<Item = Stat> {
    process.tasks().into_iter().flatten().filter_map(|task| task.ok()?.stat().ok())
}

/// The memory of a process, with each page divided among those that share it. It is costly to find.
fn share_of_memory(id: i32) -> Option<u64> {
    let process = Process::new(id).ok()?;
    if let Ok(rollup) = process.smaps_rollup()
        && let Some(all_maps) = rollup.memory_map_rollup.0.first()
        && let Some(&proportional_size) = all_maps.extension.map.get("Pss")
    {
        return Some(proportional_size);
    }
    Some(1024 * process.status().ok()?.vmrss?)
}

/// The most memory that the grader itself has held.
pub fn graders_peak_memory() -> u64 {
    let status = Process::myself().and_then(|grader| grader.status());
    status.ok().and_then(|status| status.vmhwm).map_or(u64::MAX, |kibibytes| 1024 * kibibytes)
}

/// Whether `folders` hold more than `limit` bytes or too many files.
pub fn is_disk_over(folders: &[PathBuf], limit: u64) -> bool {
    let mut files = 0;
    let mut bytes = 0;
    for entry in folders.iter().flat_map(|folder| walk(folder).min_depth(1)) {
        let metadata = match entry.and_then(|entry| entry.metadata()) {
            Ok(metadata) => metadata,
            Err(error) if is_out_of_sight(&error) => return true,
            // The program may well have removed it just now.
            Err(_) => continue,
        };
        files += 1;
        if metadata.is_file() {
            bytes += metadata.len();
        }
        if files > MAX_FILES || bytes > limit {
            return true;
        }
    }
    false
}

/// What is locked or nested out of sight cannot be measured, so it is not allowed.
fn is_out_of_sight(error: &walkdir::Error) -> bool {
    matches!(error.io_error().and_then(std::io::Error::raw_os_error), Some(libc::EACCES | libc::ENAMETOOLONG))
}

pub fn is_disk_full(folder: &Path) -> bool {
    rustix::fs::statvfs(folder).is_ok_and(|disk| disk.f_blocks > 0 && disk.f_bavail * disk.f_frsize < 1 << 20)
}
