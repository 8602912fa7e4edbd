//! Measures what a process group is using, from `/proc` and from its folders.

use std::fs;
use std::os::unix::fs::MetadataExt;
use std::path::PathBuf;
use std::time::Duration;

use rustix::process::Pid;

use super::spawn;
use crate::grade::sandbox::MAX_FILES;

#[derive(Debug, Default)]
pub struct Usage {
    pub cpu: Duration,
    pub processes: usize,
    pub threads: usize,
    /// Whether some thread is running, or waiting for a processor or a disk.
    pub awake: bool,
    resident: u64,
    members: Vec<i32>,
}

/// The fields of a `stat` file from the state on. The name before them may hold anything.
fn stat_fields(text: &str) -> Vec<&str> {
    text.rsplit_once(") ").map_or(Vec::new(), |(_, rest)| rest.split(' ').collect())
}

fn read(path: String) -> String {
    String::from_utf8_lossy(&fs::read(path).unwrap_or_default()).into_owned()
}

fn ids(folder: &str) -> impl Iterator<Item = i32> + use<> {
    fs::read_dir(folder).into_iter().flatten().flatten().filter_map(|entry| entry.file_name().to_str()?.parse().ok())
}

/// A line like `Pss:  120 kB`, in bytes.
fn kilobytes(text: &str, label: &str) -> Option<u64> {
    Some(
        1024 * text
            .lines()
            .find_map(|line| line.strip_prefix(label))?
            .split_whitespace()
            .next()?
            .parse::<u64>()
            .ok()?,
    )
}

impl Usage {
    pub fn of(group: Pid) -> Self {
        let mut usage = Self::default();
        let is_awake = |fields: &[&str]| matches!(fields.first(), Some(&"R" | &"D"));
        for id in ids("/proc").filter(|&id| spawn::group_of(id) == group.as_raw_pid()) {
            let text = read(format!("/proc/{id}/stat"));
            let fields = stat_fields(&text);
            let number = |at: usize| fields.get(at).and_then(|field| field.parse::<u64>().ok()).unwrap_or(0);
            // Its own time and that of the children that it has waited for.
            let ticks: u64 = (11..=14).map(number).sum();
            usage.cpu += Duration::from_secs(ticks) / rustix::param::clock_ticks_per_second() as u32;
            usage.threads += number(17) as usize;
            usage.processes += usize::from(fields.first() != Some(&"Z") || number(17) > 1);
            let tasks = || ids(&format!("/proc/{id}/task")).map(|task| read(format!("/proc/{id}/task/{task}/stat")));
            // A first thread that has ended shows no memory, though the others still hold it.
            let pages = match number(21) {
                0 => tasks().filter_map(|text| stat_fields(&text).get(21)?.parse().ok()).max().unwrap_or(0),
                pages => pages,
            };
            usage.resident += pages * rustix::param::page_size() as u64;
            usage.awake =
                usage.awake || is_awake(&fields) || number(17) > 1 && tasks().any(|text| is_awake(&stat_fields(&text)));
            usage.members.push(id);
        }
        usage
    }

    /// Whether the group holds more than `limit` bytes. Pages that its processes share count once.
    pub fn is_over(&self, limit: u64) -> bool {
        let share = |id: &i32| {
            let whole = || kilobytes(&read(format!("/proc/{id}/status")), "VmRSS:");
            kilobytes(&read(format!("/proc/{id}/smaps_rollup")), "Pss:").or_else(whole).unwrap_or(0)
        };
        self.resident > limit && (self.members.len() == 1 || self.members.iter().map(share).sum::<u64>() > limit)
    }
}

/// The most memory that the grader itself has held.
pub fn own_peak() -> u64 {
    kilobytes(&read("/proc/self/status".to_owned()), "VmHWM:").unwrap_or(u64::MAX)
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
