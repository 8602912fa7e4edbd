//! Writes files where the user has asked for them.

use std::fs;
use std::path::Path;

use anyhow::{Context, Result, bail};

use crate::grade::intake::archive::is_graders_zip;

/// Whether `folder` is missing, or holds nothing but a git repository.
pub fn is_new_or_empty(folder: &Path) -> bool {
    let Ok(entries) = fs::read_dir(folder) else { return true };
    entries.flatten().all(|entry| entry.file_name() == ".git")
}

pub fn write_files(folder: &Path, files: impl IntoIterator<Item = (impl AsRef<Path>, impl AsRef<[u8]>)>) -> Result<()> {
    for (name, bytes) in files {
        let path = folder.join(name);
        write_with_folders(&path, bytes.as_ref()).with_context(|| format!("cannot write {}", path.display()))?;
    }
    Ok(())
}

/// Writes a zip. It replaces only one that the grader wrote, since any other may be a class's download.
pub fn write_zip(path: &Path, bytes: &[u8]) -> Result<()> {
    if path.metadata().is_ok_and(|file| file.len() > 0) && !is_graders_zip(path) {
        bail!(
            "{} was not written by grade, so it is not replaced; move it away, or give another --out",
            path.display()
        );
    }
    write_with_folders(path, bytes).with_context(|| format!("cannot write {}", path.display()))
}

fn write_with_folders(path: &Path, bytes: &[u8]) -> std::io::Result<()> {
    if let Some(parent) = path.parent() {
        fs::create_dir_all(parent)?;
    }
    fs::write(path, bytes)
}
