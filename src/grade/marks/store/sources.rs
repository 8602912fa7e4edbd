//! Each student's source as it was graded, for the review and its regrades.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use serde::{Deserialize, Serialize};

use super::folder::Store;
use crate::grade::fingerprint;
use crate::grade::intake::{Files, Submission};
use crate::grade::marks::disk::{read_optional_json, replace};
use crate::grade::marks::layout::{INTERNAL, SOURCES};
use crate::grade::marks::student_names::{name_without_id, stored_name};
use crate::grade::model::results::{Graded, Lesson, Results};

/// A submission as it was graded.
#[derive(Serialize, Deserialize)]
struct SourceRecord {
    name: String,
    id: Option<String>,
    notes: Vec<String>,
    source: BTreeMap<String, String>,
    others: Vec<String>,
    file_notes: Vec<String>,
    data: BTreeMap<String, Vec<u8>>,
}

/// A record's file name. It holds even when a later student of the same name changes what this one is called.
fn record_name(name: &str, id: Option<&str>, hash: &str) -> String {
    format!("{}.json", &fingerprint([name_without_id(name, id), id.unwrap_or_default(), hash])[..32])
}

pub(super) fn record_name_of(graded: &Graded) -> String {
    record_name(&graded.name, graded.about.id.as_deref(), &graded.about.hash)
}

pub(super) fn records_folder(out_folder: &Path) -> PathBuf {
    out_folder.join(INTERNAL).join(SOURCES)
}

/// `submission` with what its result, `graded`, records of it.
fn with_details_of(graded: &Graded, mut submission: Submission) -> Submission {
    submission.upload.clone_from(&graded.about.upload);
    submission.arrival.clone_from(&graded.about.arrival);
    for lesson in &graded.about.lessons {
        if let Lesson::File(file) = lesson {
            submission.chosen_files.push(file.clone());
        }
    }
    submission
}

/// The one attempt behind `graded`. If its source is not kept, it needs review.
pub(super) fn stored_attempt(out_folder: &Path, graded: &Graded) -> Submission {
    let attempt = read_record(out_folder, &record_name_of(graded)).unwrap_or_else(|| {
        let reason =
            graded.about.reason.as_deref().filter(|_| graded.cases.is_empty()).unwrap_or("its source is not kept");
        Submission::unreadable(graded.name.clone(), graded.about.id.clone(), reason.to_owned())
    });
    with_details_of(graded, attempt)
}

/// The submission behind `graded`, with its earlier attempts, if the `--out` folder keeps it.
pub fn stored_submission(out_folder: &Path, graded: &Graded) -> Option<Submission> {
    let mut submission = with_details_of(graded, read_record(out_folder, &record_name_of(graded))?);
    submission.earlier =
        graded.about.earlier_attempts.iter().map(|attempt| stored_attempt(out_folder, attempt)).collect();
    Some(submission)
}

pub(super) fn read_record(out_folder: &Path, record_name: &str) -> Option<Submission> {
    let SourceRecord { name, id, notes, source, others, file_notes, data } =
        read_optional_json(&records_folder(out_folder).join(record_name))?;
    Some(Submission::kept(name, id, notes, Files { source, others, notes: file_notes, data, ..Files::default() }))
}

impl Store {
    /// Stores `files`, which are those of `submission`.
    pub fn keep_source(&self, submission: &Submission, files: &Files) -> Result<()> {
        let bytes = serde_json::to_vec(&SourceRecord {
            name: submission.name.clone(),
            id: submission.id.clone(),
            notes: submission.notes.clone(),
            source: files.source.clone(),
            others: files.others.clone(),
            file_notes: files.notes.clone(),
            data: files.data.clone(),
        })?;
        let records = records_folder(self.folder());
        let path = records.join(record_name(&stored_name(&submission.name), submission.id.as_deref(), &files.hash()));
        if fs::read(&path).is_ok_and(|stored| stored == bytes) {
            return Ok(());
        }
        fs::create_dir_all(&records).with_context(|| format!("cannot write {}", path.display()))?;
        replace(&path, |file| Ok(file.write_all(&bytes)?))
    }

    /// Copies the source of those in `results` from another `--out` folder, such as a shard's.
    pub fn take_sources(&self, other_folder: &Path, results: &Results) -> Result<()> {
        for graded in results.all_attempts() {
            if let Some(submission) = read_record(other_folder, &record_name_of(graded)) {
                self.keep_source(&submission, &submission.files()?)?;
            }
        }
        Ok(())
    }

    /// Removes the source that none of `results` was made from.
    pub fn remove_outdated_sources(&self, results: &Results) -> Result<()> {
        let Ok(records) = fs::read_dir(records_folder(self.folder())) else { return Ok(()) };
        let current: BTreeSet<String> = results.all_attempts().map(record_name_of).collect();
        for record in records.flatten() {
            if !current.contains(&*record.file_name().to_string_lossy()) {
                fs::remove_file(record.path()).with_context(|| format!("cannot remove {}", record.path().display()))?;
            }
        }
        Ok(())
    }
}
