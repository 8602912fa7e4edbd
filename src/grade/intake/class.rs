//! Splits a folder or a download into submissions. Nobody is dropped or merged in silence.

use std::fs::File;
use std::path::Path;

use anyhow::{Context, Result, anyhow, bail};

use super::archive::{self, CLASS_ROOM, Entry, list_archive, list_folder};
use super::grouping::group_by_student;
use super::submission::Submission;
use super::{download_names, loading};
use crate::grade::build::language;

/// How many folders or archives may be wrapped around a class.
const MOST_WRAPPERS: usize = 4;

/// Every submission in a folder or zip, sorted by name.
#[derive(Debug, Default)]
pub struct Class {
    /// The submissions.
    pub submissions: Vec<Submission>,
    /// Files at the top that are plainly nobody's work.
    pub passed_over: Vec<String>,
}

impl Class {
    /// Finds the submissions in `path`, leaving out what lies under `skip`.
    pub fn find(path: &Path, skip: Option<&Path>) -> Result<Self> {
        let mut entries = list(path, skip)?;
        let file_name = path.file_name().unwrap_or_default().to_string_lossy();
        let mut passed_over = Vec::new();
        for _ in 0..MOST_WRAPPERS {
            let housekeeping = entries.extract_if(.., |entry| is_housekeeping(entry));
            passed_over.extend(housekeeping.map(|entry| entry.name().to_owned()));
            let Some(inner) = unwrapped(&entries, download_names::stem(&file_name)) else { break };
            entries = inner;
        }
        let submissions = group_by_student(&entries);
        if submissions.is_empty() {
            bail!("{} holds no submissions", path.display());
        }
        Ok(Self { submissions, passed_over })
    }
}

fn list(path: &Path, skip: Option<&Path>) -> Result<Vec<Entry>> {
    let shown = path.display();
    if path.is_dir() {
        return list_folder(path, skip).with_context(|| format!("cannot read {shown}"));
    }
    let file = File::open(path).with_context(|| format!("cannot read {shown}"))?;
    let mut room = CLASS_ROOM;
    list_archive(file, &mut room)
        .map_err(|cause| anyhow!("{shown} {cause}; a class is a folder or a zip, and `grade run` grades one file"))
}

/// Whether `entry` is a file of the teacher's or of the course site's that lies beside the submissions.
fn is_housekeeping(entry: &Entry) -> bool {
    if entry.path.len() != 1 || entry.is_folder() {
        return false;
    }
    let name = entry.name().to_lowercase();
    let is_notice = ["readme", "license"].contains(&download_names::stem(&name)) && !language::is_wanted(&name);
    let is_class_list = name.ends_with(".csv") && ["grade", "roster", "mark"].iter().any(|word| name.contains(word));
    is_notice || is_class_list || name == "index.html"
}

/// The entries one level down, if all lie in one folder or zip that wraps a class and is not one student's.
fn unwrapped(entries: &[Entry], class_name: &str) -> Option<Vec<Entry>> {
    let top = &entries.first()?.path[0];
    if entries.iter().any(|entry| entry.path[0] != *top) || download_names::from_site(top, false).is_some() {
        return None;
    }
    let inner = one_level_down(entries)?;
    if inner.is_empty() {
        return None;
    }
    let is_named_like_a_class = download_names::stem(top) == class_name || top.to_lowercase().contains("submissions");
    let is_from_a_site =
        inner.iter().any(|entry| download_names::from_site(&entry.path[0], entry.path.len() > 1).is_some());
    (is_named_like_a_class || is_from_a_site || holds_several_programs(&inner)).then_some(inner)
}

/// What the one folder or archive at the top of `entries` holds.
fn one_level_down(entries: &[Entry]) -> Option<Vec<Entry>> {
    if let [only] = entries
        && only.path.len() == 1
        && archive::stem(only.name()).is_some()
    {
        let mut room = CLASS_ROOM;
        return only.open(&mut room).ok();
    }
    let inside = entries.iter().filter(|entry| entry.path.len() > 1);
    Some(inside.map(|entry| Entry { path: entry.path[1..].to_vec(), origin: entry.origin.clone() }).collect())
}

/// One student's files hold one program. Files that are too many to load are taken for a class too.
fn holds_several_programs(entries: &[Entry]) -> bool {
    match loading::load(entries, false) {
        Ok(files) => language::count_programs(&files) > 1,
        Err(_) => entries.len() > 2,
    }
}
