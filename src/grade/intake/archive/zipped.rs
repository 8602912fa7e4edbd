//! Lists a zip, whose files are read only when they are wanted.

use std::fs::File;
use std::io::Read;
use std::sync::{Arc, Mutex, PoisonError};

use zip::ZipArchive;
use zip::result::ZipError;

use super::entry::{Entry, Origin};
use super::error::{MAX_ENTRIES, OpenError};
use super::members::entries_of;

/// The longest path that a link can hold.
const MAX_LINK: u64 = 4096;

pub fn list(file: File) -> Result<Vec<Entry>, OpenError> {
    let archive = ZipArchive::new(file).map_err(damaged)?;
    if archive.len() > MAX_ENTRIES {
        return Err(OpenError::TooMany);
    }
    let shared = Arc::new(Mutex::new(archive));
    let mut archive = shared.lock().unwrap_or_else(PoisonError::into_inner);
    let mut members = Vec::new();
    for index in 0..archive.len() {
        let member = archive.by_index_raw(index).map_err(damaged)?;
        let name = match member.name() {
            Ok(name) if str::from_utf8(member.name_raw()).is_err() && has_only_latin_letters(&name) => {
                name.as_bytes().to_vec()
            }
            _ => member.name_raw().to_vec(),
        };
        let is_link = member.is_symlink();
        drop(member);
        let origin = if is_link { read_link(&mut archive, index) } else { Origin::Zip(Arc::clone(&shared), index) };
        members.push((name, origin));
    }
    Ok(entries_of(members))
}

/// Older Windows tools write names in the zip format's own code page. A name in any other, such as a Russian or a
/// Chinese one, comes out of it with symbols in it.
fn has_only_latin_letters(name: &str) -> bool {
    name.chars().all(|c| c.is_ascii() || c.is_alphabetic() && ('À'..='ÿ').contains(&c))
        && name.split(|c: char| c.is_ascii()).all(|accented| accented.chars().count() <= 2)
}

fn damaged(error: ZipError) -> OpenError {
    OpenError::Damaged("zip", error.to_string())
}

fn read_link(archive: &mut ZipArchive<File>, index: usize) -> Origin {
    if let Ok(link) = archive.by_index(index)
        && let Ok(target) = std::io::read_to_string(link.take(MAX_LINK))
    {
        return Origin::Link(target);
    }
    Origin::Refused("is a link that cannot be read".to_owned())
}
