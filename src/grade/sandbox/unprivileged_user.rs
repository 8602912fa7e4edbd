//! Where there is no Landlock, root runs each program as a user who owns nothing, and so can read only what is open
//! to everyone.

use std::io;
use std::path::{Path, PathBuf};

use super::{Access, Protection, Protections};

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
        let named = std::env::var(VARIABLE).ok().map(|id| id.parse::<u32>());
        let named = named.transpose().map_err(|_| io::Error::other(format!("{VARIABLE} must be a user's number")))?;
        let unprivileged_user = Self { id: named.unwrap_or(NOBODY), is_demanded: named.is_some() };
        if protections.contains(&Protection::Files) || unprivileged_user.id == 0 || !system::is_root() {
            return Ok(None);
        } else if !system::can_become(unprivileged_user.id) {
            return unprivileged_user.give_up("root cannot change its user here");
        } else if !root.parent().is_some_and(system::is_open) {
            return unprivileged_user.give_up("the temporary folder is closed to others");
        }
        system::let_through(root).map(|()| Some(unprivileged_user))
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
        inside.into_iter().try_for_each(|path| system::open_to_read(path)).map(|()| Some(self))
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

    pub fn is_root() -> bool {
        rustix::process::geteuid().is_root()
    }

    /// Makes the calling thread the user `id`, for good. It does not allocate.
    pub fn become_user(id: u32) -> rustix::io::Result<()> {
        let (user, group) = (Uid::from_raw(id), Gid::from_raw(id));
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
        let allows = |path: &Path, bit: u32| fs::metadata(path).is_ok_and(|file| file.mode() & bit != 0);
        let is_reached = |path: &Path| path.ancestors().skip(1).all(|folder| allows(folder, 0o001));
        let own_bit = if path.is_dir() { 0o001 } else { 0o004 };
        let absolute = std::path::absolute(path).unwrap_or_default();
        path.canonicalize().map_or(true, |real| allows(&real, own_bit) && is_reached(&real) && is_reached(&absolute))
    }

    /// Others may pass through `folder` to a name that they know, but not list it.
    pub fn let_through(folder: &Path) -> io::Result<()> {
        fs::set_permissions(folder, Permissions::from_mode(0o711))
    }

    /// A link, soft or hard, could be to anything, and is left alone.
    pub fn each_under(path: &Path, change: &dyn Fn(&Path, &Metadata) -> io::Result<()>) -> io::Result<()> {
        let about = fs::symlink_metadata(path)?;
        if about.is_dir() {
            fs::read_dir(path)?.try_for_each(|entry| each_under(&entry?.path(), change))?;
        }
        if about.is_dir() || about.is_file() && about.nlink() == 1 { change(path, &about) } else { Ok(()) }
    }

    /// Takes `path` back from whoever built in it, and lets everyone read it, whatever the umask was.
    pub fn open_to_read(path: &Path) -> io::Result<()> {
        each_under(path, &|path, about| {
            std::os::unix::fs::lchown(path, Some(0), Some(0))?;
            fs::set_permissions(path, Permissions::from_mode(if about.mode() & 0o100 != 0 { 0o755 } else { 0o644 }))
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
