//! `grade suggest`.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use anyhow::Result;
use indicatif::{ProgressBar, ProgressStyle};
use rayon::prelude::*;

use super::arguments::{AssignmentArgs, ClassArgs, JobsArgs};
use super::exit::Exit;
use super::files::write_files;
use super::machine::{check_is_fit_for_a_class, open_workspace};
use super::output::{note, print_text};
use crate::grade::authoring::audit::{Audit, Progress};
use crate::grade::authoring::suggest::{Suggestion, Suggestions};
use crate::grade::evaluate::{PreparedExercise, Test};
use crate::grade::grader::Grader;
use crate::grade::intake::Files;
use crate::grade::model::case::{Case, FileContents};
use crate::grade::model::settings::Judge;
use crate::grade::model::visible;
use crate::grade::spec::bundle::files_given_in;
use crate::text::plural;

pub const USUAL_TRIES: u16 = 100;
const WAITING_PROGRAMS: &str = "A program that raises a question does not count as passing. If you have answered such \
    questions, save the answers with `grade mark DIR --save-answers`, and run this again.\n";

/// Find the tests that you forgot, from bugs planted in your solution or from a class
#[derive(clap::Args, Debug)]
#[command(after_help = "\
It changes no mark, because only you know whether an input is fair.

Examples:
  grade suggest leap --out leap/cases
  grade suggest median submissions.zip --out median/cases")]
pub struct Suggest {
    #[command(flatten)]
    assignment: AssignmentArgs,
    /// The submissions, as for `grade class`. Without them, bugs are planted in your solution
    #[arg(help_heading = None)]
    class: Option<PathBuf>,
    #[command(flatten)]
    reading: ClassArgs,
    /// Write the tests here, as suggested-N.in or suggested-N.calls. For a lab, name its folder
    #[arg(long, value_name = "DIR", help_heading = None)]
    out: Option<PathBuf>,
    /// How many inputs are tried
    #[arg(long, value_name = "N", default_value_t = USUAL_TRIES, value_parser = clap::value_parser!(u16).range(1..=5000), help_heading = None)]
    tries: u16,
    #[command(flatten)]
    jobs: JobsArgs,
    /// Go on where the kernel lacks a protection
    #[arg(long, help_heading = None)]
    unconfined: bool,
}

/// What was found for one exercise.
struct Findings {
    summary: String,
    suggestions: Vec<Suggestion>,
}

/// Audits the cases of `prepared`, with a progress bar.
pub fn audit(prepared: &PreparedExercise<'_>, tries: u16, jobs: usize) -> Result<Audit> {
    let PreparedExercise { exercise, settings, builder, .. } = prepared;
    let teachers_tests = || PreparedExercise::with_teachers_tests(exercise, settings, builder.workspace, &[]);
    let teachers_tests = exercise.config.student_tests.then(teachers_tests).transpose()?;
    let prepared = teachers_tests.as_ref().unwrap_or(prepared);
    let bar =
        ProgressBar::new(0).with_style(ProgressStyle::with_template("{bar:30} trying planted bugs, {pos}/{len}")?);
    let audit = prepared.audit(tries.into(), jobs, &|progress| match progress {
        Progress::Planned(count) => bar.inc_length(count as u64),
        Progress::Tried => bar.inc(1),
    });
    bar.finish_and_clear();
    audit
}

impl Suggest {
    pub fn run(self) -> Result<Exit> {
        let (assignment, settings) = self.assignment.open()?;
        let workspace = open_workspace()?;
        if self.class.is_some() && !self.unconfined {
            check_is_fit_for_a_class(&workspace)?;
        }
        let class = self.class.as_ref().map(|path| self.reading.find(path, &assignment, None)).transpose()?;
        let grader = Grader::new(&assignment, &settings, &workspace, self.class.as_slice())?;
        let files: Vec<Vec<Option<Files>>> = class
            .as_deref()
            .unwrap_or_default()
            .par_iter()
            .map(|submission| grader.files_by_exercise(submission))
            .collect();
        for (position, prepared) in grader.exercises.iter().enumerate() {
            let exercise = prepared.exercise;
            let mut out = self.out.clone();
            if assignment.is_lab() {
                print_text(&format!("Exercise {}\n", exercise.name))?;
                if !prepared.can_have_new_tests() {
                    print_text("It has no inputs to vary, or no solution to answer them.\n")?;
                    continue;
                }
                out = out.map(|out| exercise.cases_folder_in(&out.join(exercise.folder_name())));
            }
            prepared.check_can_suggest()?;
            let findings = match &class {
                Some(class) => {
                    let students = class.iter().zip(&files);
                    let programs = students
                        .filter_map(|(submission, files)| Some((submission.name.clone(), files[position].clone()?)));
                    self.try_class(prepared, &programs.collect::<Vec<_>>(), class.len())
                }
                None => self.try_planted_bugs(prepared),
            };
            self.report(&grader.naming_exercise(&exercise.name, findings)?, out.as_deref())?;
        }
        Ok(Exit::Done)
    }

    fn try_class(
        &self,
        prepared: &PreparedExercise<'_>,
        programs: &[(String, Files)],
        class_size: usize,
    ) -> Result<Findings> {
        let bar = ProgressBar::new(programs.len() as u64);
        let suggestions = prepared.suggest(programs, self.tries.into(), self.jobs.count(), &|_| bar.inc(1));
        bar.finish_and_clear();
        let Suggestions { found, passing, tried } = suggestions?;
        let start = format!("{passing} of {} pass every case", plural(class_size, "submission"));
        let mut summary = if passing == 0 {
            format!("{start}, so none could be tried on new inputs.\n")
        } else {
            summary(&start, tried, &found)
        };
        if 2 * passing < class_size && prepared.settings.judge == Judge::Values {
            summary += WAITING_PROGRAMS;
        }
        Ok(Findings { summary, suggestions: found })
    }

    fn try_planted_bugs(&self, prepared: &PreparedExercise<'_>) -> Result<Findings> {
        let Audit { planted, uncaught, tried, mut suggestions, of_new_kinds, .. } =
            audit(prepared, self.tries, self.jobs.count())?;
        let start = format!("{uncaught} of {} planted in your solution pass every case", plural(planted, "bug"));
        let summary = summary(&start, tried, &suggestions);
        suggestions.extend(of_new_kinds.into_iter().map(|test| Suggestion { test, failing: Vec::new() }));
        Ok(Findings { summary, suggestions })
    }

    /// Prints `findings`, and writes their tests in `out`.
    fn report(&self, findings: &Findings, out: Option<&Path>) -> Result<()> {
        let mut text = findings.summary.clone();
        let mut files = FileContents::new();
        for (name, suggestion) in free_names(out).zip(&findings.suggestions) {
            text += &self.describe(&name, suggestion);
            match &suggestion.test.test {
                Test::Case(case) => files.extend(files_given_in(&Case { name, ..case.clone() })),
                Test::Call(call) => drop(files.insert(format!("{name}.calls"), format!("{}\n", call.text).into())),
            }
        }
        print_text(&text)?;
        if let Some(out) = out.filter(|_| !files.is_empty()) {
            write_files(out, &files)?;
            let inputs = plural(findings.suggestions.len(), "input");
            note(&format!("wrote {inputs} to {}; delete any that your handout does not allow", out.display()));
        }
        Ok(())
    }

    fn describe(&self, name: &str, Suggestion { test, failing }: &Suggestion) -> String {
        let names: Vec<String> = failing.iter().map(|(name, _)| visible::line(name, 300)).collect();
        let mut text = match self.class {
            Some(_) => format!("\n{name}: {} would fail: {}\n", failing.len(), names.join(", ")),
            None if failing.is_empty() => format!("\n{name}: no case has {}\n", test.new_kinds.join(" or ")),
            None => format!("\n{name}: it catches {}\n", plural(failing.len(), "bug")),
        };
        match &test.test {
            Test::Case(case) => {
                text += &titled_block("arguments", &arguments_of(case));
                text += &titled_block("input", &case.input);
                text += &titled_block("solution", case.answer.text());
            }
            Test::Call(call) => text += &titled_block("call", &call.line()),
        }
        let Some((_, first_fault)) = failing.first() else { return text };
        text + &titled_block(
            "such as",
            &if self.class.is_some() { format!("{}: {first_fault}", names[0]) } else { names[0].clone() },
        )
    }
}

pub fn arguments_of(case: &Case) -> String {
    case.args.iter().map(|argument| visible::shell_word(argument)).collect::<Vec<_>>().join(" ")
}

/// Names for tests that `out` does not hold yet.
fn free_names(out: Option<&Path>) -> impl Iterator<Item = String> {
    let is_taken = move |name: &str| {
        out.is_some_and(|out| ["in", "calls"].iter().any(|ending| out.join(format!("{name}.{ending}")).exists()))
    };
    (1..).map(|number| format!("suggested-{number}")).filter(move |name| !is_taken(name))
}

/// `start` says how many programs pass every case.
fn summary(start: &str, tried: usize, found: &[Suggestion]) -> String {
    let failing: BTreeSet<&String> =
        found.iter().flat_map(|suggestion| &suggestion.failing).map(|(name, _)| name).collect();
    let conclusion = match found.len() {
        0 => "None of them gives another answer than the solution.".to_owned(),
        1 => format!("With the input below, {} would fail.", failing.len()),
        count => format!("With the {count} inputs below, {} would fail in all.", failing.len()),
    };
    format!("{start}. Those were tried on {}. {conclusion}\n", plural(tried, "new input"))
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
