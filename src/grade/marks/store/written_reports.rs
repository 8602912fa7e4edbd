//! Which of the reports in the folder are as the grader wrote them. No other file is replaced or removed.

use std::collections::BTreeMap;
use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow};

use super::folder::Store;
use crate::grade::fingerprint;
use crate::grade::marks::disk::{read_optional_json, replace, replace_with_json};

/// The file, in the internal folder, with a hash of each report by its path within the `--out` folder.
const FILE: &str = "reports";

pub(super) fn not_the_graders(path: &Path) -> anyhow::Error {
    anyhow!("{} was not written by grade, so it is not replaced; move it away, or give another --out", path.display())
}

pub struct WrittenReports {
    folder: PathBuf,
    list: PathBuf,
    /// There are none after an interruption, or in the folder of an earlier release.
    earlier_hashes: Option<BTreeMap<String, String>>,
    new_hashes: BTreeMap<String, String>,
    /// Whether a text has the form of a report. It decides where there are no hashes.
    looks_like_a_report: fn(&str) -> bool,
}

impl Store {
    /// The reports that are in the folder now.
    pub fn written_reports(&self, looks_like_a_report: fn(&str) -> bool) -> WrittenReports {
        let list = self.internal_folder().join(FILE);
        WrittenReports {
            folder: self.folder().to_owned(),
            earlier_hashes: read_optional_json(&list),
            new_hashes: BTreeMap::new(),
            list,
            looks_like_a_report,
        }
    }
}

impl WrittenReports {
    fn is_as_written(&self, name: &str, bytes: &[u8]) -> bool {
        match &self.earlier_hashes {
            Some(hashes) => hashes.get(name) == Some(&fingerprint([bytes])),
            None => (self.looks_like_a_report)(&String::from_utf8_lossy(bytes)),
        }
    }

    /// Refuses to go on if there is a file called `name` that someone else has written or changed.
    pub fn check_may_replace(&self, name: &str) -> Result<()> {
        let path = self.folder.join(name);
        if !path.exists() {
            return Ok(());
        }
        let bytes = fs::read(&path).with_context(|| format!("cannot read {}", path.display()))?;
        if bytes.is_empty() || self.is_as_written(name, &bytes) {
            Ok(())
        } else if self.earlier_hashes.as_ref().is_some_and(|hashes| hashes.contains_key(name)) {
            let advice = "move it away, and then grade or mark again. Your marks and decisions are kept";
            Err(anyhow!("{} was changed after grade wrote it, so no report is replaced; {advice}", path.display()))
        } else {
            Err(not_the_graders(&path))
        }
    }

    /// Writes the report called `name`, which has passed [`Self::check_may_replace`].
    pub fn write(&mut self, name: &str, write: impl FnOnce(&mut dyn Write) -> Result<()>) -> Result<()> {
        // From here until the new list is written, the old one would disown the new reports.
        if self.new_hashes.is_empty() && self.list.exists() {
            fs::remove_file(&self.list).with_context(|| format!("cannot remove {}", self.list.display()))?;
        }
        let mut bytes = Vec::new();
        write(&mut bytes)?;
        replace(&self.folder.join(name), |file| Ok(file.write_all(&bytes)?))?;
        self.new_hashes.insert(name.to_owned(), fingerprint([bytes]));
        Ok(())
    }

    /// Removes the reports in `subfolder` that were not written again, and stores the list of those that were.
    pub fn finish(self, subfolder: &str) -> Result<()> {
        for entry in fs::read_dir(self.folder.join(subfolder))?.flatten() {
            let name = format!("{subfolder}/{}", entry.file_name().display());
            if !self.new_hashes.contains_key(&name)
                && fs::read(entry.path()).is_ok_and(|bytes| self.is_as_written(&name, &bytes))
            {
                fs::remove_file(entry.path()).with_context(|| format!("cannot remove {}", entry.path().display()))?;
            }
        }
        replace_with_json(&self.list, &self.new_hashes)
    }
}
