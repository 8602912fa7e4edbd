//! Adds hints to results that already have their marks.

use std::collections::BTreeMap;
use std::sync::atomic::Ordering;

use anyhow::Result;
use rayon::prelude::*;

use super::class::GRADER_HASH;
use super::submission::Grader;
use crate::grade::explain::repair::HintFinder;
use crate::grade::fingerprint;
use crate::grade::intake::{Files, Submission};
use crate::grade::marks::store::KnownHints;
use crate::grade::marks::student_names::stored_name;
use crate::grade::model::interruption::INTERRUPTED;
use crate::grade::model::results::{Graded, Status, Verdict};
use crate::grade::model::settings::Judge;

/// Edits are borrowed from at most this many right programs.
const MOST_CLASSMATES: usize = 500;

/// One wrong program.
struct Search {
    key: String,
    files: Files,
    runs_too_long: bool,
}

/// The searches that are still to be made for one exercise, and the right programs that they borrow from.
pub struct PlannedSearches {
    exercise: usize,
    searches: Vec<Search>,
    classmates: Vec<Files>,
}

impl PlannedSearches {
    pub fn count(&self) -> usize {
        self.searches.len()
    }
}

/// The result for the exercise at `position`, which is `graded` itself outside a lab.
fn result_at(graded: &Graded, position: usize) -> Option<&Graded> {
    if graded.is_lab() { graded.about.exercises.get(position) } else { Some(graded) }
}

/// Whether it is a program that runs, and is known to be wrong.
fn wants_a_hint(result: &Graded) -> bool {
    result.grader_result().status == Status::Graded
        && result.diagnosis.is_some()
        && result.about.file.is_some()
        && !result.about.values_judge_accepts
        && !result.about.rules_judge_accepts
        && result.failures().all(|case| case.verdict != Verdict::BuildError)
}

impl Grader<'_> {
    /// A hash of all that the hint for the exercise at `position` of `graded` depends on, classmates aside.
    fn hint_key(&self, graded: &Graded, position: usize) -> Option<String> {
        let result = result_at(graded, position).filter(|result| wants_a_hint(result))?;
        let failures = result.failures().map(|case| case.name.as_str());
        let program =
            [GRADER_HASH, &self.exercises.get(position)?.cases_hash, &graded.about.hash, result.about.file.as_deref()?];
        Some(fingerprint(program.into_iter().chain(failures)))
    }

    /// Gives `graded` the hints that are `known` for it.
    pub fn add_hints(&self, graded: &mut Graded, known: &KnownHints) {
        for position in 0..self.exercises.len() {
            let Some(hint) = self.hint_key(graded, position).and_then(|key| known.get(&key)?.clone()) else { continue };
            let result = if graded.is_lab() { &mut graded.about.exercises[position] } else { &mut *graded };
            if let Some(diagnosis) = &mut result.diagnosis {
                diagnosis.add_hint(hint);
            }
            if graded.is_lab() {
                graded.summarise_diagnosis();
            }
        }
    }

    /// The files of `submission` that were graded as the exercise at `position`, with `result`.
    fn graded_files(&self, submission: &Submission, result: &Graded, position: usize) -> Option<Files> {
        let files = self.files_of(submission).ok()?;
        match self.lab() {
            Some(lab) => Some(lab.files_starting_in(&files, result.about.file.as_deref()?, position)),
            None => Some(files),
        }
    }

    /// Whether the exercise at `position` gets hints. `is_asked` stands for a flag, which overrides the assignment.
    fn gets_hints(&self, position: usize, is_asked: Option<bool>) -> bool {
        let prepared = &self.exercises[position];
        let config = &prepared.exercise.config;
        // One try of a game takes many runs, so too few edits could be tried.
        let is_a_game = prepared.settings.judge == Judge::Rules
            || prepared.exercise.custom().is_some_and(|custom| custom.is_interactive());
        is_asked.unwrap_or(config.hints || self.assignment.config().hints) && !is_a_game && !config.student_tests
    }

    /// The searches that the `results` of `class` call for, and whose outcomes are not `known`.
    pub fn plan_searches(
        &self,
        results: &[Graded],
        class: &[Submission],
        is_asked: Option<bool>,
        known: &KnownHints,
    ) -> Vec<PlannedSearches> {
        let by_student: BTreeMap<_, _> =
            class.iter().map(|submission| ((stored_name(&submission.name), &submission.id), submission)).collect();
        let mut plans = Vec::new();
        for exercise in (0..self.exercises.len()).filter(|&position| self.gets_hints(position, is_asked)) {
            let files_of = |graded: &Graded| {
                let submission = by_student.get(&(graded.name.clone(), &graded.about.id))?;
                self.graded_files(submission, result_at(graded, exercise)?, exercise)
            };
            let mut searches = BTreeMap::new();
            for graded in results {
                if let Some(key) = self.hint_key(graded, exercise).filter(|key| !known.contains_key(key))
                    && let (Some(files), Some(result)) = (files_of(graded), result_at(graded, exercise))
                {
                    let runs_too_long = result.failures().any(|case| case.verdict == Verdict::TimeLimit);
                    searches.insert(key.clone(), Search { key, files, runs_too_long });
                }
            }
            if !searches.is_empty() {
                let right = results.iter().filter(|graded| result_at(graded, exercise).is_some_and(Graded::is_perfect));
                let classmates = right.filter_map(files_of).take(MOST_CLASSMATES).collect();
                plans.push(PlannedSearches { exercise, searches: searches.into_values().collect(), classmates });
            }
        }
        plans
    }

    /// Makes the searches of `plan` on `jobs` threads. After an interruption, only the finished ones are returned.
    pub fn search_for_hints(
        &self,
        plan: &PlannedSearches,
        jobs: usize,
        progress: &(dyn Fn() + Sync),
    ) -> Result<KnownHints> {
        let finder = HintFinder::new(&self.exercises[plan.exercise], &plan.classmates)?;
        let is_interrupted = || INTERRUPTED.load(Ordering::Relaxed);
        let search = |search: &Search| {
            let hint = finder.hint(&search.files, search.runs_too_long);
            progress();
            (!is_interrupted()).then(|| (search.key.clone(), hint))
        };
        let threads = rayon::ThreadPoolBuilder::new().num_threads(jobs.min(plan.count()).max(1)).build()?;
        Ok(threads.install(|| {
            plan.searches.iter().take_while(|_| !is_interrupted()).par_bridge().filter_map(search).collect()
        }))
    }
}
