//! Lists the files in a folder or a zip, without trusting any name or size that it finds there.

use std::fs::{self, File};
use std::io::{self, Read, Seek, Write};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};

use zip::ZipArchive;

use super::Problem;

/// The most entries in one zip.
const MAX_ENTRIES: usize = 200_000;
/// The largest zip inside another.
const MAX_INNER_ZIP: u64 = 256 << 20;
/// How deep folders may nest.
const MAX_DEPTH: usize = 32;

/// What tools leave in a project. None of it is the student's program.
const CLUTTER: [&str; 12] = [
    "__MACOSX",
    "__pycache__",
    "node_modules",
    "site-packages",
    "venv",
    "CMakeFiles",
    "dist-newstyle",
    "compiled",
    "nbproject",
    "Thumbs.db",
    "desktop.ini",
    "target",
];

/// Where an entry's bytes are.
#[derive(Clone, Debug)]
pub enum Origin {
    Folder,
    Disk(PathBuf),
    Zip(Arc<Mutex<ZipArchive<File>>>, usize),
    /// A link, and where it leads, counted from its own folder.
    Link(String),
    /// It is not read, for this reason.
    Refused(String),
}

/// A file or folder, and its path from the top.
#[derive(Clone, Debug)]
pub struct Entry {
    pub path: Vec<String>,
    pub origin: Origin,
}

pub fn is_zip(name: &str) -> bool {
    name.to_lowercase().ends_with(".zip")
}

/// Hidden files are clutter at any depth. At the top, other names could be a student's.
fn is_clutter(name: &str, depth: usize) -> bool {
    name.starts_with('.') && name != ".."
        || CLUTTER.contains(&name) && (depth > 0 || !["target", "venv", "compiled"].contains(&name))
}

/// Everything under `folder`, but for what lies under `skip`.
pub fn list_folder(folder: &Path, skip: Option<&Path>) -> io::Result<Vec<Entry>> {
    let (mut entries, mut pending) = (Vec::new(), vec![(folder.canonicalize()?, Vec::<String>::new())]);
    while let Some((folder, above)) = pending.pop() {
        let listing = match fs::read_dir(&folder) {
            Err(error) if !above.is_empty() => {
                entries.push(Entry { path: above, origin: Origin::Refused(format!("cannot be read: {error}")) });
                continue;
            }
            listing => listing?,
        };
        for found in listing {
            let found = found?;
            let (name, kind) = (found.file_name().to_string_lossy().into_owned(), found.file_type()?);
            if is_clutter(&name, above.len())
                || skip == Some(&found.path())
                || kind.is_dir() && found.path().join("pyvenv.cfg").exists()
            {
                continue;
            }
            let path = [&above[..], &[name]].concat();
            let origin = if kind.is_symlink() {
                Origin::Link(fs::read_link(found.path())?.to_string_lossy().into_owned())
            } else if kind.is_file() {
                Origin::Disk(found.path())
            } else if !kind.is_dir() {
                Origin::Refused("is not an ordinary file".to_owned())
            } else if path.len() > MAX_DEPTH {
                Origin::Refused(format!("is more than {MAX_DEPTH} folders deep"))
            } else {
                pending.push((found.path(), path.clone()));
                Origin::Folder
            };
            entries.push(Entry { path, origin });
        }
    }
    entries.sort_by(|a, b| a.path.cmp(&b.path));
    Ok(entries)
}

/// Everything in a zip.
pub fn list_zip(file: File) -> Result<Vec<Entry>, String> {
    let archive = ZipArchive::new(file).map_err(|error| format!("is not a zip that can be read ({error})"))?;
    if archive.len() > MAX_ENTRIES {
        return Err(format!("holds more than {MAX_ENTRIES} entries"));
    }
    let shared = Arc::new(Mutex::new(archive));
    let mut archive = shared.lock().unwrap_or_else(PoisonError::into_inner);
    let mut entries = Vec::new();
    for index in 0..archive.len() {
        let found = archive.by_index_raw(index).map_err(|error| format!("is a damaged zip ({error})"))?;
        // Macs write UTF-8 without saying so, and some Windows tools write backslashes.
        let name = super::decode(found.name_raw()).replace('\\', "/").replace('\0', "");
        let (is_link, is_folder) = (found.is_symlink(), name.ends_with('/'));
        drop(found);
        let path: Vec<String> = name.split('/').filter(|part| !["", "."].contains(part)).map(str::to_owned).collect();
        let escapes = name.starts_with('/') || name.get(1..3) == Some(":/") || path.iter().any(|part| part == "..");
        if path.is_empty() || !escapes && path.iter().enumerate().any(|(depth, part)| is_clutter(part, depth)) {
            continue;
        }
        let origin = if escapes {
            Origin::Refused("points outside the archive".to_owned())
        } else if path.len() > MAX_DEPTH {
            Origin::Refused(format!("is more than {MAX_DEPTH} folders deep"))
        } else if is_link {
            let mut target = String::new();
            let read = archive.by_index(index).is_ok_and(|link| link.take(4096).read_to_string(&mut target).is_ok());
            if read { Origin::Link(target) } else { Origin::Refused("is a link that cannot be read".to_owned()) }
        } else if is_folder {
            Origin::Folder
        } else {
            Origin::Zip(Arc::clone(&shared), index)
        };
        entries.push(Entry { path, origin });
    }
    entries.sort_by(|a, b| a.path.cmp(&b.path));
    Ok(entries)
}

impl Entry {
    /// The last part of the path.
    pub fn name(&self) -> &str {
        self.path.last().map_or("", String::as_str)
    }

    /// A reason to review the submission that holds this entry.
    pub fn refuse(&self, cause: impl std::fmt::Display) -> Problem {
        Problem::Review(format!("{} {cause}", self.path.join("/")))
    }

    /// Copies up to one byte more than `limit`, so that the caller can tell when it is passed.
    pub fn copy(&self, limit: u64, out: &mut impl Write) -> Result<u64, Problem> {
        let copied = match &self.origin {
            Origin::Disk(path) => File::open(path).and_then(|file| io::copy(&mut file.take(limit + 1), out)),
            Origin::Zip(archive, index) => {
                let mut archive = archive.lock().unwrap_or_else(PoisonError::into_inner);
                archive
                    .by_index(*index)
                    .map_err(io::Error::other)
                    .and_then(|file| io::copy(&mut file.take(limit + 1), out))
            }
            _ => Ok(0),
        };
        copied.map_err(|error| match error.kind() {
            io::ErrorKind::StorageFull => error.into(),
            _ => self.refuse(format!("cannot be read: {error}")),
        })
    }

    /// The entries of this zip. One inside another is first copied out, and takes its size from `room`.
    pub fn open_zip(&self, room: &mut u64) -> Result<Vec<Entry>, Problem> {
        let file = match &self.origin {
            Origin::Disk(path) => File::open(path).map_err(|error| self.refuse(format!("cannot be read: {error}")))?,
            _ => {
                let mut copy = tempfile::tempfile()?;
                let size = self.copy(*room, &mut copy)?;
                let too_large =
                    || self.refuse(format!("is over the limit of {} MiB for zips inside a zip", MAX_INNER_ZIP >> 20));
                *room = room.checked_sub(size).ok_or_else(too_large)?;
                copy.rewind()?;
                copy
            }
        };
        list_zip(file).map_err(|cause| self.refuse(cause))
    }

    /// The room that the zips inside one submission share.
    pub fn zip_room() -> u64 {
        MAX_INNER_ZIP
    }
}
