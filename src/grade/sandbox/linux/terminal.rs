//! A terminal of the program's own, at which a reply is typed only when the program waits for one.

use std::fs::File;
use std::io::{self, Write};
use std::os::fd::OwnedFd;
use std::os::unix::ffi::OsStringExt;
use std::os::unix::fs::{MetadataExt, OpenOptionsExt};
use std::path::PathBuf;
use std::time::{Duration, Instant};

use rustix::event::{PollFd, PollFlags, Timespec, poll};
use rustix::process::Pid;
use rustix::pty::{OpenptFlags, grantpt, openpt, ptsname, unlockpt};
use rustix::termios::{self, InputModes, LocalModes, OptionalActions, OutputModes, QueueSelector, Termios, Winsize};

use super::meter::Usage;
use super::streams::{Stderr, Streams, drain, read_some};
use super::waiting::{WaitDetector, WaitState};
use crate::grade::model::run::{Move, Printed};
use crate::grade::sandbox::keyboard::Keyboard;

/// A program is looked at this soon after it prints or is answered, and then less and less often.
const FIRST_LOOK: Duration = Duration::from_micros(20);
const LONGEST_LOOK: Duration = Duration::from_millis(2);
/// A look at many threads is costly, so the next waits at least this many times as long as it took.
const REST_AFTER_LOOK: u32 = 4;
/// Where the system cannot tell, a program that is idle for this long is taken to be waiting.
const SILENCE: Duration = Duration::from_millis(30);
/// A terminal takes no longer line.
const LONGEST_LINE: usize = 4000;
/// This many reads take all that a terminal can hold.
const READS_TO_EMPTY: usize = 64;

pub struct Terminal {
    pub path: PathBuf,
    master: File,
    modes: Termios,
}

/// One run at the terminal.
pub struct TerminalSession<'a> {
    master: &'a File,
    slave: File,
    keyboard: &'a mut dyn Keyboard,
    printed: Printed,
    wait_detector: WaitDetector,
    /// The last reply, if it may come back as an echo.
    echo: Option<String>,
    last_active: Instant,
    next_look: Instant,
    went_by_silence: bool,
}

impl Terminal {
    pub fn open() -> io::Result<Self> {
        let master = openpt(OpenptFlags::RDWR | OpenptFlags::NOCTTY | OpenptFlags::CLOEXEC)?;
        grantpt(&master).and_then(|()| unlockpt(&master))?;
        rustix::io::ioctl_fionbio(&master, true)?;
        termios::tcsetwinsize(&master, Winsize { ws_row: 50, ws_col: 200, ws_xpixel: 0, ws_ypixel: 0 })?;
        // With no echo and no changed line ends, what is read here is just what the program wrote.
        let mut modes = termios::tcgetattr(&master)?;
        modes.local_modes.remove(LocalModes::ECHO | LocalModes::ISIG);
        modes.input_modes.remove(InputModes::IXON);
        modes.output_modes.remove(OutputModes::OPOST);
        let path = std::ffi::OsString::from_vec(ptsname(&master, Vec::new())?.into_bytes()).into();
        Ok(Self { path, master: master.into(), modes })
    }

    /// The program's end.
    pub fn slave(&self) -> io::Result<File> {
        File::options().read(true).write(true).custom_flags(libc::O_NOCTTY).open(&self.path)
    }

    /// Clears away the last run, and gives our end and the program's.
    pub fn start_session<'a>(
        &'a self,
        keyboard: &'a mut dyn Keyboard,
        most_lines: usize,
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
            keyboard,
            printed: Printed::new(most_lines),
            echo: None,
            last_active: Instant::now(),
            next_look: Instant::now(),
            went_by_silence: false,
        };
        Ok((session, programs_ends))
    }
}

impl TerminalSession<'_> {
    /// Says which thread or process will read.
    pub fn expect(&mut self, reader: Pid) {
        self.wait_detector.expect(reader);
    }

    /// Polling, unlike counting, first delivers what is still on its way to the program.
    fn has_unread_input(&self) -> bool {
        poll(&mut [PollFd::new(&self.slave, PollFlags::IN)], Some(&Timespec::default())) != Ok(0)
    }

    fn is_waiting(&mut self, group: Pid) -> bool {
        if self.has_unread_input() {
            return false;
        }
        match self.wait_detector.look(group) {
            WaitState::Waiting => true,
            WaitState::Busy => false,
            WaitState::Hidden => {
                self.went_by_silence = true;
                if Usage::of(group).awake {
                    self.last_active = Instant::now();
                }
                self.last_active.elapsed() >= SILENCE
            }
        }
    }

    /// A program that reads key by key echoes for itself.
    fn drop_echo(&mut self) {
        let Some(typed) = self.echo.take() else { return };
        let rest = self.printed.fresh.strip_prefix(typed.as_bytes());
        if let Some(rest) = rest.and_then(|rest| rest.strip_prefix(b"\r\n").or(rest.strip_prefix(b"\n"))) {
            self.printed.fresh = rest.to_vec();
        }
    }

    /// Shows a busy program's output, and returns whether it may go on. An unfinished line waits for a silence, so that
    /// no character is cut in two.
    fn show_progress(&mut self) -> bool {
        let fresh = &mut self.printed.fresh;
        let whole_lines = fresh.iter().rposition(|&byte| byte == b'\n').map_or(0, |end| end + 1);
        let ready = if self.last_active.elapsed() >= SILENCE { fresh.len() } else { whole_lines };
        let shown: Vec<u8> = fresh.drain(..ready).collect();
        self.keyboard.watch(&shown)
    }

    pub fn type_line(&mut self, line: &str) -> io::Result<()> {
        let modes = termios::tcgetattr(&self.slave)?.local_modes;
        let line = &line[..line.floor_char_boundary(LONGEST_LINE)];
        self.echo = (modes.contains(LocalModes::ECHO) || !modes.contains(LocalModes::ICANON)).then(|| line.to_owned());
        self.master.write_all(format!("{line}\n").as_bytes())
    }
}

impl Streams for TerminalSession<'_> {
    fn pump(&mut self) -> bool {
        let has_read = read_some(&mut Some(self.master), |bytes| self.printed.add(bytes));
        if has_read {
            self.last_active = Instant::now();
        }
        if let Some(typed) = &self.echo
            && self.printed.fresh.iter().skip(typed.len()).any(|&byte| byte == b'\n')
        {
            self.drop_echo();
        }
        has_read
    }

    fn printed(&mut self) -> &mut Printed {
        &mut self.printed
    }

    fn ends(&self) -> Vec<PollFd<'_>> {
        vec![PollFd::new(self.master, PollFlags::IN)]
    }

    fn attend(&mut self, group: Pid, stderr: &mut Stderr) -> io::Result<Option<Duration>> {
        if Instant::now() < self.next_look {
            return Ok(Some(self.next_look.saturating_duration_since(Instant::now())));
        }
        if self.keyboard.is_watching() && !self.show_progress() {
            return Ok(None);
        }
        let looked = Instant::now();
        if !self.is_waiting(group) {
            let rest = (REST_AFTER_LOOK * looked.elapsed()).min(LONGEST_LOOK);
            self.next_look = Instant::now() + rest;
            return Ok(Some((self.last_active.elapsed() / 2).clamp(FIRST_LOOK, LONGEST_LOOK).max(rest)));
        }
        drain(self, stderr, READS_TO_EMPTY);
        if self.printed.is_cut {
            return Ok(None);
        }
        // Python and shells write their prompts on stderr.
        let printed = [self.printed.take(usize::MAX), std::mem::take(&mut stderr.kept)].concat();
        match self.keyboard.reply(&printed) {
            Move::Line(line) => self.type_line(&line)?,
            Move::EndOfInput => self.master.write_all(b"\x04")?,
            Move::Stop => return Ok(None),
        }
        self.last_active = Instant::now();
        Ok(Some(FIRST_LOOK))
    }

    fn takes_errors(&self) -> bool {
        self.keyboard.is_watching()
    }

    fn wake_reader(&mut self) {
        let _ = self.type_line("");
    }

    fn went_by_silence(&self) -> bool {
        self.went_by_silence
    }
}
