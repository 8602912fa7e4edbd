//! `grade verify`.

mod examples;
mod line;
mod teachers_files;

use std::path::PathBuf;

use anyhow::{Result, bail};

use self::line::Line;
use super::exit::Exit;
use super::machine::open_workspace;
use super::output::print_text;
use crate::grade::grader::Grader;
use crate::grade::intake::Submission;
use crate::grade::model::settings::{Flags, Judge, Settings};
use crate::grade::spec::Assignment;
use crate::text::plural;

/// Check an assignment's reference, its answers and its example submissions
#[derive(clap::Args, Debug)]
#[command(after_help = "Example:\n  grade verify mean")]
pub struct Verify {
    /// The assignment's folder
    dir: PathBuf,
    #[command(flatten)]
    flags: Flags,
}

impl Verify {
    pub fn run(self) -> Result<Exit> {
        if !self.dir.is_dir() {
            bail!("{} is not a folder", self.dir.display());
        }
        let assignment = Assignment::in_folder(&self.dir)?;
        let exercise = assignment.exercise();
        let workspace = open_workspace()?;
        let settings = Settings::new(&self.flags, &exercise.config);
        let grader = Grader::new(&assignment, &settings, &workspace, &[])?;

        let cases = plural(grader.case_count(), "case");
        let mut lines = vec![Line::Ok(format!("{} opens, with {cases}", assignment.name))];
        if let Some(custom) = exercise.custom() {
            lines.extend(teachers_files::check(exercise, custom, &settings, &workspace)?);
            if let Some(path) = &custom.reference {
                let graded = grader.grade(&Submission::at(path, None)?);
                let is_plain = exercise.has_plain_cases() && settings.judge == Judge::Exact;
                lines.extend(teachers_files::check_graded_reference(&graded, is_plain));
            }
        }
        let is_package = exercise.custom().is_some_and(|custom| custom.package.is_some());
        lines.extend(examples::check(&self.dir.join("submissions"), &grader, is_package)?);

        print_text(&lines.iter().map(Line::text).collect::<String>())?;
        let has_failure = lines.iter().any(|line| matches!(line, Line::Failed(..)));
        Ok(if has_failure { Exit::Failed } else { Exit::Done })
    }
}
