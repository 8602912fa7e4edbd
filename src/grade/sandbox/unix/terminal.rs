//! A terminal of the program's own, at which a reply is typed only when the program waits for one.

use std::fs::File;
use std::io::{self, Write};
use std::os::fd::OwnedFd;
use std::os::unix::ffi::OsStringExt;
use std::os::unix::fs::{MetadataExt, OpenOptionsExt};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use rustix::event::{PollFd, PollFlags, Timespec, poll};
use rustix::process::Pid;
use rustix::pty::{grantpt, ptsname, unlockpt};
use rustix::termios::{self, InputModes, LocalModes, OptionalActions, OutputModes, QueueSelector, Termios, Winsize};

use super::streams::{Stderr, Streams, drain, read_some};
use super::system::{self, WaitDetector};
use crate::grade::model::run::{Move, Printed};
use crate::grade::sandbox::invocation::Timing;
use crate::grade::sandbox::keyboard_session::{END_OF_INPUT, KeyboardSession, typable};

/// A program is looked at this soon after it prints or is answered, and then less and less often.
const FIRST_LOOK: Duration = Duration::from_micros(20);
const LONGEST_LOOK: Duration = Duration::from_millis(2);
/// A look at many threads is costly, so the next waits at least this many times as long as it took.
const REST_AFTER_LOOK: u32 = 4;
/// This many reads take all that a terminal can hold.
const READS_TO_EMPTY: usize = 64;

pub struct Terminal {
    pub path: PathBuf,
    master: File,
    /// On macOS, a terminal has modes and a size only while this end is open.
    _slave: File,
    modes: Termios,
}

/// One run at the terminal.
pub struct TerminalSession<'a> {
    master: &'a File,
    slave: File,
    session: KeyboardSession<'a>,
    wait_detector: WaitDetector,
    /// The last reply, if it may come back as an echo.
    echo: Option<String>,
    next_look: Instant,
}

/// Opens an end of a terminal, without making it the grader's own.
fn open_end(path: &Path) -> io::Result<File> {
    File::options().read(true).write(true).custom_flags(libc::O_NOCTTY).open(path)
}

impl Terminal {
    pub fn open() -> io::Result<Self> {
        let master = open_end("/dev/ptmx".as_ref())?;
        grantpt(&master).and_then(|()| unlockpt(&master))?;
        let path: PathBuf = std::ffi::OsString::from_vec(ptsname(&master, Vec::new())?.into_bytes()).into();
        let slave = open_end(&path)?;
        rustix::io::ioctl_fionbio(&master, true)?;
        termios::tcsetwinsize(&slave, Winsize { ws_row: 50, ws_col: 200, ws_xpixel: 0, ws_ypixel: 0 })?;
        // With no echo and no changed line ends, what is read here is just what the program wrote.
        let mut modes = termios::tcgetattr(&slave)?;
        modes.local_modes.remove(LocalModes::ECHO | LocalModes::ISIG);
        modes.input_modes.remove(InputModes::IXON);
        modes.output_modes.remove(OutputModes::OPOST);
        Ok(Self { path, master, _slave: slave, modes })
    }

    /// The program's end.
    pub fn slave(&self) -> io::Result<File> {
        open_end(&self.path)
    }

    /// Clears away the last run, and gives our end and the program's.
    pub fn start_session<'a>(
        &'a self,
        session: KeyboardSession<'a>,
    ) -> io::Result<(TerminalSession<'a>, [OwnedFd; 2])> {
        let slave = self.slave()?;
        termios::tcsetattr(&slave, OptionalActions::Now, &self.modes)?;
        termios::tcflush(&slave, QueueSelector::IOFlush)?;
        while read_some(&mut Some(&self.master), |_| ()) {}
        let programs_ends = [slave.try_clone()?.into(), slave.try_clone()?.into()];
        let session = TerminalSession {
            master: &self.master,
            wait_detector: WaitDetector::new(slave.metadata()?.rdev()),
            slave,
            session,
            echo: None,
            next_look: Instant::now(),
        };
        Ok((session, programs_ends))
    }
}

impl TerminalSession<'_> {
    /// Says which thread or process will read.
    #[cfg(target_os = "linux")]
    pub fn expect(&mut self, reader: Pid) {
        self.wait_detector.expect(reader);
    }

    /// Polling, unlike counting, first delivers what is still on its way to the program.
    fn has_unread_input(&self) -> bool {
        poll(&mut [PollFd::new(&self.slave, PollFlags::IN)], Some(&Timespec::default())) != Ok(0)
    }

    fn is_waiting(&mut self, group: Pid) -> bool {
        if let Some(has_announced) = self.session.has_announced_read() {
            return has_announced;
        }
        let has_unread_input = self.has_unread_input();
        if has_unread_input && self.session.timing == Timing::WhenItWaited {
            return false;
        }
        match self.wait_detector.look(group) {
            Some(is_waiting) => is_waiting && !has_unread_input,
            None => self.session.seems_to_wait(system::usage(group, u64::MAX).awake, has_unread_input),
        }
    }

    /// A program that reads key by key echoes for itself.
    fn drop_echo(&mut self) {
        let Some(typed) = self.echo.take() else { return };
        let rest = self.session.printed.fresh.strip_prefix(typed.as_bytes());
        if let Some(rest) = rest.and_then(|rest| rest.strip_prefix(b"\r\n").or(rest.strip_prefix(b"\n"))) {
            self.session.printed.fresh = rest.to_vec();
        }
    }

    pub fn type_line(&mut self, line: &str) -> io::Result<()> {
        let modes = termios::tcgetattr(&self.slave)?.local_modes;
        let line = typable(line);
        self.echo = (modes.contains(LocalModes::ECHO) || !modes.contains(LocalModes::ICANON)).then(|| line.to_owned());
        self.master.write_all(format!("{line}\n").as_bytes())
    }
}

impl Streams for TerminalSession<'_> {
    fn pump(&mut self) -> bool {
        let has_read = read_some(&mut Some(self.master), |bytes| self.session.add_output(bytes));
        if let Some(typed) = &self.echo
            && self.session.printed.fresh.iter().skip(typed.len()).any(|&byte| byte == b'\n')
        {
            self.drop_echo();
        }
        has_read
    }

    fn printed(&mut self) -> &mut Printed {
        &mut self.session.printed
    }

    fn ends(&self) -> Vec<PollFd<'_>> {
        vec![PollFd::new(self.master, PollFlags::IN)]
    }

    fn attend(&mut self, group: Pid, stderr: &mut Stderr) -> io::Result<Option<Duration>> {
        if Instant::now() < self.next_look {
            return Ok(Some(self.next_look.saturating_duration_since(Instant::now())));
        }
        if !self.session.show_progress() {
            return Ok(None);
        }
        let looked = Instant::now();
        if !self.is_waiting(group) {
            let rest = (REST_AFTER_LOOK * looked.elapsed()).min(LONGEST_LOOK);
            self.next_look = Instant::now() + rest;
            return Ok(Some((self.session.last_active.elapsed() / 2).clamp(FIRST_LOOK, LONGEST_LOOK).max(rest)));
        }
        drain(self, stderr, READS_TO_EMPTY);
        if self.session.printed.is_cut {
            return Ok(None);
        }
        match self.session.reply(&mut stderr.kept) {
            Move::Line(line) => self.type_line(&line)?,
            Move::EndOfInput => self.master.write_all(END_OF_INPUT)?,
            Move::Stop => return Ok(None),
        }
        Ok(Some(FIRST_LOOK))
    }

    fn takes_errors(&self) -> bool {
        self.session.is_watched()
    }

    fn end_output(&mut self) {
        self.session.end_output();
    }

    #[cfg(target_os = "linux")]
    fn wake_reader(&mut self) {
        let _ = self.type_line("");
    }

    fn timing(&self) -> Timing {
        self.session.timing
    }
}
