//! `grade review`.

use std::path::PathBuf;

use anyhow::Result;

use super::{Exit, note, print_text, workspace};
use crate::grade::report::formatting;
use crate::grade::review::{self, OpenClass, Regrader, Server, queue};

/// Go through a graded class in the browser
#[derive(clap::Args, Debug)]
#[command(
    after_help = "It serves one page, to this machine alone, until Ctrl-C.\n\nExamples:\n  grade review marks/\n  grade review marks/ --list"
)]
pub struct Review {
    /// The --out folder
    dir: PathBuf,
    /// Print the address, but open no browser
    #[arg(long)]
    no_open: bool,
    /// Print the queue and the lessons, and serve nothing
    #[arg(long, conflicts_with_all = ["no_open", "assignment"])]
    list: bool,
    /// Where the assignment's folder is, if it has moved since the class was graded
    #[arg(long, value_name = "DIR")]
    assignment: Option<PathBuf>,
}

/// No line starts with a student's own text.
fn listed(desk: &OpenClass) -> String {
    let mut lines = Vec::new();
    for (group, students) in queue::of(&desk.results) {
        let sign = if group.needs_a_person { '!' } else { '-' };
        lines.push(format!("{sign} {} ({}): {}", group.id, students.len(), group.title));
        for graded in students {
            lines.push(format!("  {:>7}  {}", graded.score.map_or("-".to_owned(), formatting::number), graded.name));
        }
    }
    lines.extend(desk.marks.lessons.iter().map(|lesson| format!("Lesson: {lesson}.")));
    lines.iter().map(|line| formatting::safe_line(line) + "\n").collect()
}

impl Review {
    pub(super) fn run(self) -> Result<Exit> {
        let desk = OpenClass::open(&self.dir)?;
        if self.list {
            return print_text(&listed(&desk));
        }
        let (workspace, server) = (workspace()?, Server::bind()?);
        let address = server.address();
        print_text(&format!("{address}\n"))?;
        note("the desk is at that address, which is a secret; Ctrl-C closes it");
        if !self.no_open {
            // Some launchers wait for the browser to end.
            std::thread::spawn(move || {
                if let Err(error) = open::that_detached(address) {
                    note(&format!("cannot open a browser ({error}); open the address yourself"));
                }
            });
        }
        let course = Regrader { folder: desk.folder.clone(), assignment: self.assignment, workspace: &workspace };
        review::serve(&server, desk, course).map(|()| Exit::Done)
    }
}
