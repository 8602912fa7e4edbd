//! `grade verify`.

mod examples;
mod line;
mod planted_bugs;
mod teachers_files;

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};

use self::line::Line;
use super::arguments::{JobsArgs, is_set};
use super::exit::Exit;
use super::machine::open_workspace;
use super::output::print_text;
use super::suggest::USUAL_TRIES;
use crate::grade::grader::Grader;
use crate::grade::intake::Submission;
use crate::grade::model::settings::{Flags, Judge};
use crate::grade::model::shell::Shell;
use crate::grade::sandbox::Workspace;
use crate::grade::spec::Assignment;
use crate::text::plural;

/// Check an assignment's solution, its answers and its examples, and look for bugs that its cases would miss
#[derive(clap::Args, Debug)]
#[command(after_help = "Example:\n  grade verify mean")]
pub struct Verify {
    /// The assignment's folder
    dir: PathBuf,
    #[command(flatten)]
    flags: Flags,
    /// Do not plant bugs in the solution. To set ANSWERKEY_NO_AUDIT does the same
    #[arg(long, help_heading = "Running")]
    no_audit: bool,
    /// On how many new inputs a bug is tried if it passes every case
    #[arg(long, value_name = "N", default_value_t = USUAL_TRIES, help_heading = "Running")]
    tries: u16,
    #[command(flatten)]
    jobs: JobsArgs,
}

impl Verify {
    pub fn run(self) -> Result<Exit> {
        if !self.dir.exists() {
            bail!("{} is not a folder", self.dir.display());
        }
        let assignment = Assignment::at(&self.dir)?;
        let workspace = open_workspace()?;
        let mut lines = Vec::new();
        if assignment.is_lab() {
            lines.push(Line::Ok(format!(
                "{} is a lab with these exercises: {}",
                assignment.name,
                assignment.list_of_exercises()
            )));
            lines.extend(assignment.warnings().into_iter().map(Line::Warning));
            for exercise in &assignment.exercises {
                let alone = Assignment::at(&self.dir)?.into_exercise(&exercise.name)?;
                let checked = self.check_exercise(&alone, &self.dir.join(exercise.folder_name()), &workspace);
                lines.extend(checked.with_context(|| format!("in the exercise {}", exercise.name))?);
            }
            let examples = self.dir.join("submissions");
            if examples.is_dir() {
                let settings = assignment.settings(&self.flags);
                lines.extend(examples::check(
                    &examples,
                    &Grader::new(&assignment, &settings, &workspace, &[])?,
                    false,
                )?);
            }
        } else {
            lines = self.check_exercise(&assignment, &self.dir, &workspace)?;
        }

        print_text(&lines.iter().map(Line::text).collect::<String>())?;
        let has_failure = lines.iter().any(|line| matches!(line, Line::Failed(..)));
        Ok(if has_failure { Exit::Failed } else { Exit::Done })
    }

    /// Checks an `assignment` that is one exercise, and lies in `folder`.
    fn check_exercise(&self, assignment: &Assignment, folder: &Path, workspace: &Workspace) -> Result<Vec<Line>> {
        let settings = assignment.settings(&self.flags);
        let grader = Grader::new(assignment, &settings, workspace, &[])?;
        let prepared = &grader.exercises[0];
        let exercise = prepared.exercise;

        let has_student_tests = exercise.config.student_tests;
        let cases = plural(prepared.items().len(), if has_student_tests { "faulty version" } else { "case" });
        let mut lines = vec![Line::Ok(format!("{} opens, with {cases}", assignment.name))];
        if let Some(custom) = exercise.custom().filter(|_| !has_student_tests) {
            lines.extend(teachers_files::check(exercise, custom, prepared.settings, workspace)?);
            if let Some(path) = &custom.reference {
                let graded = grader.grade(&Submission::at(path, None)?);
                let is_plain = exercise.has_plain_cases() && prepared.settings.judge == Judge::Exact;
                lines.extend(teachers_files::check_graded_reference(&graded, is_plain));
            }
        }
        let is_package = exercise.custom().is_some_and(|custom| custom.package.is_some());
        if let Some(folder) = &exercise.folder {
            lines.extend(examples::check(&folder.join("submissions"), &grader, is_package)?);
        }
        let is_sound = !lines.iter().any(|line| matches!(line, Line::Failed(..)));
        if is_sound && prepared.can_have_new_tests() && !self.no_audit && !is_set("ANSWERKEY_NO_AUDIT") {
            let [assignment, cases] =
                [folder, &exercise.cases_folder_in(folder)].map(|path| Shell::HERE.word(&path.to_string_lossy()));
            lines.extend(planted_bugs::check(
                prepared,
                self.tries,
                self.jobs.count(),
                &format!("grade suggest {assignment} --out {cases}"),
            )?);
        }
        Ok(lines)
    }
}
