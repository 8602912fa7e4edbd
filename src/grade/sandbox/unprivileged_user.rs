//! Where there is no Landlock, root runs each program as a user who owns nothing, and so can read only what is open
//! to everyone.

use std::io;
use std::path::{Path, PathBuf};

use super::access::Access;
use crate::grade::model::confinement::{Protection, Protections};

/// Names the user by number. With 0, programs stay root's.
const VARIABLE: &str = "ANSWERKEY_USER";
const NOBODY: u32 = 65534;

/// The user whom programs run as.
#[derive(Clone, Copy, Debug)]
pub struct UnprivilegedUser {
    pub id: u32,
    /// Whether the user was named, so that no program may run as root instead.
    is_demanded: bool,
}

impl UnprivilegedUser {
    /// The user for a workspace at `root`, if one is needed and can be had.
    pub(super) fn for_workspace(root: &Path, protections: &Protections) -> io::Result<Option<Self>> {
        let user = Self::from_environment()?;
        if protections.contains(&Protection::Files) || user.id == 0 || !system::is_root() {
            return Ok(None);
        }
        if !system::can_become(user.id) {
            return user.give_up("root cannot change its user here");
        }
        if !root.parent().is_some_and(system::is_open) {
            return user.give_up("the temporary folder is closed to others");
        }
        system::let_through(root)?;
        Ok(Some(user))
    }

    fn from_environment() -> io::Result<Self> {
        let Ok(text) = std::env::var(VARIABLE) else { return Ok(Self { id: NOBODY, is_demanded: false }) };
        let id = text.parse().map_err(|_| io::Error::other(format!("{VARIABLE} must be a user's number")))?;
        Ok(Self { id, is_demanded: true })
    }

    fn give_up(self, cause: &str) -> io::Result<Option<Self>> {
        let id = self.id;
        if self.is_demanded {
            Err(io::Error::other(format!("cannot run programs as user {id}: {cause}")))
        } else {
            Ok(None)
        }
    }

    /// Whether this user can use all of `paths` that exist.
    pub fn can_use(self, paths: &[PathBuf]) -> bool {
        paths.iter().all(|path| system::is_open(path))
    }

    /// Readies a sandbox in the workspace at `root`. It gives no user if the program needs what only root can read.
    pub(super) fn admit(self, root: &Path, home: &Path, access: &Access) -> io::Result<Option<Self>> {
        let (inside, outside): (Vec<_>, Vec<_>) = access.read.iter().partition(|path| path.starts_with(root));
        if let Some(closed) = outside.into_iter().find(|path| !system::is_open(path)) {
            return self.give_up(&format!("{} is closed to others", closed.display()));
        }
        system::let_through(home)?;
        for path in inside {
            system::open_to_read(path)?;
        }
        Ok(Some(self))
    }

    /// Lets this user read all that is under `path`.
    pub(super) fn let_read(self, path: &Path) -> io::Result<()> {
        system::open_to_read(path)
    }

    /// Gives this user a folder to write in, with what is in it.
    #[cfg(target_os = "linux")]
    pub(super) fn lend(self, path: &Path) -> io::Result<()> {
        system::each_under(path, &|path, _| std::os::unix::fs::lchown(path, Some(self.id), Some(self.id)))
    }
}

#[cfg(target_os = "linux")]
mod system {
    use std::fs::{self, Metadata, Permissions};
    use std::io;
    use std::os::unix::fs::{MetadataExt, PermissionsExt};
    use std::path::Path;

    use rustix::process::{Gid, Uid};

    use crate::grade::sandbox::workdir_files::walk;

    const OTHERS_MAY_ENTER: u32 = 0o001;
    const OTHERS_MAY_READ: u32 = 0o004;
    const OWNER_MAY_RUN: u32 = 0o100;

    pub fn is_root() -> bool {
        rustix::process::geteuid().is_root()
    }

    /// Makes the calling thread the user `id`, for good. It does not allocate.
    pub fn become_user(id: u32) -> rustix::io::Result<()> {
        let user = Uid::from_raw(id);
        let group = Gid::from_raw(id);
        rustix::thread::set_thread_groups(&[])?;
        rustix::thread::set_thread_res_gid(group, group, group)?;
        rustix::thread::set_thread_res_uid(user, user, user)
    }

    /// It is tried on a thread that then ends.
    pub fn can_become(id: u32) -> bool {
        std::thread::spawn(move || become_user(id).is_ok()).join().unwrap_or(false)
    }

    /// Whether others can reach and read `path`, or it does not exist.
    pub fn is_open(path: &Path) -> bool {
        let Ok(real) = path.canonicalize() else { return true };
        let needed = if real.is_dir() { OTHERS_MAY_ENTER } else { OTHERS_MAY_READ };
        has_mode(&real, needed)
            && can_be_reached(&real)
            && can_be_reached(&std::path::absolute(path).unwrap_or_default())
    }

    fn can_be_reached(path: &Path) -> bool {
        path.ancestors().skip(1).all(|folder| has_mode(folder, OTHERS_MAY_ENTER))
    }

    fn has_mode(path: &Path, bit: u32) -> bool {
        fs::metadata(path).is_ok_and(|metadata| metadata.mode() & bit != 0)
    }

    /// Others may pass through `folder` to a name that they know, but not list it.
    pub fn let_through(folder: &Path) -> io::Result<()> {
        fs::set_permissions(folder, Permissions::from_mode(0o711))
    }

    /// A link, soft or hard, could be to anything, and is left alone.
    pub fn each_under(path: &Path, change: &dyn Fn(&Path, &Metadata) -> io::Result<()>) -> io::Result<()> {
        for entry in walk(path).follow_root_links(false).contents_first(true) {
            let entry = entry?;
            let metadata = fs::symlink_metadata(entry.path())?;
            if metadata.is_dir() || (metadata.is_file() && metadata.nlink() == 1) {
                change(entry.path(), &metadata)?;
            }
        }
        Ok(())
    }

    /// Takes `path` back from whoever built in it, and lets everyone read it, whatever the umask was.
    pub fn open_to_read(path: &Path) -> io::Result<()> {
        each_under(path, &|path, metadata| {
            std::os::unix::fs::lchown(path, Some(0), Some(0))?;
            let mode = if metadata.mode() & OWNER_MAY_RUN != 0 { 0o755 } else { 0o644 };
            fs::set_permissions(path, Permissions::from_mode(mode))
        })
    }
}

#[cfg(target_os = "linux")]
pub(super) use system::become_user;

/// Elsewhere, programs run as whoever grades.
#[cfg(not(target_os = "linux"))]
mod system {
    use std::io;
    use std::path::Path;

    pub fn is_root() -> bool {
        false
    }

    pub fn can_become(_id: u32) -> bool {
        false
    }

    pub fn is_open(_path: &Path) -> bool {
        false
    }

    pub fn let_through(_folder: &Path) -> io::Result<()> {
        Err(io::ErrorKind::Unsupported.into())
    }

    pub fn open_to_read(_path: &Path) -> io::Result<()> {
        Err(io::ErrorKind::Unsupported.into())
    }
}
