//! One student's work, as it was handed in.

use std::collections::BTreeMap;
use std::path::Path;

use anyhow::{Context, Result};

use super::archive::{self, Entry, Origin, list_folder};
use super::loading::{self, Wanted};
use super::{download_names, uploads};
use crate::grade::model::problem::Problem;
use crate::grade::model::results::{Arrival, ChosenFile, CourseSite, Upload};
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
    /// The file that a teacher has chosen as the program. A lab may have one for each exercise.
    pub chosen_files: Vec<ChosenFile>,
    /// Whether the course site marks it late.
    pub is_late: bool,
    /// What the course site's download calls it.
    pub upload: Option<Upload>,
    /// When it came, once that has been set against a deadline.
    pub arrival: Option<Arrival>,
    /// The student's attempts before this one, the oldest first.
    pub earlier: Vec<Submission>,
    /// Its files, if they were read in an earlier run.
    pub(super) kept: Option<Files>,
    /// Why its files are not read, such as that it cannot be told whose they are.
    pub(super) doubt: Option<String>,
    /// Its files as they were handed in, not yet read.
    pub entries: Vec<Entry>,
    /// Canvas's number for each file, by the file's name.
    pub(super) uploads: BTreeMap<String, u64>,
}

impl Submission {
    /// The submission that a source file, a folder or a zip is, leaving out what lies under `skip`.
    pub fn at(path: &Path, skip: Option<&Path>) -> Result<Self> {
        let real_path = dunce::canonicalize(path).with_context(|| format!("cannot read {}", path.display()))?;
        let raw_name = path.file_name().or(real_path.file_name()).unwrap_or_default();
        let file_name = archive::decode_names(&[raw_name.as_encoded_bytes()]).concat();
        let owner = download_names::from_site(&file_name, real_path.is_dir());

        let mut submission = Self::default();
        if real_path.is_dir() {
            submission.name.clone_from(&file_name);
            submission.entries =
                list_folder(&real_path, skip).with_context(|| format!("cannot read {}", path.display()))?;
        } else {
            submission.name = download_names::stem(&file_name).to_owned();
            let original_name = match &owner {
                Some(owner) if !owner.original.is_empty() => owner.original.clone(),
                _ => file_name.clone(),
            };
            submission.entries = vec![Entry { path: vec![original_name], origin: Origin::Disk(real_path) }];
        }
        if let Some(owner) = owner {
            submission.upload = owner.upload_called(&file_name);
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

    /// The submission whose files cannot be read, for this `reason`.
    pub fn unreadable(name: String, id: Option<String>, reason: String) -> Self {
        Self { name, id, doubt: Some(reason), ..Self::default() }
    }

    /// Leaves out the file at the canonical `path`, such as the assignment's own zip.
    pub fn leave_out_file(&mut self, path: &Path) {
        self.entries.retain(|entry| !matches!(&entry.origin, Origin::Disk(file) if file == path));
    }

    pub fn is_from(&self, site: CourseSite) -> bool {
        self.upload.as_ref().is_some_and(|upload| upload.site == site)
    }

    /// When it was handed in, if its site says so.
    pub fn time(&self) -> Option<&str> {
        self.upload.as_ref()?.time.as_deref()
    }

    /// Reads its files.
    pub fn files(&self) -> Result<Files, Problem> {
        self.files_with(Wanted::default())
    }

    /// The same, with whatever else is `wanted`.
    pub fn files_with(&self, wanted: Wanted) -> Result<Files, Problem> {
        if let Some(doubt) = &self.doubt {
            return Err(Problem::Review(doubt.clone()));
        }
        let mut files = match &self.kept {
            Some(files) => files.clone(),
            None => loading::load(&self.entries, wanted)?,
        };
        files.entry = self.chosen_files.iter().find(|file| file.exercise.is_none()).map(|file| file.path.clone());
        uploads::restore_names(&mut files, &self.uploads);
        Ok(files)
    }
}
