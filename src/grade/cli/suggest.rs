//! `grade suggest`.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use anyhow::{Result, bail};
use indicatif::ProgressBar;
use rayon::prelude::*;

use super::arguments::{AssignmentArgs, ClassArgs};
use super::exit::Exit;
use super::files::write_files;
use super::machine::{lacking_protections, open_workspace};
use super::output::{note, print_text};
use crate::grade::authoring::suggest::{Suggestion, Suggestions};
use crate::grade::core_count;
use crate::grade::grader::Grader;
use crate::grade::intake::Files;
use crate::grade::model::visible;
use crate::text::plural;

/// Find inputs that would fail submissions which pass every case
#[derive(clap::Args, Debug)]
#[command(
    after_help = "It changes no mark: only you know whether an input is fair.\n\nExample:\n  grade suggest median submissions.zip --out median/cases"
)]
pub struct Suggest {
    #[command(flatten)]
    assignment: AssignmentArgs,
    /// The submissions, as for `grade class`
    #[arg(help_heading = None)]
    class: PathBuf,
    #[command(flatten)]
    reading: ClassArgs,
    /// Write the inputs here, as suggested-N.in. For a lab, name its folder
    #[arg(long, value_name = "DIR", help_heading = None)]
    out: Option<PathBuf>,
    /// How many inputs are tried
    #[arg(long, value_name = "N", default_value_t = 100, value_parser = clap::value_parser!(u16).range(1..=5000), help_heading = None)]
    tries: u16,
    /// Go on where the kernel lacks a protection
    #[arg(long, help_heading = None)]
    unconfined: bool,
}

impl Suggest {
    pub fn run(self) -> Result<Exit> {
        let (assignment, settings) = self.assignment.open()?;
        let workspace = open_workspace()?;
        if !lacking_protections(&workspace).is_empty() && !self.unconfined {
            bail!(
                "this machine lacks some protections (see `grade doctor`), so a submission could harm it. Use \
                 --unconfined to go on"
            );
        }
        let class = self.reading.find(&self.class, &assignment, None)?;
        let grader = Grader::new(&assignment, &settings, &workspace, std::slice::from_ref(&self.class))?;
        let files: Vec<Vec<Option<Files>>> =
            class.par_iter().map(|submission| grader.files_by_exercise(submission)).collect();
        for (position, prepared) in grader.exercises.iter().enumerate() {
            let exercise = prepared.exercise;
            let mut out = self.out.clone();
            if assignment.is_lab() {
                print_text(&format!("Exercise {}\n", exercise.name))?;
                if !exercise.custom().is_some_and(|custom| custom.has_fixed_inputs() && custom.reference.is_some()) {
                    print_text("It has no inputs to vary, or no solution to answer them.\n")?;
                    continue;
                }
                out = out.map(|out| exercise.cases_folder_in(&out.join(exercise.folder_name())));
            }
            let students = class.iter().zip(&files);
            let programs: Vec<(String, Files)> = students
                .filter_map(|(submission, files)| Some((submission.name.clone(), files[position].clone()?)))
                .collect();
            let bar = ProgressBar::new(programs.len() as u64);
            let suggestions = prepared.suggest(&programs, self.tries.into(), core_count(), &|_| bar.inc(1));
            bar.finish_and_clear();
            report(&grader.naming_exercise(&exercise.name, suggestions)?, class.len(), out.as_deref())?;
        }
        Ok(Exit::Done)
    }
}

/// Prints `suggestions`, and writes their inputs in `out`.
fn report(suggestions: &Suggestions, class_size: usize, out: Option<&Path>) -> Result<()> {
    let named: Vec<(String, &Suggestion)> = free_names(out).zip(&suggestions.found).collect();
    let mut text = summary(suggestions, class_size);
    for (name, suggestion) in &named {
        text += &describe(name, suggestion);
    }
    print_text(&text)?;

    if let Some(out) = out
        && !named.is_empty()
    {
        write_files(out, named.iter().map(|(name, suggestion)| (format!("{name}.in"), &suggestion.case.input)))?;
        let inputs = plural(named.len(), "input");
        note(&format!("wrote {inputs} to {}; delete any that your handout does not allow", out.display()));
    }
    Ok(())
}

/// Names for cases that `out` does not hold yet.
fn free_names(out: Option<&Path>) -> impl Iterator<Item = String> {
    let names = (1..).map(|number| format!("suggested-{number}"));
    names.filter(move |name| out.is_none_or(|out| !out.join(format!("{name}.in")).exists()))
}

fn summary(Suggestions { found, passing, tried }: &Suggestions, class_size: usize) -> String {
    let failing: BTreeSet<&String> =
        found.iter().flat_map(|suggestion| &suggestion.failing).map(|(student, _)| student).collect();
    let conclusion = if found.is_empty() {
        "None of them parts from the solution.".to_owned()
    } else {
        format!("{} of those would fail {}.", found.len(), failing.len())
    };
    let submissions = plural(class_size, "submission");
    let inputs = plural(*tried, "new input");
    format!("{passing} of {submissions} pass every case, and were tried on {inputs}. {conclusion}\n")
}

fn describe(name: &str, Suggestion { case, failing }: &Suggestion) -> String {
    let students: Vec<String> = failing.iter().map(|(student, _)| visible::line(student, 100)).collect();
    let (_, first_fault) = &failing[0];
    let mut text = format!("\n{name}: {} would fail: {}\n", failing.len(), students.join(", "));
    text += &titled_block("input", &case.input);
    text += &titled_block("solution", case.answer.text());
    text += &titled_block("such as", &format!("{}: {first_fault}", students[0]));
    text
}

/// The lines of `text`, indented, with `title` in the margin of the first.
fn titled_block(title: &str, text: &str) -> String {
    let shown = visible::cut(&visible::text(text.trim_matches('\n')), 600);
    let mut block = String::new();
    for (index, line) in shown.lines().enumerate() {
        let margin = if index == 0 { title } else { "" };
        block += format!("  {margin:<9} | {line}").trim_end();
        block.push('\n');
    }
    block
}
