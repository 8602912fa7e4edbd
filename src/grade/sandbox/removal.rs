//! Removes what a program has left behind. No walk from the top would do, since a program can lock its folders and
//! nest them deeper than a path can name. So inner folders are moved up before they are opened.

use std::path::{Path, PathBuf};
use std::{fs, io};

/// Removes `folder` with all that is in it.
pub fn remove(folder: &Path) -> io::Result<()> {
    empty(folder)?;
    fs::remove_dir(folder)
}

/// Removes all that is in `folder`.
pub fn empty(folder: &Path) -> io::Result<()> {
    let mut next_number = 0;
    loop {
        let entries = fs::read_dir(folder)?.collect::<io::Result<Vec<_>>>()?;
        if entries.is_empty() {
            return Ok(());
        }
        for entry in entries {
            if entry.file_type()?.is_dir() {
                dissolve(&entry.path(), folder, &mut next_number)?;
            } else {
                fs::remove_file(entry.path())?;
            }
        }
    }
}

/// Removes `folder`, once the folders in it that are not empty are moved to `parent`.
fn dissolve(folder: &Path, parent: &Path, next_number: &mut u64) -> io::Result<()> {
    unlock(folder);
    for entry in fs::read_dir(folder)? {
        let entry = entry?;
        if !entry.file_type()?.is_dir() {
            fs::remove_file(entry.path())?;
        } else if fs::remove_dir(entry.path()).is_err() {
            unlock(&entry.path());
            fs::rename(entry.path(), free_path(parent, next_number))?;
        }
    }
    fs::remove_dir(folder)
}

fn free_path(folder: &Path, next_number: &mut u64) -> PathBuf {
    loop {
        let path = folder.join(format!(".{next_number}"));
        *next_number += 1;
        if path.symlink_metadata().is_err() {
            return path;
        }
    }
}

#[cfg(unix)]
fn unlock(folder: &Path) {
    // If this fails, so does the next step, with the error that matters.
    let _ = fs::set_permissions(folder, std::os::unix::fs::PermissionsExt::from_mode(0o700));
}

#[cfg(not(unix))]
fn unlock(_folder: &Path) {}
