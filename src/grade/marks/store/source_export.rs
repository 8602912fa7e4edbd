//! A second copy of each student's source, as plain files under `sources/`, for people and for copy detectors.
//! Editing these files changes no mark, and a file that was edited or added is never replaced or removed.

use std::collections::BTreeMap;
use std::fs;
use std::io::{self, ErrorKind};
use std::path::{Component, Path};

use anyhow::{Context, Result};

use super::folder::Store;
use super::sources::{read_record, record_name_of, records_folder, stored_submission};
use crate::grade::fingerprint;
use crate::grade::intake::Files;
use crate::grade::marks::disk::{read_optional_json, replace_with_json};
use crate::grade::marks::layout::SOURCES;
use crate::grade::model::results::{Graded, Results};

/// The file that maps each student's folder to the record that it was made from. A `sources/` without it is
/// somebody else's, and is left alone.
const INDEX: &str = ".answerkey";
const MAX_FOLDER_NAME_LENGTH: usize = 60;

impl Store {
    /// Whether `sources/` holds files that the grader did not put there.
    pub fn has_foreign_sources(&self) -> bool {
        let folder = self.folder().join(SOURCES);
        let is_empty = fs::read_dir(&folder).is_ok_and(|mut entries| entries.next().is_none());
        folder.exists() && !folder.join(INDEX).exists() && !is_empty
    }

    /// Makes `sources/` hold the source of those in `results`, and of nobody else.
    pub fn export_sources(&self, results: &Results) -> Result<()> {
        if !records_folder(self.folder()).is_dir() || self.has_foreign_sources() {
            return Ok(());
        }
        let folder = self.folder().join(SOURCES);
        self.update_export(&folder, results).with_context(|| format!("cannot write {}", folder.display()))
    }

    fn update_export(&self, folder: &Path, results: &Results) -> Result<()> {
        let wanted = by_folder_name(results);
        let old_index: BTreeMap<String, String> = read_optional_json(&folder.join(INDEX)).unwrap_or_default();
        let mut index = BTreeMap::new();
        for (name, record) in old_index {
            let is_current = wanted.get(&name).is_some_and(|graded| record_name_of(graded) == record);
            if is_current && folder.join(&name).is_dir() {
                index.insert(name, record);
            } else if stays_inside(&name)
                && let Some(outdated) = read_record(self.folder(), &record)
            {
                remove_source_files(&outdated.files()?, &folder.join(&name));
            }
        }
        // The index is written before any source, so that an interrupted export is still known for the grader's.
        fs::create_dir_all(folder)?;
        fs::write(folder.join(INDEX), serde_json::to_vec(&index)?)?;

        for (name, graded) in wanted {
            if index.contains_key(&name) {
                continue;
            }
            let Some(submission) = stored_submission(self.folder(), graded) else { continue };
            write_source_files(&submission.files()?, &folder.join(&name))?;
            index.insert(name, record_name_of(graded));
        }
        replace_with_json(&folder.join(INDEX), &index)
    }
}

/// Each result by the name of its folder. That is the student's name, unless some system would refuse it or take it
/// for another student's.
fn by_folder_name(results: &Results) -> BTreeMap<String, &Graded> {
    let mut name_counts = BTreeMap::<String, usize>::new();
    for graded in &results.submissions {
        *name_counts.entry(graded.name.to_lowercase()).or_default() += 1;
    }
    let mut folders = BTreeMap::new();
    for graded in &results.submissions {
        let mut folder = portable_name(&graded.name);
        let is_unique = name_counts[&graded.name.to_lowercase()] == 1;
        if folder != graded.name || folder.is_empty() || !is_unique {
            folder = format!("{folder}_{}", &fingerprint([&graded.name])[..8]);
        }
        folders.insert(folder, graded);
    }
    folders
}

fn portable_name(name: &str) -> String {
    let safe: String = name
        .chars()
        .take(MAX_FOLDER_NAME_LENGTH)
        .map(|c| if c.is_alphanumeric() || " -_.,()'+@".contains(c) { c } else { '_' })
        .collect();
    safe.trim_matches(['.', ' ']).to_owned()
}

/// Whether `path` leads to somewhere below the folder that it is joined to.
fn stays_inside(path: &str) -> bool {
    !path.is_empty() && Path::new(path).components().all(|part| matches!(part, Component::Normal(_)))
}

fn write_source_files(files: &Files, folder: &Path) -> io::Result<()> {
    for (name, text) in files.source.iter().filter(|(name, _)| stays_inside(name)) {
        let path = folder.join(name);
        if path.metadata().is_ok_and(|existing| existing.len() > 0) {
            continue;
        }
        match fs::create_dir_all(path.parent().unwrap_or(folder)).and_then(|()| fs::write(&path, text)) {
            Err(error) if error.kind() == ErrorKind::StorageFull => return Err(error),
            // If this system refuses the name of one student's file, that must not stop the class.
            _ => {}
        }
    }
    Ok(())
}

/// Removes those of `files` that are still as they were written, and the folders that this leaves empty.
fn remove_source_files(files: &Files, folder: &Path) {
    for (name, text) in files.source.iter().filter(|(name, _)| stays_inside(name)) {
        let path = folder.join(name);
        if fs::read(&path).is_ok_and(|bytes| bytes == text.as_bytes()) && fs::remove_file(&path).is_ok() {
            for emptied in path.ancestors().skip(1).take_while(|above| above.starts_with(folder)) {
                let _ = fs::remove_dir(emptied);
            }
        }
    }
}
