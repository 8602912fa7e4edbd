//! Grades a class on all cores, storing each result as it is finished.

use std::path::Path;
use std::sync::atomic::Ordering;

use anyhow::Result;
use rayon::prelude::*;

use super::lessons::run_alike;
use super::marking::{Marked, rejudge};
use super::submission::Grader;
use crate::grade::build::language;
use crate::grade::fingerprint;
use crate::grade::intake::{Files, Submission};
use crate::grade::marks::store::Store;
use crate::grade::model::interruption::INTERRUPTED;
use crate::grade::model::problem::Problem;
use crate::grade::model::results::{About, Graded, Lesson, Status};
use crate::grade::model::visible;

/// A hash of the grader's own source. A result that another build of the grader stored is graded again.
const GRADER_HASH: &str = include_str!(concat!(env!("OUT_DIR"), "/judge"));

/// Told the name of each submission as it is finished.
pub type Progress<'p> = &'p (dyn Fn(&str) + Sync);

/// The results of a class run.
#[derive(Default)]
pub struct ClassRun {
    /// The results, in no order. After an interruption, some are missing.
    pub graded: Vec<Graded>,
    /// How many of them were already stored.
    pub reused: usize,
}

/// How one student's result was come by.
enum Obtained {
    Reused(Graded),
    New(Graded),
    Interrupted,
}

/// Whether the student called `name` is in shard `index` of `count`. It depends on nothing else, so a late
/// submission moves nobody.
pub fn in_shard(name: &str, index: u64, count: u64) -> bool {
    u64::from_str_radix(&fingerprint([name])[..15], 16).is_ok_and(|number| number % count + 1 == index)
}

fn is_interrupted() -> bool {
    INTERRUPTED.load(Ordering::Relaxed)
}

impl Grader<'_> {
    /// A hash of all that a submission's result depends on, but for lessons. There is none if its toolchain is missing.
    fn cache_key(&self, submission: &Submission, files: &Files) -> Option<String> {
        let prepared = &self.prepared;
        let toolchain_version = match self.entry_point(files) {
            Some(entry) => prepared.builder.toolchain(entry.language).ok()?.version.clone(),
            None => String::new(),
        };
        let Submission { id, notes, entry, .. } = submission;
        let circumstances =
            serde_json::to_string(&(prepared.settings, &prepared.builder.workspace.protections, id, notes, entry))
                .ok()?;
        let name = &self.assignment.name;
        let circumstances = format!("{circumstances}{}", prepared.exercise.config.saved_answers_hash);
        Some(fingerprint([GRADER_HASH, name, &prepared.cases_hash, &circumstances, &toolchain_version, &files.hash()]))
    }

    /// Has `store` keep what the solution has printed, so that a lesson needs no run of it.
    pub fn keep_solution_runs(&self, store: Option<&Store>) -> Result<()> {
        match (store, self.prepared.exercise.custom()) {
            (Some(store), Some(custom)) => store.keep_solution_runs(&custom.solution_runs.known()),
            _ => Ok(()),
        }
    }

    /// What `graded` would become, from the runs that are kept in `out_folder`, if those are enough to tell.
    pub fn preview(&self, graded: &Graded, out_folder: &Path) -> Option<Graded> {
        rejudge(&self.prepared, &Store::runs_of(out_folder, graded)?)
    }

    /// The files of `submission`, which `store` then keeps.
    fn keep_files(&self, submission: &Submission, store: Option<&Store>) -> Result<Result<Files, Problem>> {
        let files = self.files_of(submission);
        if let (Some(store), Ok(files)) = (store, &files) {
            store.keep_source(submission, files)?;
        }
        Ok(files)
    }

    /// Runs and grades `files`, and has `store` keep the runs. The assignment must have learnt `lessons`.
    fn run_and_grade(
        &self,
        submission: &Submission,
        files: &Result<Files, Problem>,
        store: Option<&Store>,
        lessons: &[Lesson],
    ) -> Result<Graded> {
        let Marked { mut graded, runs } = self.grade_files(submission, files);
        graded.about.lessons = Lesson::with_file(lessons, submission.entry.as_deref());
        graded.about.has_several_programs = graded.cases.is_empty()
            && graded.about.file.is_none()
            && files.as_ref().is_ok_and(|files| language::count_programs(files) > 1);
        if let Some(store) = store
            && !is_interrupted()
        {
            let key = files.as_ref().ok().and_then(|files| self.cache_key(submission, files));
            store.keep_runs(&graded, runs.made_under(key, &graded.about.lessons))?;
        }
        Ok(graded)
    }

    /// Grades one submission whatever is stored, and has `store` keep its source and its runs.
    pub fn grade_afresh(&self, submission: &Submission, store: Option<&Store>, lessons: &[Lesson]) -> Result<Graded> {
        self.run_and_grade(submission, &self.keep_files(submission, store)?, store, lessons)
    }

    /// The `earlier` result under new `lessons`, from its stored runs alone, if those are enough.
    fn judge_stored_runs(&self, earlier: Graded, store: &Store, key: &str, lessons: &[Lesson]) -> Option<Graded> {
        let kept = Store::runs_of(store.folder(), &earlier)?;
        if kept.key.as_deref() != Some(key) || !run_alike(&kept.lessons, lessons) {
            return None;
        }
        let graded = rejudge(&self.prepared, &kept)?;
        let About { id, hash, language, file, notes, .. } = earlier.about;
        let about = About { id, hash, language, file, notes, lessons: lessons.to_vec(), ..graded.about };
        Some(Graded { name: earlier.name, about, ..graded })
    }

    /// One student's result: the stored one if nothing has changed, or else a new one, which is stored.
    fn obtain(&self, submission: &Submission, store: Option<&Store>, class_lessons: &[Lesson]) -> Result<Obtained> {
        if is_interrupted() {
            return Ok(Obtained::Interrupted);
        }
        let files = self.keep_files(submission, store)?;
        let lessons = Lesson::with_file(class_lessons, submission.entry.as_deref());
        let key = match (store, &files) {
            (Some(_), Ok(files)) => self.cache_key(submission, files),
            _ => None,
        };
        let mut rejudged = None;
        if let (Some(store), Some(key), Ok(files)) = (store, &key, &files)
            && let Some(earlier) = store.finished(&visible::line(&submission.name, 300), key)
        {
            if !earlier.is_behind(files, &lessons) {
                return Ok(Obtained::Reused(earlier));
            }
            rejudged = self.judge_stored_runs(earlier, store, key, &lessons);
        }
        let graded = match rejudged {
            Some(graded) => graded,
            None => self.run_and_grade(submission, &files, store, class_lessons)?,
        };
        if is_interrupted() {
            return Ok(Obtained::Interrupted);
        }
        // What installing a tool or a library could mend is tried again next time.
        let is_final = graded.status != Status::GraderError && !graded.cases.is_empty();
        if is_final && let (Some(store), Some(key)) = (store, &key) {
            store.finish(key, &graded)?;
        }
        Ok(Obtained::New(graded))
    }

    /// Grades `submissions` on `jobs` threads, skipping those that `store` holds unchanged. The assignment must have
    /// learnt `lessons`.
    pub fn grade_class(
        &self,
        submissions: &[Submission],
        jobs: usize,
        store: Option<&Store>,
        lessons: &[Lesson],
        progress: Progress<'_>,
    ) -> Result<ClassRun> {
        let obtain_and_report = |submission: &Submission| {
            let obtained = self.obtain(submission, store, lessons)?;
            if let Obtained::Reused(graded) | Obtained::New(graded) = &obtained {
                progress(&graded.name);
            }
            Ok(obtained)
        };
        let threads = rayon::ThreadPoolBuilder::new().num_threads(jobs.min(submissions.len()).max(1)).build()?;
        // With a bridge, each free thread takes the next submission, so one slow program holds up no others.
        let all: Result<Vec<Obtained>> =
            threads.install(|| submissions.iter().par_bridge().map(obtain_and_report).collect());
        let mut run = ClassRun::default();
        for obtained in all? {
            run.reused += usize::from(matches!(obtained, Obtained::Reused(_)));
            if let Obtained::Reused(graded) | Obtained::New(graded) = obtained {
                run.graded.push(graded);
            }
        }
        Ok(run)
    }
}
