//! Grades what one student handed in, and records who and what it was.

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::path::{Path, PathBuf};

use anyhow::Result;

use super::marking::{Marked, mark, result_of_problem};
use crate::grade::build::Program;
use crate::grade::build::language::{self, Language};
use crate::grade::check::SubmissionInput;
use crate::grade::evaluate::PreparedExercise;
use crate::grade::fingerprint;
use crate::grade::intake::{Files, Submission};
use crate::grade::model::case::Secrecy;
use crate::grade::model::problem::Problem;
use crate::grade::model::results::{self, Graded, Results, Run, Verdict};
use crate::grade::model::settings::Settings;
use crate::grade::model::visible;
use crate::grade::sandbox::{Protection, Workspace};
use crate::grade::spec::Assignment;

/// An assignment with its cases made, ready for any number of submissions.
pub struct Grader<'a> {
    pub assignment: &'a Assignment,
    pub prepared: PreparedExercise<'a>,
}

/// Where a student's program starts.
pub(super) struct EntryPoint {
    pub language: &'static Language,
    pub path: String,
}

/// Whether a result shows that the toolchain works on this machine.
fn has_earned_points(graded: &Graded) -> bool {
    graded.cases.iter().any(|case| case.verdict == Verdict::Accepted && case.max_score > 0.0)
}

impl<'a> Grader<'a> {
    /// Makes the cases. No submission can read `secrets`, nor the assignment's own files.
    pub fn new(
        assignment: &'a Assignment,
        settings: &'a Settings,
        workspace: &'a Workspace,
        secrets: &[PathBuf],
    ) -> Result<Self> {
        Ok(Self { assignment, prepared: PreparedExercise::new(assignment.exercise(), settings, workspace, secrets)? })
    }

    /// How many cases each submission has.
    pub fn case_count(&self) -> usize {
        self.prepared.items().len()
    }

    fn has_teachers_commands(&self) -> bool {
        self.prepared.builder.build_options.commands.is_some()
    }

    /// The files of `submission`, as this assignment needs them.
    pub fn files_of(&self, submission: &Submission) -> Result<Files, Problem> {
        submission.files_with(self.has_teachers_commands())
    }

    /// Builds the program of `submission` as it is built for its cases.
    pub fn build(&self, submission: &Submission) -> Result<Program, Problem> {
        let PreparedExercise { builder, stems, settings, .. } = &self.prepared;
        builder.build(&self.files_of(submission)?, stems, settings.limits(0).memory)
    }

    /// Grades what a student handed in.
    pub fn grade(&self, submission: &Submission) -> Graded {
        self.grade_files(submission, &self.files_of(submission)).graded
    }

    pub(super) fn entry_point(&self, files: &Files) -> Option<EntryPoint> {
        let students_files = self.prepared.builder.build_options.students_files(files);
        let (language, path) = language::choose(&students_files, &self.prepared.stems).ok()?;
        Some(EntryPoint { language, path: path.to_owned() })
    }

    /// Marks `files`. If they earn nothing, the toolchain must prove that it works before the student is blamed.
    fn mark_files(&self, files: &Files, entry: Option<&EntryPoint>) -> Result<Marked, Problem> {
        let marked = mark(&self.prepared, SubmissionInput::Files(files));
        if !marked.as_ref().is_ok_and(|marked| has_earned_points(&marked.graded))
            && let Some(entry) = entry
        {
            self.prepared.builder.self_test(entry.language, &self.prepared.settings.limits(0))?;
        }
        marked
    }

    /// What was noticed in unpacking `files` and in choosing the program among them.
    fn notes_on_files(&self, files: &Files, entry: Option<&EntryPoint>) -> Vec<String> {
        let mut notes = files.notes.clone();
        if !self.has_teachers_commands()
            && let Some(entry) = entry
        {
            notes.extend(language::choice(&self.prepared.builder.build_options.students_files(files), &entry.path));
        }
        notes
    }

    pub(super) fn grade_files(&self, submission: &Submission, files: &Result<Files, Problem>) -> Marked {
        let entry = files.as_ref().ok().and_then(|files| self.entry_point(files));
        let mut notes = submission.notes.clone();
        let (hash, marked) = match files {
            Ok(files) => {
                notes.extend(self.notes_on_files(files, entry.as_ref()));
                (files.hash(), self.mark_files(files, entry.as_ref()))
            }
            Err(problem) => (fingerprint([problem.to_string()]), Err(problem.clone())),
        };
        let mut marked = self.named(&submission.name, marked);
        let about = &mut marked.graded.about;
        about.id.clone_from(&submission.id);
        about.hash = hash;
        if let Some(entry) = entry {
            about.language = Some(entry.language.name.to_owned());
            about.file = Some(visible::line(&entry.path, 200));
        }
        about.notes = notes.iter().chain(&about.notes).map(|note| visible::line(note, 300)).collect();
        marked
    }

    /// Grades a program that is already built.
    pub fn grade_command(&self, words: &[OsString]) -> Graded {
        let name = words.iter().map(|word| word.to_string_lossy()).collect::<Vec<_>>().join(" ");
        let mut graded = self.named(&name, mark(&self.prepared, SubmissionInput::Command(words))).graded;
        // The hash covers each file that the command names.
        let mut hashed = vec![name.into_bytes()];
        for path in words.iter().map(Path::new) {
            hashed.push(if path.is_file() { std::fs::read(path).unwrap_or_default() } else { Vec::new() });
        }
        graded.about.hash = fingerprint(hashed);
        graded
    }

    /// The result of the student called `name`, whether or not the program could be run.
    fn named(&self, name: &str, marked: Result<Marked, Problem>) -> Marked {
        let mut marked = marked.unwrap_or_else(|problem| result_of_problem(&self.prepared, problem).into());
        marked.graded.name = visible::line(name, 300);
        marked
    }

    /// The version of each toolchain that `submissions` have used, by its language.
    fn toolchain_versions(&self, submissions: &[Graded]) -> BTreeMap<String, String> {
        let mut versions = BTreeMap::new();
        for graded in submissions {
            if let Some(language) = graded.about.language.as_deref().and_then(language::named)
                && let Ok(toolchain) = self.prepared.builder.toolchain(language)
            {
                versions.insert(language.name.to_owned(), toolchain.version.clone());
            }
        }
        versions
    }

    /// The results that hold `submissions`, with a record of how they were graded.
    pub fn results(&self, mut submissions: Vec<Graded>) -> Results {
        submissions.sort_by(|a, b| a.name.cmp(&b.name));
        let confinement = self.prepared.builder.workspace.protections.clone();
        let run = Run {
            tool: env!("CARGO_PKG_VERSION").to_owned(),
            settings: self.prepared.settings.clone(),
            cases_hash: self.prepared.cases_hash.clone(),
            has_secret_cases: self.prepared.items().iter().any(|item| item.secrecy() == Secrecy::Secret),
            unconfined: Protection::ALL.into_iter().filter(|protection| !confinement.contains(protection)).collect(),
            confinement,
            toolchains: self.toolchain_versions(&submissions),
            ..Run::default()
        };
        Results { version: results::VERSION, assignment: self.assignment.name.clone(), run, submissions }
    }
}
