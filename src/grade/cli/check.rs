//! `grade check`: judges one output.

use std::io::Read;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};

use super::{Exit, Subject, print_report, workspace};
use crate::grade::grader::one_output::Saved;
use crate::grade::model::results::{self, Diagnosis, Graded, Results, Run};
use crate::grade::model::{decode, visible};
use crate::grade::report::{self, Format};

const MOST_BYTES: u64 = 64 << 20;

/// Judge one output for one input, without running the program
#[derive(clap::Args, Debug)]
#[command(after_help = "Example:\n  python3 minesweeper.py < board.txt | grade check sweep board.txt")]
pub struct Check {
    #[command(flatten)]
    subject: Subject,
    /// What the program read; for the rules judge, without a seed
    #[arg(help_heading = None)]
    input: PathBuf,
    /// What it printed; stdin when absent or -
    #[arg(help_heading = None)]
    output: Option<PathBuf>,
    #[command(flatten)]
    report: report::Options,
}

fn read(path: &Path) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    let source: std::io::Result<Box<dyn Read>> = if path == Path::new("-") {
        Ok(Box::new(std::io::stdin()))
    } else {
        std::fs::File::open(path).map(|file| Box::new(file) as _)
    };
    source
        .and_then(|source| source.take(MOST_BYTES + 1).read_to_end(&mut bytes))
        .with_context(|| format!("cannot read {}", path.display()))?;
    if bytes.len() as u64 > MOST_BYTES {
        bail!("{} is over the limit of {} MiB", path.display(), MOST_BYTES >> 20);
    }
    // A shell may have saved it as UTF-16, which is none of the program's doing.
    Ok(if matches!(bytes[..], [0xFF, 0xFE, ..] | [0xFE, 0xFF, ..]) { decode(&bytes).into_bytes() } else { bytes })
}

impl Check {
    pub(super) fn run(self) -> Result<Exit> {
        let ((assignment, settings), output) = (self.subject.open()?, self.output.clone().unwrap_or("-".into()));
        self.report.check()?;
        if output == self.input && output == Path::new("-") {
            bail!("the input and the output cannot both come from stdin");
        }
        let input = decode(&read(&self.input)?);
        let (printed, name) = (read(&output)?, |path: &Path| visible::line(&path.to_string_lossy(), 200));
        let saved = Saved { input_name: name(&self.input), input, output: printed };
        let graded = Graded { name: name(&output), ..saved.grade(assignment.exercise(), &settings, &workspace()?)? };
        let exit = Exit::of(&graded);
        if self.report.format == Format::Text {
            let shown = |diagnosis: &Diagnosis| {
                format!(": {}\n\n{}", diagnosis.detail, report::run_text::evidence(&diagnosis.evidence))
            };
            let shown = graded.diagnosis.as_ref().map_or(String::new(), shown);
            return crate::grade::cli::print_text(&format!("{}{}\n", graded.cases[0].verdict, shown.trim_end()))
                .map(|_| exit);
        }
        let run = Run { tool: env!("CARGO_PKG_VERSION").to_owned(), settings, ..Run::default() };
        print_report(
            Results { version: results::VERSION, assignment: assignment.name, run, submissions: vec![graded] },
            &self.report,
        )
        .map(|()| exit)
    }
}
