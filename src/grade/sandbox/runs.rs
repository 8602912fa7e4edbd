//! Prepares each run's folder and environment, and collects what it leaves.

use std::io;
use std::path::{Path, PathBuf};

use super::access::Access;
use super::command::Command;
use super::disk_use::is_disk_full;
use super::invocation::{Input, Invocation, Ran};
use super::keyboard_session::{READ_MARK, READ_MARK_VARIABLE};
use super::switches::is_switched_off;
use super::unprivileged_user::UnprivilegedUser;
use super::workdir_files::{self, WorkdirFiles};
use super::workspace::{Folder, Workspace};
use super::{platform, removal, steady};
use crate::grade::model::case::FileContents;
use crate::grade::model::confinement::{Limits, Protection, Protections};
use crate::grade::model::run::{Ending, RunOutput};

/// The same for every program, so that no mark depends on the teacher's shell.
const ENVIRONMENT: [(&str, &str); 5] =
    [("TERM", "dumb"), ("TZ", "UTC"), ("PYTHONDONTWRITEBYTECODE", "1"), ("PYTHONHASHSEED", "0"), ("PYTHONUTF8", "1")];

/// These name the scratch folder.
const SCRATCH_VARIABLES: &[&str] =
    if cfg!(windows) { &["HOME", "TMPDIR", "USERPROFILE", "TEMP", "TMP"] } else { &["HOME", "TMPDIR"] };

impl Protection {
    /// The protections that this system offers, less any that `ANSWERKEY_WITHOUT` names.
    pub fn available() -> Protections {
        platform::available().into_iter().filter(|protection| !is_switched_off(protection.name())).collect()
    }
}

/// A place to run programs, one after another, with fixed rights.
pub struct Sandbox<'w> {
    workspace: &'w Workspace,
    scratch: PathBuf,
    pub(super) runner: platform::Runner,
    workdir_files: WorkdirFiles,
    // Dropped last, since the runner keeps a file in it.
    _home: Folder,
}

impl<'w> Sandbox<'w> {
    /// A sandbox in `workspace`. Its programs get `access`, and the scratch folder.
    pub fn new(workspace: &'w Workspace, access: &Access) -> io::Result<Self> {
        Self::for_user(workspace, access, workspace.unprivileged_user())
    }

    /// As [`new`](Self::new), with programs that run as `user`, or else as whoever grades.
    pub(super) fn for_user(
        workspace: &'w Workspace,
        access: &Access,
        user: Option<UnprivilegedUser>,
    ) -> io::Result<Self> {
        let home = workspace.folder()?;
        let scratch = home.path().join("scratch");
        std::fs::create_dir(&scratch)?;
        let mut access = access.clone();
        access.write.push(scratch.clone());
        access.read.push(workspace.stubs());
        access.deny.push(workspace.root().to_owned());
        let runner = platform::Runner::new(home.path(), &access, &workspace.applied_protections)?;
        let user = match user {
            Some(user) => user.admit(workspace.root(), home.path(), &access)?,
            None => None,
        };
        let runner = runner.running_as(user);
        Ok(Self { workspace, scratch, runner, workdir_files: WorkdirFiles::new(), _home: home })
    }

    /// Whether a run's randomness decides what the program's clock says.
    pub fn can_set_the_clock() -> bool {
        steady::is_available()
    }

    pub fn with_workdir_files(self, workdir_files: WorkdirFiles) -> Self {
        Self { workdir_files, ..self }
    }

    pub fn workspace(&self) -> &'w Workspace {
        self.workspace
    }

    /// The file of this name that the last run left in the scratch folder, also if the program spells it otherwise.
    pub fn written(&self, name: &str) -> Option<Vec<u8>> {
        let mut spellings = self.workdir_files.keys().filter(|spelling| spelling.to_lowercase() == name.to_lowercase());
        workdir_files::read_plain_file(&self.scratch, name)
            .or_else(|| spellings.find_map(|spelling| workdir_files::read_plain_file(&self.scratch, spelling)))
    }

    /// The scratch folder. It keeps what the last run left until [`run`](Self::run) is called again.
    pub fn scratch(&self) -> &Path {
        &self.scratch
    }

    /// Runs `command` on `input`, in an empty scratch folder. An error is the grader's, never the program's.
    pub fn run(&self, command: &Command, input: &[u8], limits: &Limits) -> io::Result<RunOutput> {
        self.invoke(command, Invocation::of(Input::Piped(input)), limits).map(|ran| ran.outcome)
    }

    /// As [`run`](Self::run), in any of the ways that a program can be run.
    pub fn invoke(&self, command: &Command, invocation: Invocation<'_>, limits: &Limits) -> io::Result<Ran> {
        let limits = self.prepare_scratch(invocation.files, limits)?;
        let mut ready = self.complete_command(command, invocation.args, invocation.randomness)?;
        if command.announces_reads && matches!(invocation.input, Input::Terminal(..)) {
            ready.env.push((READ_MARK_VARIABLE, READ_MARK.into()));
        }
        let ran = self.runner.run(&ready, invocation.input, &limits)?;
        if ran.outcome.ending != Ending::Exit(0) && is_disk_full(&self.scratch) {
            return Err(io::Error::other(format!("the disk that holds {} is full", self.workspace.root().display())));
        }
        Ok(self.finish(ran, invocation.outputs))
    }

    /// Collects the files that a run has written, and takes the workspace's paths out of its messages.
    pub(super) fn finish(&self, mut ran: Ran, outputs: &[String]) -> Ran {
        ran.outcome.stderr = self.workspace.scrub(&ran.outcome.stderr);
        for name in outputs {
            if let Some(bytes) = self.written(name) {
                ran.written.insert(name.clone(), with_plain_line_ends(bytes));
            }
        }
        ran
    }

    /// Fills the scratch folder afresh, and gives the `limits` with room for what lies in it.
    pub(super) fn prepare_scratch(&self, files: &FileContents, limits: &Limits) -> io::Result<Limits> {
        removal::empty(&self.scratch)?;
        let size = workdir_files::write_all(&self.scratch, &self.workdir_files, files)?;
        Ok(Limits { disk: limits.disk.saturating_add(size), ..*limits })
    }

    /// `command` with its arguments, its folder and its whole environment.
    pub(super) fn complete_command(
        &self,
        command: &Command,
        args: &[String],
        randomness: Option<u64>,
    ) -> io::Result<Command> {
        let path = [vec![self.workspace.stubs()], command.path.clone(), system_path()].concat();
        let mut ready = command.clone();
        ready.folder.get_or_insert_with(|| self.scratch.clone());
        ready.env.push(("PATH", std::env::join_paths(path).map_err(io::Error::other)?));
        ready.env.extend(SCRATCH_VARIABLES.iter().map(|&name| (name, self.scratch.clone().into())));
        ready.env.extend(platform::environment());
        ready.env.extend(ENVIRONMENT.map(|(name, value)| (name, value.into())));
        ready.words.extend(args.iter().map(Into::into));
        if let Some(randomness) = randomness {
            steady::apply(&mut ready, &self.workspace.stubs(), randomness);
        }
        Ok(ready)
    }
}

/// Where every program looks for commands.
fn system_path() -> Vec<PathBuf> {
    if cfg!(windows) {
        // Windows keeps the libraries of its tools on PATH.
        std::env::split_paths(&std::env::var_os("PATH").unwrap_or_default()).collect()
    } else {
        ["/usr/local/bin", "/usr/bin", "/bin"].map(PathBuf::from).to_vec()
    }
}

/// A text file that was written on Windows, as the same program would write it elsewhere.
fn with_plain_line_ends(bytes: Vec<u8>) -> Vec<u8> {
    if cfg!(windows)
        && let Ok(text) = str::from_utf8(&bytes)
    {
        return text.replace("\r\n", "\n").into_bytes();
    }
    bytes
}
