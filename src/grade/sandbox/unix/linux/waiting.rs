//! Tells whether a program waits for its terminal, from the call in which each of its threads is blocked.
//! Time decides nothing here, so a busy machine changes no dialogue.

use std::fs::{self, File};
use std::io;
use std::os::unix::fs::{FileExt, MetadataExt};

use libc::c_long;
use rustix::process::Pid;

use super::meter;
use crate::grade::sandbox::switches::{has_linux_facilities, is_switched_off};

/// More files than a first program ever watches at once.
const MOST_WATCHED: u64 = 64;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Activity {
    Running,
    /// It is blocked in reading the terminal.
    Reading,
    /// It waits, with no timeout, for the terminal among other things.
    Listening,
    /// It is blocked in some other way, or has ended.
    Idle,
}

struct Thread {
    process: i32,
    /// Its `syscall` file in `/proc`.
    call: File,
}

pub struct WaitDetector {
    /// The terminal's device number.
    device: u64,
    /// The thread that read last, and so most likely reads next.
    reader: Option<Thread>,
    is_switched_off: bool,
}

fn threads(process: i32) -> io::Result<Vec<Thread>> {
    let mut found = Vec::new();
    for task in fs::read_dir(format!("/proc/{process}/task")).into_iter().flatten().flatten() {
        match File::open(task.path().join("syscall")) {
            Ok(call) => found.push(Thread { process, call }),
            Err(error) if task.path().join("stat").exists() => return Err(error),
            Err(_) => {}
        }
    }
    Ok(found)
}

/// The file that a line of an event loop's `fdinfo` names, if the loop waits to read it.
fn file_awaited_by_epoll(line: &str) -> Option<u64> {
    let words: Vec<&str> = line.split_whitespace().collect();
    let ["tfd:", file, "events:", events, ..] = words[..] else { return None };
    let events = u32::from_str_radix(events, 16).ok()?;
    if events & libc::EPOLLIN as u32 == 0 {
        return None;
    }
    file.parse().ok()
}

impl Thread {
    fn is_terminal(&self, file: u64, device: u64) -> bool {
        fs::metadata(format!("/proc/{}/fd/{}", self.process, file as i32))
            .is_ok_and(|metadata| metadata.rdev() == device)
    }

    fn memory(&self, address: u64, length: u64) -> Vec<u8> {
        let mut bytes = vec![0; length as usize];
        let read =
            File::open(format!("/proc/{}/mem", self.process)).and_then(|all| all.read_exact_at(&mut bytes, address));
        read.map_or(Vec::new(), |()| bytes)
    }

    /// The files that an event loop waits to read. There are none if `file` is no such loop.
    fn files_in_event_loop(&self, file: u64) -> Vec<u64> {
        let listing = fs::read_to_string(format!("/proc/{}/fdinfo/{}", self.process, file as i32)).unwrap_or_default();
        listing.lines().filter_map(file_awaited_by_epoll).collect()
    }

    /// The files to read in the array of `count` `pollfd`s at `address`.
    fn polled_files(&self, address: u64, count: u64) -> Vec<u64> {
        const ENTRY_BYTES: usize = size_of::<libc::pollfd>();
        let mut files = Vec::new();
        for entry in self.memory(address, ENTRY_BYTES as u64 * count.min(MOST_WATCHED)).chunks(ENTRY_BYTES) {
            let file = u32::from_ne_bytes([entry[0], entry[1], entry[2], entry[3]]);
            let events = i16::from_ne_bytes([entry[4], entry[5]]);
            if events & libc::POLLIN != 0 {
                files.push(file.into());
            }
        }
        files
    }

    /// The files below `count` in the `fd_set` at `address`.
    fn selected_files(&self, address: u64, count: u64) -> Vec<u64> {
        let set = self.memory(address, 8).try_into().map_or(0, u64::from_ne_bytes);
        (0..count.min(MOST_WATCHED)).filter(|file| set >> file & 1 == 1).collect()
    }

    /// The files that a call waits to read, if it has no timeout: that is a null pointer, or a negative number.
    fn awaited_files(&self, call: c_long, arguments: &[u64; 5]) -> Vec<u64> {
        let [first, second, third, fourth, fifth] = *arguments;
        match call {
            libc::SYS_ppoll if third == 0 => self.polled_files(first, second),
            libc::SYS_pselect6 if fifth == 0 => self.selected_files(second, first),
            libc::SYS_epoll_pwait if (fourth as i32) < 0 => self.files_in_event_loop(first),
            #[cfg(target_arch = "x86_64")]
            libc::SYS_poll if (third as i32) < 0 => self.polled_files(first, second),
            #[cfg(target_arch = "x86_64")]
            libc::SYS_select if fifth == 0 => self.selected_files(second, first),
            #[cfg(target_arch = "x86_64")]
            libc::SYS_epoll_wait if (fourth as i32) < 0 => self.files_in_event_loop(first),
            _ => Vec::new(),
        }
    }

    /// Racket waits for an event loop, which waits for the terminal.
    fn leads_to_terminal(&self, file: u64, device: u64) -> bool {
        self.is_terminal(file, device)
            || self.files_in_event_loop(file).into_iter().any(|inner| self.is_terminal(inner, device))
    }

    fn activity(&self, device: u64) -> io::Result<Activity> {
        let mut buffer = [0; 256];
        let length = match self.call.read_at(&mut buffer, 0) {
            Err(error) if error.raw_os_error() == Some(libc::ESRCH) => return Ok(Activity::Idle),
            length => length?,
        };
        let mut words = str::from_utf8(&buffer[..length]).unwrap_or_default().split_whitespace();
        let Some(call) = words.next().and_then(|call| call.parse::<c_long>().ok()) else {
            return Ok(Activity::Running);
        };
        let arguments =
            [(); 5].map(|()| words.next().and_then(|word| u64::from_str_radix(word.get(2..)?, 16).ok()).unwrap_or(0));
        Ok(match call {
            // It is held up outside any call, as by a page that is being fetched; or it has just ended.
            ..0 if arguments[0] != 0 => Activity::Running,
            libc::SYS_read | libc::SYS_readv | libc::SYS_splice if self.is_terminal(arguments[0], device) => {
                Activity::Reading
            }
            _ if self.awaited_files(call, &arguments).into_iter().any(|file| self.leads_to_terminal(file, device)) => {
                Activity::Listening
            }
            _ => Activity::Idle,
        })
    }
}

impl WaitDetector {
    pub fn new(device: u64) -> Self {
        Self { device, reader: None, is_switched_off: is_switched_off("waits") || !has_linux_facilities() }
    }

    pub fn expect(&mut self, reader: Pid) {
        let id = reader.as_raw_pid();
        self.reader = File::open(format!("/proc/{id}/task/{id}/syscall")).ok().map(|call| Thread { process: id, call });
    }

    fn activities(&self, threads: &[Thread]) -> io::Result<Vec<Activity>> {
        threads.iter().map(|thread| thread.activity(self.device)).collect()
    }

    fn is_waiting(&mut self, group: Pid) -> io::Result<bool> {
        match self.reader.as_ref().map(|reader| reader.activity(self.device)).transpose()? {
            Some(Activity::Reading) => return Ok(true),
            Some(Activity::Running) => return Ok(false),
            _ => {}
        }
        let mut threads = threads(group.as_raw_pid())?;
        let mut activities = self.activities(&threads)?;
        // A runtime's other threads, such as its compiler, may run on while the program reads.
        if let Some(at) = activities.iter().position(|activity| *activity == Activity::Reading) {
            self.reader = Some(threads.swap_remove(at));
            return Ok(true);
        }
        if activities.iter().all(|activity| *activity == Activity::Idle) {
            for child in meter::members(group).filter(|member| member.pid != group.as_raw_pid()) {
                threads.extend(self::threads(child.pid)?);
            }
            activities = self.activities(&threads)?;
        }
        // An event loop or a pipeline waits only when nothing else is under way. Work can pass from one thread
        // to another while they are being looked at, so they are looked at twice.
        let is_at_rest =
            !activities.contains(&Activity::Running) && activities.iter().any(|activity| *activity != Activity::Idle);
        Ok(is_at_rest && self.activities(&threads)? == activities)
    }

    /// Whether the program waits, or `None` if the system does not say.
    pub fn look(&mut self, group: Pid) -> Option<bool> {
        if self.is_switched_off {
            return None;
        }
        match self.is_waiting(group) {
            Ok(is_waiting) => Some(is_waiting),
            // The files of a process that is ending close before it is gone.
            Err(_) if meter::members(group).any(|member| member.stat().is_ok_and(|stat| stat.rss == 0)) => Some(false),
            Err(_) => None,
        }
    }
}
