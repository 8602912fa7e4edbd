//! `grade list`, `show`, `cases` and `starter`.

use std::path::PathBuf;

use anyhow::{Result, bail};

use super::authoring::write_files;
use super::{Exit, Subject, note, print_text, workspace};
use crate::grade::build::language::{self, LANGUAGES, Language};
use crate::grade::model::settings::Judge;
use crate::grade::spec::Assignment;
use crate::grade::spec::bundle::case_files;

/// List the built-in assignments
#[derive(clap::Args, Debug)]
pub struct List {}

/// Print an assignment's handout, in Markdown
#[derive(clap::Args, Debug)]
#[command(
    after_help = "The handout covers both judges, unless --judge names one.\n\nExample:\n  grade show ant --judge rules > handout.md"
)]
pub struct Show {
    #[command(flatten)]
    subject: Subject,
}

/// Write the cases as NAME.in and NAME.ans
#[derive(clap::Args, Debug)]
#[command(
    after_help = "With --hide, the generated and secret cases are left out.\n\nExample:\n  grade cases sweep --out cases/"
)]
pub struct Cases {
    #[command(flatten)]
    subject: Subject,
    /// The folder to write them in
    #[arg(long, value_name = "DIR", help_heading = None)]
    out: PathBuf,
}

/// Print the random generator, for students to paste
#[derive(clap::Args, Debug)]
#[command(after_help = "Example:\n  grade starter python > dice.py")]
pub struct Starter {
    /// python, java, c, cpp, javascript, rust, racket or haskell
    #[arg(value_parser = language_named)]
    language: &'static Language,
}

pub(super) fn language_named(name: &str) -> Result<&'static Language, String> {
    language::named(name).ok_or_else(|| {
        format!("expected one of {}", LANGUAGES.iter().map(|language| language.name).collect::<Vec<_>>().join(", "))
    })
}

impl List {
    pub(super) fn run(self) -> Result<Exit> {
        let line = |name: &str| {
            format!(
                "{name:<14} {}\n",
                Assignment::built_in(name)
                    .as_ref()
                    .and_then(|assignment| assignment.exercise().game())
                    .map_or("", |game| game.summary())
            )
        };
        print_text(&crate::grade::games::names().map(line).concat())
    }
}

impl Show {
    pub(super) fn run(self) -> Result<Exit> {
        let (assignment, settings) = self.subject.open()?;
        print_text(&assignment.exercise().handout(
            &settings,
            self.subject.flags.judge.or(assignment.exercise().config.judge),
            &workspace()?,
        )?)
    }
}

impl Cases {
    pub(super) fn run(self) -> Result<Exit> {
        let (assignment, settings) = self.subject.open()?;
        if self.subject.flags.judge == Some(Judge::Rules) {
            bail!("the rules judge has no fixed answers to write");
        }
        let workspace = workspace()?;
        let (cases, calls) = (
            assignment.exercise().cases(&settings, &workspace)?,
            assignment.exercise().call_files(&settings, &workspace, !settings.hide)?,
        );
        let count = cases.iter().filter(|case| !(settings.hide && case.secrecy.is_hidden())).count()
            + calls.values().flatten().filter(|byte| **byte == b'\n').count();
        write_files(&self.out, case_files(&cases, !settings.hide).into_iter().chain(calls))?;
        note(&format!("wrote {} to {}", crate::text::plural(count, "case"), self.out.display()));
        Ok(Exit::Done)
    }
}

impl Starter {
    pub(super) fn run(self) -> Result<Exit> {
        print_text(self.language.starter)
    }
}
