//! `grade init`.

use std::path::PathBuf;

use anyhow::{Result, bail};

use super::exit::Exit;
use super::files::{is_new_or_empty, write_files};
use super::machine::open_workspace;
use super::output::note;
use super::recording::RecordingArgs;
use crate::grade::authoring::infer;
use crate::grade::model::shell::Shell;
use crate::grade::spec::Assignment;
use crate::grade::spec::templates::Template;

/// Start an assignment of your own, from your solution or from a small one that works
#[derive(clap::Args, Debug)]
#[command(
    after_help = "With --from, what you type in each run is kept as a case. With no terminal, stdin is one run, and the \
same command adds another.\n\nExamples:\n  grade init cylinder --from solution.py\n  grade init top --template function\n  \
grade init big-life --base life\n  grade init our-craps --base craps --from Craps.java"
)]
pub struct Init {
    /// A new or empty folder
    dir: PathBuf,
    /// Make it from this solution of yours: a source file, a folder or a zip
    #[arg(long, value_name = "SOLUTION")]
    from: Option<PathBuf>,
    /// Start a variant of this built-in assignment; with --from, its settings are worked out
    #[arg(long, value_name = "ASSIGNMENT", value_parser = crate::grade::games::names())]
    base: Option<String>,
    /// The kind of example to start from
    #[arg(long, value_name = "KIND", default_value = "program", conflicts_with_all = ["from", "base"])]
    template: Template,
    #[command(flatten)]
    recording: RecordingArgs,
}

impl Init {
    pub fn run(self) -> Result<Exit> {
        if let (None, Some(solution)) = (&self.base, &self.from) {
            self.recording.record_cases(&self.dir, solution)?;
            return Ok(Exit::Done);
        }
        let folder_name = self.dir.display().to_string();
        if !is_new_or_empty(&self.dir) {
            bail!("{folder_name} is not empty; name a new folder");
        }
        match &self.base {
            Some(base) => self.write_variant_of(base)?,
            None => write_files(&self.dir, self.template.files())?,
        }
        note(&format!("wrote {folder_name}; edit it, then run: grade verify {}", Shell::HERE.word(&folder_name)));
        Ok(Exit::Done)
    }

    fn write_variant_of(&self, base: &str) -> Result<()> {
        if let Some(solution) = &self.from {
            let inferred = infer::settings(base, solution, &open_workspace()?)?;
            write_files(&self.dir, [("assignment.toml", inferred.text)])?;
            for remark in &inferred.remarks {
                note(remark);
            }
        } else if let Some(base) = Assignment::built_in(base) {
            write_files(&self.dir, [("assignment.toml", base.exercises[0].variant_template())])?;
        }
        Ok(())
    }
}
