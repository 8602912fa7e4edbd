//! `grade check`: judges one output.

use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};

use super::arguments::AssignmentArgs;
use super::exit::Exit;
use super::machine::open_workspace;
use super::output::{print_report, print_text};
use crate::grade::grader::one_output::Saved;
use crate::grade::model::results::{self, Graded, Results, Run};
use crate::grade::model::{decode, visible};
use crate::grade::report::{self, Format};
use crate::grade::spec::Assignment;

const MOST_BYTES: u64 = 64 << 20;
const STDIN: &str = "-";

/// Judge one output for one input, without running the program
#[derive(clap::Args, Debug)]
#[command(after_help = "Example:\n  python3 minesweeper.py < board.txt | grade check sweep board.txt")]
pub struct Check {
    #[command(flatten)]
    assignment: AssignmentArgs,
    /// What the program read; for the rules judge, without a seed
    #[arg(help_heading = None)]
    input: PathBuf,
    /// What it printed; stdin when absent or -
    #[arg(help_heading = None)]
    output: Option<PathBuf>,
    #[command(flatten)]
    report: report::Options,
}

impl Check {
    /// The assignment, or the exercise of a lab in whose folder the input lies.
    fn open_exercise(&self) -> Result<Assignment> {
        let assignment = self.assignment.open_assignment()?;
        if !assignment.is_lab() {
            return Ok(assignment);
        }
        let input = dunce::canonicalize(&self.input).unwrap_or_default();
        let mut exercises = assignment.exercises.iter();
        match exercises.find(|exercise| exercise.folder.as_ref().is_some_and(|folder| input.starts_with(folder))) {
            Some(exercise) => {
                let name = exercise.name.clone();
                assignment.into_exercise(&name)
            }
            None => {
                bail!("an output is for one exercise, so name it with --exercise: {}", assignment.list_of_exercises())
            }
        }
    }

    pub fn run(self) -> Result<Exit> {
        let assignment = self.open_exercise()?;
        let settings = assignment.settings(&self.assignment.flags).whole;
        self.report.check()?;
        let output_path = self.output.as_deref().unwrap_or(Path::new(STDIN));
        if output_path == self.input && output_path == Path::new(STDIN) {
            bail!("the input and the output cannot both come from stdin");
        }
        let input = decode(&read(&self.input)?);
        let saved = Saved { input_name: name_of(&self.input), input, output: read(output_path)? };
        let mut graded = saved.grade(&assignment.exercises[0], &settings, &open_workspace()?)?;
        graded.name = name_of(output_path);

        let exit = Exit::of(&graded);
        if self.report.format == Format::Text {
            print_text(&verdict_text(&graded))?;
        } else {
            let run = Run { tool: env!("CARGO_PKG_VERSION").to_owned(), settings, ..Run::default() };
            let results = Results {
                version: results::VERSION,
                assignment: assignment.name.clone(),
                run,
                submissions: vec![graded],
            };
            print_report(results, &self.report)?;
        }
        Ok(exit)
    }
}

fn name_of(path: &Path) -> String {
    visible::line(&path.to_string_lossy(), 200)
}

fn verdict_text(graded: &Graded) -> String {
    let mut text = graded.cases[0].verdict.to_string();
    if let Some(diagnosis) = &graded.diagnosis {
        text += &format!(": {}\n\n{}", diagnosis.detail, report::run_text::evidence(&diagnosis.evidence));
    }
    format!("{}\n", text.trim_end())
}

fn read(path: &Path) -> Result<Vec<u8>> {
    let bytes = read_just_past_limit(path).with_context(|| format!("cannot read {}", path.display()))?;
    if bytes.len() as u64 > MOST_BYTES {
        bail!("{} is over the limit of {} MiB", path.display(), MOST_BYTES >> 20);
    }
    // A shell may have saved it as UTF-16, which is none of the program's doing.
    let is_utf_16 = matches!(bytes[..], [0xFF, 0xFE, ..] | [0xFE, 0xFF, ..]);
    Ok(if is_utf_16 { decode(&bytes).into_bytes() } else { bytes })
}

fn read_just_past_limit(path: &Path) -> io::Result<Vec<u8>> {
    let source: Box<dyn Read> =
        if path == Path::new(STDIN) { Box::new(io::stdin()) } else { Box::new(File::open(path)?) };
    let mut bytes = Vec::new();
    source.take(MOST_BYTES + 1).read_to_end(&mut bytes)?;
    Ok(bytes)
}
