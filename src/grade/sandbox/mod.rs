//! Runs one program within limits, confined as far as the platform allows. It knows nothing of assignments.

mod access;
mod console;
mod hosted_runner;
mod invocation;
mod keyboard;
#[cfg(target_os = "linux")]
mod linux;
#[cfg(any(test, not(target_os = "linux")))]
mod portable;
mod steady;
pub mod unprivileged_user;
pub mod workdir_files;
mod workspace;

use std::ffi::OsString;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::atomic::AtomicBool;
use std::sync::{Arc, LazyLock};

#[cfg(target_os = "linux")]
use linux as platform;
#[cfg(not(target_os = "linux"))]
use portable as platform;

pub use self::access::Access;
pub use self::hosted_runner::{HostMode, HostedRunner};
pub use self::invocation::{Input, Invocation, Ran, Stopped};
pub use self::keyboard::{Keyboard, Restartable};
pub use self::workdir_files::{WorkdirFile, WorkdirFiles};
pub use self::workspace::{Folder, Workspace};
use crate::grade::model::case::FileContents;
pub use crate::grade::model::confinement::{Limits, Protection, Protections};
use crate::grade::model::run::{Ending, RunOutput};

/// How much of the start of stderr is kept, and how much of its end.
const STDERR_KEPT: usize = 4096;

/// Once set, every run ends at once with [`io::ErrorKind::Interrupted`].
pub static INTERRUPTED: LazyLock<Arc<AtomicBool>> = LazyLock::new(Arc::default);

/// Whether `ANSWERKEY_WITHOUT` names this, to show how things go on a machine that lacks it.
fn is_switched_off(name: &str) -> bool {
    std::env::var("ANSWERKEY_WITHOUT").is_ok_and(|without| without.split(',').any(|own| own == name))
}

impl Protection {
    /// The protections that work here, less any that `ANSWERKEY_WITHOUT` names.
    pub fn available() -> Protections {
        platform::available().into_iter().filter(|kept| !is_switched_off(kept.name())).collect()
    }
}

/// A program and how to start it.
#[derive(Clone, Debug, Default)]
pub struct Command {
    /// The executable's absolute path, then its arguments.
    pub words: Vec<OsString>,
    /// Folders to search before the system's.
    pub path: Vec<PathBuf>,
    /// Variables to set besides the fixed ones.
    pub env: Vec<(&'static str, OsString)>,
    /// Where it starts; the scratch folder when `None`.
    pub folder: Option<PathBuf>,
}

/// A place to run programs, one after another, with fixed rights.
pub struct Sandbox<'w> {
    workspace: &'w Workspace,
    scratch: PathBuf,
    runner: platform::Runner,
    workdir_files: WorkdirFiles,
    // Dropped last, since the runner keeps a file in it.
    _home: Folder,
}

impl<'w> Sandbox<'w> {
    /// A sandbox in `workspace`. Its programs get `access`, and the scratch folder.
    pub fn new(workspace: &'w Workspace, access: &Access) -> io::Result<Self> {
        let home = workspace.folder()?;
        let scratch = home.path().join("scratch");
        std::fs::create_dir(&scratch)?;
        let mut access = access.clone();
        access.write.push(scratch.clone());
        access.read.push(workspace.stubs());
        access.deny.push(workspace.root().to_owned());
        let runner = platform::Runner::new(home.path(), &access, &workspace.protections)?;
        let admit = |unprivileged_user: unprivileged_user::UnprivilegedUser| {
            unprivileged_user.admit(workspace.root(), home.path(), &access)
        };
        let runner = runner.running_as(workspace.unprivileged_user().map_or(Ok(None), admit)?);
        Ok(Self { workspace, scratch, runner, workdir_files: WorkdirFiles::new(), _home: home })
    }

    pub fn with_workdir_files(self, workdir_files: WorkdirFiles) -> Self {
        Self { workdir_files, ..self }
    }

    pub fn workspace(&self) -> &'w Workspace {
        self.workspace
    }

    /// The file of this name that the last run left in the scratch folder.
    pub fn written(&self, name: &str) -> Option<Vec<u8>> {
        workdir_files::take(&self.scratch, name)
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
        let ready = self.complete_command(command, invocation.args, invocation.randomness)?;
        let ran = self.runner.run(&ready, invocation.input, &limits)?;
        if ran.outcome.ending != Ending::Exit(0) && platform::is_disk_full(&self.scratch) {
            return Err(io::Error::other(format!("the disk that holds {} is full", self.workspace.root().display())));
        }
        Ok(self.finish(ran, invocation.outputs))
    }

    /// Collects the files that a run has written, and takes the workspace's paths out of its messages.
    fn finish(&self, mut ran: Ran, outputs: &[String]) -> Ran {
        ran.outcome.stderr = self.workspace.scrub(&ran.outcome.stderr);
        for name in outputs {
            if let Some(bytes) = self.written(name) {
                ran.written.insert(name.clone(), bytes);
            }
        }
        ran
    }

    /// Lays the scratch folder afresh, and gives the `limits` with room for what lies in it.
    fn prepare_scratch(&self, files: &FileContents, limits: &Limits) -> io::Result<Limits> {
        workspace::empty(&self.scratch)?;
        let laid = workdir_files::lay(&self.scratch, &self.workdir_files, files)?;
        Ok(Limits { disk: limits.disk.saturating_add(laid), ..*limits })
    }

    /// `command` with its arguments, its folder and its whole environment.
    fn complete_command(&self, command: &Command, args: &[String], randomness: Option<u64>) -> io::Result<Command> {
        let system = ["/usr/local/bin", "/usr/bin", "/bin"].map(PathBuf::from);
        // Windows keeps the libraries of its tools on PATH.
        let own = std::env::var_os("PATH").filter(|_| cfg!(windows)).unwrap_or_default();
        let system = if cfg!(windows) { std::env::split_paths(&own).collect() } else { system.to_vec() };
        let path = [self.workspace.stubs()].into_iter().chain(command.path.iter().cloned()).chain(system);
        let mut ready = command.clone();
        ready.folder.get_or_insert_with(|| self.scratch.clone());
        ready.env.push(("PATH", std::env::join_paths(path).map_err(io::Error::other)?));
        ready.env.extend(["HOME", "TMPDIR"].map(|name| (name, self.scratch.clone().into())));
        ready.env.extend(ENVIRONMENT.map(|(name, value)| (name, value.into())));
        ready.words.extend(args.iter().map(Into::into));
        randomness.into_iter().for_each(|number| steady::apply(&mut ready, &self.workspace.stubs(), number));
        Ok(ready)
    }
}

/// A run with this variable is one under the sanitizers, which must be able to read their own process's map.
pub const SANITIZER_OPTIONS: &str = "ASAN_OPTIONS";

/// The same for every program, so that no mark depends on the teacher's shell.
const ENVIRONMENT: [(&str, &str); 7] = [
    ("LANG", "C.UTF-8"),
    ("LC_ALL", "C.UTF-8"),
    ("TERM", "dumb"),
    ("TZ", "UTC"),
    ("PYTHONDONTWRITEBYTECODE", "1"),
    ("PYTHONHASHSEED", "0"),
    ("PYTHONUTF8", "1"),
];

/// Adds to stderr, dropping its middle when it grows long.
fn keep_ends(kept: &mut Vec<u8>, more: &[u8]) {
    const GAP: &[u8] = b"\n[... cut ...]\n";
    kept.extend_from_slice(more);
    if kept.len() > 2 * STDERR_KEPT + GAP.len() {
        kept.splice(STDERR_KEPT..kept.len() - STDERR_KEPT, GAP.iter().copied());
    }
}
