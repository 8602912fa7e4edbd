//! All that is particular to Linux: Landlock for files, seccomp for the rest, `/proc` for the meters.
//! None of it needs root, a daemon, a container or a cgroup.

mod filter;
mod host_process;
mod host_streams;
mod meter;
mod pipes;
mod rules;
mod spawn;
mod terminal;
mod waiting;
mod warden;
mod watch;

use std::io;
use std::os::fd::OwnedFd;
use std::path::{Path, PathBuf};

pub use self::host_process::HostProcess;
pub use self::warden::Warden;
use super::unprivileged_user::UnprivilegedUser;
use super::{Access, Command, Input, Protection, Protections, Ran};
use crate::grade::model::confinement::Limits;

/// The protections that this kernel has.
pub fn available() -> Protections {
    let has_seccomp = spawn::can_filter(&filter::Filter::new(&Protection::ALL.into(), false, true));
    let works = |protection: &Protection| {
        if *protection == Protection::Files {
            rules::can_confine() && (has_seccomp || rules::can_stop_truncating())
        } else {
            has_seccomp
        }
    };
    Protection::ALL.into_iter().filter(works).collect()
}

pub fn is_disk_full(folder: &Path) -> bool {
    rustix::fs::statvfs(folder).is_ok_and(|disk| disk.f_blocks > 0 && disk.f_bavail * disk.f_frsize < 1 << 20)
}

/// The confinement of one sandbox, made once and applied to each of its runs.
pub struct Runner {
    ruleset: Option<OwnedFd>,
    filter: filter::Filter,
    drop_powers: bool,
    unprivileged_user: Option<UnprivilegedUser>,
    /// The folders whose contents count towards the disk limit.
    written: Vec<PathBuf>,
    /// Tells the warden which process group is running.
    group_file: warden::GroupFile,
    /// The sandbox's own folder, which its programs cannot see.
    home: PathBuf,
    /// Where there is none to be had, piped runs still work.
    terminal: Result<terminal::Terminal, String>,
}

impl Runner {
    pub fn new(home: &Path, access: &Access, protections: &Protections) -> io::Result<Self> {
        let confines = protections.contains(&Protection::Files);
        let scoped = confines && protections.contains(&Protection::Signals) && rules::can_scope_signals();
        let (terminal, mut access) = (terminal::Terminal::open().map_err(|error| error.to_string()), access.clone());
        // `/dev/stdin` leads to the terminal by its name.
        access.write.extend(terminal.iter().map(|terminal| terminal.path.clone()));
        Ok(Self {
            terminal,
            ruleset: if confines { rules::ruleset(&access, scoped).map_err(io::Error::other)? } else { None },
            filter: filter::Filter::new(protections, scoped, !rules::can_stop_truncating()),
            unprivileged_user: None,
            drop_powers: protections.contains(&Protection::System),
            written: access.write.iter().filter(|path| path.is_dir()).cloned().collect(),
            group_file: warden::GroupFile::create(home)?,
            home: home.to_owned(),
        })
    }

    pub fn running_as(self, unprivileged_user: Option<UnprivilegedUser>) -> Self {
        Self { unprivileged_user, ..self }
    }

    fn lend_folders(&self) -> io::Result<()> {
        self.unprivileged_user
            .iter()
            .try_for_each(|unprivileged_user| self.written.iter().try_for_each(|folder| unprivileged_user.lend(folder)))
    }

    pub fn run(&self, command: &Command, input: Input<'_>, limits: &Limits) -> io::Result<Ran> {
        self.lend_folders()?;
        match (input, &self.terminal) {
            (Input::Piped(text), _) => {
                let (pipes, theirs) = pipes::Pipes::open(text)?;
                watch::run(self, command, pipes, theirs, limits)
            }
            (Input::Linked(stdin, stdout, stop), _) => {
                let linked = pipes::Linked { stop, printed: crate::grade::model::run::Printed::new(usize::MAX) };
                watch::run(self, command, linked, [stdin.into(), stdout.into()], limits)
            }
            (Input::Terminal(keyboard, most_lines), Ok(terminal)) => {
                let (sitting, theirs) = terminal.sit(keyboard, most_lines)?;
                watch::run(self, command, sitting, theirs, limits)
            }
            (_, Err(error)) => Err(io::Error::other(format!("cannot open a terminal: {error}"))),
        }
    }
}
