//! The run of every case, passing ones too, so that the review page can show it and a lesson about wording needs no
//! new run. The runs of one program are one compressed file, whose size is capped.

use std::collections::{BTreeMap, BTreeSet};
use std::fs::{self, File};
use std::io::{BufReader, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use flate2::Compression;
use flate2::read::GzDecoder;
use flate2::write::GzEncoder;
use serde::{Deserialize, Serialize};

use super::folder::Store;
use super::sources::record_name_of;
use crate::grade::fingerprint;
use crate::grade::judge::recorded::RecordedRun;
use crate::grade::marks::disk::replace;
use crate::grade::marks::layout::INTERNAL;
use crate::grade::model::results::{Graded, Lesson, Results};
use crate::grade::model::visible;
use crate::grade::reading::transcript::Transcript;

/// The folder, inside the internal one, which no submission may read.
const RUNS: &str = "runs";
/// The most bytes that are kept of one run, and of all the runs of one program, before they are compressed.
const MOST_BYTES_EACH: usize = 64 << 10;
const MOST_BYTES_IN_ALL: usize = 1 << 20;

/// The runs of one program.
#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub struct KeptRuns {
    /// A hash of all that the runs depend on, but for the lessons.
    pub key: Option<String>,
    pub lessons: Vec<Lesson>,
    /// What follows `grade replay` to name the program.
    pub program: Option<String>,
    /// What the sanitizers found in these runs.
    pub likely_cause: Option<String>,
    pub cases: Vec<KeptRun>,
    /// In a lab, the runs of each exercise, by its name.
    pub exercises: BTreeMap<String, KeptRuns>,
}

#[derive(Serialize, Deserialize)]
pub struct KeptRun {
    /// The name of the case.
    pub name: String,
    pub run: RecordedRun,
    /// Whether it was too long to keep whole. It can then be shown, but not judged.
    pub is_cut: bool,
}

fn stored_size(run: &RecordedRun) -> usize {
    serde_json::to_vec(run).map_or(usize::MAX, |bytes| bytes.len())
}

/// The start of `run`, in about `room` bytes.
fn start_of(mut run: RecordedRun, room: usize) -> RecordedRun {
    run.given.input = visible::cut(&run.given.input, room / 4);
    run.output.stderr = visible::cut(&run.output.stderr, room / 4);
    let printed = std::mem::take(&mut run.output.stdout);
    match &mut run.transcript {
        Some(transcript) => {
            *transcript = Transcript { tail: visible::cut(&transcript.written(), room / 2), ..Transcript::default() };
        }
        None => run.output.stdout = visible::cut(&String::from_utf8_lossy(&printed), room / 2).into(),
    }
    run
}

impl KeptRuns {
    /// Keeps the run of each named case that has one. The cases share the room equally.
    pub fn new(
        cases: impl Iterator<Item = (String, Option<RecordedRun>)>,
        program: Option<String>,
        likely_cause: Option<String>,
    ) -> Self {
        let runs: Vec<(String, RecordedRun)> = cases.filter_map(|(name, run)| Some((name, run?))).collect();
        let room = MOST_BYTES_EACH.min(MOST_BYTES_IN_ALL / runs.len().max(1));
        let mut cases = Vec::new();
        for (name, run) in runs {
            let is_cut = run.output.stdout.len() > room || stored_size(&run) > room;
            cases.push(KeptRun { name, run: if is_cut { start_of(run, room) } else { run }, is_cut });
        }
        Self { program, likely_cause, cases, ..Self::default() }
    }

    /// The same runs, with a record of what they depend on.
    pub fn made_under(self, key: Option<String>, lessons: &[Lesson]) -> Self {
        Self { key, lessons: lessons.to_vec(), ..self }
    }

    /// The run of the case called `name`. In a lab, that name starts with the exercise's.
    pub fn run(&self, name: &str) -> Option<&RecordedRun> {
        let mut exercises = self.exercises.iter();
        let in_a_lab = exercises.find_map(|(exercise, runs)| runs.run(name.strip_prefix(exercise)?.strip_prefix('/')?));
        in_a_lab.or_else(|| Some(&self.cases.iter().find(|kept| kept.name == name)?.run))
    }

    /// The run of the case called `name`, unless it was cut.
    pub fn whole_run(&self, name: &str) -> Option<&RecordedRun> {
        self.cases.iter().find(|kept| kept.name == name && !kept.is_cut).map(|kept| &kept.run)
    }
}

fn runs_folder(out_folder: &Path) -> PathBuf {
    out_folder.join(INTERNAL).join(RUNS)
}

/// The file is named for the student's source and for the file in which the program starts. Two students who hand in
/// the same work have a file each, since they may be graded at the same moment.
fn runs_path(out_folder: &Path, graded: &Graded) -> PathBuf {
    let hash = fingerprint([&record_name_of(graded), graded.about.file.as_deref().unwrap_or_default()]);
    runs_folder(out_folder).join(format!("{}.json.gz", &hash[..32]))
}

impl Store {
    /// Stores the runs behind `graded`.
    pub fn keep_runs(&self, graded: &Graded, runs: KeptRuns) -> Result<()> {
        let path = runs_path(self.folder(), graded);
        if runs.cases.is_empty() && runs.exercises.is_empty() && !path.exists() {
            return Ok(());
        }
        fs::create_dir_all(runs_folder(self.folder()))?;
        let json = serde_json::to_vec(&runs)?;
        replace(&path, |file| {
            let mut compressed = GzEncoder::new(file, Compression::fast());
            compressed.write_all(&json)?;
            Ok(compressed.try_finish()?)
        })
    }

    /// The runs behind `graded`. There are none if an earlier release graded it, or the file is damaged.
    pub fn runs_of(out_folder: &Path, graded: &Graded) -> Option<KeptRuns> {
        let file = File::open(runs_path(out_folder, graded)).ok()?;
        serde_json::from_reader(BufReader::new(GzDecoder::new(file))).ok()
    }

    /// Copies the runs of those in `results` from another `--out` folder, such as a shard's.
    pub fn take_runs(&self, other_folder: &Path, results: &Results) -> Result<()> {
        for graded in results.all_attempts() {
            let Ok(compressed) = fs::read(runs_path(other_folder, graded)) else { continue };
            fs::create_dir_all(runs_folder(self.folder()))?;
            replace(&runs_path(self.folder(), graded), |file| Ok(file.write_all(&compressed)?))?;
        }
        Ok(())
    }

    /// Removes the runs that none of `results` was made from.
    pub fn remove_outdated_runs(&self, results: &Results) -> Result<()> {
        let Ok(files) = fs::read_dir(runs_folder(self.folder())) else { return Ok(()) };
        let current: BTreeSet<PathBuf> =
            results.all_attempts().map(|graded| runs_path(self.folder(), graded)).collect();
        for path in files.flatten().map(|file| file.path()) {
            if !current.contains(&path) {
                fs::remove_file(&path).with_context(|| format!("cannot remove {}", path.display()))?;
            }
        }
        Ok(())
    }
}
