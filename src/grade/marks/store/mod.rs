//! The `--out` folder. Every file is replaced whole or not at all, so a run can be stopped at any moment.

mod disk;
pub mod namesakes;
mod origin;
mod sources;

use std::collections::BTreeSet;
use std::fs::{self, File};
use std::io::Write;
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, Result, anyhow, bail};
use serde::{Deserialize, Serialize};

pub use self::disk::{lock_within, replace};
use self::namesakes::{Namesakes, bare_name};
pub use self::origin::Origin;
pub use self::sources::{SOURCES, kept};
use super::{JOURNAL, MARKS, Marks};
use crate::grade::fingerprint;
use crate::grade::intake::Submission;
use crate::grade::model::results::{self, Graded, Results};
use crate::grade::model::visible;

const FINISHED: &str = ".finished";
pub const STUDENTS: &str = "students";
/// How long a run waits for the folder. A mark is stored within this, and a class is seldom graded in it.
const BRIEF_WAIT: Duration = Duration::from_secs(5);
/// How long a mark waits for its turn, which may come only after a whole class.
const LONG_WAIT: Duration = Duration::from_secs(600);

/// An `--out` folder, held against other runs.
pub struct Store {
    folder: PathBuf,
    _lock: File,
}

/// What no submission may read in an `--out` folder, even if that is also the current one.
pub fn secrets_in(folder: &Path) -> Vec<PathBuf> {
    let names = ["", results::FILE, MARKS, JOURNAL, FINISHED, STUDENTS, SOURCES, "report.html"];
    names.map(|name| folder.join(name)).to_vec()
}

impl Store {
    /// Makes or opens `folder`.
    pub fn open(folder: &Path) -> Result<Self> {
        Self::open_within(folder, BRIEF_WAIT)?.with_context(|| {
            format!(
                "another grade is using {}; give each shard a folder of its own, and merge them with `grade report`",
                folder.display()
            )
        })
    }

    /// Opens `folder` once whoever is using it has finished. `waiting` is called if that takes a while.
    pub fn open_in_turn(folder: &Path, waiting: impl FnOnce()) -> Result<Self> {
        if let Some(store) = Self::open_within(folder, BRIEF_WAIT)? {
            return Ok(store);
        }
        waiting();
        Self::open_within(folder, LONG_WAIT)?
            .with_context(|| format!("another grade is still using {}; try again when it has ended", folder.display()))
    }

    fn open_within(folder: &Path, patience: Duration) -> Result<Option<Self>> {
        let Some(lock) = lock_within(folder, "lock", patience)? else { return Ok(None) };
        Ok(Some(Self { folder: folder.canonicalize()?, _lock: lock }))
    }

    /// The `--out` folder that `path` is, or whose results it is.
    pub fn folder_at(path: &Path) -> Option<&Path> {
        if path.is_dir() { Some(path) } else { path.parent().filter(|_| path.ends_with(results::FILE)) }
    }

    /// The results at `path`, with the decisions that were made since they were written.
    pub fn read_current(path: &Path) -> Result<Results> {
        let mut results = Self::read_results(path)?;
        if let Some(folder) = Self::folder_at(path).filter(|folder| folder.join(JOURNAL).exists()) {
            let mut marks = Marks::read(folder)?;
            marks.adopt(&results);
            marks.apply(&mut results);
        }
        Ok(results)
    }

    /// Reads results as [`Results::read`] does, and says how to mend those of an `--out` folder if they are damaged.
    pub fn read_results(path: &Path) -> Result<Results> {
        let is_stored = Self::folder_at(path).is_some_and(|folder| folder.join(FINISHED).is_dir());
        Results::read(path).map_err(|error| {
            if is_stored && error.is::<serde_json::Error>() {
                anyhow!("{error:#}; it is damaged, and a rerun mends it: run the same `grade class` or `grade run` again with this --out. Your own marks are kept")
            } else {
                error
            }
        })
    }

    /// Keeps a second copy of the results that were just stored, from which a damaged file is mended.
    pub fn back_up(&self) -> Result<()> {
        let copy = |file: &mut dyn Write| {
            Ok(std::io::copy(&mut File::open(self.folder.join(results::FILE))?, file).map(drop)?)
        };
        replace(&self.folder.join(FINISHED).join(results::FILE), false, copy)
    }

    /// Where it is.
    pub fn folder(&self) -> &Path {
        &self.folder
    }

    /// What no submission may read, even if the folder is also the current one.
    pub fn secrets(&self) -> Vec<PathBuf> {
        secrets_in(&self.folder)
    }

    /// Refuses a folder that holds another assignment's results, or a later version's.
    pub fn check_is_for(&self, assignment: &str) -> Result<()> {
        #[derive(Deserialize)]
        struct Head {
            version: u64,
            assignment: String,
        }
        Marks::read(&self.folder)?;
        let head =
            |path: PathBuf| serde_json::from_reader::<_, Head>(std::io::BufReader::new(File::open(path).ok()?)).ok();
        let stored = self.folder.join(results::FILE);
        let backup = stored.exists().then(|| self.folder.join(FINISHED).join(results::FILE));
        match head(stored).or_else(|| head(backup?)) {
            Some(head) if head.version != results::VERSION => Results::read(&self.folder).map(drop),
            Some(head) if head.assignment != assignment => bail!(
                "{} holds the results of {}; give {assignment} another --out",
                self.folder.display(),
                head.assignment
            ),
            _ => Ok(()),
        }
    }

    fn finished_path(&self, name: &str) -> PathBuf {
        self.folder.join(FINISHED).join(format!("{}.json", &fingerprint([name])[..32]))
    }

    /// The result for `name`, if it was stored under the same `key`.
    pub fn finished(&self, name: &str, key: &str) -> Option<Graded> {
        let (stored, graded): (String, Graded) =
            serde_json::from_slice(&fs::read(self.finished_path(name)).ok()?).ok()?;
        (stored == key).then_some(graded)
    }

    /// Stores one result. `key` must change whenever the result could.
    pub fn finish(&self, key: &str, graded: &Graded) -> Result<()> {
        replace(&self.finished_path(&graded.name), false, |file| Ok(serde_json::to_writer(file, &(key, graded))?))
    }

    /// Stores the teacher's marks.
    pub fn save_marks(&self, marks: &Marks) -> Result<()> {
        replace(&self.folder.join(MARKS), true, |file| write_json(marks, file))
    }

    /// Takes over the lessons of another `--out` folder, such as a shard's, on what none here is about.
    pub fn take_lessons(&self, other: &Path) -> Result<()> {
        let (mut marks, brought) = (Marks::read(&self.folder)?, Marks::read(other)?.lessons);
        let known = marks.lessons.clone();
        marks
            .lessons
            .extend(brought.into_iter().filter(|own| known.iter().all(|known| known.subject() != own.subject())));
        if marks.lessons.len() > known.len() { self.save_marks(&marks) } else { Ok(()) }
    }

    /// What was stored before `now`. A damaged file is made again from its copy, or else from the single results.
    fn earlier(&self, now: &Results) -> Option<Results> {
        self.folder.join(results::FILE).exists().then(|| {
            let stored = Results::read(&self.folder).or_else(|_| Results::read(&self.folder.join(FINISHED)));
            stored.unwrap_or_else(|_| Results {
                submissions: self.all_finished(),
                run: now.run.clone(),
                ..Results::default()
            })
        })
    }

    /// `results`, and with them everyone else whose result is stored here. It also says how many those are.
    pub fn with_earlier(&self, results: &mut Results) -> (Results, usize) {
        const OUTDATED: &str = "it was graded earlier, with other settings or cases; grade it again";
        let Some(mut earlier) = self.earlier(results) else { return (results.clone(), 0) };
        earlier.submissions.retain(|graded| !graded.is_absent());
        Namesakes::among(&earlier.submissions).settle(&mut results.submissions);
        let (mut all, is_alike) = (results.clone(), earlier.run.is_like(&results.run));
        let names: BTreeSet<&str> = results.submissions.iter().map(|graded| graded.name.as_str()).collect();
        for mut graded in earlier.submissions.into_iter().filter(|graded| !names.contains(graded.name.as_str())) {
            if !is_alike && !graded.about.notes.iter().any(|note| note == OUTDATED) {
                graded.about.notes.insert(0, OUTDATED.to_owned());
            }
            all.submissions.push(graded);
        }
        let kept = all.submissions.len() - results.submissions.len();
        if kept > 0 {
            all.submissions.sort_by(|a, b| a.name.cmp(&b.name));
            all.run.class = true;
            all.run.shard.take_if(|shard| {
                earlier.run.shard.is_none_or(|own| (own.index, own.count) != (shard.index, shard.count))
            });
            all.run.toolchains = earlier.run.toolchains.into_iter().chain(all.run.toolchains).collect();
        }
        (all, kept)
    }

    /// Tells each of `submissions` which file the teacher has chosen as its program.
    pub fn choose_files(&self, marks: &Marks, submissions: &mut [Submission]) {
        let chosen = marks.chosen_files();
        if chosen.is_empty() {
            return;
        }
        let earlier = self.earlier(&Results::default()).unwrap_or_default();
        let namesakes = Namesakes::among(&earlier.submissions);
        for submission in submissions {
            let name = namesakes.settled(&visible::line(&submission.name, 300), submission.id.as_deref());
            submission.entry = chosen.get(name.as_str()).map(|&path| path.to_owned());
        }
    }

    fn all_finished(&self) -> Vec<Graded> {
        let read = |entry: fs::DirEntry| serde_json::from_slice::<(String, Graded)>(&fs::read(entry.path()).ok()?).ok();
        fs::read_dir(self.folder.join(FINISHED))
            .into_iter()
            .flatten()
            .flatten()
            .filter_map(read)
            .map(|(_, graded)| graded)
            .collect()
    }
}

/// Writes `value` as indented JSON.
pub fn write_json(value: &impl Serialize, out: &mut dyn Write) -> Result<()> {
    serde_json::to_writer_pretty(&mut *out, value).map_err(std::io::Error::from)?;
    Ok(writeln!(out)?)
}
