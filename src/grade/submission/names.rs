//! Reads a student's name out of the names that course sites give their downloads.

use std::sync::LazyLock;

use regex::Regex;

use crate::grade::regex;

/// Whose file or folder it is.
#[derive(Debug, PartialEq, Eq)]
pub struct Owner {
    pub name: String,
    /// The site's number for the student.
    pub id: Option<String>,
    /// The file's name before the site changed it; empty for a student's whole folder.
    pub original: String,
    /// Canvas's number for the file, which grows with time.
    pub upload: u64,
    pub late: bool,
}

static MOODLE: LazyLock<Regex> =
    LazyLock::new(|| regex(r"^(.+?)_([0-9]+)_assignsubmission_(?:file|onlinetext)_?(.*)$"));
static CANVAS: LazyLock<Regex> =
    LazyLock::new(|| regex(r"^(.+?)(_(?i:late))?_([0-9]+)_(?:([0-9]+)_(.+)|((?:text|link)\.html))$"));
static RESUBMITTED: LazyLock<Regex> = LazyLock::new(|| regex(r"(?:-[0-9]{1,3})+(\.\w+)$"));

/// The owner, if Canvas or Moodle made `name`.
pub fn from_site(name: &str, is_folder: bool) -> Option<Owner> {
    if let Some(parts) = MOODLE.captures(name) {
        return Some(Owner {
            name: parts[1].to_owned(),
            id: Some(parts[2].to_owned()),
            original: parts[3].to_owned(),
            upload: 0,
            late: false,
        });
    }
    let parts = CANVAS.captures(name).filter(|_| !is_folder)?;
    let original = parts.get(5).or(parts.get(6))?.as_str();
    Some(Owner {
        name: parts[1].to_owned(),
        id: Some(parts[3].to_owned()),
        original: RESUBMITTED.replace(original, "$1").into_owned(),
        upload: parts.get(4).and_then(|number| number.as_str().parse().ok()).unwrap_or(0),
        late: parts.get(2).is_some(),
    })
}

/// A file's name without its ending.
pub fn stem(name: &str) -> &str {
    let name = name.strip_suffix(".tar.gz").unwrap_or(name);
    name.rsplit_once('.').map_or(name, |(stem, _)| stem)
}
