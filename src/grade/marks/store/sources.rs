//! Each student's source, kept twice: as it was graded, for the review and its regrades, and as plain files under
//! `sources/`, for people and for copy detectors. Editing the plain files changes no mark.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::io::ErrorKind;
use std::path::{Component, Path, PathBuf};

use anyhow::{Context, Result};
use serde::{Deserialize, Serialize};

use super::{FINISHED, Store, bare_name, replace};
use crate::grade::fingerprint;
use crate::grade::intake::{Files, Submission};
use crate::grade::model::results::{Graded, Results};
use crate::grade::model::visible;

pub const SOURCES: &str = "sources";
/// Says what each folder of `sources/` holds. Without it, `sources/` is somebody else's and is left alone.
const INDEX: &str = ".answerkey";

/// A submission as it was graded.
#[derive(Serialize, Deserialize)]
struct Kept {
    name: String,
    id: Option<String>,
    notes: Vec<String>,
    source: BTreeMap<String, String>,
    others: Vec<String>,
    file_notes: Vec<String>,
    data: BTreeMap<String, Vec<u8>>,
}

/// The name of a record. It holds even when a namesake who comes later changes what a student is called.
fn record(name: &str, id: Option<&str>, hash: &str) -> String {
    format!("{}.json", &fingerprint([bare_name(name, id), id.unwrap_or_default(), hash])[..32])
}

fn record_of(graded: &Graded) -> String {
    record(&graded.name, graded.about.id.as_deref(), &graded.about.hash)
}

fn records(folder: &Path) -> PathBuf {
    folder.join(FINISHED).join(SOURCES)
}

/// The submission behind `graded`, if the `--out` folder keeps it.
pub fn kept(folder: &Path, graded: &Graded) -> Option<Submission> {
    let Kept { name, id, notes, source, others, file_notes, data } =
        serde_json::from_slice(&fs::read(records(folder).join(record_of(graded))).ok()?).ok()?;
    Some(Submission::kept(name, id, notes, Files { source, others, notes: file_notes, data, ..Files::default() }))
}

/// A folder's name for each student: the student's own, unless some system would refuse it or take it for another's.
fn folder_names(results: &Results) -> Vec<String> {
    let is_safe = |c: char| c.is_alphanumeric() || " -_.,()'+@".contains(c);
    let mut uses = BTreeMap::<String, usize>::new();
    results.submissions.iter().for_each(|graded| *uses.entry(graded.name.to_lowercase()).or_default() += 1);
    let folder = |Graded { name, .. }: &Graded| {
        let safe: String = name.chars().take(60).map(|c| if is_safe(c) { c } else { '_' }).collect();
        match safe.trim_matches(['.', ' ']) {
            safe if safe == name && !safe.is_empty() && uses[&name.to_lowercase()] == 1 => name.clone(),
            safe => format!("{safe}_{}", &fingerprint([name])[..8]),
        }
    };
    results.submissions.iter().map(folder).collect()
}

fn is_inside(path: &str) -> bool {
    !path.is_empty() && Path::new(path).components().all(|part| matches!(part, Component::Normal(_)))
}

fn lay_out(files: &Files, folder: &Path) -> std::io::Result<()> {
    for (path, text) in files.source.iter().filter(|(path, _)| is_inside(path)) {
        let path = folder.join(path);
        match fs::create_dir_all(path.parent().unwrap_or(folder)).and_then(|()| fs::write(&path, text)) {
            Err(error) if error.kind() == ErrorKind::StorageFull => return Err(error),
            // One student's name for a file that this system refuses must not stop the class.
            _ => {}
        }
    }
    Ok(())
}

impl Store {
    /// Keeps `files`, which are those of `submission`.
    pub fn keep_source(&self, submission: &Submission, files: &Files) -> Result<()> {
        let Files { source, others, notes: file_notes, data, .. } = files.clone();
        let Submission { name, id, notes, .. } = submission.clone();
        let path = records(&self.folder).join(record(&visible::line(&name, 300), id.as_deref(), &files.hash()));
        let bytes = serde_json::to_vec(&Kept { name, id, notes, source, others, file_notes, data })?;
        if fs::read(&path).is_ok_and(|stored| stored == bytes) {
            return Ok(());
        }
        fs::create_dir_all(records(&self.folder)).with_context(|| format!("cannot write {}", path.display()))?;
        replace(&path, false, |file| Ok(file.write_all(&bytes)?))
    }

    /// Keeps the source of those in `results` that another `--out` folder, such as a shard's, has kept.
    pub fn take_sources(&self, other: &Path, results: &Results) -> Result<()> {
        for submission in results.submissions.iter().filter_map(|graded| kept(other, graded)) {
            self.keep_source(&submission, &submission.files()?)?;
        }
        Ok(())
    }

    /// Whether `sources/` holds what we did not put there.
    pub fn has_foreign_sources(&self) -> bool {
        let folder = self.folder.join(SOURCES);
        folder.exists() && !folder.join(INDEX).exists() && !fs::read_dir(&folder).is_ok_and(|own| own.count() == 0)
    }

    /// Makes `sources/` hold the source of those in `results`, and of nobody else.
    pub fn export_sources(&self, results: &Results) -> Result<()> {
        let wanted: BTreeMap<String, &Graded> = folder_names(results).into_iter().zip(&results.submissions).collect();
        let current: BTreeSet<String> = wanted.values().map(|graded| record_of(graded)).collect();
        let Ok(stored) = fs::read_dir(records(&self.folder)) else { return Ok(()) };
        for entry in stored.flatten().filter(|entry| !current.contains(&*entry.file_name().to_string_lossy())) {
            fs::remove_file(entry.path()).with_context(|| format!("cannot remove {}", entry.path().display()))?;
        }
        if self.has_foreign_sources() {
            return Ok(());
        }
        let folder = self.folder.join(SOURCES);
        let export = || -> Result<()> {
            let index = fs::read(folder.join(INDEX)).ok().and_then(|bytes| serde_json::from_slice(&bytes).ok());
            let mut index: BTreeMap<String, String> = index.unwrap_or_default();
            let is_current = |name: &String, record: &String| {
                wanted.get(name).is_some_and(|graded| record_of(graded) == *record) && folder.join(name).is_dir()
            };
            let remove = |name: &String| fs::remove_dir_all(folder.join(name)).ok();
            for (name, _) in index.extract_if(.., |name, record| !is_current(name, record)) {
                Some(&name).filter(|name| is_inside(name)).and_then(remove);
            }
            fs::create_dir_all(&folder)?;
            fs::write(folder.join(INDEX), serde_json::to_vec(&index)?)?;
            for (name, graded) in &wanted {
                if let Some(submission) = (!index.contains_key(name)).then(|| kept(&self.folder, graded)).flatten() {
                    remove(name);
                    lay_out(&submission.files()?, &folder.join(name))?;
                    index.insert(name.clone(), record_of(graded));
                }
            }
            replace(&folder.join(INDEX), false, |file| Ok(serde_json::to_writer(file, &index)?))
        };
        export().with_context(|| format!("cannot write {}", folder.display()))
    }
}
