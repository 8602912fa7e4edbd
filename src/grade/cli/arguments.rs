//! The arguments that several subcommands take.

use anyhow::Result;

use crate::grade::build::language::{self, LANGUAGES, Language};
use crate::grade::model::settings::{Flags, Settings};
use crate::grade::spec::Assignment;

/// An assignment, and how to mark it.
#[derive(clap::Args, Debug)]
pub struct AssignmentArgs {
    /// A name from `grade list`, or a folder
    assignment: String,
    #[command(flatten)]
    pub flags: Flags,
}

impl AssignmentArgs {
    pub fn open_assignment(&self) -> Result<Assignment> {
        Assignment::open(&self.assignment)
    }

    pub fn open(&self) -> Result<(Assignment, Settings)> {
        let assignment = self.open_assignment()?;
        let settings = Settings::new(&self.flags, &assignment.exercise().config);
        Ok((assignment, settings))
    }
}

pub fn parse_language(name: &str) -> Result<&'static Language, String> {
    language::named(name).ok_or_else(|| {
        let names: Vec<&str> = LANGUAGES.iter().map(|language| language.name).collect();
        format!("expected one of {}", names.join(", "))
    })
}
