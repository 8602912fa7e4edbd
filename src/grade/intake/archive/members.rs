//! Turns the members of an archive into entries, whatever their names claim.

use super::clutter::{is_clutter, tidy};
use super::entry::{Entry, MAX_DEPTH, Origin};
use super::file_names::decode_names;

/// A name as an archive spells it, and where the bytes are.
pub type Member = (Vec<u8>, Origin);

pub fn entries_of(members: Vec<Member>) -> Vec<Entry> {
    let (raw_names, origins): (Vec<_>, Vec<_>) = members.into_iter().unzip();
    let named = decode_names(&raw_names).into_iter().zip(origins);
    tidy(named.filter_map(|(name, origin)| entry_of(&name, origin)).collect())
}

/// There is no entry for clutter, or for the archive's own top.
fn entry_of(name: &str, origin: Origin) -> Option<Entry> {
    // Some Windows tools write backslashes.
    let name = name.replace('\\', "/").replace('\0', "");
    let path: Vec<String> = name.split('/').filter(|part| !["", "."].contains(part)).map(str::to_owned).collect();
    if path.is_empty() {
        return None;
    }
    let is_absolute = name.starts_with('/') || name.get(1..3) == Some(":/");
    let origin = if is_absolute || path.iter().any(|part| part == "..") {
        Origin::Refused("points outside the archive".to_owned())
    } else if path.iter().enumerate().any(|(depth, part)| is_clutter(part, depth)) {
        return None;
    } else if path.len() > MAX_DEPTH {
        Origin::too_deep()
    } else if name.ends_with('/') {
        Origin::Folder
    } else {
        origin
    };
    Some(Entry { path, origin })
}
