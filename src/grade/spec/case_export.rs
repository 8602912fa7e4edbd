//! The cases as files for students. What an earlier export left of a hidden case is removed, and nothing else is.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};
use walkdir::WalkDir;

use super::bundle::{case_files, secrecy_of_file};
use super::custom::CustomExercise;
use super::exercise::Exercise;
use crate::grade::fingerprint;
use crate::grade::model::case::{FileContents, Secrecy};
use crate::grade::model::settings::Settings;
use crate::grade::sandbox::Workspace;

/// The file in which an export with `--reveal` lists the secret files that it wrote, each with its hash.
const RECORD: &str = ".answerkey-secrets";
const CASE_ENDINGS: [&str; 5] = [".in", ".ans", ".out", ".args", ".calls"];

pub struct CaseExport<'a> {
    /// The files of the cases that students may see.
    pub files: FileContents,
    pub case_count: usize,
    hidden_files: FileContents,
    /// The teacher's own files and folders of cases, which are no copies.
    originals: Vec<PathBuf>,
    settings: &'a Settings,
}

fn read_record(folder: &Path) -> BTreeMap<String, String> {
    serde_json::from_slice(&fs::read(folder.join(RECORD)).unwrap_or_default()).unwrap_or_default()
}

impl<'a> CaseExport<'a> {
    pub fn new(exercise: &Exercise, settings: &'a Settings, workspace: &Workspace) -> Result<Self> {
        let cases = exercise.cases(settings, workspace)?;
        let all_files = case_files(&cases).into_iter().chain(exercise.call_files(settings, workspace)?);
        let (files, hidden_files): (FileContents, FileContents) =
            all_files.partition(|(path, _)| settings.shows(secrecy_of_file(path)));
        // Each line of these files is one call.
        let call_files = files.iter().filter(|(path, _)| path.ends_with(".calls") && !path.contains(".files/"));
        let call_count = call_files.flat_map(|(_, bytes)| bytes).filter(|&&byte| byte == b'\n').count();
        let case_count = call_count + cases.iter().filter(|case| settings.shows(case.secrecy)).count();
        let originals = exercise.custom().map(CustomExercise::secrets).unwrap_or_default();
        let originals = originals.iter().filter_map(|path| path.canonicalize().ok()).collect();
        Ok(Self { files, case_count, hidden_files, originals, settings })
    }

    /// The files in `folder` whose names are those of hidden cases, by their paths within it.
    fn hidden_files_in(&self, folder: &Path) -> BTreeMap<String, PathBuf> {
        let mut found = BTreeMap::new();
        let Ok(folder) = folder.canonicalize() else { return found };
        for entry in WalkDir::new(&folder).into_iter().flatten().filter(|entry| entry.file_type().is_file()) {
            let Ok(within) = entry.path().strip_prefix(&folder) else { continue };
            let name = within.to_string_lossy().replace('\\', "/");
            let is_of_a_case = name.contains(".files/") || CASE_ENDINGS.iter().any(|ending| name.ends_with(ending));
            let is_original = || self.originals.iter().any(|original| entry.path().starts_with(original));
            if is_of_a_case && !self.settings.shows(secrecy_of_file(&name)) && !is_original() {
                found.insert(name, entry.into_path());
            }
        }
        found
    }

    /// Removes from `folder` the hidden files that an export is known to have written, and says how many those were.
    pub fn remove_hidden_files(&self, folder: &Path) -> Result<usize> {
        let record = read_record(folder);
        let mut removed = 0;
        for (name, path) in self.hidden_files_in(folder) {
            let bytes = fs::read(&path).with_context(|| format!("cannot read {}", path.display()))?;
            let is_a_copy = secrecy_of_file(&name) == Secrecy::Generated
                || self.hidden_files.get(&name) == Some(&bytes)
                || record.get(&name) == Some(&fingerprint([&bytes]));
            if is_a_copy {
                fs::remove_file(&path).with_context(|| format!("cannot remove {}", path.display()))?;
                removed += 1;
                // A folder that still holds something stays.
                for emptied in path.ancestors().skip(1).take(name.matches('/').count()) {
                    let _ = fs::remove_dir(emptied);
                }
            }
        }
        Ok(removed)
    }

    /// Lists the secret files that are about to be written, so that a later export can remove them.
    pub fn record_secrets(&self, folder: &Path) -> Result<()> {
        let mut record = read_record(folder);
        record.retain(|name, _| folder.join(name).exists());
        let secrets = self.files.iter().filter(|(name, _)| secrecy_of_file(name) == Secrecy::Secret);
        record.extend(secrets.map(|(name, bytes)| (name.clone(), fingerprint([bytes]))));
        let path = folder.join(RECORD);
        let written = match (record.is_empty(), path.exists()) {
            (true, false) => Ok(()),
            (true, true) => fs::remove_file(&path),
            (false, _) => fs::create_dir_all(folder).and_then(|()| fs::write(&path, serde_json::to_vec(&record)?)),
        };
        written.with_context(|| format!("cannot write {}", path.display()))
    }

    /// Refuses a `folder` with a secret case that may be the teacher's only copy, and so was not removed.
    pub fn check_no_secret_is_left(&self, folder: &Path) -> Result<()> {
        let left: Vec<String> = self.hidden_files_in(folder).into_keys().collect();
        if !left.is_empty() {
            bail!(
                "{} still holds secret files that may be your only copy: {}; move or delete them before students get the folder",
                folder.display(),
                left.join(", ")
            );
        }
        Ok(())
    }
}
