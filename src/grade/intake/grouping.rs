//! Gathers the files of a class by student, and gives each student a name that no other has.

use std::collections::BTreeMap;

use anyhow::Result;

use super::archive::Entry;
use super::download_names::{self, Download, Owner};
use super::submission::Submission;
use super::{blackboard, d2l, uploads};
use crate::grade::build::language;

/// The submissions of one name, by the course site's id or else by the name of the file.
type Namesakes = BTreeMap<String, Submission>;

/// The submissions, sorted by name. `entries` must be sorted by path.
pub fn group_by_student(mut entries: Vec<Entry>) -> Result<Vec<Submission>> {
    let mut students = BTreeMap::<String, Namesakes>::new();
    for submission in [blackboard::take_submissions(&mut entries)?, d2l::take_submissions(&mut entries)].concat() {
        let id = submission.id.clone().unwrap_or_default();
        students.entry(submission.name.clone()).or_default().insert(id, submission);
    }
    let download = Download::of(entries.iter().filter(|entry| entry.path.len() == 1).map(Entry::name));
    for same_top in entries.chunk_by(|a, b| a.path[0] == b.path[0]) {
        let top = &same_top[0].path[0];
        let is_folder = same_top.iter().any(|entry| entry.path.len() > 1 || entry.is_folder());
        if let Some(owner) = download.owner(top, is_folder) {
            let key = owner.id.as_ref().unwrap_or(&owner.name).clone();
            let submission = students.entry(owner.name.clone()).or_default().entry(key).or_default();
            add_from_site(submission, &owner, same_top);
        } else {
            let name = if is_folder || top == ".." { top } else { download_names::stem(top) };
            let submission = students.entry(name.to_owned()).or_default().entry(top.clone()).or_default();
            submission.id = None;
            add_entries(submission, top, same_top);
        }
    }
    Ok(with_unique_names(students))
}

fn add_from_site(submission: &mut Submission, owner: &Owner, entries: &[Entry]) {
    submission.id.clone_from(&owner.id);
    // Canvas shows feedback under the name of the file that it answers, so a source file is the best one to name.
    if submission.upload.is_none() || language::of(&owner.original).is_some() {
        submission.upload = owner.upload_called(&entries[0].path[0]);
    }
    if owner.is_canvas_upload() {
        if owner.late && !submission.is_late {
            submission.is_late = true;
            submission.notes.push("Canvas marks it late".to_owned());
        }
        let newest = submission.uploads.entry(owner.original.clone()).or_insert(owner.upload);
        if *newest != owner.upload {
            submission.notes.push(uploads::repeated_note(&owner.original));
            if *newest > owner.upload {
                return;
            }
            *newest = owner.upload;
            submission.entries.retain(|entry| entry.name() != owner.original);
        }
    }
    add_entries(submission, &owner.original, entries);
}

/// Adds what lies in the student's folder, or else the student's one file under `file_name`.
fn add_entries(submission: &mut Submission, file_name: &str, entries: &[Entry]) {
    for entry in entries {
        let path = if entry.path.len() > 1 { entry.path[1..].to_vec() } else { vec![file_name.to_owned()] };
        submission.entries.push(Entry { path, origin: entry.origin.clone() });
    }
}

fn with_unique_names(students: BTreeMap<String, Namesakes>) -> Vec<Submission> {
    let mut submissions = Vec::new();
    for (name, namesakes) in students {
        let keys: Vec<String> = namesakes.keys().cloned().collect();
        for (key, mut submission) in namesakes {
            if keys.len() == 1 {
                submission.name = name.clone();
            } else if let Some(id) = &submission.id {
                submission.name = format!("{name} ({id})");
            } else {
                submission.name = key;
                submission.doubt =
                    Some(format!("{} have the same name; remove or rename all but one", keys.join(" and ")));
            }
            submissions.push(submission);
        }
    }
    submissions.sort_by(|a, b| a.name.cmp(&b.name));
    for index in 1..submissions.len() {
        // A name that was made unique above can still meet a third file's.
        if submissions[index].name == submissions[index - 1].name {
            submissions[index].name += " (2)";
        }
    }
    submissions
}
