//! `grade init` and `grade setup`, for the teacher who sets an assignment.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};

use super::browse::language_named;
use super::{Exit, Subject, note, workspace};
use crate::grade::authoring::infer;
use crate::grade::build::language::{LANGUAGES, Language};
use crate::grade::grader::Grader;
use crate::grade::model::visible;
use crate::grade::setup::{self, Platform};
use crate::grade::spec::templates::Template;
use crate::grade::spec::{Assignment, Source};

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
}

/// Write the files that a course platform needs
#[derive(clap::Args, Debug)]
#[command(
    after_help = "Examples:\n  grade setup gradescope sweep --out autograder.zip\n  grade setup github sweep --out template-repo/ --git URL"
)]
pub struct Setup {
    /// The platform
    platform: Platform,
    #[command(flatten)]
    subject: Subject,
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
    #[arg(long, value_name = "NAME", value_delimiter = ',', value_parser = language_named, help_heading = None)]
    language: Vec<&'static Language>,
}

pub(super) fn is_empty(folder: &Path) -> bool {
    !fs::read_dir(folder)
        .is_ok_and(|mut entries| entries.any(|entry| entry.is_ok_and(|entry| entry.file_name() != ".git")))
}

pub(super) fn write_files(
    folder: &Path,
    files: impl IntoIterator<Item = (impl AsRef<Path>, impl AsRef<[u8]>)>,
) -> Result<()> {
    files.into_iter().try_for_each(|(name, bytes)| {
        let path = folder.join(name);
        let written = path.parent().map_or(Ok(()), fs::create_dir_all).and_then(|()| fs::write(&path, bytes));
        written.with_context(|| format!("cannot write {}", path.display()))
    })
}

impl Init {
    pub(super) fn run(self) -> Result<Exit> {
        let shown = self.dir.display();
        match (&self.base, &self.from) {
            (None, Some(solution)) => {
                return crate::grade::cli::recording::from_solution(&self.dir, solution).map(|()| Exit::Done);
            }
            _ if !is_empty(&self.dir) => bail!("{shown} is not empty; name a new folder"),
            (Some(base), Some(solution)) => {
                let inferred = infer::settings(base, solution, &workspace()?)?;
                write_files(&self.dir, [("assignment.toml", inferred.text)])?;
                inferred.remarks.iter().for_each(|remark| note(remark));
            }
            (Some(base), None) => write_files(
                &self.dir,
                Assignment::built_in(base).map(|base| ("assignment.toml", base.exercise().variant_template())),
            )?,
            (None, None) => write_files(&self.dir, self.template.files())?,
        }
        note(&format!("wrote {shown}; edit it, then run: grade verify {}", visible::shell_word(&shown.to_string())));
        Ok(Exit::Done)
    }
}

impl Setup {
    pub(super) fn run(self) -> Result<Exit> {
        let ((assignment, settings), workspace) = (self.subject.open()?, workspace()?);
        // A mistake in the assignment should show now, and not in a student's job.
        Grader::new(&assignment, &settings, &workspace, &[])?;
        let languages = if self.language.is_empty() { LANGUAGES.iter().collect() } else { self.language };
        let git = self.git.as_deref().map(|url| (url, self.rev.as_deref()));
        let setup =
            setup::Setup { platform: self.platform, assignment: &assignment, settings: &settings, languages, git };
        let written = setup.write(self.binary.as_deref(), &self.out, &workspace)?;
        written.iter().for_each(|path| note(&format!("wrote {}", path.display())));
        if git.is_none() && self.binary.is_none() && !cfg!(target_feature = "crt-static") {
            note(
                "warning: the bundled binary needs a C library as new as this machine's; one from `make install` does not, and --git builds one there",
            );
        }
        if self.platform != Platform::Gradescope && matches!(assignment.exercise().source, Source::Custom(_)) {
            note(
                "warning: students can read these files, which hold the cases and their answers, though not your reference",
            );
        }
        Ok(Exit::Done)
    }
}
