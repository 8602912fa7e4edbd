//! The folder's `results.json`: reading it, writing it, mending it, and adding a new run to it.

use std::collections::BTreeSet;
use std::fs::File;
use std::io::{self, BufReader};
use std::path::Path;

use anyhow::{Result, anyhow, bail};
use serde::Deserialize;

use super::folder::Store;
use crate::grade::marks::disk::{replace, replace_durably, write_json};
use crate::grade::marks::layout::{INTERNAL, JOURNAL, RESULTS};
use crate::grade::marks::student_names::TakenNames;
use crate::grade::marks::teacher_marks::Marks;
use crate::grade::model::results::{Results, Run, VERSION};

const OUTDATED_NOTE: &str = "it was graded earlier, with other settings or cases; grade it again";

/// The fields that tell what a results file is for.
#[derive(Deserialize)]
struct Header {
    version: u64,
    assignment: String,
}

fn read_header(path: &Path) -> Option<Header> {
    serde_json::from_reader(BufReader::new(File::open(path).ok()?)).ok()
}

impl Store {
    /// The results at `path`, with the decisions that were made since they were written.
    pub fn read_current(path: &Path) -> Result<Results> {
        let mut results = Self::read_results(path)?;
        if let Some(folder) = Self::folder_at(path)
            && folder.join(JOURNAL).exists()
        {
            let mut marks = Marks::read(folder)?;
            marks.adopt(&results);
            marks.apply(&mut results);
        }
        Ok(results)
    }

    /// Reads results as [`Results::read`] does, and says how to mend those of an `--out` folder if they are damaged.
    pub fn read_results(path: &Path) -> Result<Results> {
        const HOW_TO_MEND: &str = "it is damaged, and a rerun mends it: run the same `grade class` or `grade run` \
            again with this --out. Your own marks are kept";
        let is_in_out_folder = Self::folder_at(path).is_some_and(|folder| folder.join(INTERNAL).is_dir());
        match Results::read(path) {
            Err(error) if is_in_out_folder && error.is::<serde_json::Error>() => {
                Err(anyhow!("{error:#}; {HOW_TO_MEND}"))
            }
            read => read,
        }
    }

    /// Stores `results`, and a second copy from which a damaged file is mended.
    pub fn write_results(&self, results: &Results) -> Result<()> {
        let path = self.folder().join(RESULTS);
        replace_durably(&path, |file| write_json(results, file))?;
        replace(&self.internal_folder().join(RESULTS), |backup| {
            io::copy(&mut File::open(&path)?, backup)?;
            Ok(())
        })
    }

    /// Refuses a folder that holds another assignment's results, or a later version's.
    pub fn check_is_for(&self, assignment: &str) -> Result<()> {
        Marks::read(self.folder())?;
        let path = self.folder().join(RESULTS);
        if !path.exists() {
            return Ok(());
        }
        let header = read_header(&path).or_else(|| read_header(&self.internal_folder().join(RESULTS)));
        let Some(header) = header else { return Ok(()) };
        if header.version != VERSION {
            // Reading the file gives the error that names both versions.
            return Results::read(self.folder()).map(drop);
        }
        if header.assignment != assignment {
            let folder = self.folder().display();
            bail!("{folder} holds the results of {}; give {assignment} another --out", header.assignment);
        }
        Ok(())
    }

    /// What was stored before. A damaged file is replaced by its backup, or else by the cached results, which are
    /// then taken to come from a run like `current_run`.
    pub(super) fn earlier_results(&self, current_run: &Run) -> Option<Results> {
        if !self.folder().join(RESULTS).exists() {
            return None;
        }
        match Results::read(self.folder()).or_else(|_| Results::read(&self.internal_folder())) {
            Ok(results) => Some(results),
            Err(_) => {
                Some(Results { submissions: self.all_cached_results(), run: current_run.clone(), ..Results::default() })
            }
        }
    }

    /// The `new` results, together with everyone else whose result is stored here. Students in `new` who share a
    /// name with a stored one are renamed.
    pub fn with_earlier(&self, new: &mut Results) -> Results {
        let Some(mut earlier) = self.earlier_results(&new.run) else { return new.clone() };
        earlier.submissions.retain(|graded| !graded.is_absent());
        TakenNames::of(&earlier.submissions).rename(&mut new.submissions);

        let new_names: BTreeSet<&str> = new.submissions.iter().map(|graded| graded.name.as_str()).collect();
        earlier.submissions.retain(|graded| !new_names.contains(graded.name.as_str()));
        if earlier.submissions.is_empty() {
            return new.clone();
        }
        if !earlier.run.is_like(&new.run) {
            for graded in &mut earlier.submissions {
                if !graded.about.notes.iter().any(|note| note == OUTDATED_NOTE) {
                    graded.about.notes.insert(0, OUTDATED_NOTE.to_owned());
                }
            }
        }

        let mut all = new.clone();
        all.submissions.extend(earlier.submissions);
        all.submissions.sort_by(|a, b| a.name.cmp(&b.name));
        all.run.class = true;
        if !is_same_shard(&earlier.run, &new.run) {
            all.run.shard = None;
        }
        all.run.toolchains = earlier.run.toolchains;
        all.run.toolchains.extend(new.run.toolchains.clone());
        all
    }
}

fn is_same_shard(one: &Run, other: &Run) -> bool {
    match (&one.shard, &other.shard) {
        (Some(one), Some(other)) => one.index == other.index && one.count == other.count,
        _ => false,
    }
}
