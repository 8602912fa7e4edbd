//! Makes one confined run in a fresh process, and says how it ended.

use std::io;
use std::os::fd::{AsFd, OwnedFd};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering};

use super::cleanup::GroupFile;
use super::pipes::{Linked, Pipes};
use super::reaping::{GroupEnd, exit_signal, reap_group};
use super::streams::{Stderr, Streams, drain_after_end};
use super::system::{self, Confinement};
use super::terminal::Terminal;
use super::watch::watch;
use crate::grade::model::confinement::{Limits, Protections};
use crate::grade::model::run::{Ending, Printed, RunOutput};
use crate::grade::sandbox::access::Access;
use crate::grade::sandbox::command::Command;
use crate::grade::sandbox::disk_use::is_disk_over;
use crate::grade::sandbox::invocation::{Input, Ran};
use crate::grade::sandbox::keyboard_session::KeyboardSession;
use crate::grade::sandbox::limit_meter::LimitMeter;
use crate::grade::sandbox::unprivileged_user::UnprivilegedUser;

/// What every run of one sandbox shares.
pub struct Runner {
    pub(super) confinement: Confinement,
    /// The folders whose contents count towards the disk limit.
    pub(super) writable_folders: Vec<PathBuf>,
    group_file: GroupFile,
    has_run: AtomicBool,
    /// The sandbox's own folder, which its programs cannot see.
    #[cfg(target_os = "linux")]
    pub(super) home: PathBuf,
    /// Where there is none to be had, piped runs still work.
    pub(super) terminal: Result<Terminal, String>,
}

impl Runner {
    pub fn new(home: &Path, access: &Access, protections: &Protections) -> io::Result<Self> {
        let terminal = Terminal::open().map_err(|error| error.to_string());
        let mut access = access.clone();
        if let Ok(terminal) = &terminal {
            // `/dev/stdin` leads to the terminal by its name.
            access.write.push(terminal.path.clone());
        }
        Ok(Self {
            terminal,
            confinement: Confinement::new(&access, protections)?,
            writable_folders: access.write.iter().filter(|path| path.is_dir()).cloned().collect(),
            group_file: GroupFile::create(home)?,
            // Linux does not check a new program before it starts.
            has_run: AtomicBool::new(cfg!(target_os = "linux")),
            #[cfg(target_os = "linux")]
            home: home.to_owned(),
        })
    }

    pub fn running_as(mut self, user: Option<UnprivilegedUser>) -> Self {
        self.confinement.run_as(user);
        self
    }

    /// Lets the user whom programs run as write in the folders that are theirs.
    pub(super) fn lend_folders(&self) -> io::Result<()> {
        self.confinement.lend(&self.writable_folders)
    }

    pub fn run(&self, command: &Command, input: Input<'_>, limits: &Limits) -> io::Result<Ran> {
        self.lend_folders()?;
        let is_first_run = !self.has_run.swap(true, Ordering::Relaxed);
        match (input, &self.terminal) {
            (Input::Piped(text), _) => {
                let (pipes, programs_ends) = Pipes::open(text)?;
                self.run_on(pipes, programs_ends, command, limits)
            }
            (Input::Linked(stdin, stdout, stop), _) => {
                let linked = Linked { stop, printed: Printed::new(usize::MAX) };
                self.run_on(linked, [stdin.into(), stdout.into()], command, limits)
            }
            (Input::Terminal(keyboard, most_lines), Ok(terminal)) => {
                let session = KeyboardSession::new(keyboard, most_lines, command.announces_reads);
                let (session, programs_ends) = terminal.start_session(session.with_first_start(is_first_run))?;
                self.run_on(session, programs_ends, command, limits)
            }
            (Input::Terminal(..), Err(error)) => Err(io::Error::other(format!("cannot open a terminal: {error}"))),
        }
    }

    /// Runs `command` with a `stdin` and a `stdout` of which `streams` holds the other ends.
    fn run_on(
        &self,
        mut streams: impl Streams,
        [stdin, stdout]: [OwnedFd; 2],
        command: &Command,
        limits: &Limits,
    ) -> io::Result<Ran> {
        let (mut stderr, programs_stderr) = Stderr::open()?;
        streams.pump();
        let errors = if streams.takes_errors() { stdout.as_fd() } else { programs_stderr.as_fd() };
        let files = [stdin.as_fd(), stdout.as_fd(), errors];
        let group = system::start(&self.confinement, command, &files, limits)?;
        drop((stdin, stdout, programs_stderr));

        // From here on, no error may return before the group is killed and reaped.
        let exit_signal = exit_signal(group);
        let mut meter = LimitMeter::new(&self.writable_folders, limits);
        let watched = self
            .group_file
            .record(group)
            .and_then(|()| watch(group, &mut meter, &mut streams, &mut stderr, exit_signal.as_ref().map(AsFd::as_fd)));
        self.group_file.kill(group);
        let end = reap_group(group);
        drain_after_end(&mut streams, &mut stderr);

        let (ending, stopped) =
            watched?.conclude(streams.printed(), &mut stderr.kept, limits, || self.ending_of(&end, limits))?;
        let output = RunOutput {
            ending,
            stdout: streams.printed().take(limits.output),
            stderr: String::from_utf8_lossy(&stderr.kept).into_owned(),
            time: end.cpu + meter.asleep,
        };
        Ok(Ran::new(output, stopped, streams.timing()))
    }

    /// How a program that the grader did not stop has ended. It may have passed a limit between two looks at the meters.
    fn ending_of(&self, end: &GroupEnd, limits: &Limits) -> io::Result<Ending> {
        // A child starts in the grader's memory, and inherits its peak. Only a higher one is its own.
        if end.peak_memory > limits.memory && end.peak_memory > system::graders_peak_memory().saturating_add(1 << 20) {
            return Ok(Ending::Memory);
        }
        if end.cpu > limits.cpu {
            return Ok(Ending::Cpu);
        }
        if end.signal() == Some(libc::SIGXFSZ) || is_disk_over(&self.writable_folders, limits.disk) {
            return Ok(Ending::Disk);
        }
        match end.signal() {
            Some(libc::SIGKILL) => {
                Err(io::Error::other("the program was killed, but not by the grader; is the machine out of memory?"))
            }
            Some(signal) => Ok(Ending::Signal(signal)),
            None => Ok(Ending::Exit(end.exit_code())),
        }
    }
}
