//! The folder's `results.json`: reading it, writing it, mending it, and adding a new run to it.

use std::collections::BTreeSet;
use std::fs::File;
use std::io::{self, BufReader};
use std::path::Path;

use anyhow::{Result, anyhow, bail};
use serde::Deserialize;

use super::folder::Store;
use super::input_paths::InputPaths;
use super::written_reports::not_the_graders;
use crate::grade::marks::disk::{replace, replace_durably, write_json};
use crate::grade::marks::lateness;
use crate::grade::marks::layout::{INTERNAL, JOURNAL, RESULTS};
use crate::grade::marks::student_names::TakenNames;
use crate::grade::marks::teacher_marks::Marks;
use crate::grade::model::results::{Results, Run, VERSION};

/// Earlier releases stored this note where a result is now flagged as outdated.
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

fn has_content(path: &Path) -> bool {
    path.metadata().is_ok_and(|file| file.len() > 0)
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

    /// Refuses a folder whose results or marks cannot be added to, because they are a later version's or not the
    /// grader's at all.
    pub fn check_can_be_added_to(&self) -> Result<()> {
        let (_, journal) = Marks::read_with_journal(self.folder())?;
        let path = self.folder().join(RESULTS);
        let is_in_use = self.internal_folder().join(RESULTS).exists() || InputPaths::read(self.folder()).is_some();
        match read_header(&path) {
            // Reading the file gives the error that names both versions.
            Some(header) if header.version != VERSION => Results::read(self.folder()).map(drop),
            Some(_) => Ok(()),
            None if is_in_use => Ok(()),
            None if has_content(&path) => Err(not_the_graders(&path)),
            None if journal.steps.is_empty() && has_content(&self.folder().join(JOURNAL)) => {
                Err(not_the_graders(&self.folder().join(JOURNAL)))
            }
            None => Ok(()),
        }
    }

    /// Refuses a folder that holds the results of another assignment than the one of this `name` and these `paths`.
    pub fn check_is_for(&self, name: &str, paths: Option<&InputPaths>) -> Result<()> {
        let header = read_header(&self.folder().join(RESULTS));
        let Some(header) = header.or_else(|| read_header(&self.internal_folder().join(RESULTS))) else { return Ok(()) };
        let has_same_name = header.assignment == name;
        let earlier = InputPaths::read(self.folder());
        let is_same = match (paths, &earlier) {
            (Some(paths), Some(earlier)) => paths.is_same_assignment(earlier, has_same_name),
            _ => has_same_name,
        };
        if is_same {
            return Ok(());
        }
        let place = earlier.and_then(|paths| paths.assignment).map(|folder| format!(" in {}", folder.display()));
        bail!(
            "{} holds the results of {}{}, which is another assignment; give this one another --out, or add --same-assignment if it is the same",
            self.folder().display(),
            header.assignment,
            place.unwrap_or_default()
        )
    }

    /// How the stored results were made, if there are any.
    pub fn earlier_run(&self) -> Option<Run> {
        let read = |folder: &Path| serde_json::from_slice(&std::fs::read(folder.join(RESULTS)).ok()?).ok();
        read(self.folder()).or_else(|| read(&self.internal_folder()))
    }

    /// What was stored before. A damaged file is replaced by its backup, or else by the cached results, which are
    /// then taken to come from a run like `current_run`.
    pub(super) fn earlier_results(&self, current_run: &Run) -> Option<Results> {
        if !self.folder().join(RESULTS).exists() && !self.internal_folder().join(RESULTS).exists() {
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
    /// name with a stored one are renamed. A stored result that came from other cases or settings is flagged.
    pub fn with_earlier(&self, new: &mut Results) -> Results {
        let Some(mut earlier) = self.earlier_results(&new.run) else { return new.clone() };
        earlier.submissions.retain(|graded| !graded.is_absent());
        TakenNames::of(&earlier.submissions).rename(&mut new.submissions);

        lateness::keep_settled_dates(&earlier.submissions, &mut new.submissions);

        let new_names: BTreeSet<&str> = new.submissions.iter().map(|graded| graded.name.as_str()).collect();
        earlier.submissions.retain(|graded| !new_names.contains(graded.name.as_str()));
        if earlier.submissions.is_empty() {
            return new.clone();
        }
        let has_changed = !earlier.run.asks_the_same_as(&new.run);
        for graded in &mut earlier.submissions {
            let had_the_note = graded.about.notes.extract_if(.., |note| note == OUTDATED_NOTE).count() > 0;
            graded.about.is_outdated |= has_changed || had_the_note;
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
