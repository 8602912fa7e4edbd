//! Finds the tests that a teacher forgot: those on which the solution parts from programs that pass every case.

use std::cmp::Reverse;
use std::collections::BTreeSet;
use std::sync::atomic::Ordering;

use anyhow::{Context, Result, bail, ensure};
use rayon::prelude::*;

use crate::grade::check::{Stop, SubmissionInput};
use crate::grade::evaluate::{NewTest, NewTests, PreparedExercise, Variety, evaluate};
use crate::grade::grader::Progress;
use crate::grade::intake::Files;
use crate::grade::model::interruption::INTERRUPTED;

const MOST_SUGGESTED: usize = 10;
/// An input on which more than this share of the programs fail is more likely unfair than forgotten.
const MOST_FAILING: f64 = 0.8;

/// Why one program fails each new test, where it does.
type Faults = Vec<Option<String>>;

pub struct Suggestion {
    pub test: NewTest,
    /// The programs that would fail it, and why.
    pub failing: Vec<(String, String)>,
}

pub struct Suggestions {
    pub found: Vec<Suggestion>,
    /// How many submissions pass every case now, and how many new tests they were tried on.
    pub passing: usize,
    pub tried: usize,
}

impl Suggestion {
    /// One for each of `new_tests`, given the name and the faults of each program.
    pub(super) fn for_each(new_tests: &NewTests<'_>, programs: &[(String, Faults)]) -> Vec<Self> {
        let suggestion = |(position, test): (usize, &NewTest)| {
            let failing = programs.iter().filter_map(|(name, faults)| Some((name.clone(), faults[position].clone()?)));
            Self { test: test.clone(), failing: failing.collect() }
        };
        new_tests.tests.iter().enumerate().map(suggestion).collect()
    }
}

pub(super) fn check_not_interrupted() -> Result<()> {
    ensure!(!INTERRUPTED.load(Ordering::Relaxed), "interrupted");
    Ok(())
}

/// The fewest of `all` that between them expose every program which any does. Each is the one that exposes the most of
/// those that are left. One that `looks_fair` comes before any that does not, and of equals the first is taken.
pub(super) fn fewest(mut all: Vec<Suggestion>, looks_fair: impl Fn(&Suggestion) -> bool) -> Vec<Suggestion> {
    let mut chosen = Vec::new();
    let mut exposed = BTreeSet::new();
    while chosen.len() < MOST_SUGGESTED {
        let newly_exposed =
            |index: usize| all[index].failing.iter().filter(|(name, _)| !exposed.contains(name)).count();
        let useful = (0..all.len()).filter(|&index| newly_exposed(index) > 0);
        let Some(best) = useful.max_by_key(|&index| (looks_fair(&all[index]), newly_exposed(index), Reverse(index)))
        else {
            break;
        };
        let mut suggestion = all.remove(best);
        // Those that no earlier suggestion exposes come first.
        suggestion.failing.sort_by_key(|(name, _)| exposed.contains(name));
        exposed.extend(suggestion.failing.iter().map(|(name, _)| name.clone()));
        chosen.push(suggestion);
    }
    chosen
}

impl PreparedExercise<'_> {
    /// Refuses an exercise for which no new tests can be made.
    pub fn check_can_suggest(&self) -> Result<()> {
        let name = &self.exercise.name;
        let custom = self.exercise.custom().context("suggest is for an assignment of your own")?;
        ensure!(custom.reference.is_some(), "suggest needs a reference, to answer the inputs that it makes up");
        ensure!(
            !self.has_teachers_faulty_versions(),
            "{name} marks students' tests by your own faulty versions, so further calls would change nothing"
        );
        if !self.can_have_new_tests() {
            bail!("suggest is for an assignment of your own whose cases have an input or are calls; {name} has none");
        }
        Ok(())
    }

    /// Why the program in `files` fails each of `new_tests`, if it passes every case.
    fn faults(&self, files: &Files, new_tests: &NewTests<'_>) -> Option<Faults> {
        let mut context = self.context(SubmissionInput::Files(files));
        let passes = evaluate(&self.checks(), &mut context, Stop::AtFirstFailure).ok()?.passes();
        if passes { new_tests.faults(&mut context).ok() } else { None }
    }

    /// The tests that expose programs in `class`, which has the name and the files of each student.
    pub fn suggest(
        &self,
        class: &[(String, Files)],
        tries: usize,
        jobs: usize,
        progress: Progress<'_>,
    ) -> Result<Suggestions> {
        ensure!(!self.exercise.config.student_tests, "students hand in tests here, so run suggest without their work");
        let solution = self.solution_trials()?.context("there is no solution")?;
        let new_tests = self.varied_tests(&solution, tries, Variety::Any)?;
        ensure!(
            !new_tests.tests.is_empty(),
            "suggest varies what the cases give a program, and {} has nothing to vary",
            self.exercise.name
        );
        let threads = rayon::ThreadPoolBuilder::new().num_threads(jobs).build()?;
        let mut passing: Vec<(String, Faults)> = threads.install(|| {
            let pending = class.iter().take_while(|_| check_not_interrupted().is_ok());
            let tried = pending.par_bridge().filter_map(|(name, files)| {
                let faults = self.faults(files, &new_tests);
                progress(name);
                Some((name.clone(), faults?))
            });
            tried.collect()
        });
        check_not_interrupted()?;
        passing.sort();
        let looks_fair =
            |suggestion: &Suggestion| suggestion.failing.len() as f64 <= MOST_FAILING * passing.len() as f64;
        let found = fewest(Suggestion::for_each(&new_tests, &passing), looks_fair);
        Ok(Suggestions { found, passing: passing.len(), tried: new_tests.tests.len() })
    }
}
