//! Grades a class on all cores, storing each result as it is finished.

use std::path::Path;
use std::sync::atomic::Ordering;

use anyhow::Result;
use rayon::prelude::*;

use super::lab::ask_about_exercises_of_earlier_attempts;
use super::lessons::run_alike;
use super::marking::{Marked, rejudge};
use super::submission::Grader;
use crate::grade::build::language::{self, Language};
use crate::grade::fingerprint;
use crate::grade::intake::{Files, Submission};
use crate::grade::marks::store::{CacheSlot, KeptRuns, Store};
use crate::grade::model::interruption::INTERRUPTED;
use crate::grade::model::problem::Problem;
use crate::grade::model::results::{Graded, Lesson, Status};
use crate::grade::model::visible;

/// A hash of the grader's own source. A result that another build of the grader stored is graded again.
pub(super) const GRADER_HASH: &str = include_str!(concat!(env!("OUT_DIR"), "/judge"));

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

/// What installing a tool or a library could mend is tried again next time.
fn is_final(graded: &Graded) -> bool {
    graded.status != Status::GraderError
        && (!graded.cases.is_empty() || graded.about.has_several_programs)
        && graded.about.exercises.iter().all(is_final)
}

/// `graded` with where and when `submission` came. Those change no run, and so are not part of a stored result.
fn with_upload_of(submission: &Submission, mut graded: Graded) -> Graded {
    graded.about.upload.clone_from(&submission.upload);
    graded.about.arrival.clone_from(&submission.arrival);
    graded
}

impl Grader<'_> {
    /// The versions of the toolchains that `files` need, unless one is missing.
    fn toolchain_versions_for(&self, files: &Files) -> Option<String> {
        let prepared = &self.exercises[0];
        let languages: Vec<&Language> = if self.assignment.is_lab() {
            files.source.keys().filter_map(|path| language::of(path)).collect()
        } else {
            prepared.entry_point(files).map(|entry| entry.language).into_iter().collect()
        };
        languages
            .into_iter()
            .map(|language| Some(prepared.builder.toolchain(language).ok()?.version.as_str()))
            .collect()
    }

    /// A hash of all that a submission's result depends on, but for lessons. There is none if its toolchain is missing.
    fn cache_key(&self, submission: &Submission, files: &Files) -> Option<String> {
        let Submission { id, notes, chosen_files, .. } = submission;
        let of_exercises: Vec<_> = self
            .exercises
            .iter()
            .map(|prepared| (prepared.settings, &prepared.exercise.config.saved_answers_hash))
            .collect();
        let circumstances =
            serde_json::to_string(&(of_exercises, &self.workspace.protections, id, notes, chosen_files)).ok()?;
        let toolchains = self.toolchain_versions_for(files)?;
        Some(fingerprint([
            GRADER_HASH,
            &self.assignment.name,
            &self.cases_hash(),
            &circumstances,
            &toolchains,
            &files.hash(),
        ]))
    }

    /// Has `store` keep what the solutions have printed, so that a lesson needs no run of them.
    pub fn keep_solution_runs(&self, store: Option<&Store>) -> Result<()> {
        let Some(store) = store else { return Ok(()) };
        let customs = self.assignment.exercises.iter().filter_map(|exercise| exercise.custom());
        store.keep_solution_runs(&customs.flat_map(|custom| custom.solution_runs.known().clone()).collect())
    }

    /// What `earlier` becomes under `lessons`, if its `kept` runs are enough to tell. No program is run.
    fn rejudge(&self, earlier: &Graded, kept: &KeptRuns, lessons: &[Lesson]) -> Option<Graded> {
        let mut graded = match self.lab() {
            Some(lab) => lab.rejudge(earlier, kept, lessons)?,
            None => rejudge(&self.exercises[0], kept)?,
        };
        graded.take_identity_of(earlier);
        graded.about.lessons = lessons.to_vec();
        Some(graded)
    }

    /// What `graded` would become with one more `lesson`, which the assignment has learnt, if the runs that are kept in
    /// `out_folder` are enough to tell.
    pub fn preview(&self, graded: &Graded, lesson: &Lesson, out_folder: &Path) -> Option<Graded> {
        let lessons = [&graded.about.lessons[..], std::slice::from_ref(lesson)].concat();
        self.rejudge(graded, &Store::runs_of(out_folder, graded)?, &lessons)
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
        graded.about.lessons = Lesson::with_files(lessons, &submission.chosen_files);
        if let Some(store) = store
            && !is_interrupted()
        {
            let key = files.as_ref().ok().and_then(|files| self.cache_key(submission, files));
            store.keep_runs(&graded, runs.made_under(key, &graded.about.lessons))?;
        }
        Ok(graded)
    }

    /// Grades one submission whatever is stored for it, and has `store` keep its source and its runs.
    pub fn grade_afresh(&self, submission: &Submission, store: Option<&Store>, lessons: &[Lesson]) -> Result<Graded> {
        let graded = self.run_and_grade(submission, &self.keep_files(submission, store)?, store, lessons)?;
        self.with_earlier_attempts(graded, submission, store, lessons)
    }

    /// The `earlier` result under new `lessons`, from its stored runs alone, if those are enough.
    fn judge_stored_runs(&self, earlier: &Graded, store: &Store, key: &str, lessons: &[Lesson]) -> Option<Graded> {
        let kept = Store::runs_of(store.folder(), earlier)?;
        if kept.key.as_deref() != Some(key) || !run_alike(&kept.lessons, lessons) {
            return None;
        }
        self.rejudge(earlier, &kept, lessons)
    }

    /// One attempt's result: the stored one if nothing has changed, or else a new one, which is stored.
    fn obtain_attempt(
        &self,
        submission: &Submission,
        slot: CacheSlot,
        store: Option<&Store>,
        class_lessons: &[Lesson],
    ) -> Result<Obtained> {
        if is_interrupted() {
            return Ok(Obtained::Interrupted);
        }
        let files = self.keep_files(submission, store)?;
        let lessons = Lesson::with_files(class_lessons, &submission.chosen_files);
        let key = match (store, &files) {
            (Some(_), Ok(files)) => self.cache_key(submission, files),
            _ => None,
        };
        let mut rejudged = None;
        if let (Some(store), Some(key), Ok(files)) = (store, &key, &files)
            && let Some(earlier) = store.finished(&visible::line(&submission.name, 300), slot, key)
        {
            if !earlier.is_behind(files, &lessons) {
                return Ok(Obtained::Reused(earlier));
            }
            rejudged = self.judge_stored_runs(&earlier, store, key, &lessons);
        }
        let graded = match rejudged {
            Some(graded) => graded,
            None => self.run_and_grade(submission, &files, store, class_lessons)?,
        };
        if is_interrupted() {
            return Ok(Obtained::Interrupted);
        }
        if is_final(&graded)
            && let (Some(store), Some(key)) = (store, &key)
        {
            store.finish(slot, key, &graded)?;
        }
        Ok(Obtained::New(graded))
    }

    /// `graded`, which is the result of `submission`, with the results of the attempts before it.
    fn with_earlier_attempts(
        &self,
        graded: Graded,
        submission: &Submission,
        store: Option<&Store>,
        lessons: &[Lesson],
    ) -> Result<Graded> {
        let mut graded = with_upload_of(submission, graded);
        for (position, attempt) in submission.earlier.iter().enumerate() {
            let obtained = self.obtain_attempt(attempt, CacheSlot::EarlierAttempt(position), store, lessons)?;
            if let Obtained::Reused(result) | Obtained::New(result) = obtained {
                graded.about.earlier_attempts.push(with_upload_of(attempt, result));
            }
        }
        ask_about_exercises_of_earlier_attempts(&mut graded);
        Ok(graded)
    }

    /// One student's result.
    fn obtain(&self, submission: &Submission, store: Option<&Store>, lessons: &[Lesson]) -> Result<Obtained> {
        let completed = |graded| self.with_earlier_attempts(graded, submission, store, lessons);
        let obtained = match self.obtain_attempt(submission, CacheSlot::LatestAttempt, store, lessons)? {
            Obtained::Reused(graded) => Obtained::Reused(completed(graded)?),
            Obtained::New(graded) => Obtained::New(completed(graded)?),
            Obtained::Interrupted => Obtained::Interrupted,
        };
        Ok(if is_interrupted() && !submission.earlier.is_empty() { Obtained::Interrupted } else { obtained })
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
        let known_hints = store.map(Store::known_hints).unwrap_or_default();
        for obtained in all? {
            run.reused += usize::from(matches!(obtained, Obtained::Reused(_)));
            if let Obtained::Reused(mut graded) | Obtained::New(mut graded) = obtained {
                self.add_hints(&mut graded, &known_hints);
                run.graded.push(graded);
            }
        }
        Ok(run)
    }
}
