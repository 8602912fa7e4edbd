//! `grade class`.

use std::path::PathBuf;

use anyhow::{Result, anyhow, bail};
use indicatif::{ProgressBar, ProgressStyle};

use super::arguments::{AssignmentArgs, ClassArgs};
use super::exit::Exit;
use super::grading::{GradingArgs, TeacherInput};
use super::machine::{check_is_fit_for_a_class, open_workspace};
use super::output::note;
use crate::grade::fingerprint;
use crate::grade::grader::{ClassRun, Grader, in_shard};
use crate::grade::intake::Submission;
use crate::grade::marks::layout::CLASS_PAGE;
use crate::grade::marks::store::Store;
use crate::grade::model::results::{Lesson, MAX_SHARDS, Shard, Status};
use crate::grade::spec::Assignment;

/// Grade every submission in a folder or zip
#[derive(clap::Args, Debug)]
#[command(after_help = "Example:\n  grade class sweep submissions.zip --out marks/")]
pub struct Class {
    #[command(flatten)]
    assignment: AssignmentArgs,
    /// A folder or zip with a file or folder for each student, or a course site's download
    #[arg(help_heading = None)]
    path: PathBuf,
    #[command(flatten)]
    class: ClassArgs,
    #[command(flatten)]
    grading: GradingArgs,
    /// Grade only part I of N, from 1; `grade report` merges the parts
    #[arg(long, value_name = "I/N", value_parser = parse_shard, help_heading = "Running")]
    shard: Option<(u64, u64)>,
}

fn parse_shard(text: &str) -> Result<(u64, u64), &'static str> {
    if let Some((index, count)) = text.split_once('/')
        && let (Ok(index), Ok(count)) = (index.parse(), count.parse())
        && (1..=count).contains(&index)
        && count <= MAX_SHARDS
    {
        return Ok((index, count));
    }
    Err("expected I/N with I from 1 to N, such as 2/4")
}

impl Class {
    pub fn run(self) -> Result<Exit> {
        let mut assignment = self.assignment.open_assignment()?;
        if let Some(copy) = assignment.path()
            && assignment.is_partial_copy()
        {
            bail!(
                "{} is the students' copy, which lacks the hidden cases; grade with the assignment's own folder",
                copy.display()
            );
        }
        self.grading.report.check_for_class()?;
        for warning in assignment.warnings() {
            note(&format!("warning: {warning}"));
        }
        let workspace = open_workspace()?;
        if !self.grading.unconfined {
            check_is_fit_for_a_class(&workspace)?;
        }

        let mut submissions = self.find_submissions(&assignment)?;
        let class_hash = fingerprint(submissions.iter().map(|submission| &submission.name));
        let store = self.grading.open_store(&assignment)?;
        let flags = self.grading.flags_in_force(&self.assignment.flags, &assignment, store.as_ref());
        let settings = assignment.settings(&flags);
        let teacher = TeacherInput::gather(&mut assignment, &mut submissions, Some(&self.path), store.as_ref())?;
        if let Some((index, count)) = self.shard {
            submissions.retain(|submission| in_shard(&submission.name, index, count));
        }

        let mut secrets = store.as_ref().map(Store::secrets).unwrap_or_default();
        secrets.push(self.path.clone());
        let grader = Grader::new(&assignment, &settings, &workspace, &secrets)?;
        grader.check_solutions()?;
        grader.keep_solution_runs(store.as_ref())?;
        let ClassRun { graded, reused } = self.grade_all(&grader, &submissions, store.as_ref(), &teacher.lessons)?;

        let mut results = grader.results(graded);
        results.run.class = true;
        results.run.shard = self.shard.map(|(index, count)| Shard { index, count, class_hash });
        let has_fault = results.submissions.iter().any(|graded| graded.status == Status::GraderError);
        self.grading.save_and_print(results, &grader, &submissions, &flags, teacher, store)?;
        if let Some(out) = &self.grading.out {
            let graded_now = submissions.len() - reused;
            let report = out.join(CLASS_PAGE);
            note(&format!("{graded_now} graded now, {reused} unchanged; the report is {}", report.display()));
        }
        Ok(if has_fault { Exit::Fault } else { Exit::Done })
    }

    fn find_submissions(&self, assignment: &Assignment) -> Result<Vec<Submission>> {
        let out = self.grading.out.as_ref().and_then(|out| dunce::canonicalize(out).ok());
        if out.is_some() && out == dunce::canonicalize(&self.path).ok() {
            bail!("--out must not be the folder of submissions itself");
        }
        self.class.find(&self.path, assignment, out.as_deref())
    }

    /// Grades with a progress bar. It is an error if anyone is left without a result.
    fn grade_all(
        &self,
        grader: &Grader<'_>,
        submissions: &[Submission],
        store: Option<&Store>,
        lessons: &[Lesson],
    ) -> Result<ClassRun> {
        let total = submissions.len();
        let style = ProgressStyle::with_template("{bar:30} {pos}/{len}, about {eta} left {wide_msg}")?;
        let bar = ProgressBar::new(total as u64).with_style(style);
        bar.tick();
        let jobs = self.grading.jobs();
        let run = grader.grade_class(submissions, jobs, store, lessons, &|name| {
            bar.set_message(name.to_owned());
            bar.inc(1);
        });
        bar.finish_and_clear();

        let advice = match store {
            Some(_) => "what is finished is stored, and the same command carries on",
            None => "with --out, a run can be carried on",
        };
        let run = run.map_err(|error| anyhow!("{error:#}; {advice}"))?;
        if run.graded.len() < total {
            bail!("interrupted after {} of {total}; {advice}", run.graded.len());
        }
        Ok(run)
    }
}
