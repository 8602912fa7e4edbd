//! Files that go into a program's working folder before a run, and come out of it afterwards.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::{fs, io};

use crate::grade::model::case::FileContents;

#[derive(Clone, Debug)]
pub enum WorkdirFile {
    /// A file that the program may change.
    Bytes(Vec<u8>),
    /// One that it may only read or run, and which stays where it is.
    Link(PathBuf),
}

/// What lies in the working folder at the start of every run.
pub type WorkdirFiles = BTreeMap<String, WorkdirFile>;

/// Lays `files`, and the `workdir_files` that is not in their way, in an empty `folder`. It says how many bytes that took.
pub(super) fn lay(folder: &Path, workdir_files: &WorkdirFiles, files: &FileContents) -> io::Result<u64> {
    let place = |name: &str| {
        let path = folder.join(name);
        fs::create_dir_all(path.parent().unwrap_or(folder)).map(|()| path)
    };
    let is_free =
        |name: &str| !files.keys().any(|own| Path::new(own).starts_with(name) || Path::new(name).starts_with(own));
    let mut size = 0;
    let mut write = |name: &str, bytes: &[u8]| {
        size += bytes.len() as u64;
        fs::write(place(name)?, bytes)
    };
    files.iter().try_for_each(|(name, bytes)| write(name, bytes))?;
    for (name, laid) in workdir_files.iter().filter(|(name, _)| is_free(name)) {
        match laid {
            WorkdirFile::Bytes(bytes) => write(name, bytes)?,
            #[cfg(unix)]
            WorkdirFile::Link(target) => std::os::unix::fs::symlink(target, place(name)?)?,
            #[cfg(not(unix))]
            WorkdirFile::Link(target) => drop(fs::copy(target, place(name)?)?),
        }
    }
    Ok(size)
}

/// The plain file that a program left at `name`. No link is followed, since the grader may read what it may not.
pub(super) fn take(folder: &Path, name: &str) -> Option<Vec<u8>> {
    let mut path = folder.to_owned();
    for part in Path::new(name) {
        path.push(part);
        path.symlink_metadata().ok().filter(|file| file.is_dir() || file.is_file())?;
    }
    fs::read(path).ok()
}
