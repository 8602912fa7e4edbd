//! The arguments that several subcommands take.

use std::num::NonZero;
use std::path::Path;

use anyhow::Result;

use super::output::note;
use crate::grade::build::language::{self, LANGUAGES, Language};
use crate::grade::core_count;
use crate::grade::intake::{Class, ClassOptions, Submission};
use crate::grade::model::settings::Flags;
use crate::grade::model::visible;
use crate::grade::spec::{Assignment, AssignmentSettings};

/// An assignment, and how to mark it.
#[derive(clap::Args, Debug)]
pub struct AssignmentArgs {
    /// A name from `grade list`, a folder or a zip
    assignment: String,
    /// Take just this exercise of a lab
    #[arg(long, value_name = "NAME")]
    exercise: Option<String>,
    #[command(flatten)]
    pub flags: Flags,
}

impl AssignmentArgs {
    pub fn open_assignment(&self) -> Result<Assignment> {
        let assignment = Assignment::open(&self.assignment)?;
        match &self.exercise {
            Some(name) => assignment.into_exercise(name),
            None => Ok(assignment),
        }
    }

    pub fn open(&self) -> Result<(Assignment, AssignmentSettings)> {
        let assignment = self.open_assignment()?;
        let settings = assignment.settings(&self.flags);
        Ok((assignment, settings))
    }
}

/// How to read a class.
#[derive(clap::Args, Debug)]
pub struct ClassArgs {
    /// Which assignment to take from a Microsoft Teams folder, if it has another name there
    #[arg(long, value_name = "TITLE", help_heading = None)]
    title: Option<String>,
    /// Take each file and folder for a student, though its name is not like a student's
    #[arg(long, conflicts_with = "title", help_heading = None)]
    keep_names: bool,
}

impl ClassArgs {
    /// The submissions for `assignment` in `path`, without what lies under `skip`.
    pub fn find(&self, path: &Path, assignment: &Assignment, skip: Option<&Path>) -> Result<Vec<Submission>> {
        let options = ClassOptions {
            skip,
            assignment: &assignment.name,
            title: self.title.as_deref(),
            exercises: assignment.exercise_names(),
            keeps_names: self.keep_names,
        };
        let class = Class::find(path, &options)?;
        for name in &class.passed_over {
            note(&format!("{name} is not taken for a submission"));
        }
        Ok(class.submissions)
    }
}

/// Who is marking.
#[derive(clap::Args, Debug)]
pub struct MarkerArgs {
    /// Your name, which is recorded with each decision [default: your login]
    #[arg(long, value_name = "NAME")]
    by: Option<String>,
}

impl MarkerArgs {
    pub fn name(&self) -> Option<String> {
        let mut from_environment =
            ["ANSWERKEY_MARKER", "USER", "USERNAME", "LOGNAME"].iter().filter_map(|name| std::env::var(name).ok());
        let name = self.by.clone().or_else(|| from_environment.find(|name| !name.trim().is_empty()))?;
        Some(visible::line(name.trim(), 100))
    }
}

pub fn parse_language(name: &str) -> Result<&'static Language, String> {
    language::named(name).ok_or_else(|| {
        let names: Vec<&str> = LANGUAGES.iter().map(|language| language.name).collect();
        format!("expected one of {}", names.join(", "))
    })
}

/// The flag that limits how much is done at once.
#[derive(clap::Args, Debug)]
pub struct JobsArgs {
    /// How many programs are run at once [default: all cores]
    #[arg(long, value_name = "N", help_heading = "Running")]
    jobs: Option<NonZero<usize>>,
}

impl JobsArgs {
    pub fn count(&self) -> usize {
        self.jobs.map_or_else(core_count, NonZero::get)
    }
}

/// Whether the variable of the environment with this `name` is set to anything.
pub fn is_set(name: &str) -> bool {
    std::env::var_os(name).is_some_and(|value| !value.is_empty())
}
