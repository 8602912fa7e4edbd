//! Lists the files in a folder or an archive, without trusting any name or size that it finds there.

mod streamed;
mod zipped;

use std::collections::BTreeSet;
use std::fs::{self, File};
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};

use zip::ZipArchive;

use self::streamed::Compression;
use crate::grade::model::problem::Problem;
use crate::grade::model::{encoding, visible};

/// The most entries in one archive.
const MAX_ENTRIES: usize = 200_000;
/// The most that the archives in one submission may unpack to.
pub const ROOM: u64 = 256 << 20;
/// The same for an archive that holds a class.
pub const CLASS_ROOM: u64 = 16 * ROOM;
/// The longest path that a link can hold.
const MAX_LINK: u64 = 4096;
/// The endings of archives.
const ENDINGS: [&str; 10] = [".zip", ".7z", ".tar", ".tar.gz", ".tgz", ".tar.bz2", ".tbz2", ".tbz", ".tar.xz", ".txz"];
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

/// A virtual environment is known by this file, whatever its folder is called.
const ENVIRONMENT_SIGN: &str = "pyvenv.cfg";
/// What else it holds. Some students make one in the folder of their own work, which must stay.
const ENVIRONMENT: [&str; 10] =
    ["bin", "Scripts", "lib", "Lib", "lib64", "include", "Include", "share", "etc", "CACHEDIR.TAG"];

/// Where an entry's bytes are.
#[derive(Clone, Debug)]
pub enum Origin {
    Folder,
    Disk(PathBuf),
    Zip(Arc<Mutex<ZipArchive<File>>>, usize),
    /// These bytes of a temporary file.
    Spooled(Arc<Mutex<File>>, Range<u64>),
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

/// The name of an archive, without its ending.
pub fn stem(name: &str) -> Option<&str> {
    let before = |ending: &&str| {
        let (stem, own) = name.split_at_checked(name.len().checked_sub(ending.len())?)?;
        own.eq_ignore_ascii_case(ending).then_some(stem)
    };
    ENDINGS.iter().find_map(before)
}

/// Why an archive was not opened.
pub enum Unopened {
    /// What it was taken for, and what its reader says.
    Damaged(&'static str, String),
    TooMany,
    TooLarge,
    /// The fault is this machine's.
    Machine(io::Error),
}

impl std::fmt::Display for Unopened {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Self::Damaged(kind, cause) => write!(out, "is not a {kind} that can be read ({cause})"),
            Self::TooMany => write!(out, "holds more than {MAX_ENTRIES} entries"),
            Self::TooLarge => write!(out, "is over the limit of {} MiB for what a submission unpacks to", ROOM >> 20),
            Self::Machine(error) => write!(out, "cannot be unpacked: {error}"),
        }
    }
}

/// Names as text. Macs write UTF-8 without saying so, and Windows its own code page. Names that differ stay apart.
pub fn read_names<T: AsRef<[u8]>>(raw: &[T]) -> Vec<String> {
    let top = |name: &str| name.split(['/', '\\']).next().unwrap_or_default().to_owned();
    let sure: BTreeSet<String> = raw.iter().filter_map(|name| str::from_utf8(name.as_ref()).ok()).map(top).collect();
    let unsure: Vec<&[u8]> = raw.iter().map(T::as_ref).filter(|name| str::from_utf8(name).is_err()).collect();
    let likeliest = encoding::likeliest(&unsure.join(&b'\n'));
    let read = |name: &[u8]| match (str::from_utf8(name), likeliest.decode_without_bom_handling(name).0) {
        (Ok(name), _) => name.to_owned(),
        // The bytes are spelt out, with a sign that cannot be taken for the end of a folder's name.
        (_, text) if !top(&text).is_ascii() && sure.contains(&top(&text)) => visible::text(name).replace("\\x", "%"),
        (_, text) => text.into_owned(),
    };
    raw.iter().map(|name| read(name.as_ref())).collect()
}

/// Hidden files are clutter at any depth. At the top, other names could be a student's.
fn is_clutter(name: &str, depth: usize) -> bool {
    name.starts_with('.') && name != ".."
        || CLUTTER.contains(&name) && (depth > 0 || !["target", "venv", "compiled"].contains(&name))
}

fn drop_environments(entries: &mut Vec<Entry>) {
    let signs = entries.iter().filter(|entry| entry.name() == ENVIRONMENT_SIGN);
    let folders: BTreeSet<Vec<String>> = signs.map(|entry| entry.path[..entry.path.len() - 1].to_vec()).collect();
    let is_its_own = |path: &[String], depth: usize| {
        let is_part = |name: &String| name == ENVIRONMENT_SIGN || ENVIRONMENT.contains(&name.as_str());
        path.get(depth).is_none_or(is_part) && folders.contains(&path[..depth])
    };
    entries.retain(|entry| !(0..=entry.path.len()).any(|depth| is_its_own(&entry.path, depth)));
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
        let listing = listing.collect::<io::Result<Vec<_>>>()?;
        let raw: Vec<Vec<u8>> = listing.iter().map(|found| found.file_name().into_encoded_bytes()).collect();
        for (found, name) in listing.iter().zip(read_names(&raw)) {
            let kind = found.file_type()?;
            let is_environments = ENVIRONMENT.contains(&name.as_str()) && folder.join(ENVIRONMENT_SIGN).exists();
            if is_clutter(&name, above.len()) || skip == Some(&found.path()) || is_environments {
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
    drop_environments(&mut entries);
    entries.sort_by(|a, b| a.path.cmp(&b.path));
    Ok(entries)
}

/// The entries of an archive whose members have these names.
fn placed(members: Vec<(Vec<u8>, Origin)>) -> Vec<Entry> {
    let (raw, origins): (Vec<_>, Vec<_>) = members.into_iter().unzip();
    let mut entries = Vec::new();
    for (name, origin) in read_names(&raw).into_iter().zip(origins) {
        // Some Windows tools write backslashes.
        let name = name.replace('\\', "/").replace('\0', "");
        let path: Vec<String> = name.split('/').filter(|part| !["", "."].contains(part)).map(str::to_owned).collect();
        let escapes = name.starts_with('/') || name.get(1..3) == Some(":/") || path.iter().any(|part| part == "..");
        if path.is_empty() || !escapes && path.iter().enumerate().any(|(depth, part)| is_clutter(part, depth)) {
            continue;
        }
        let origin = if escapes {
            Origin::Refused("points outside the archive".to_owned())
        } else if path.len() > MAX_DEPTH {
            Origin::Refused(format!("is more than {MAX_DEPTH} folders deep"))
        } else if name.ends_with('/') {
            Origin::Folder
        } else {
            origin
        };
        entries.push(Entry { path, origin });
    }
    drop_environments(&mut entries);
    entries.sort_by(|a, b| a.path.cmp(&b.path));
    entries
}

/// Everything in an archive, whose kind is told by its first bytes. What must be unpacked is taken from `room`.
pub fn list_archive(mut file: File, room: &mut u64) -> Result<Vec<Entry>, Unopened> {
    /// Where a tar's first header says what it is.
    const TAR_SIGN: Range<usize> = 257..262;
    let mut start = Vec::new();
    let read = (&mut file).take(TAR_SIGN.end as u64).read_to_end(&mut start).and_then(|_| file.rewind());
    read.map_err(|error| Unopened::Damaged("file", error.to_string()))?;
    match start[..] {
        _ if start.get(TAR_SIGN) == Some(b"ustar") => streamed::list_tar(file, Compression::None, room),
        [0x1F, 0x8B, ..] => streamed::list_tar(file, Compression::Gzip, room),
        [b'B', b'Z', b'h', ..] => streamed::list_tar(file, Compression::Bzip2, room),
        [0xFD, b'7', b'z', b'X', b'Z', ..] => streamed::list_tar(file, Compression::Xz, room),
        [b'7', b'z', 0xBC, 0xAF, ..] => streamed::list_7z(file, room),
        _ => zipped::list(file),
    }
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
            Origin::Spooled(file, bytes) => {
                let mut file = file.lock().unwrap_or_else(PoisonError::into_inner);
                let most = (bytes.end - bytes.start).min(limit + 1);
                file.seek(SeekFrom::Start(bytes.start)).and_then(|_| io::copy(&mut (&mut *file).take(most), out))
            }
            _ => Ok(0),
        };
        copied.map_err(|error| match error.kind() {
            io::ErrorKind::StorageFull => error.into(),
            _ => self.refuse(format!("cannot be read: {error}")),
        })
    }

    /// The entries of this archive. One inside another is first copied out, and takes its size from `room`.
    pub fn open(&self, room: &mut u64) -> Result<Vec<Entry>, Problem> {
        let file = match &self.origin {
            Origin::Disk(path) => File::open(path).map_err(|error| self.refuse(format!("cannot be read: {error}")))?,
            _ => {
                let mut copy = tempfile::tempfile()?;
                let size = self.copy(*room, &mut copy)?;
                *room = room.checked_sub(size).ok_or_else(|| self.refuse(Unopened::TooLarge))?;
                copy.rewind()?;
                copy
            }
        };
        list_archive(file, room).map_err(|cause| match cause {
            Unopened::Machine(error) => error.into(),
            cause => self.refuse(cause),
        })
    }
}
