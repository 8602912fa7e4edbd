//! The temporary folder of one `grade` process. It is removed, and its programs are ended, even after `kill -9`.

use std::hash::{BuildHasher, RandomState};
use std::path::{Path, PathBuf};
use std::sync::LazyLock;
use std::sync::atomic::{AtomicU64, Ordering};
use std::{fs, io};

use regex::Regex;

use super::unprivileged_user::UnprivilegedUser;
use super::{console, platform, removal, steady};
use crate::grade::model::confinement::Protections;
use crate::grade::regex;

/// Holds every build and scratch folder.
pub struct Workspace {
    root: PathBuf,
    /// The protections that its sandboxes ask the system for.
    pub(super) applied_protections: Protections,
    /// Those of them that count, because a probe has shown that they hold.
    pub protections: Protections,
    folders_made: AtomicU64,
    unprivileged_user: Option<UnprivilegedUser>,
    _cleanup: platform::CleanupProcess,
}

/// A folder in the workspace, removed when dropped.
#[derive(Debug)]
pub struct Folder(PathBuf);

impl Workspace {
    /// Makes a private folder in the system's temporary one. None of `applied_protections` counts yet.
    pub fn new(applied_protections: Protections) -> io::Result<Self> {
        let mut builder = tempfile::Builder::new();
        #[cfg(unix)]
        builder.permissions(std::os::unix::fs::PermissionsExt::from_mode(0o700));
        let root = builder.prefix("answerkey-").tempdir()?.keep();
        let root = dunce::canonicalize(root)?;
        let _cleanup = platform::CleanupProcess::start(&root)?;
        let mut workspace = Self {
            root,
            applied_protections,
            protections: Protections::new(),
            folders_made: AtomicU64::new(0),
            unprivileged_user: None,
            _cleanup,
        };
        workspace.unprivileged_user = UnprivilegedUser::for_workspace(&workspace.root, &workspace.applied_protections)?;
        fs::create_dir(workspace.stubs())?;
        steady::install(&workspace.stubs())?;
        console::install(&workspace.stubs())?;
        Ok(workspace)
    }

    /// The user whom its programs run as, if that is not whoever grades.
    pub fn unprivileged_user(&self) -> Option<UnprivilegedUser> {
        self.unprivileged_user
    }

    /// Lets programs read `path`, which was added to a build after its sandbox was made.
    pub fn share(&self, path: &Path) -> io::Result<()> {
        match self.unprivileged_user {
            Some(user) => user.let_read(path),
            None => Ok(()),
        }
    }

    /// The folder itself.
    pub fn root(&self) -> &Path {
        &self.root
    }

    /// Holds a `clear` and a `cls` that succeed and print nothing, since there is no screen to clear; and the
    /// library that steadies a run.
    pub(super) fn stubs(&self) -> PathBuf {
        self.root.join("bin")
    }

    /// A new, empty folder.
    pub fn folder(&self) -> io::Result<Folder> {
        let number = self.folders_made.fetch_add(1, Ordering::Relaxed);
        // Where only its owner may list the workspace, a name that cannot be guessed keeps one program out of another's.
        let secret = RandomState::new().hash_one(());
        // Names of one length keep a program's stack at the same address.
        let path = self.root.join(format!("{number:07}{secret:020}"));
        fs::create_dir(&path)?;
        Ok(Folder(path))
    }

    /// Takes the workspace's paths out of a message, so that results do not change from run to run.
    pub(super) fn scrub(&self, text: &str) -> String {
        static INNER: LazyLock<Regex> = LazyLock::new(|| regex(r"\x00[/\\][0-9]+[/\\]?(\./)?"));
        let root = self.root.to_string_lossy();
        if text.contains(&*root) {
            INNER.replace_all(&text.replace(&*root, "\0"), "").into_owned()
        } else {
            text.to_owned()
        }
    }
}

impl Drop for Workspace {
    fn drop(&mut self) {
        let _ = removal::remove(&self.root);
    }
}

impl Folder {
    /// Where it is.
    pub fn path(&self) -> &Path {
        &self.0
    }
}

impl Drop for Folder {
    fn drop(&mut self) {
        let _ = removal::remove(&self.0);
    }
}
