//! Lists a zip, whose files are read only when they are wanted.

use std::fs::File;
use std::io::Read;
use std::sync::{Arc, Mutex, PoisonError};

use zip::ZipArchive;

use super::{Entry, MAX_ENTRIES, MAX_LINK, Origin, Unopened, placed};

pub fn list(file: File) -> Result<Vec<Entry>, Unopened> {
    let archive = ZipArchive::new(file).map_err(|error| Unopened::Damaged("zip", error.to_string()))?;
    if archive.len() > MAX_ENTRIES {
        return Err(Unopened::TooMany);
    }
    let shared = Arc::new(Mutex::new(archive));
    let mut archive = shared.lock().unwrap_or_else(PoisonError::into_inner);
    let mut found = Vec::new();
    for index in 0..archive.len() {
        let member = archive.by_index_raw(index).map_err(|error| Unopened::Damaged("zip", error.to_string()))?;
        let (name, is_link) = (member.name_raw().to_vec(), member.is_symlink());
        drop(member);
        let origin = if is_link {
            let mut target = String::new();
            let read =
                archive.by_index(index).is_ok_and(|link| link.take(MAX_LINK).read_to_string(&mut target).is_ok());
            if read { Origin::Link(target) } else { Origin::Refused("is a link that cannot be read".to_owned()) }
        } else {
            Origin::Zip(Arc::clone(&shared), index)
        };
        found.push((name, origin));
    }
    Ok(placed(found))
}
