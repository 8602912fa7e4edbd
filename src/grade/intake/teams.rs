//! Reads the folder in which Microsoft Teams keeps a class's work: `Submitted files/STUDENT/ASSIGNMENT/Version N/`.
//! All the assignments of a class share that folder.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::LazyLock;

use anyhow::{Result, bail};
use regex::Regex;

use super::archive::Entry;
use super::attempts::latest_with_earlier;
use super::submission::Submission;
use crate::grade::model::name_forms::is_same_title;
use crate::grade::model::results::{CourseSite, Upload};
use crate::grade::regex;

const SUBMITTED: &str = "Submitted files";
/// It lies beside the submitted files, and holds what students have not handed in.
const DRAFTS: &str = "Working files";

/// One file in the tree.
struct SubmittedFile<'e> {
    student: &'e str,
    title: &'e str,
    version: u32,
    /// Its place within the folder of its version.
    entry: Entry,
}

fn version_number(folder: &str) -> Option<u32> {
    static VERSION: LazyLock<Regex> = LazyLock::new(|| regex(r"^Vers\pL+ ([0-9]+)$"));
    VERSION.captures(folder)?[1].parse().ok()
}

/// The place of `entry` in a tree whose students' folders are `depth` folders down.
fn submitted_file(entry: &Entry, depth: usize) -> Option<SubmittedFile<'_>> {
    let [student, title, version, _, ..] = entry.path.get(depth..)? else { return None };
    Some(SubmittedFile { student, title, version: version_number(version)?, entry: entry.below(depth + 3)? })
}

/// The submitted files, if `entries` are laid out as Teams does it.
fn read_tree(entries: &[Entry]) -> Result<Option<Vec<SubmittedFile<'_>>>> {
    let is_a_draft = |entry: &Entry| entry.path.iter().take(2).any(|folder| folder == DRAFTS);
    let files: Vec<&Entry> = entries.iter().filter(|entry| !entry.is_folder() && !is_a_draft(entry)).collect();
    let Some(&first) = files.first() else { return Ok(None) };
    let Some(depth) = (0..first.path.len()).find(|&depth| submitted_file(first, depth).is_some()) else {
        return refuse_if_it_is_from_teams(first);
    };
    let mut tree = Vec::new();
    for entry in files {
        match submitted_file(entry, depth) {
            Some(file) if entry.path[..depth] == first.path[..depth] => tree.push(file),
            _ => return refuse_if_it_is_from_teams(entry),
        }
    }
    Ok(Some(tree))
}

fn refuse_if_it_is_from_teams<T>(stray: &Entry) -> Result<Option<T>> {
    if stray.path.iter().take(2).any(|folder| folder == SUBMITTED) {
        bail!(
            "it seems to be from Microsoft Teams, but {} is not in a folder STUDENT/ASSIGNMENT/Version N; move or \
             remove that file",
            stray.path.join("/")
        );
    }
    Ok(None)
}

/// The one of `titles` that is meant. The teacher's `chosen` title comes before the `assignment`'s name.
fn choose_title<'t>(titles: &BTreeSet<&'t str>, chosen: Option<&str>, assignment: &str) -> Result<&'t str> {
    let wanted = chosen.unwrap_or(assignment);
    let mut fitting: Vec<&str> = titles.iter().copied().filter(|title| is_same_title(title, wanted)).collect();
    if titles.contains(wanted) {
        fitting.retain(|title| *title == wanted);
    } else if titles.len() == 1 && chosen.is_none() {
        fitting = titles.iter().copied().collect();
    }
    let [title] = fitting[..] else {
        let listed = Vec::from_iter(titles.iter().copied()).join(", ");
        bail!("it holds these assignments from Microsoft Teams: {listed}. Name one with --title");
    };
    Ok(title)
}

/// A submission for each student who has handed in the assignment, if `entries` are from Teams.
pub fn submissions(entries: &[Entry], chosen_title: Option<&str>, assignment: &str) -> Result<Option<Vec<Submission>>> {
    let Some(tree) = read_tree(entries)? else { return Ok(None) };
    let title = choose_title(&tree.iter().map(|file| file.title).collect(), chosen_title, assignment)?;
    let mut students = BTreeMap::<&str, BTreeMap<u32, Submission>>::new();
    for file in tree.into_iter().filter(|file| file.title == title) {
        let attempt = students.entry(file.student).or_default().entry(file.version).or_default();
        attempt.name = file.student.to_owned();
        attempt.upload = Some(Upload::untimed(CourseSite::Teams, format!("{title}/Version {}/", file.version)));
        attempt.entries.push(file.entry);
    }
    let versions = students.into_values();
    Ok(Some(versions.filter_map(|attempts| latest_with_earlier(attempts.into_values().collect())).collect()))
}
