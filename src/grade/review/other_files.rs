//! Fetches a file that is not source, such as a PDF or a picture. Only the download holds it.

use std::path::Path;

use anyhow::{Context, Result, ensure};

use crate::grade::intake::{Class, Submission};
use crate::grade::marks::store::{InputPaths, stored_submission};
use crate::grade::marks::student_names::{name_without_id, stored_name};
use crate::grade::model::results::Graded;

/// The contents of the file at `path` in the work that `graded` is the result of.
pub fn read(out_folder: &Path, graded: &Graded, path: &str) -> Result<Vec<u8>> {
    let kept = stored_submission(out_folder, graded).context("its files are not kept here")?.files()?;
    let downloads = InputPaths::read(out_folder).unwrap_or_default().submissions;
    let all = downloads.iter().rev().flat_map(|download| submissions_in(download, out_folder));
    let own_files = all.filter(|submission| is_by(submission, graded)).filter_map(|own| own.files_with(true).ok());
    let mut unchanged = own_files.filter(|files| files.source == kept.source && files.others == kept.others);
    let mut files = unchanged.next().with_context(|| {
        format!("{path} is only in the download, which has moved or changed; open it there, or grade the class again")
    })?;
    let bytes = files.data.remove(path);
    let bytes = bytes
        .with_context(|| format!("{path} is too large, an archive or a built program; open it in the download"))?;
    ensure!(!bytes.is_empty(), "{path} is empty");
    Ok(bytes)
}

/// A download may be a class, or one student's work.
fn submissions_in(download: &Path, out_folder: &Path) -> Vec<Submission> {
    let mut submissions = Class::find(download, Some(out_folder)).unwrap_or_default().submissions;
    submissions.extend(Submission::at(download, Some(out_folder)).ok());
    submissions
}

fn is_by(submission: &Submission, graded: &Graded) -> bool {
    let id = graded.about.id.as_deref();
    submission.id.as_deref() == id
        && name_without_id(&stored_name(&submission.name), id) == name_without_id(&graded.name, id)
}
