//! `grade setup`.

use std::path::PathBuf;

use anyhow::Result;

use super::arguments::{AssignmentArgs, parse_language};
use super::exit::Exit;
use super::machine::open_workspace;
use super::output::note;
use crate::grade::build::language::{LANGUAGES, Language};
use crate::grade::grader::Grader;
use crate::grade::setup::{self, Platform};

const DYNAMIC_BINARY_WARNING: &str = "warning: the bundled binary needs a C library as new as this machine's; one \
    from `make install` does not, and --git builds one there";
const READABLE_CASES_WARNING: &str = "warning: students can read these files, which hold the cases that are not hidden and their answers, though not your reference";

/// Write the files that a course platform needs
#[derive(clap::Args, Debug)]
#[command(
    after_help = "Examples:\n  grade setup gradescope sweep --out autograder.zip\n  grade setup github sweep --out template-repo/ --git URL"
)]
pub struct Setup {
    /// The platform
    platform: Platform,
    #[command(flatten)]
    assignment: AssignmentArgs,
    /// Where to write
    #[arg(long, value_name = "PATH", help_heading = None)]
    out: PathBuf,
    /// Build the grader from this git repository; without it, this binary is bundled
    #[arg(long, value_name = "URL", help_heading = None)]
    git: Option<String>,
    /// The commit to build
    #[arg(long, requires = "git", help_heading = None)]
    rev: Option<String>,
    /// Bundle this Linux x86-64 wheel or binary, in place of this binary
    #[arg(long, value_name = "FILE", conflicts_with = "git", help_heading = None)]
    binary: Option<PathBuf>,
    /// The languages that the course uses [default: all]
    #[arg(long, value_name = "NAME", value_delimiter = ',', value_parser = parse_language, help_heading = None)]
    language: Vec<&'static Language>,
}

impl Setup {
    pub fn run(self) -> Result<Exit> {
        let (assignment, settings) = self.assignment.open()?;
        let workspace = open_workspace()?;
        // A mistake in the assignment should show now, and not in a student's job.
        Grader::new(&assignment, &settings, &workspace, &[])?;

        let languages = if self.language.is_empty() { LANGUAGES.iter().collect() } else { self.language };
        let git = self.git.as_deref().map(|url| (url, self.rev.as_deref()));
        let setup = setup::Setup {
            platform: self.platform,
            assignment: &assignment,
            settings: &settings,
            flags: &self.assignment.flags,
            languages,
            git,
        };
        for path in setup.write(self.binary.as_deref(), &self.out, &workspace)? {
            note(&format!("wrote {}", path.display()));
        }

        let bundles_this_binary = git.is_none() && self.binary.is_none();
        if bundles_this_binary && !cfg!(target_feature = "crt-static") {
            note(DYNAMIC_BINARY_WARNING);
        }
        if self.platform != Platform::Gradescope
            && assignment.exercises.iter().any(|exercise| exercise.custom().is_some())
        {
            note(READABLE_CASES_WARNING);
        }
        Ok(Exit::Done)
    }
}
