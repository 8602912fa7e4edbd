//! One student's work, as it was handed in.

use std::collections::BTreeMap;
use std::path::Path;

use anyhow::{Context, Result};

use super::archive::{self, Entry, Origin, list_folder};
use super::{download_names, loading, uploads};
use crate::grade::model::problem::Problem;
use crate::grade::syntax::Files;

/// What one student handed in.
#[derive(Clone, Debug, Default)]
pub struct Submission {
    /// The student's name, which no other submission of the class has.
    pub name: String,
    /// The course site's number for the student.
    pub id: Option<String>,
    /// What the teacher should know of how it was found.
    pub notes: Vec<String>,
    /// The file that a teacher has chosen as the program.
    pub entry: Option<String>,
    /// Whether the course site marks it late.
    pub is_late: bool,
    /// Whether it came from Canvas, which flags all late work.
    pub is_from_canvas: bool,
    /// Whether it has the name that Moodle gives a student's files.
    pub is_from_moodle: bool,
    /// Its files, if they were read in an earlier run.
    pub(super) kept: Option<Files>,
    /// Why it cannot be told whose it is.
    pub(super) doubt: Option<String>,
    /// Its files as they were handed in, not yet read.
    pub entries: Vec<Entry>,
    /// Canvas's number for each file, by the file's name.
    pub(super) uploads: BTreeMap<String, u64>,
}

impl Submission {
    /// The submission that a source file, a folder or a zip is, leaving out what lies under `skip`.
    pub fn at(path: &Path, skip: Option<&Path>) -> Result<Self> {
        let real_path = path.canonicalize().with_context(|| format!("cannot read {}", path.display()))?;
        let raw_name = path.file_name().or(real_path.file_name()).unwrap_or_default();
        let file_name = archive::decode_names(&[raw_name.as_encoded_bytes()]).concat();
        let owner = download_names::from_site(&file_name, real_path.is_dir());

        let mut submission = Self::default();
        if real_path.is_dir() {
            submission.name = file_name;
            submission.entries =
                list_folder(&real_path, skip).with_context(|| format!("cannot read {}", path.display()))?;
        } else {
            submission.name = download_names::stem(&file_name).to_owned();
            let original_name = match &owner {
                Some(owner) if !owner.original.is_empty() => owner.original.clone(),
                _ => file_name,
            };
            submission.entries = vec![Entry { path: vec![original_name], origin: Origin::Disk(real_path) }];
        }
        if let Some(owner) = owner {
            submission.is_from_canvas = owner.is_canvas_upload();
            submission.is_late = owner.is_canvas_upload() && owner.late;
            submission.name = owner.name;
            submission.id = owner.id;
        }
        Ok(submission)
    }

    /// The submission whose `files` an earlier run has read.
    pub fn kept(name: String, id: Option<String>, notes: Vec<String>, files: Files) -> Self {
        Self { name, id, notes, kept: Some(files), ..Self::default() }
    }

    /// Reads its files.
    pub fn files(&self) -> Result<Files, Problem> {
        self.files_with(false)
    }

    /// The same, and with `keeps_data` the contents of those that are not source.
    pub fn files_with(&self, keeps_data: bool) -> Result<Files, Problem> {
        if let Some(doubt) = &self.doubt {
            return Err(Problem::Review(doubt.clone()));
        }
        let mut files = match &self.kept {
            Some(files) => files.clone(),
            None => loading::load(&self.entries, keeps_data)?,
        };
        files.entry.clone_from(&self.entry);
        uploads::restore_names(&mut files, &self.uploads);
        Ok(files)
    }
}
