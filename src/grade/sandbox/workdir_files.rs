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
    /// Another name for a file that is there in other letter case, if there is one.
    OtherSpelling,
}

/// What lies in the working folder at the start of every run.
pub type WorkdirFiles = BTreeMap<String, WorkdirFile>;

/// Writes a case's `files` in an empty `folder`, and the `workdir_files` that are not in their way. It returns how many
/// bytes that took.
pub(super) fn write_all(folder: &Path, workdir_files: &WorkdirFiles, files: &FileContents) -> io::Result<u64> {
    let mut size = 0;
    for (name, bytes) in files {
        fs::write(path_with_folders(folder, name)?, bytes)?;
        size += bytes.len() as u64;
    }
    for (name, file) in workdir_files {
        if files.keys().any(|taken| Path::new(taken).starts_with(name) || Path::new(name).starts_with(taken)) {
            continue;
        }
        if matches!(file, WorkdirFile::OtherSpelling) {
            continue;
        }
        let path = path_with_folders(folder, name)?;
        match file {
            WorkdirFile::OtherSpelling => {}
            WorkdirFile::Bytes(bytes) => {
                fs::write(path, bytes)?;
                size += bytes.len() as u64;
            }
            #[cfg(unix)]
            WorkdirFile::Link(target) => std::os::unix::fs::symlink(target, path)?,
            #[cfg(not(unix))]
            WorkdirFile::Link(target) => drop(fs::copy(target, path)?),
        }
    }
    add_other_spellings(folder, workdir_files, files)?;
    Ok(size)
}

fn add_other_spellings(folder: &Path, workdir_files: &WorkdirFiles, files: &FileContents) -> io::Result<()> {
    let written = workdir_files.iter().filter(|(_, file)| matches!(file, WorkdirFile::Bytes(_))).map(|(name, _)| name);
    let written: Vec<&String> = files.keys().chain(written).collect();
    for (spelling, _) in workdir_files.iter().filter(|(_, file)| matches!(file, WorkdirFile::OtherSpelling)) {
        let wanted = spelling.to_lowercase().replace('\\', "/");
        if let Some(name) = written.iter().find(|name| name.to_lowercase() == wanted)
            && !folder.join(spelling).exists()
        {
            fs::hard_link(folder.join(name), path_with_folders(folder, spelling)?)?;
        }
    }
    Ok(())
}

/// The path of `name` in `folder`, once the folders between them are made.
fn path_with_folders(folder: &Path, name: &str) -> io::Result<PathBuf> {
    let path = folder.join(name);
    fs::create_dir_all(path.parent().unwrap_or(folder))?;
    Ok(path)
}

/// The plain file that a program left at `name`. No link is followed, since the grader may read what it may not.
pub(super) fn read_plain_file(folder: &Path, name: &str) -> Option<Vec<u8>> {
    let mut path = folder.to_owned();
    for part in Path::new(name) {
        path.push(part);
        let metadata = path.symlink_metadata().ok()?;
        if !metadata.is_dir() && !metadata.is_file() {
            return None;
        }
    }
    fs::read(path).ok()
}

/// A walk through a folder that a program could write in. However deeply the program has nested folders there, few
/// are open at once, or else the grader could run out of files while it marks somebody else.
pub(super) fn walk(folder: &Path) -> walkdir::WalkDir {
    walkdir::WalkDir::new(folder).max_open(8)
}
