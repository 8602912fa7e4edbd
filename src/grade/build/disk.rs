//! Puts files in a build folder.

use std::collections::BTreeMap;
use std::path::Path;
use std::{fs, io};

use crate::grade::model::problem::Problem;

/// Writes a file at `path` under `home`, with the folders that it needs.
pub fn write_file(home: &Path, path: &str, bytes: &[u8]) -> io::Result<()> {
    let target = home.join(path);
    fs::create_dir_all(target.parent().unwrap_or(home))?;
    fs::write(target, bytes)
}

/// A full disk is the machine's fault. Any other failure comes from the submission's own names.
pub fn unpacking_problem(path: &str, error: io::Error) -> Problem {
    match error.kind() {
        io::ErrorKind::StorageFull | io::ErrorKind::QuotaExceeded => error.into(),
        _ => Problem::Review(format!("{path} cannot be unpacked: {error}")),
    }
}

pub fn write_source(home: &Path, source: &BTreeMap<String, String>) -> Result<(), Problem> {
    for (path, text) in source {
        write_file(home, path, text.as_bytes()).map_err(|error| unpacking_problem(path, error))?;
    }
    Ok(())
}

/// The sandbox ignores a compiler's `chmod`. A link is left alone, since it could lead anywhere.
#[cfg(unix)]
pub fn make_executable(program: &Path) -> io::Result<()> {
    use std::os::unix::fs::PermissionsExt;
    if program.symlink_metadata().is_ok_and(|file| file.is_file()) {
        fs::set_permissions(program, fs::Permissions::from_mode(0o755))?;
    }
    Ok(())
}

#[cfg(not(unix))]
pub fn make_executable(_program: &Path) -> io::Result<()> {
    Ok(())
}
