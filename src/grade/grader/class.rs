//! Grades a class on all cores, storing each result as it is finished.

mod lessons;

use std::sync::atomic::{AtomicUsize, Ordering};

use anyhow::Result;

use super::Grader;
use crate::grade::build::language;
use crate::grade::fingerprint;
use crate::grade::intake::{Files, Submission};
use crate::grade::marks::store::Store;
use crate::grade::model::problem::Problem;
use crate::grade::model::results::{Graded, Lesson, Status};
use crate::grade::model::visible;
use crate::grade::sandbox::INTERRUPTED;

/// A hash of the grader's own source. A result that another judge stored is graded again.
const JUDGE: &str = include_str!(concat!(env!("OUT_DIR"), "/judge"));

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

/// Whether the student called `name` is in shard `index` of `count`. It depends on nothing else, so a late
/// submission moves nobody.
pub fn in_shard(name: &str, index: u64, count: u64) -> bool {
    u64::from_str_radix(&fingerprint([name])[..15], 16).is_ok_and(|number| number % count + 1 == index)
}

impl Grader<'_> {
    /// A hash of all that a submission's result depends on.
    fn key(&self, submission: &Submission, files: &Result<Files, Problem>) -> Option<String> {
        let files = files.as_ref().ok()?;
        let toolchain = self.choose(files).map(|(language, _)| self.builder.toolchain(language)).transpose().ok()?;
        let version = toolchain.map_or("", |toolchain| &toolchain.version);
        let setting = serde_json::to_string(&(
            self.settings,
            &self.builder.workspace.protections,
            &submission.id,
            &submission.notes,
            &submission.entry,
        ))
        .ok()?;
        Some(fingerprint([JUDGE, &self.assignment.name, &self.cases_hash, &setting, version, &files.hash()]))
    }

    /// The files of `submission`, which `store` then keeps.
    pub fn files_kept(&self, submission: &Submission, store: Option<&Store>) -> Result<Result<Files, Problem>> {
        let files = self.files_of(submission);
        store.zip(files.as_ref().ok()).iter().try_for_each(|(store, files)| store.keep_source(submission, files))?;
        Ok(files)
    }

    /// Grades `files`, and records what the review needs. The assignment must have learnt `lessons`.
    pub fn grade_taught(&self, submission: &Submission, files: &Result<Files, Problem>, lessons: &[Lesson]) -> Graded {
        let mut graded = self.grade_files(submission, files);
        graded.about.lessons = Lesson::with_file(lessons, submission.entry.as_deref());
        graded.about.has_several_programs = graded.cases.is_empty()
            && graded.about.file.is_none()
            && files.as_ref().is_ok_and(|files| language::count_programs(files) > 1);
        graded
    }

    /// One result, and whether it was already stored. An interrupted run gives none.
    fn grade_stored(
        &self,
        submission: &Submission,
        store: Option<&Store>,
        lessons: &[Lesson],
    ) -> Result<Option<(Graded, bool)>> {
        let files = self.files_kept(submission, store)?;
        let stored = store.and_then(|store| Some((store, self.key(submission, &files)?)));
        if let Some(graded) =
            stored.as_ref().and_then(|(store, key)| store.finished(&visible::line(&submission.name, 300), key))
            && files
                .as_ref()
                .is_ok_and(|files| !graded.is_behind(files, &Lesson::with_file(lessons, submission.entry.as_deref())))
        {
            return Ok(Some((graded, true)));
        }
        let graded = self.grade_taught(submission, &files, lessons);
        if INTERRUPTED.load(Ordering::Relaxed) {
            return Ok(None);
        }
        // What installing a tool or a library could mend is tried again next time.
        if let Some((store, key)) = stored.filter(|_| graded.status != Status::GraderError && !graded.cases.is_empty())
        {
            store.finish(&key, &graded)?;
        }
        Ok(Some((graded, false)))
    }

    /// Grades `submissions` on `jobs` threads, skipping those that `store` holds unchanged.
    pub fn grade_class(
        &self,
        submissions: &[Submission],
        jobs: usize,
        store: Option<&Store>,
        progress: Progress<'_>,
    ) -> Result<ClassRun> {
        self.grade_class_taught(submissions, jobs, store, &[], progress)
    }

    /// The same, for an assignment that has learnt `lessons`.
    pub fn grade_class_taught(
        &self,
        submissions: &[Submission],
        jobs: usize,
        store: Option<&Store>,
        lessons: &[Lesson],
        progress: Progress<'_>,
    ) -> Result<ClassRun> {
        let next = AtomicUsize::new(0);
        let context = || -> Result<Vec<(Graded, bool)>> {
            let mut done = Vec::new();
            while let Some(submission) =
                submissions.get(next.fetch_add(1, Ordering::Relaxed)).filter(|_| !INTERRUPTED.load(Ordering::Relaxed))
            {
                let result = self
                    .grade_stored(submission, store, lessons)
                    .inspect_err(|_| next.store(submissions.len(), Ordering::Relaxed))?;
                result.iter().for_each(|(graded, _)| progress(&graded.name));
                done.extend(result);
            }
            Ok(done)
        };
        let finished: Vec<_> = std::thread::scope(|scope| {
            let workers: Vec<_> = (0..jobs.min(submissions.len())).map(|_| scope.spawn(context)).collect();
            workers
                .into_iter()
                .map(|worker| worker.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)))
                .collect()
        });
        let mut run = ClassRun::default();
        for (graded, is_reused) in finished.into_iter().collect::<Result<Vec<_>>>()?.into_iter().flatten() {
            run.reused += usize::from(is_reused);
            run.graded.push(graded);
        }
        Ok(run)
    }
}
