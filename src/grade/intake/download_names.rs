//! Reads a student's name out of the names that Canvas and Moodle give their downloads.
//!
//! Moodle (`mod/assign/classes/downloader.php`) writes `Name_ID_assignsubmission_file`, with a team's name and id
//! in place of a student's, and no id for those who are in no team. Canvas (`lib/content_zipper.rb`) writes
//! `name_[LATE_]USERID_FILEID_original`, or `[LATE_]anon_CODE_FILEID_original` where names are hidden.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use regex::Regex;

use super::archive;
use crate::grade::build::language;
use crate::grade::model::results::{CourseSite, Upload};
use crate::grade::regex;

/// Whose file or folder it is.
#[derive(Debug, Default, PartialEq, Eq)]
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

/// What follows a student's id in Canvas.
const FILE: &str = r"_(?:(?<upload>[0-9]+)_(?<original>.+)|(?<page>(?:text|link)\.html))$";

static MOODLE: LazyLock<Regex> =
    LazyLock::new(|| regex(r"^(.+?)(?:_([0-9]+))?_assignsubmission_(?:file|onlinetext)_?(.*)$"));
static ANONYMOUS: LazyLock<Regex> =
    LazyLock::new(|| regex(&format!(r"^(?<late>(?i:late)_)?(?<name>anon_[A-Za-z0-9]+){FILE}")));
static CANVAS: LazyLock<Regex> =
    LazyLock::new(|| regex(&format!(r"^(?<name>.+?)(?<late>_(?i:late))?_(?<id>[0-9]+){FILE}")));
/// The other way to read a name with three numbers: Canvas lets a name end in one, as in `team_2`.
static NUMBERED: LazyLock<Regex> = LazyLock::new(|| regex(&format!(r"^(?<name>.+?_[0-9]+)_(?<id>[0-9]+){FILE}")));
/// What Canvas adds to a name from its ninth upload on.
static UUID: LazyLock<Regex> = LazyLock::new(|| regex(r"-[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}(\.|$)"));

/// Teams are numbered below this, and few users of a Canvas are.
const MOST_TEAMS: u64 = 100;

fn read_canvas_name(pattern: &Regex, name: &str) -> Option<Owner> {
    let parts = pattern.captures(name)?;
    let original = UUID.replace(parts.name("original").or(parts.name("page"))?.as_str(), "$1").into_owned();
    // A project's settings are known only by their whole name.
    let settings = language::without_upload_number(&original)
        .filter(|bare| language::is_wanted(bare) && !language::is_wanted(&original));
    Some(Owner {
        name: parts["name"].to_owned(),
        id: parts.name("id").map(|id| id.as_str().to_owned()),
        original: settings.unwrap_or(original),
        upload: parts.name("upload").and_then(|number| number.as_str().parse().ok()).unwrap_or(0),
        late: parts.name("late").is_some(),
    })
}

impl Owner {
    pub fn is_canvas_upload(&self) -> bool {
        self.upload > 0
    }

    /// The site's record of the file or folder called `name`, which is this owner's. Text that was typed into Canvas has none.
    pub fn upload_called(&self, name: &str) -> Option<Upload> {
        if self.is_canvas_upload() {
            return Some(Upload::untimed(CourseSite::Canvas, name));
        }
        MOODLE.is_match(name).then(|| Upload::untimed(CourseSite::Moodle, name))
    }

    fn id_number(&self) -> u64 {
        self.id.as_ref().and_then(|id| id.parse().ok()).unwrap_or(0)
    }
}

/// The second reading of a name that has two.
fn second_reading(name: &str, first: &Owner) -> Option<Owner> {
    read_canvas_name(&NUMBERED, name).filter(|second| second.name == format!("{}_{}", first.name, first.id_number()))
}

/// What the other files of a download tell of a name that can be read in two ways.
#[derive(Default)]
pub struct Download {
    /// The readings of the names that have only one.
    plain: Vec<Owner>,
    /// How many files have each number, if every name is read in the first way.
    uploads: BTreeMap<u64, usize>,
}

impl Download {
    pub fn of<'a>(names: impl Iterator<Item = &'a str>) -> Self {
        let mut download = Self::default();
        for (name, first) in names.filter_map(|name| Some((name, read_canvas_name(&CANVAS, name)?))) {
            if second_reading(name, &first).is_some() {
                *download.uploads.entry(first.upload).or_default() += 1;
            } else if first.is_canvas_upload() {
                download.plain.push(first);
            }
        }
        download
    }

    /// How far `reading` is from the nearest plain one. One site's ids are of a size, and so are one week's files.
    fn distance(&self, reading: &Owner) -> Option<f64> {
        let distances = self.plain.iter().map(|plain| {
            log_distance(plain.id_number(), reading.id_number()) + log_distance(plain.upload, reading.upload)
        });
        distances.reduce(f64::min)
    }

    fn prefers_second(&self, first: &Owner, second: &Owner) -> bool {
        if self.plain.iter().any(|plain| plain.name == first.name && plain.id == first.id) {
            return false;
        }
        // No two files have one number.
        if self.uploads.get(&first.upload).is_some_and(|&count| count > 1) {
            return true;
        }
        let could_be_a_team = first.id_number() < MOST_TEAMS;
        match self.distance(first).zip(self.distance(second)) {
            Some((first, second)) => second < first && (could_be_a_team || second < first / 2.0),
            None => could_be_a_team && (second.upload == 0 || second.upload > first.upload),
        }
    }

    /// The owner, if Canvas or Moodle made `name`.
    pub fn owner(&self, name: &str, is_folder: bool) -> Option<Owner> {
        if let Some(parts) = MOODLE.captures(name) {
            let id = parts.get(2).map(|id| id.as_str().to_owned());
            return Some(Owner { name: parts[1].to_owned(), id, original: parts[3].to_owned(), ..Owner::default() });
        }
        if is_folder {
            return None;
        }
        if let Some(owner) = read_canvas_name(&ANONYMOUS, name) {
            return Some(owner);
        }
        let first = read_canvas_name(&CANVAS, name)?;
        match second_reading(name, &first) {
            Some(second) if self.prefers_second(&first, &second) => Some(second),
            _ => Some(first),
        }
    }
}

/// How far apart two numbers are in size.
fn log_distance(one: u64, other: u64) -> f64 {
    ((one as f64).ln_1p() - (other as f64).ln_1p()).abs()
}

/// The owner of a name that stands alone.
pub fn from_site(name: &str, is_folder: bool) -> Option<Owner> {
    Download::default().owner(name, is_folder)
}

/// A file's name without its ending.
pub fn stem(name: &str) -> &str {
    let name = name.strip_suffix(".txt").filter(|source| language::is_wanted(source)).unwrap_or(name);
    archive::stem(name).unwrap_or_else(|| name.rsplit_once('.').map_or(name, |(stem, _)| stem))
}
