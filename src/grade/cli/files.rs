//! Writes files into a folder that the user has named.

use std::fs;
use std::path::Path;

use anyhow::{Context, Result};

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

fn write_with_folders(path: &Path, bytes: &[u8]) -> std::io::Result<()> {
    if let Some(parent) = path.parent() {
        fs::create_dir_all(parent)?;
    }
    fs::write(path, bytes)
}
