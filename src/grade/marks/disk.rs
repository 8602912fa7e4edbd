//! The two ways in which an `--out` folder is kept whole: files are replaced atomically, and writers take turns.

use std::fs::{self, File};
use std::io::{self, BufWriter, Write};
use std::path::Path;
use std::time::{Duration, Instant};

use anyhow::{Context, Result};
use serde::Serialize;
use serde::de::DeserializeOwned;

use super::layout::INTERNAL;

const LOCK_RETRY_INTERVAL: Duration = Duration::from_millis(20);

/// Whether a file must survive a power cut.
#[derive(Clone, Copy, PartialEq)]
enum Durability {
    Buffered,
    Synced,
}

/// Writes `path` under another name, and renames it once it is whole.
pub fn replace(path: &Path, write: impl FnOnce(&mut dyn Write) -> Result<()>) -> Result<()> {
    replace_with(Durability::Buffered, path, write)
}

/// Like [`replace`], but waits until the file is on the disk. It is for what a rerun could not make again.
pub fn replace_durably(path: &Path, write: impl FnOnce(&mut dyn Write) -> Result<()>) -> Result<()> {
    replace_with(Durability::Synced, path, write)
}

/// Replaces `path` with `value` as compact JSON.
pub fn replace_with_json(path: &Path, value: &impl Serialize) -> Result<()> {
    replace(path, |file| Ok(serde_json::to_writer(file, value)?))
}

fn replace_with(durability: Durability, path: &Path, write: impl FnOnce(&mut dyn Write) -> Result<()>) -> Result<()> {
    let draft = path.with_file_name(format!(".{}.part", path.file_name().unwrap_or_default().display()));
    let replaced = write_file(durability, &draft, write).and_then(|()| Ok(fs::rename(&draft, path)?));
    if replaced.is_err() {
        let _ = fs::remove_file(&draft);
    }
    replaced.with_context(|| format!("cannot write {}", path.display()))
}

fn write_file(durability: Durability, path: &Path, write: impl FnOnce(&mut dyn Write) -> Result<()>) -> Result<()> {
    let mut file = BufWriter::new(File::create(path)?);
    write(&mut file)?;
    file.flush()?;
    if durability == Durability::Synced {
        file.get_ref().sync_all()?;
    }
    Ok(())
}

/// Reads a JSON file that the grader can do without, so a missing or damaged one is no error.
pub fn read_optional_json<T: DeserializeOwned>(path: &Path) -> Option<T> {
    serde_json::from_slice(&fs::read(path).ok()?).ok()
}

/// Writes `value` as indented JSON.
pub fn write_json(value: &impl Serialize, out: &mut dyn Write) -> Result<()> {
    // As an `io::Error`, a closed pipe can still be told from other failures.
    serde_json::to_writer_pretty(&mut *out, value).map_err(io::Error::from)?;
    Ok(writeln!(out)?)
}

/// Takes the lock called `name` in the `--out` folder, unless another process still has it after `timeout`.
pub fn lock_within(folder: &Path, name: &str, timeout: Duration) -> Result<Option<File>> {
    let lock = open_lock_file(folder, name).with_context(|| format!("cannot write to {}", folder.display()))?;
    let started = Instant::now();
    while let Err(fs::TryLockError::WouldBlock) = lock.try_lock() {
        if started.elapsed() > timeout {
            return Ok(None);
        }
        std::thread::sleep(LOCK_RETRY_INTERVAL);
    }
    Ok(Some(lock))
}

fn open_lock_file(folder: &Path, name: &str) -> io::Result<File> {
    let internal = folder.join(INTERNAL);
    fs::create_dir_all(&internal)?;
    File::options().read(true).append(true).create(true).open(internal.join(name))
}
