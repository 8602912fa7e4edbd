//! `grade list`, `show` and `starter`.

use anyhow::Result;

use super::arguments::{AssignmentArgs, parse_language};
use super::exit::Exit;
use super::machine::open_workspace;
use super::output::print_text;
use crate::grade::build::language::Language;
use crate::grade::games;
use crate::grade::spec::Assignment;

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
            let game = assignment.as_ref().and_then(|assignment| assignment.exercises[0].game());
            text += &format!("{name:<14} {}\n", game.map_or("", |game| game.summary()));
        }
        print_text(&text)?;
        Ok(Exit::Done)
    }
}

impl Show {
    pub fn run(self) -> Result<Exit> {
        let assignment = self.assignment.open_assignment()?;
        print_text(&assignment.handout(&self.assignment.flags, &open_workspace()?)?)?;
        Ok(Exit::Done)
    }
}

impl Starter {
    pub fn run(self) -> Result<Exit> {
        print_text(self.language.starter)?;
        Ok(Exit::Done)
    }
}
