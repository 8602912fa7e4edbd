//! The temporary folder of one `grade` process. It is removed, and its programs are ended, even after `kill -9`.

use std::path::{Path, PathBuf};
use std::sync::LazyLock;
use std::sync::atomic::{AtomicU64, Ordering};
use std::{fs, io};

use regex::Regex;

use super::unprivileged_user::UnprivilegedUser;
use super::{Protections, platform};

/// Holds every build and scratch folder.
pub struct Workspace {
    root: PathBuf,
    /// The protections that its sandboxes apply.
    pub protections: Protections,
    made: AtomicU64,
    unprivileged_user: Option<UnprivilegedUser>,
    _warden: platform::Warden,
}

/// A folder in the workspace, removed when dropped.
#[derive(Debug)]
pub struct Folder(PathBuf);

impl Workspace {
    /// Makes a private folder in the system's temporary one.
    pub fn new(protections: Protections) -> io::Result<Self> {
        let mut builder = tempfile::Builder::new();
        #[cfg(unix)]
        builder.permissions(std::os::unix::fs::PermissionsExt::from_mode(0o700));
        let root = builder.prefix("answerkey-").tempdir()?.keep();
        // On Windows a canonical path starts with `\\?\`, which compilers and Java do not take.
        let root = if cfg!(windows) { std::path::absolute(root)? } else { root.canonicalize()? };
        let (_warden, made) = (platform::Warden::start(&root)?, AtomicU64::new(0));
        let mut workspace = Self { root, protections, made, unprivileged_user: None, _warden };
        workspace.unprivileged_user = UnprivilegedUser::for_workspace(&workspace.root, &workspace.protections)?;
        fs::create_dir(workspace.stubs())?;
        crate::grade::sandbox::steady::install(&workspace.stubs())?;
        crate::grade::sandbox::console::install(&workspace.stubs())?;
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
        // Names of one length keep a program's stack at the same address.
        // Where only its owner may list the workspace, a name that cannot be guessed keeps one program out of another's.
        let secret = std::hash::BuildHasher::hash_one(&std::hash::RandomState::new(), ());
        let path = self.root.join(format!("{:07}{secret:020}", self.made.fetch_add(1, Ordering::Relaxed)));
        fs::create_dir(&path).map(|()| Folder(path))
    }

    /// Takes the workspace's paths out of a message, so that results do not change from run to run.
    pub(super) fn scrub(&self, text: &str) -> String {
        static INNER: LazyLock<Regex> = LazyLock::new(|| crate::grade::regex(r"\x00[/\\][0-9]+[/\\]?(\./)?"));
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
        drop(Folder(self.root.clone()));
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
        let _ = empty(&self.0).and_then(|()| fs::remove_dir(&self.0));
    }
}

/// Removes all that is in `folder`. Inner folders are moved up before they are opened, so that neither a mode
/// of 000 nor any depth of nesting can stop it.
pub(super) fn empty(folder: &Path) -> io::Result<()> {
    let mut moved = 0;
    loop {
        let entries = fs::read_dir(folder)?.collect::<io::Result<Vec<_>>>()?;
        if entries.is_empty() {
            return Ok(());
        }
        for entry in entries {
            if !entry.file_type()?.is_dir() {
                fs::remove_file(entry.path())?;
                continue;
            }
            unlock(&entry.path());
            for inner in fs::read_dir(entry.path())? {
                let inner = inner?;
                if !inner.file_type()?.is_dir() {
                    fs::remove_file(inner.path())?;
                } else if fs::remove_dir(inner.path()).is_err() {
                    unlock(&inner.path());
                    let free = (moved..).find(|number| folder.join(format!(".{number}")).symlink_metadata().is_err());
                    moved = free.unwrap_or(moved) + 1;
                    fs::rename(inner.path(), folder.join(format!(".{}", moved - 1)))?;
                }
            }
            fs::remove_dir(entry.path())?;
        }
    }
}

fn unlock(folder: &Path) {
    #[cfg(unix)]
    let _ = fs::set_permissions(folder, std::os::unix::fs::PermissionsExt::from_mode(0o700));
    let _ = folder;
}
