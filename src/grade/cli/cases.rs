//! `grade cases`.

use std::path::PathBuf;

use anyhow::{Result, bail};

use super::arguments::AssignmentArgs;
use super::exit::Exit;
use super::files::{write_files, write_zip};
use super::machine::open_workspace;
use super::output::note;
use crate::grade::intake::archive::{is_zip, zipped};
use crate::grade::sandbox::Workspace;
use crate::grade::spec::bundle::secrecy_of_file;
use crate::grade::spec::case_export::{ExportFolder, is_teachers_folder};
use crate::grade::spec::student_copy::StudentCopy;
use crate::grade::spec::{Assignment, AssignmentSettings, Exercise};
use crate::text::plural;

/// Write a copy of an assignment with which students check their work
#[derive(clap::Args, Debug)]
#[command(after_help = "\
The copy has the handout, and the cases as NAME.in and NAME.ans. Your solution and the secret cases are left out, and \
with --hide the generated cases too.

Examples:
  grade cases lab1 --out lab1.zip
  grade cases sweep --out cases/")]
pub struct Cases {
    #[command(flatten)]
    assignment: AssignmentArgs,
    /// The folder or the zip to write
    #[arg(long, value_name = "PATH", help_heading = None)]
    out: PathBuf,
}

impl Cases {
    pub fn run(self) -> Result<Exit> {
        let (assignment, settings) = self.assignment.open()?;
        let workspace = open_workspace()?;
        if is_teachers_folder(&self.out, &assignment) {
            return self.write_only_cases(&assignment, &settings, &workspace);
        }
        let copy = assignment.student_copy(&self.assignment.flags, &workspace)?;
        if is_zip(&self.out.to_string_lossy()) {
            write_zip(&self.out, &zipped(&copy.files)?)?;
            self.announce(&copy);
        } else {
            self.write_folder(&copy, &assignment, &settings, &workspace)?;
        }
        Ok(Exit::Done)
    }

    fn announce(&self, copy: &StudentCopy) {
        note(&format!("wrote {} to {}", plural(copy.case_count, "case"), self.out.display()));
        for remark in &copy.remarks {
            note(remark);
        }
    }

    /// Writes the copy over an earlier one, and removes the hidden and outdated cases that the folder held.
    fn write_folder(
        &self,
        copy: &StudentCopy,
        assignment: &Assignment,
        settings: &AssignmentSettings,
        workspace: &Workspace,
    ) -> Result<()> {
        let folder_of = |exercise: &Exercise| {
            ExportFolder::open(if assignment.is_lab() {
                self.out.join(exercise.folder_name())
            } else {
                self.out.clone()
            })
        };
        let exercises = || assignment.exercises.iter().zip(&settings.exercises);
        let whole_folder = ExportFolder::open(self.out.clone());
        whole_folder.check_may_write(&copy.files)?;
        let mut removed = whole_folder.replace_record(&copy.files)?;
        for (exercise, settings) in exercises() {
            removed += folder_of(exercise).remove_hidden_files(exercise, settings, workspace)?;
        }
        if removed > 0 {
            note(&format!(
                "removed {} of hidden or outdated cases from {}",
                plural(removed, "file"),
                self.out.display()
            ));
        }
        write_files(&self.out, &copy.files)?;
        self.announce(copy);
        exercises().try_for_each(|(exercise, settings)| folder_of(exercise).check_no_secret_is_left(exercise, settings))
    }

    /// Adds the answers to a teacher's own folder, whose other files must stay as they are.
    fn write_only_cases(
        &self,
        assignment: &Assignment,
        settings: &AssignmentSettings,
        workspace: &Workspace,
    ) -> Result<Exit> {
        let out = self.out.display();
        if assignment.is_lab() {
            bail!("{out} belongs to an assignment of your own; give another --out for the students' copy");
        }
        let mut files = assignment.exercises[0].answered_case_files(&settings.whole, workspace)?;
        files.retain(|path, _| settings.whole.shows(secrecy_of_file(path)));
        write_files(&self.out, &files)?;
        note(&format!("{out} belongs to an assignment of your own, so only the cases and their answers were written"));
        Ok(Exit::Done)
    }
}
