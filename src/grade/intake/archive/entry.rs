//! One file or folder of a listing, whose bytes are read only when they are wanted.

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::ops::Range;
use std::path::PathBuf;
use std::sync::{Arc, Mutex, PoisonError};

use zip::ZipArchive;

use crate::grade::model::problem::Problem;

/// How deep folders may nest.
pub const MAX_DEPTH: usize = 32;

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

impl Origin {
    pub(super) fn too_deep() -> Self {
        Self::Refused(format!("is more than {MAX_DEPTH} folders deep"))
    }

    pub(super) fn not_ordinary() -> Self {
        Self::Refused("is not an ordinary file".to_owned())
    }
}

/// A file or folder, and its path from the top.
#[derive(Clone, Debug)]
pub struct Entry {
    pub path: Vec<String>,
    pub origin: Origin,
}

impl Entry {
    /// The last part of the path.
    pub fn name(&self) -> &str {
        self.path.last().map_or("", String::as_str)
    }

    pub fn is_folder(&self) -> bool {
        matches!(self.origin, Origin::Folder)
    }

    /// The same entry, with another `name` for the first part of its path.
    pub fn renamed(&self, name: &str) -> Self {
        Self { path: [&[name.to_owned()], &self.path[1..]].concat(), origin: self.origin.clone() }
    }

    /// The same entry without the first `depth` folders of its path, if it lies inside that many.
    pub fn below(&self, depth: usize) -> Option<Self> {
        let path = self.path.get(depth..).filter(|rest| !rest.is_empty())?;
        Some(Self { path: path.to_vec(), origin: self.origin.clone() })
    }

    /// A reason to review the submission that holds this entry.
    pub fn refuse(&self, cause: impl std::fmt::Display) -> Problem {
        Problem::Review(format!("{} {cause}", self.path.join("/")))
    }

    /// Copies up to one byte more than `limit`, so that the caller can tell when it is passed.
    pub fn copy(&self, limit: u64, out: &mut impl Write) -> Result<u64, Problem> {
        self.copy_up_to(limit + 1, out).map_err(|error| match error.kind() {
            // A full disk is the machine's fault, and not the student's.
            io::ErrorKind::StorageFull => error.into(),
            _ => self.refuse(format!("cannot be read: {error}")),
        })
    }

    fn copy_up_to(&self, most: u64, out: &mut impl Write) -> io::Result<u64> {
        match &self.origin {
            Origin::Disk(path) => io::copy(&mut File::open(path)?.take(most), out),
            Origin::Zip(archive, index) => {
                let mut archive = archive.lock().unwrap_or_else(PoisonError::into_inner);
                let member = archive.by_index(*index).map_err(io::Error::other)?;
                io::copy(&mut member.take(most), out)
            }
            Origin::Spooled(file, bytes) => {
                let mut file = file.lock().unwrap_or_else(PoisonError::into_inner);
                file.seek(SeekFrom::Start(bytes.start))?;
                io::copy(&mut (&mut *file).take(most.min(bytes.end - bytes.start)), out)
            }
            Origin::Folder | Origin::Link(_) | Origin::Refused(_) => Ok(0),
        }
    }
}
