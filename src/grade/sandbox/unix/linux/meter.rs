//! Measures what a process group is using, from `/proc`.

use std::fs;
use std::time::Duration;

use procfs::process::{Process, Stat};
use rustix::process::Pid;

use crate::grade::sandbox::limit_meter::Usage;
use crate::grade::sandbox::unix::reaping::group_of;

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

/// What `group` is using. Where its memory seems to be over `memory_limit`, pages that its processes share count once.
pub fn usage(group: Pid, memory_limit: u64) -> Usage {
    let (mut usage, members) = read(group, true);
    if usage.memory > memory_limit && members.len() > 1 {
        usage.memory = members.into_iter().filter_map(share_of_memory).sum();
    }
    usage
}

/// As [`usage`], but no thread is asked whether it is awake.
pub fn usage_at_rest(group: Pid) -> Usage {
    read(group, false).0
}

/// What `group` is using, and the ids of its processes.
fn read(group: Pid, asks_threads: bool) -> (Usage, Vec<i32>) {
    let mut usage = Usage::default();
    let mut ids = Vec::new();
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
        let pages =
            if stat.rss > 0 { stat.rss } else { thread_stats(&process).map(|thread| thread.rss).max().unwrap_or(0) };
        usage.memory += pages * procfs::page_size();
        usage.awake |= is_awake(&stat);
        if !usage.awake && asks_threads && has_threads {
            usage.awake = thread_stats(&process).any(|thread| is_awake(&thread));
        }
        ids.push(process.pid);
    }
    (usage, ids)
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
