//! Puts the students' copy in a folder. What an earlier export left there is removed, and nothing else is.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};
use walkdir::WalkDir;

use super::assignment::Assignment;
use super::bundle::{case_files, secrecy_of_file};
use super::config::{Config, FILE};
use super::custom::CustomExercise;
use super::exercise::Exercise;
use crate::grade::fingerprint;
use crate::grade::model::case::{FileContents, Secrecy};
use crate::grade::model::settings::Settings;
use crate::grade::sandbox::Workspace;

/// The file in which an export lists the files that it wrote, each with its hash.
const RECORD: &str = ".answerkey-export";
const CASE_ENDINGS: [&str; 5] = [".in", ".ans", ".out", ".args", ".calls"];

/// Whether `path` has the name of a case's file.
fn is_of_a_case(path: &str) -> bool {
    path.contains(".files/") || CASE_ENDINGS.iter().any(|ending| path.ends_with(ending))
}

/// Whether `folder` is a teacher's own assignment, or its folder of cases.
pub fn is_teachers_folder(folder: &Path, assignment: &Assignment) -> bool {
    let is_an_original = |folder: &Path| {
        let is_being_exported = dunce::canonicalize(folder).is_ok_and(|folder| Some(folder) == assignment.folder);
        is_being_exported
            || folder.join(FILE).exists() && !Config::read(folder).is_ok_and(|config| config.is_students_copy())
    };
    let mut folders_of_cases = folder.ancestors().filter(|folder| folder.ends_with("cases"));
    is_an_original(folder)
        || folders_of_cases.any(|cases| is_an_original(&Path::new(".").join(cases).with_file_name("")))
}

impl Exercise {
    /// The files of all its cases and calls, with their answers.
    pub fn answered_case_files(&self, settings: &Settings, workspace: &Workspace) -> Result<FileContents> {
        let mut files = case_files(&self.cases(settings, workspace)?);
        files.extend(self.call_files(settings, workspace)?);
        Ok(files)
    }
}

/// The folder of an export, and what earlier exports wrote in it.
pub struct ExportFolder {
    folder: PathBuf,
    record: BTreeMap<String, String>,
}

impl ExportFolder {
    pub fn open(folder: PathBuf) -> Self {
        let record = serde_json::from_slice(&fs::read(folder.join(RECORD)).unwrap_or_default()).unwrap_or_default();
        Self { folder, record }
    }

    fn is_as_written(&self, name: &str) -> bool {
        fs::read(self.folder.join(name)).is_ok_and(|bytes| self.record.get(name) == Some(&fingerprint([bytes])))
    }

    /// Refuses to replace a file with something else, unless it is a case or an export wrote it.
    pub fn check_may_write(&self, files: &FileContents) -> Result<()> {
        for (name, bytes) in files.iter().filter(|(name, _)| !is_of_a_case(name)) {
            let path = self.folder.join(name);
            if fs::read(&path).is_ok_and(|old| old != *bytes) && !self.is_as_written(name) {
                bail!(
                    "{} was not written by grade, so nothing is written; move it, or give another --out",
                    path.display()
                );
            }
        }
        Ok(())
    }

    fn remove(&self, name: &str) -> Result<()> {
        let path = self.folder.join(name);
        fs::remove_file(&path).with_context(|| format!("cannot remove {}", path.display()))?;
        // A folder that still holds something stays.
        for emptied in path.ancestors().skip(1).take(name.matches('/').count()) {
            let _ = fs::remove_dir(emptied);
        }
        Ok(())
    }

    /// Removes what earlier exports wrote and is not among `files`, and lists those. Returns how many it removed.
    pub fn replace_record(&self, files: &FileContents) -> Result<usize> {
        let is_inside = |name: &str| Path::new(name).is_relative() && !name.contains("..");
        let mut removed = 0;
        for name in self.record.keys().filter(|name| !files.contains_key(*name) && is_inside(name)) {
            if self.is_as_written(name) {
                self.remove(name)?;
                removed += 1;
            }
        }
        let record: BTreeMap<_, _> = files.iter().map(|(name, bytes)| (name, fingerprint([bytes]))).collect();
        let path = self.folder.join(RECORD);
        let written = fs::create_dir_all(&self.folder).and_then(|()| fs::write(&path, serde_json::to_vec(&record)?));
        written.with_context(|| format!("cannot write {}", path.display()))?;
        Ok(removed)
    }

    /// The files whose names are those of cases that `settings` hide. The teacher's own files are no copies.
    fn hidden_files(&self, exercise: &Exercise, settings: &Settings) -> Vec<String> {
        let originals = exercise.custom().map(CustomExercise::secrets).unwrap_or_default();
        let originals: Vec<PathBuf> = originals.iter().filter_map(|path| dunce::canonicalize(path).ok()).collect();
        let Ok(folder) = dunce::canonicalize(&self.folder) else { return Vec::new() };
        let mut found = Vec::new();
        for entry in WalkDir::new(&folder).into_iter().flatten().filter(|entry| entry.file_type().is_file()) {
            let Ok(within) = entry.path().strip_prefix(&folder) else { continue };
            let name = within.to_string_lossy().replace('\\', "/");
            let is_original = originals.iter().any(|original| entry.path().starts_with(original));
            if is_of_a_case(&name) && !settings.shows(secrecy_of_file(&name)) && !is_original {
                found.push(name);
            }
        }
        found
    }

    /// Removes the copies of hidden cases that no record lists, and returns how many files those were.
    pub fn remove_hidden_files(
        &self,
        exercise: &Exercise,
        settings: &Settings,
        workspace: &Workspace,
    ) -> Result<usize> {
        let hidden = self.hidden_files(exercise, settings);
        if hidden.is_empty() {
            return Ok(0);
        }
        let originals = exercise.answered_case_files(settings, workspace).unwrap_or_default();
        let mut removed = 0;
        for name in hidden {
            let bytes = fs::read(self.folder.join(&name)).ok();
            if secrecy_of_file(&name) == Secrecy::Generated || bytes.is_some() && originals.get(&name) == bytes.as_ref()
            {
                self.remove(&name)?;
                removed += 1;
            }
        }
        Ok(removed)
    }

    /// Refuses a folder with a secret case that may be the teacher's only copy, and so was not removed.
    pub fn check_no_secret_is_left(&self, exercise: &Exercise, settings: &Settings) -> Result<()> {
        let left = self.hidden_files(exercise, settings);
        if !left.is_empty() {
            bail!(
                "{} still holds secret files that may be your only copy: {}; move or delete them before students get the folder",
                self.folder.display(),
                left.join(", ")
            );
        }
        Ok(())
    }
}
