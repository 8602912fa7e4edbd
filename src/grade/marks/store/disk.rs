//! The two ways in which an `--out` folder is kept whole: files are replaced at a stroke, and writers take turns.

use std::fs::{self, File};
use std::io::{BufWriter, Write};
use std::path::Path;
use std::time::{Duration, Instant};

use anyhow::{Context, Result};

use super::FINISHED;

const BETWEEN_TRIES: Duration = Duration::from_millis(20);

/// Writes `path` under another name, and renames it once it is whole. With `lasting`, it survives a power cut.
pub fn replace(path: &Path, lasting: bool, write: impl FnOnce(&mut dyn Write) -> Result<()>) -> Result<()> {
    let draft = path.with_file_name(format!(".{}.part", path.file_name().unwrap_or_default().display()));
    let attempt = || -> Result<()> {
        let mut file = BufWriter::new(File::create(&draft)?);
        write(&mut file)?;
        file.flush()?;
        if lasting {
            file.get_ref().sync_all()?;
        }
        Ok(fs::rename(&draft, path)?)
    };
    attempt().inspect_err(|_| drop(fs::remove_file(&draft))).with_context(|| format!("cannot write {}", path.display()))
}

/// Takes the lock called `name` in `folder`, unless another still has it when `patience` runs out.
pub fn lock_within(folder: &Path, name: &str, patience: Duration) -> Result<Option<File>> {
    let path = folder.join(FINISHED).join(name);
    let made = fs::create_dir_all(folder.join(FINISHED))
        .and_then(|()| File::options().read(true).append(true).create(true).open(path));
    let lock = made.with_context(|| format!("cannot write to {}", folder.display()))?;
    let started = Instant::now();
    while let Err(fs::TryLockError::WouldBlock) = lock.try_lock() {
        if started.elapsed() > patience {
            return Ok(None);
        }
        std::thread::sleep(BETWEEN_TRIES);
    }
    Ok(Some(lock))
}
