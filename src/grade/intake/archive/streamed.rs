//! Lists a tar or a 7z. These can only be read from start to end, so their contents go to one temporary file.

use std::fs::File;
use std::io::{self, BufReader, Read, Seek};
use std::sync::{Arc, Mutex, PoisonError};

use sevenz_rust2::{ArchiveReader, Password};

use super::entry::{Entry, Origin};
use super::error::{MAX_ENTRIES, OpenError};
use super::members::{Member, entries_of};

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

/// The members that have been read so far, with their contents in one temporary file.
struct Spool<'r> {
    file: Arc<Mutex<File>>,
    room: &'r mut u64,
    members: Vec<Member>,
    /// The limit that was passed, if one was.
    limit_passed: Option<OpenError>,
}

impl<'r> Spool<'r> {
    fn new(room: &'r mut u64) -> Result<Self, OpenError> {
        let file = Arc::new(Mutex::new(tempfile::tempfile().map_err(OpenError::Machine)?));
        Ok(Self { file, room, members: Vec::new(), limit_passed: None })
    }

    /// Records the real cause, and gives an error that makes the archive's reader stop.
    fn stop(&mut self, limit: OpenError) -> io::Error {
        self.limit_passed = Some(limit);
        io::ErrorKind::FileTooLarge.into()
    }

    fn store(&mut self, contents: &mut dyn Read) -> io::Result<Origin> {
        let shared = Arc::clone(&self.file);
        let mut file = shared.lock().unwrap_or_else(PoisonError::into_inner);
        let start = file.stream_position()?;
        let size = match io::copy(&mut contents.take(*self.room + 1), &mut *file) {
            Err(error) if error.kind() == io::ErrorKind::StorageFull => {
                return Err(self.stop(OpenError::Machine(error)));
            }
            copied => copied?,
        };
        *self.room = self.room.checked_sub(size).ok_or_else(|| self.stop(OpenError::TooLarge))?;
        Ok(Origin::Spooled(Arc::clone(&self.file), start..start + size))
    }

    fn add(&mut self, name: Vec<u8>, origin: Origin) -> io::Result<()> {
        self.members.push((name, origin));
        if self.members.len() > MAX_ENTRIES { Err(self.stop(OpenError::TooMany)) } else { Ok(()) }
    }

    fn finish(self, kind: &'static str, read: Result<(), impl ToString>) -> Result<Vec<Entry>, OpenError> {
        match (self.limit_passed, read) {
            (Some(limit), _) => Err(limit),
            (None, Err(error)) => Err(OpenError::Damaged(kind, error.to_string())),
            (None, Ok(())) => Ok(entries_of(self.members)),
        }
    }
}

pub fn list_tar(file: File, compression: Compression, room: &mut u64) -> Result<Vec<Entry>, OpenError> {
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
    let read = read_tar(&mut archive, &mut spool);
    spool.finish("tar", read)
}

fn read_tar(archive: &mut tar::Archive<impl Read>, spool: &mut Spool<'_>) -> io::Result<()> {
    for member in archive.entries()? {
        let mut member = member?;
        let origin = match member.header().entry_type() {
            tar::EntryType::XGlobalHeader => continue,
            tar::EntryType::Directory => Origin::Folder,
            tar::EntryType::Regular | tar::EntryType::Continuous => spool.store(&mut member)?,
            tar::EntryType::Symlink => {
                Origin::Link(String::from_utf8_lossy(&member.link_name_bytes().unwrap_or_default()).into_owned())
            }
            // A hard link is a second name for a file that came earlier.
            tar::EntryType::Link => {
                let first_name = member.link_name_bytes().unwrap_or_default();
                match spool.members.iter().find(|(name, _)| *name == *first_name) {
                    Some((_, origin)) => origin.clone(),
                    None => Origin::Refused("is a link that points outside the archive".to_owned()),
                }
            }
            _ => Origin::not_ordinary(),
        };
        spool.add(member.path_bytes().into_owned(), origin)?;
    }
    Ok(())
}

pub fn list_7z(file: File, room: &mut u64) -> Result<Vec<Entry>, OpenError> {
    let mut spool = Spool::new(room)?;
    let opened = ArchiveReader::new_with_memory_limit(file, Password::empty(), MAX_DICTIONARY as usize);
    let read = opened.and_then(|mut archive| {
        archive.set_thread_count(1);
        archive.for_each_entries(|member, contents| {
            let origin = if member.is_directory { Origin::Folder } else { spool.store(contents)? };
            spool.add(member.name.clone().into_bytes(), origin)?;
            Ok(true)
        })
    });
    spool.finish("7z", read)
}
