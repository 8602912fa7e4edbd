//! Fetches a file that is not source, such as a PDF or a picture. Only the download holds it.

use std::path::Path;

use anyhow::{Context, Result, ensure};

use crate::grade::intake::{Class, ClassOptions, Submission, Wanted};
use crate::grade::marks::store::{InputPaths, stored_submission};
use crate::grade::marks::student_names::{name_without_id, stored_name};
use crate::grade::model::results::{CourseSite, Graded};

/// The contents of the file at `path` in the work that `graded` is the result of.
pub fn read(out_folder: &Path, graded: &Graded, path: &str) -> Result<Vec<u8>> {
    let kept = stored_submission(out_folder, graded).context("its files are not kept here")?.files()?;
    let downloads = InputPaths::read(out_folder).unwrap_or_default().submissions;
    let all = downloads.iter().rev().flat_map(|download| submissions_in(download, out_folder, graded));
    let wanted = Wanted { data: true, every_program: graded.is_lab() };
    let own_files = all.filter(|submission| is_by(submission, graded)).filter_map(|own| own.files_with(wanted).ok());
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
fn submissions_in(download: &Path, out_folder: &Path, graded: &Graded) -> Vec<Submission> {
    let skip = Some(out_folder);
    let from_teams = graded.about.upload.as_ref().filter(|upload| upload.site == CourseSite::Teams);
    let title = from_teams.and_then(|upload| upload.name.split('/').next());
    let options = ClassOptions { skip, title, keeps_names: title.is_none(), ..ClassOptions::default() };
    let mut submissions = Class::find(download, &options).unwrap_or_default().submissions;
    submissions.extend(Submission::of_one_student(download, skip).ok());
    submissions
}

fn is_by(submission: &Submission, graded: &Graded) -> bool {
    let id = graded.about.id.as_deref();
    submission.id.as_deref() == id
        && name_without_id(&stored_name(&submission.name), id) == name_without_id(&graded.name, id)
}
