//! Grades what one student handed in, and records who and what it was.

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};

use super::lab::Lab;
use super::marking::{Marked, mark, result_of_problem};
use crate::grade::build::language;
use crate::grade::check::SubmissionInput;
use crate::grade::evaluate::PreparedExercise;
use crate::grade::fingerprint;
use crate::grade::intake::{Files, Submission};
use crate::grade::model::case::Secrecy;
use crate::grade::model::problem::Problem;
use crate::grade::model::results::{self, ExerciseSettings, Graded, Results, Run};
use crate::grade::model::settings::Settings;
use crate::grade::model::visible;
use crate::grade::sandbox::{Protection, Workspace};
use crate::grade::spec::{Assignment, AssignmentSettings};

/// An assignment with its cases made, ready for any number of submissions.
pub struct Grader<'a> {
    pub assignment: &'a Assignment,
    pub settings: &'a Settings,
    pub workspace: &'a Workspace,
    /// One for each of the assignment's exercises.
    pub exercises: Vec<PreparedExercise<'a>>,
}

fn has_secret_cases(prepared: &PreparedExercise<'_>) -> bool {
    prepared.items().iter().any(|item| item.secrecy() == Secrecy::Secret)
}

impl<'a> Grader<'a> {
    /// Makes the cases. No submission can read `secrets`, nor the assignment's own files.
    pub fn new(
        assignment: &'a Assignment,
        settings: &'a AssignmentSettings,
        workspace: &'a Workspace,
        secrets: &[PathBuf],
    ) -> Result<Self> {
        let mut secrets = secrets.to_vec();
        secrets.extend(assignment.folder.iter().cloned().chain(assignment.path().map(Path::to_owned)));
        secrets.extend(assignment.exercises.iter().flat_map(|exercise| exercise.secrets()));
        let mut grader = Self { assignment, settings: &settings.whole, workspace, exercises: Vec::new() };
        for (exercise, settings) in assignment.exercises.iter().zip(&settings.exercises) {
            let prepared = PreparedExercise::new(exercise, settings, workspace, &secrets);
            grader.exercises.push(grader.naming_exercise(&exercise.name, prepared)?);
        }
        Ok(grader)
    }

    /// In a lab, an error in `result` is told with the `name` of its exercise.
    pub fn naming_exercise<T>(&self, name: &str, result: Result<T>) -> Result<T> {
        if self.assignment.is_lab() { result.with_context(|| format!("in the exercise {name}")) } else { result }
    }

    pub(super) fn lab(&self) -> Option<Lab<'_>> {
        self.assignment.is_lab().then(|| Lab::new(self.assignment, &self.exercises, self.settings.points))
    }

    /// The files of `submission`, as this assignment needs them.
    pub fn files_of(&self, submission: &Submission) -> Result<Files, Problem> {
        submission.files_with(self.assignment.wanted_files())
    }

    /// The files of `submission` for each exercise, where they can be told.
    pub fn files_by_exercise(&self, submission: &Submission) -> Vec<Option<Files>> {
        match (self.files_of(submission), self.lab()) {
            (Ok(files), Some(lab)) => lab.files_by_exercise(&files, &submission.chosen_files),
            (Ok(files), None) => vec![Some(files)],
            (Err(_), _) => vec![None; self.exercises.len()],
        }
    }

    /// The exercise that the teacher has chosen a file of `submission` for, and the files that go with that one.
    pub fn chosen_program(&self, submission: &Submission) -> Result<(&PreparedExercise<'a>, Files), Problem> {
        let files = self.files_of(submission)?;
        let (Some(lab), Some(chosen)) = (self.lab(), submission.chosen_files.first()) else {
            return Ok((&self.exercises[0], files));
        };
        let exercise = chosen.exercise.as_deref().and_then(|name| lab.position_of(name)).unwrap_or(0);
        Ok((&self.exercises[exercise], lab.files_starting_in(&files, &chosen.path, exercise)))
    }

    /// Grades what a student handed in.
    pub fn grade(&self, submission: &Submission) -> Graded {
        self.grade_files(submission, &self.files_of(submission)).graded
    }

    pub(super) fn grade_files(&self, submission: &Submission, files: &Result<Files, Problem>) -> Marked {
        let mut marked = match (files, self.lab()) {
            (Ok(files), Some(lab)) => lab.grade(files, &submission.chosen_files),
            (Ok(files), None) => self.exercises[0].grade_files(files),
            (Err(problem), Some(lab)) => lab.result_of_problem(problem),
            (Err(problem), None) => result_of_problem(&self.exercises[0], problem.clone()).into(),
        };
        marked.graded.name = visible::line(&submission.name, 300);
        let about = &mut marked.graded.about;
        about.id.clone_from(&submission.id);
        about.hash = files.as_ref().map_or_else(|problem| fingerprint([problem.to_string()]), Files::hash);
        let notes = submission.notes.iter().chain(files.iter().flat_map(|files| &files.notes));
        about.notes.splice(..0, notes.map(|note| visible::line(note, 300)));
        marked
    }

    /// Grades a program that is already built.
    pub fn grade_command(&self, words: &[OsString]) -> Result<Graded> {
        if self.assignment.is_lab() {
            bail!(
                "a command is one program, so name its exercise with --exercise: {}",
                self.assignment.list_of_exercises()
            );
        }
        let prepared = &self.exercises[0];
        let marked = mark(prepared, SubmissionInput::Command(words));
        let mut graded = marked.map_or_else(|problem| result_of_problem(prepared, problem), |marked| marked.graded);
        let name = words.iter().map(|word| word.to_string_lossy()).collect::<Vec<_>>().join(" ");
        graded.name = visible::line(&name, 300);
        // The hash covers each file that the command names.
        let mut hashed = vec![name.into_bytes()];
        for path in words.iter().map(Path::new) {
            hashed.push(if path.is_file() { std::fs::read(path).unwrap_or_default() } else { Vec::new() });
        }
        graded.about.hash = fingerprint(hashed);
        Ok(graded)
    }

    /// The version of each toolchain that `submissions` have used, by its language.
    fn toolchain_versions(&self, submissions: &[Graded]) -> BTreeMap<String, String> {
        let mut versions = BTreeMap::new();
        for graded in submissions.iter().flat_map(|graded| graded.about.exercises.iter().chain([graded])) {
            if let Some(language) = graded.about.language.as_deref().and_then(language::named)
                && let Ok(toolchain) = self.exercises[0].builder.toolchain(language)
            {
                versions.insert(language.name.to_owned(), toolchain.version.clone());
            }
        }
        versions
    }

    /// A hash of the cases, their answers and their weights.
    pub(super) fn cases_hash(&self) -> String {
        if !self.assignment.is_lab() {
            return self.exercises[0].cases_hash.clone();
        }
        let of_exercises = self.exercises.iter().flat_map(|prepared| [&prepared.exercise.name, &prepared.cases_hash]);
        fingerprint(of_exercises.map(String::as_str).chain([self.assignment.config().text()]))
    }

    /// The results that hold `submissions`, with a record of how they were graded.
    pub fn results(&self, mut submissions: Vec<Graded>) -> Results {
        submissions.sort_by(|a, b| a.name.cmp(&b.name));
        let confinement = self.workspace.protections.clone();
        let of_a_lab = if self.assignment.is_lab() { &self.exercises[..] } else { &[] };
        let exercises = of_a_lab.iter().map(|prepared| ExerciseSettings {
            name: prepared.exercise.name.clone(),
            settings: prepared.settings.clone(),
            has_secret_cases: has_secret_cases(prepared),
        });
        let run = Run {
            tool: env!("CARGO_PKG_VERSION").to_owned(),
            settings: self.settings.clone(),
            cases_hash: self.cases_hash(),
            has_secret_cases: self.exercises.iter().any(has_secret_cases),
            unconfined: Protection::ALL.into_iter().filter(|protection| !confinement.contains(protection)).collect(),
            confinement,
            toolchains: self.toolchain_versions(&submissions),
            exercises: exercises.collect(),
            ..Run::default()
        };
        Results { version: results::VERSION, assignment: self.assignment.name.clone(), run, submissions }
    }
}
