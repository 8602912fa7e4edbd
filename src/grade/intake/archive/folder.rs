//! Lists a folder on the disk. No link is followed.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::{fs, io};

use walkdir::{DirEntry, WalkDir};

use super::clutter::{is_clutter, is_environment_part, tidy};
use super::entry::{Entry, MAX_DEPTH, Origin};
use super::file_names::decode_names;

/// Everything under `folder`, but for what lies under `skip`.
pub fn list_folder(folder: &Path, skip: Option<&Path>) -> io::Result<Vec<Entry>> {
    let found = walk(&dunce::canonicalize(folder)?, skip)?;
    let names = names_by_path(found.iter().map(|(path, _)| path.as_path()));
    let mut entries = Vec::new();
    for (path, origin) in &found {
        let mut parts: Vec<String> = path.ancestors().map_while(|above| names.get(above)).cloned().collect();
        parts.reverse();
        entries.push(Entry { path: parts, origin: origin.clone() });
    }
    Ok(tidy(entries))
}

fn walk(root: &Path, skip: Option<&Path>) -> io::Result<Vec<(PathBuf, Origin)>> {
    let walker = WalkDir::new(root).min_depth(1).max_depth(MAX_DEPTH + 1).into_iter();
    let mut found = Vec::new();
    for entry in walker.filter_entry(|entry| skip != Some(entry.path()) && !is_left_out(entry)) {
        match entry {
            Ok(entry) => found.push((entry.path().to_owned(), origin_of(&entry)?)),
            Err(error) => {
                let inner_path = error.path().filter(|path| *path != root).map(Path::to_owned);
                let cause = error.into_io_error().unwrap_or_else(|| io::ErrorKind::Other.into());
                // One student's folder that cannot be read must not stop the class.
                let Some(path) = inner_path else { return Err(cause) };
                found.push((path, Origin::Refused(format!("cannot be read: {cause}"))));
            }
        }
    }
    Ok(found)
}

fn is_left_out(entry: &DirEntry) -> bool {
    let Some(folders_above) = entry.depth().checked_sub(1) else { return false };
    is_clutter(&entry.file_name().to_string_lossy(), folders_above) || is_environment_part(entry.path())
}

fn origin_of(entry: &DirEntry) -> io::Result<Origin> {
    let kind = entry.file_type();
    Ok(if kind.is_symlink() {
        Origin::Link(fs::read_link(entry.path())?.to_string_lossy().into_owned())
    } else if kind.is_file() {
        Origin::Disk(entry.path().to_owned())
    } else if !kind.is_dir() {
        Origin::not_ordinary()
    } else if entry.depth() > MAX_DEPTH {
        Origin::too_deep()
    } else {
        Origin::Folder
    })
}

/// The last part of each path, as text. The names in one folder are taken to share an encoding.
fn names_by_path<'p>(paths: impl Iterator<Item = &'p Path>) -> BTreeMap<&'p Path, String> {
    let mut by_folder = BTreeMap::<Option<&Path>, BTreeSet<&Path>>::new();
    for path in paths {
        by_folder.entry(path.parent()).or_default().insert(path);
    }
    let mut names = BTreeMap::new();
    for siblings in by_folder.into_values() {
        let raw: Vec<&[u8]> =
            siblings.iter().map(|path| path.file_name().unwrap_or_default().as_encoded_bytes()).collect();
        names.extend(siblings.into_iter().zip(decode_names(&raw)));
    }
    names
}
