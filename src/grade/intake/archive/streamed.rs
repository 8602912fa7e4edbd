//! Lists a tar or a 7z. These can only be read from start to end, so their contents go to one temporary file.

use std::fs::File;
use std::io::{self, BufReader, Read, Seek};
use std::sync::{Arc, Mutex, PoisonError};

use sevenz_rust2::{ArchiveReader, Password};

use super::{Entry, MAX_ENTRIES, Origin, Unopened, placed};

/// The most memory that an archive may ask for to be unpacked, in KiB. 7-Zip's highest setting needs 256 MiB.
const MAX_DICTIONARY: u32 = 300 << 10;

/// How a tar is compressed.
#[derive(Clone, Copy)]
pub enum Compression {
    None,
    Gzip,
    Bzip2,
    Xz,
}

struct Spool<'r> {
    file: Arc<Mutex<File>>,
    room: &'r mut u64,
    found: Vec<(Vec<u8>, Origin)>,
    /// The limit that was passed, if one was.
    passed: Option<Unopened>,
}

impl<'r> Spool<'r> {
    fn new(room: &'r mut u64) -> Result<Self, Unopened> {
        let file = Arc::new(Mutex::new(tempfile::tempfile().map_err(Unopened::Machine)?));
        Ok(Self { file, room, found: Vec::new(), passed: None })
    }

    fn stop(&mut self, limit: Unopened) -> io::Error {
        self.passed = Some(limit);
        io::ErrorKind::FileTooLarge.into()
    }

    fn keep(&mut self, contents: &mut dyn Read) -> io::Result<Origin> {
        let shared = Arc::clone(&self.file);
        let mut file = shared.lock().unwrap_or_else(PoisonError::into_inner);
        let start = file.stream_position()?;
        let size = match io::copy(&mut contents.take(*self.room + 1), &mut *file) {
            Err(error) if error.kind() == io::ErrorKind::StorageFull => return Err(self.stop(Unopened::Machine(error))),
            copied => copied?,
        };
        *self.room = self.room.checked_sub(size).ok_or_else(|| self.stop(Unopened::TooLarge))?;
        Ok(Origin::Spooled(Arc::clone(&self.file), start..start + size))
    }

    fn add(&mut self, name: Vec<u8>, origin: Origin) -> io::Result<()> {
        self.found.push((name, origin));
        if self.found.len() > MAX_ENTRIES { Err(self.stop(Unopened::TooMany)) } else { Ok(()) }
    }

    fn finish(self, kind: &'static str, read: Result<(), impl ToString>) -> Result<Vec<Entry>, Unopened> {
        match (self.passed, read) {
            (Some(limit), _) => Err(limit),
            (None, Err(error)) => Err(Unopened::Damaged(kind, error.to_string())),
            (None, Ok(())) => Ok(placed(self.found)),
        }
    }
}

pub fn list_tar(file: File, compression: Compression, room: &mut u64) -> Result<Vec<Entry>, Unopened> {
    let file = BufReader::new(file);
    let unpacked: Box<dyn Read> = match compression {
        Compression::None => Box::new(file),
        Compression::Gzip => Box::new(flate2::bufread::MultiGzDecoder::new(file)),
        Compression::Bzip2 => Box::new(bzip2::bufread::MultiBzDecoder::new(file)),
        Compression::Xz => Box::new(lzma_rust2::XzReader::new_mem_limit(file, true, MAX_DICTIONARY)),
    };
    // Long names are read whole, so headers have a limit too: as much again as the contents.
    let mut archive = tar::Archive::new(unpacked.take(2 * *room));
    let mut spool = Spool::new(room)?;
    let read = archive.entries().and_then(|mut members| {
        members.try_for_each(|member| {
            let mut member = member?;
            let origin = match member.header().entry_type() {
                tar::EntryType::XGlobalHeader => return Ok(()),
                tar::EntryType::Directory => Origin::Folder,
                tar::EntryType::Regular | tar::EntryType::Continuous => spool.keep(&mut member)?,
                tar::EntryType::Symlink => {
                    Origin::Link(String::from_utf8_lossy(&member.link_name_bytes().unwrap_or_default()).into_owned())
                }
                // A second name for a file that came earlier.
                tar::EntryType::Link => {
                    let first = member.link_name_bytes().unwrap_or_default();
                    let earlier =
                        spool.found.iter().find(|(name, _)| *name == *first).map(|(_, origin)| origin.clone());
                    earlier.unwrap_or(Origin::Refused("is a link that points outside the archive".to_owned()))
                }
                _ => Origin::Refused("is not an ordinary file".to_owned()),
            };
            spool.add(member.path_bytes().into_owned(), origin)
        })
    });
    spool.finish("tar", read)
}

pub fn list_7z(file: File, room: &mut u64) -> Result<Vec<Entry>, Unopened> {
    let mut spool = Spool::new(room)?;
    let opened = ArchiveReader::new_with_memory_limit(file, Password::empty(), MAX_DICTIONARY as usize);
    let read = opened.and_then(|mut archive| {
        archive.set_thread_count(1);
        archive.for_each_entries(|member, contents| {
            let origin = if member.is_directory { Origin::Folder } else { spool.keep(contents)? };
            spool.add(member.name.clone().into_bytes(), origin)?;
            Ok(true)
        })
    });
    spool.finish("7z", read)
}
