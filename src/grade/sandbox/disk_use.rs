//! Measures the files that a program keeps, and the room that is left for them.

use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use super::workdir_files::walk;
use crate::grade::model::confinement::MAX_FILES;

/// Whether `folders` hold more than `limit` bytes or too many files.
pub fn is_disk_over(folders: &[PathBuf], limit: u64) -> bool {
    let mut files = 0;
    let mut bytes = 0;
    for entry in folders.iter().flat_map(|folder| walk(folder).min_depth(1)) {
        let metadata = match entry.and_then(|entry| entry.metadata()) {
            Ok(metadata) => metadata,
            Err(error) if is_out_of_sight(&error) => return true,
            // The program may well have removed it just now.
            Err(_) => continue,
        };
        files += 1;
        if metadata.is_file() {
            bytes += metadata.len();
        }
        if files > MAX_FILES || bytes > limit {
            return true;
        }
    }
    false
}

/// What is locked or nested out of sight cannot be measured, so it is not allowed. Windows also denies access to a file
/// that is being removed, so there it is passed over.
fn is_out_of_sight(error: &walkdir::Error) -> bool {
    cfg!(unix)
        && matches!(
            error.io_error().map(std::io::Error::kind),
            Some(ErrorKind::PermissionDenied | ErrorKind::InvalidFilename)
        )
}

#[cfg(unix)]
pub fn is_disk_full(folder: &Path) -> bool {
    rustix::fs::statvfs(folder).is_ok_and(|disk| disk.f_blocks > 0 && disk.f_bavail * disk.f_frsize < 1 << 20)
}

#[cfg(windows)]
pub fn is_disk_full(folder: &Path) -> bool {
    use std::io::Write;
    let written = tempfile::tempfile_in(folder).and_then(|mut file| file.write_all(&[0; 1 << 16]));
    written.is_err_and(|error| error.kind() == ErrorKind::StorageFull)
}
