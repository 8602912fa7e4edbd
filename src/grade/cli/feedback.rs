//! `grade feedback`.

use std::path::PathBuf;

use anyhow::Result;

use super::exit::Exit;
use super::files::write_zip;
use super::output::note;
use crate::grade::marks::store::Store;
use crate::grade::report::feedback;
use crate::text::plural;

/// Write the zip of feedback that Canvas, Moodle or D2L hands out to students
#[derive(clap::Args, Debug)]
#[command(
    after_help = "The site is the one whose download was graded.\n\nExample:\n  grade feedback marks/ --out feedback.zip"
)]
pub struct Feedback {
    /// The --out folder of `grade class`
    dir: PathBuf,
    /// The zip to write
    #[arg(long, value_name = "FILE")]
    out: PathBuf,
}

impl Feedback {
    pub fn run(self) -> Result<Exit> {
        let feedback = feedback::for_upload(&Store::read_current(&self.dir)?)?;
        write_zip(&self.out, &feedback.zip)?;
        for sentence in &feedback.left_out {
            note(sentence);
        }
        let students = plural(feedback.student_count, "student");
        note(&format!("wrote the feedback for {students} to {}. {}", self.out.display(), feedback.next_step()));
        Ok(Exit::Done)
    }
}
