//! Grades the files for one exercise, and records which program that was.

use super::marking::{Marked, mark, result_of_problem};
use crate::grade::build::Program;
use crate::grade::build::language::{self, Language};
use crate::grade::check::SubmissionInput;
use crate::grade::evaluate::PreparedExercise;
use crate::grade::intake::Files;
use crate::grade::model::problem::Problem;
use crate::grade::model::results::{Graded, Verdict};
use crate::grade::model::visible;

/// Where a student's program starts.
pub(super) struct EntryPoint {
    pub language: &'static Language,
    pub path: String,
}

/// Whether a result shows that the toolchain works on this machine.
fn has_earned_points(graded: &Graded) -> bool {
    graded.cases.iter().any(|case| case.verdict == Verdict::Accepted && case.max_score > 0.0)
}

impl PreparedExercise<'_> {
    /// Builds the program in `files` as it is built for its cases.
    pub fn build(&self, files: &Files) -> Result<Program, Problem> {
        self.builder.build(files, &self.stems, self.settings.limits(0).memory)
    }

    pub(super) fn has_teachers_commands(&self) -> bool {
        self.builder.build_options.commands.is_some()
    }

    pub(super) fn entry_point(&self, files: &Files) -> Option<EntryPoint> {
        let students_files = self.builder.build_options.students_files(files);
        let (language, path) = language::choose(&students_files, &self.stems).ok()?;
        Some(EntryPoint { language, path: path.to_owned() })
    }

    /// Marks `files`. If they earn nothing, the toolchain must prove that it works before the student is blamed.
    fn mark_files(&self, files: &Files, entry: Option<&EntryPoint>) -> Result<Marked, Problem> {
        let marked = mark(self, SubmissionInput::Files(files));
        if !marked.as_ref().is_ok_and(|marked| has_earned_points(&marked.graded))
            && let Some(entry) = entry
        {
            self.builder.self_test(entry.language, &self.settings.limits(0))?;
        }
        marked
    }

    /// The result of `files`, whether or not their program could be run.
    pub(super) fn grade_files(&self, files: &Files) -> Marked {
        let entry = self.entry_point(files);
        let marked = self.mark_files(files, entry.as_ref());
        let mut marked = marked.unwrap_or_else(|problem| result_of_problem(self, problem).into());
        let about = &mut marked.graded.about;
        let Some(entry) = entry else {
            about.has_several_programs = marked.graded.cases.is_empty() && language::count_programs(files) > 1;
            return marked;
        };
        about.language = Some(entry.language.name.to_owned());
        about.file = Some(visible::line(&entry.path, 200));
        if !self.has_teachers_commands() {
            let choice = language::choice(&self.builder.build_options.students_files(files), &entry.path);
            about.notes.splice(..0, choice);
        }
        about.notes = about.notes.iter().map(|note| visible::line(note, 300)).collect();
        marked
    }
}
