//! `grade run`.

use std::ffi::OsString;
use std::path::PathBuf;
use std::sync::atomic::Ordering;

use anyhow::{Result, bail};

use super::arguments::AssignmentArgs;
use super::exit::Exit;
use super::grading::{GradingArgs, TeacherInput};
use super::machine::{lack_of_protection, open_workspace};
use super::output::note;
use crate::grade::grader::Grader;
use crate::grade::intake::Submission;
use crate::grade::marks::store::Store;
use crate::grade::model::interruption::INTERRUPTED;
use crate::grade::model::results::{Graded, Lesson};
use crate::grade::report::Format;

/// Grade one submission
#[derive(clap::Args, Debug)]
#[command(
    override_usage = "grade run [OPTIONS] <ASSIGNMENT> <PATH>\n       grade run [OPTIONS] <ASSIGNMENT> -- <COMMAND>..."
)]
#[command(after_help = "Examples:\n  grade run sweep minesweeper.py\n  grade run sweep -- python3 minesweeper.py")]
pub struct Run {
    #[command(flatten)]
    assignment: AssignmentArgs,
    /// A source file, a folder or a zip
    #[arg(required_unless_present = "command", conflicts_with = "command", help_heading = None)]
    path: Option<PathBuf>,
    /// A program that is already built; it starts in the current folder, and may read it
    #[arg(last = true, help_heading = None)]
    command: Vec<OsString>,
    #[command(flatten)]
    grading: GradingArgs,
}

impl Run {
    pub fn run(self) -> Result<Exit> {
        let mut assignment = self.assignment.open_assignment()?;
        self.grading.report.check()?;
        let store = self.grading.open_store(&assignment)?;
        let flags = self.grading.flags_in_force(&self.assignment.flags, &assignment, store.as_ref());
        let settings = assignment.settings(&flags);
        let mut submission = match &self.path {
            Some(path) => Some(Submission::of_one_student(path, store.as_ref().map(Store::folder))?),
            None => None,
        };
        if let (Some(submission), Some(path)) = (&mut submission, assignment.path()) {
            submission.leave_out_file(path);
        }
        let teacher =
            TeacherInput::gather(&mut assignment, submission.as_mut_slice(), self.path.as_deref(), store.as_ref())?;
        let workspace = open_workspace()?;
        if let Some(warning) = lack_of_protection(&workspace).filter(|_| !self.grading.unconfined) {
            note(&format!("warning: {warning}"));
        }

        let secrets = store.as_ref().map(Store::secrets).unwrap_or_default();
        let grader = Grader::new(&assignment, &settings, &workspace, &secrets)?;
        // The solution's check takes as long as the grading, so they go on side by side. If it fails, there is no mark.
        let jobs = self.grading.jobs().min(2);
        let (solution_check, graded) = rayon::ThreadPoolBuilder::new().num_threads(jobs).build()?.join(
            || grader.check_solutions(),
            || self.grade(&grader, submission.as_ref(), store.as_ref(), &teacher.lessons),
        );
        solution_check?;
        grader.keep_solution_runs(store.as_ref())?;
        let graded = graded?;
        if INTERRUPTED.load(Ordering::Relaxed) {
            bail!("interrupted");
        }

        let exit = Exit::of(&graded);
        let mut shown = graded.clone();
        let results = grader.results(vec![graded]);
        shown.hide_from_students(&results.run);
        // The other formats are read by programs, so a person would not see why the grader failed.
        if exit == Exit::Fault
            && self.grading.report.format != Format::Text
            && let Some(reason) = &shown.about.reason
        {
            note(reason);
        }
        self.grading.save_and_print(results, &grader, submission.as_slice(), &flags, teacher, store)?;
        Ok(exit)
    }

    fn grade(
        &self,
        grader: &Grader<'_>,
        submission: Option<&Submission>,
        store: Option<&Store>,
        lessons: &[Lesson],
    ) -> Result<Graded> {
        let Some(submission) = submission else { return grader.grade_command(&self.command) };
        // A copy that lay in the submission itself would be taken for part of it the next time.
        let store_for_copy = store.filter(|store| !self.is_submission_folder(store));
        grader.grade_afresh(submission, store_for_copy, lessons)
    }

    fn is_submission_folder(&self, store: &Store) -> bool {
        self.path.as_ref().and_then(|path| dunce::canonicalize(path).ok()).is_some_and(|path| path == store.folder())
    }
}
