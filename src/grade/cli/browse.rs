//! `grade list`, `show`, `cases` and `starter`.

use std::path::PathBuf;

use anyhow::{Result, bail};

use super::arguments::{AssignmentArgs, parse_language};
use super::exit::Exit;
use super::files::write_files;
use super::machine::open_workspace;
use super::output::{note, print_text};
use crate::grade::build::language::Language;
use crate::grade::games;
use crate::grade::model::settings::Judge;
use crate::grade::spec::Assignment;
use crate::grade::spec::case_export::CaseExport;
use crate::text::plural;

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
    assignment: AssignmentArgs,
}

/// Write the cases as NAME.in and NAME.ans
#[derive(clap::Args, Debug)]
#[command(
    after_help = "The secret cases are left out, and with --hide the generated ones too.\n\nExample:\n  grade cases sweep --out cases/"
)]
pub struct Cases {
    #[command(flatten)]
    assignment: AssignmentArgs,
    /// The folder to write them in
    #[arg(long, value_name = "DIR", help_heading = None)]
    out: PathBuf,
}

/// Print the random generator, for students to paste
#[derive(clap::Args, Debug)]
#[command(after_help = "Example:\n  grade starter python > dice.py")]
pub struct Starter {
    /// python, java, c, cpp, javascript, rust, racket or haskell
    #[arg(value_parser = parse_language)]
    language: &'static Language,
}

impl List {
    pub fn run(self) -> Result<Exit> {
        let mut text = String::new();
        for name in games::names() {
            let assignment = Assignment::built_in(name);
            let game = assignment.as_ref().and_then(|assignment| assignment.exercise().game());
            text += &format!("{name:<14} {}\n", game.map_or("", |game| game.summary()));
        }
        print_text(&text)?;
        Ok(Exit::Done)
    }
}

impl Show {
    pub fn run(self) -> Result<Exit> {
        let (assignment, settings) = self.assignment.open()?;
        let exercise = assignment.exercise();
        let named_judge = self.assignment.flags.judge.or(exercise.config.judge);
        print_text(&exercise.handout(&settings, named_judge, &open_workspace()?)?)?;
        Ok(Exit::Done)
    }
}

impl Cases {
    pub fn run(self) -> Result<Exit> {
        let (assignment, settings) = self.assignment.open()?;
        if self.assignment.flags.judge == Some(Judge::Rules) {
            bail!("the rules judge has no fixed answers to write");
        }
        let workspace = open_workspace()?;
        let export = CaseExport::new(assignment.exercise(), &settings, &workspace)?;
        let removed = export.remove_hidden_files(&self.out)?;
        if removed > 0 {
            note(&format!("removed {} of hidden cases from {}", plural(removed, "file"), self.out.display()));
        }
        export.record_secrets(&self.out)?;
        write_files(&self.out, &export.files)?;
        note(&format!("wrote {} to {}", plural(export.case_count, "case"), self.out.display()));
        export.check_no_secret_is_left(&self.out)?;
        Ok(Exit::Done)
    }
}

impl Starter {
    pub fn run(self) -> Result<Exit> {
        print_text(self.language.starter)?;
        Ok(Exit::Done)
    }
}
