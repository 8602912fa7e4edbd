//! Opens an archive of any kind.

use std::fs::File;
use std::io::{Read, Seek};
use std::ops::Range;

use super::entry::{Entry, Origin};
use super::error::OpenError;
use super::streamed::{self, Compression};
use super::zipped;
use crate::grade::model::problem::Problem;

/// Where a tar's first header says what it is.
const TAR_SIGN: Range<usize> = 257..262;

/// Everything in an archive, whose kind is told by its first bytes. What must be unpacked is taken from `room`.
pub fn list_archive(mut file: File, room: &mut u64) -> Result<Vec<Entry>, OpenError> {
    let mut start = Vec::new();
    let read = (&mut file).take(TAR_SIGN.end as u64).read_to_end(&mut start).and_then(|_| file.rewind());
    read.map_err(|error| OpenError::Damaged("file", error.to_string()))?;
    if start.get(TAR_SIGN) == Some(b"ustar") {
        return streamed::list_tar(file, Compression::None, room);
    }
    match start[..] {
        [0x1F, 0x8B, ..] => streamed::list_tar(file, Compression::Gzip, room),
        [b'B', b'Z', b'h', ..] => streamed::list_tar(file, Compression::Bzip2, room),
        [0xFD, b'7', b'z', b'X', b'Z', ..] => streamed::list_tar(file, Compression::Xz, room),
        [b'7', b'z', 0xBC, 0xAF, ..] => streamed::list_7z(file, room),
        _ => zipped::list(file),
    }
}

impl Entry {
    /// The entries of this archive. One inside another is first copied out, and takes its size from `room`.
    pub fn open(&self, room: &mut u64) -> Result<Vec<Entry>, Problem> {
        let file = match &self.origin {
            Origin::Disk(path) => File::open(path).map_err(|error| self.refuse(format!("cannot be read: {error}")))?,
            _ => {
                let mut copy = tempfile::tempfile()?;
                let size = self.copy(*room, &mut copy)?;
                *room = room.checked_sub(size).ok_or_else(|| self.refuse(OpenError::TooLarge))?;
                copy.rewind()?;
                copy
            }
        };
        list_archive(file, room).map_err(|cause| match cause {
            OpenError::Machine(error) => error.into(),
            cause => self.refuse(cause),
        })
    }
}
