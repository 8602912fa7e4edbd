//! Tells whether a program waits for its terminal, from the call in which each of its threads is blocked.
//! Time decides nothing here, so a busy machine changes no dialogue.

use std::fs::{self, File};
use std::io;
use std::os::unix::fs::{FileExt, MetadataExt};

use libc::c_long;
use rustix::process::Pid;

use super::meter;

/// More files than a first program ever watches at once.
const MOST_WATCHED: u64 = 64;

pub enum WaitState {
    Waiting,
    Busy,
    /// The system does not say.
    Hidden,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Doing {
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
    call: File,
}

pub struct WaitDetector {
    /// The terminal's device number.
    device: u64,
    /// The thread that read last, and so most likely reads next.
    reader: Option<Thread>,
    is_blind: bool,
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

impl Thread {
    fn is_terminal(&self, file: u64, device: u64) -> bool {
        fs::metadata(format!("/proc/{}/fd/{}", self.process, file as i32)).is_ok_and(|about| about.rdev() == device)
    }

    fn memory(&self, address: u64, length: u64) -> Vec<u8> {
        let mut bytes = vec![0; length as usize];
        let read =
            File::open(format!("/proc/{}/mem", self.process)).and_then(|all| all.read_exact_at(&mut bytes, address));
        read.map_or(Vec::new(), |()| bytes)
    }

    /// The files that an event loop waits to read. There are none if `file` is no such loop.
    fn in_loop(&self, file: u64) -> Vec<u64> {
        let listing = fs::read_to_string(format!("/proc/{}/fdinfo/{}", self.process, file as i32)).unwrap_or_default();
        let reading = |line: &str| match line.split_whitespace().collect::<Vec<_>>()[..] {
            ["tfd:", file, "events:", events, ..]
                if u32::from_str_radix(events, 16).ok()? & libc::EPOLLIN as u32 != 0 =>
            {
                file.parse().ok()
            }
            _ => None,
        };
        listing.lines().filter_map(reading).collect()
    }

    /// The files that a call waits to read, if it has no timeout.
    fn watched(&self, call: c_long, arguments: &[u64; 5]) -> Vec<u64> {
        let [first, second, third, fourth, fifth] = *arguments;
        let polled = || {
            let entries = self.memory(first, 8 * second.min(MOST_WATCHED));
            let reading =
                entries.chunks(8).filter(|entry| i16::from_ne_bytes([entry[4], entry[5]]) & libc::POLLIN != 0);
            reading.map(|entry| u32::from_ne_bytes([entry[0], entry[1], entry[2], entry[3]]).into()).collect()
        };
        let selected = || {
            let set = self.memory(second, 8).try_into().map_or(0, u64::from_ne_bytes);
            (0..first.min(MOST_WATCHED)).filter(|file| set >> file & 1 == 1).collect()
        };
        let in_the_loop = || self.in_loop(first);
        match call {
            libc::SYS_ppoll if third == 0 => polled(),
            libc::SYS_pselect6 if fifth == 0 => selected(),
            libc::SYS_epoll_pwait if (fourth as i32) < 0 => in_the_loop(),
            #[cfg(target_arch = "x86_64")]
            libc::SYS_poll if (third as i32) < 0 => polled(),
            #[cfg(target_arch = "x86_64")]
            libc::SYS_select if fifth == 0 => selected(),
            #[cfg(target_arch = "x86_64")]
            libc::SYS_epoll_wait if (fourth as i32) < 0 => in_the_loop(),
            _ => Vec::new(),
        }
    }

    fn doing(&self, device: u64) -> io::Result<Doing> {
        let mut buffer = [0; 256];
        let length = match self.call.read_at(&mut buffer, 0) {
            Err(error) if error.raw_os_error() == Some(libc::ESRCH) => return Ok(Doing::Idle),
            length => length?,
        };
        let mut words = str::from_utf8(&buffer[..length]).unwrap_or_default().split_whitespace();
        let Some(call) = words.next().and_then(|call| call.parse::<c_long>().ok()) else { return Ok(Doing::Running) };
        let arguments =
            [(); 5].map(|()| words.next().and_then(|word| u64::from_str_radix(word.get(2..)?, 16).ok()).unwrap_or(0));
        // Racket waits for an event loop, which waits for the terminal.
        let leads_to_terminal = |file: u64| {
            self.is_terminal(file, device)
                || self.in_loop(file).into_iter().any(|inner| self.is_terminal(inner, device))
        };
        Ok(match call {
            // It is held up outside any call, as by a page that is being fetched; or it has just ended.
            ..0 if arguments[0] != 0 => Doing::Running,
            libc::SYS_read | libc::SYS_readv | libc::SYS_splice if self.is_terminal(arguments[0], device) => {
                Doing::Reading
            }
            _ if self.watched(call, &arguments).into_iter().any(leads_to_terminal) => Doing::Listening,
            _ => Doing::Idle,
        })
    }
}

impl WaitDetector {
    pub fn new(device: u64) -> Self {
        Self { device, reader: None, is_blind: crate::grade::sandbox::is_switched_off("waits") }
    }

    pub fn expect(&mut self, reader: Pid) {
        let id = reader.as_raw_pid();
        self.reader = File::open(format!("/proc/{id}/task/{id}/syscall")).ok().map(|call| Thread { process: id, call });
    }

    fn all_doing(&self, threads: &[Thread]) -> io::Result<Vec<Doing>> {
        threads.iter().map(|thread| thread.doing(self.device)).collect()
    }

    fn is_waiting(&mut self, group: Pid) -> io::Result<bool> {
        match self.reader.as_ref().map(|reader| reader.doing(self.device)).transpose()? {
            Some(Doing::Reading) => return Ok(true),
            Some(Doing::Running) => return Ok(false),
            _ => {}
        }
        let mut threads = threads(group.as_raw_pid())?;
        let mut doing = self.all_doing(&threads)?;
        // A runtime's other threads, such as its compiler, may run on while the program reads.
        if let Some(at) = doing.iter().position(|doing| *doing == Doing::Reading) {
            self.reader = Some(threads.swap_remove(at));
            return Ok(true);
        }
        if doing.iter().all(|doing| *doing == Doing::Idle) {
            for child in meter::members(group).filter(|member| member.pid != group.as_raw_pid()) {
                threads.extend(self::threads(child.pid)?);
            }
            doing = self.all_doing(&threads)?;
        }
        // An event loop or a pipeline waits only when nothing else is under way. Work can pass from one thread
        // to another while they are being looked at, so they are looked at twice.
        let is_at_rest = !doing.contains(&Doing::Running) && doing.iter().any(|doing| *doing != Doing::Idle);
        Ok(is_at_rest && self.all_doing(&threads)? == doing)
    }

    pub fn look(&mut self, group: Pid) -> WaitState {
        match self.is_waiting(group) {
            _ if self.is_blind => WaitState::Hidden,
            Ok(true) => WaitState::Waiting,
            Ok(false) => WaitState::Busy,
            // The files of a process that is ending close before it is gone.
            Err(_) if meter::members(group).any(|member| member.stat().is_ok_and(|stat| stat.rss == 0)) => {
                WaitState::Busy
            }
            Err(_) => WaitState::Hidden,
        }
    }
}
