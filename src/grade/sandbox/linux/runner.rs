//! Makes one confined run in a fresh process, and says how it ended.

use std::io;
use std::os::fd::{AsFd, OwnedFd};
use std::path::{Path, PathBuf};

use rustix::process::PidfdFlags;

use super::cleanup::GroupFile;
use super::confinement::Confinement;
use super::pipes::{Linked, Pipes};
use super::reaping::{GroupEnd, reap_group};
use super::streams::{Stderr, Streams, drain_after_end};
use super::terminal::Terminal;
use super::watch::{Watched, Watcher};
use super::{meter, spawn};
use crate::grade::model::confinement::{Limits, Protections};
use crate::grade::model::run::{Ending, Printed, RunOutput};
use crate::grade::sandbox::access::Access;
use crate::grade::sandbox::command::Command;
use crate::grade::sandbox::invocation::{Input, Ran, Stopped};
use crate::grade::sandbox::unprivileged_user::UnprivilegedUser;

/// What every run of one sandbox shares.
pub struct Runner {
    pub(super) confinement: Confinement,
    /// The folders whose contents count towards the disk limit.
    pub(super) writable_folders: Vec<PathBuf>,
    group_file: GroupFile,
    /// The sandbox's own folder, which its programs cannot see.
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
            home: home.to_owned(),
        })
    }

    pub fn running_as(mut self, user: Option<UnprivilegedUser>) -> Self {
        self.confinement.user = user;
        self
    }

    /// Lets the user whom programs run as write in the folders that are theirs.
    pub(super) fn lend_folders(&self) -> io::Result<()> {
        let Some(user) = self.confinement.user else { return Ok(()) };
        self.writable_folders.iter().try_for_each(|folder| user.lend(folder))
    }

    pub fn run(&self, command: &Command, input: Input<'_>, limits: &Limits) -> io::Result<Ran> {
        self.lend_folders()?;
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
                let (session, programs_ends) = terminal.start_session(keyboard, most_lines)?;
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
        let group = spawn::start(&self.confinement, command, &files, limits)?;
        drop((stdin, stdout, programs_stderr));

        // From here on, no error may return before the group is killed and reaped.
        let exit_signal = rustix::process::pidfd_open(group, PidfdFlags::empty()).ok();
        let mut watcher = Watcher::new(group, &self.writable_folders, limits);
        let watched = self
            .group_file
            .record(group)
            .and_then(|()| watcher.watch(&mut streams, &mut stderr, exit_signal.as_ref().map(AsFd::as_fd)));
        self.group_file.kill(group);
        let end = reap_group(group);
        drain_after_end(&mut streams, &mut stderr);
        let mut watched = watched?;

        let has_printed_too_much = streams.printed().total > limits.output;
        // Output that goes on past its last line is cut there, however the program would have ended.
        if streams.printed().is_cut && !has_printed_too_much {
            watched = Watched::Stopped(Stopped::AtLastLine);
            stderr.kept.clear();
        }
        let (ending, stopped) = match watched {
            Watched::OverLimit(ending) => (ending, None),
            Watched::Stopped(cause) => (Ending::Exit(0), Some(cause)),
            Watched::Ended if has_printed_too_much => (Ending::Output, None),
            Watched::Ended => (self.ending_of(&end, limits)?, None),
        };
        let output = RunOutput {
            ending,
            stdout: streams.printed().take(limits.output),
            stderr: String::from_utf8_lossy(&stderr.kept).into_owned(),
            time: end.cpu + watcher.asleep,
        };
        Ok(Ran::new(output, stopped, streams.went_by_silence()))
    }

    /// How a program that the grader did not stop has ended. It may have passed a limit between two looks at the meters.
    fn ending_of(&self, end: &GroupEnd, limits: &Limits) -> io::Result<Ending> {
        // A child starts in the grader's memory, and inherits its peak. Only a higher one is its own.
        if end.peak_memory > limits.memory && end.peak_memory > meter::graders_peak_memory().saturating_add(1 << 20) {
            return Ok(Ending::Memory);
        }
        if end.cpu > limits.cpu {
            return Ok(Ending::Cpu);
        }
        if end.signal() == Some(libc::SIGXFSZ) || meter::is_disk_over(&self.writable_folders, limits.disk) {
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
