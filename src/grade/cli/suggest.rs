//! `grade suggest`.

use std::num::NonZero;
use std::path::PathBuf;

use anyhow::{Result, bail};
use indicatif::ProgressBar;

use super::authoring::write_files;
use super::{Exit, Subject, note, print_text, workspace};
use crate::grade::authoring::suggest::{Suggestion, Suggestions};
use crate::grade::grader::Grader;
use crate::grade::intake::Class;
use crate::grade::model::visible;
use crate::grade::sandbox::Protection;
use crate::text::plural;

/// Find inputs that would fail submissions which pass every case
#[derive(clap::Args, Debug)]
#[command(
    after_help = "It changes no mark: only you know whether an input is fair.\n\nExample:\n  grade suggest median submissions.zip --out median/cases"
)]
pub struct Suggest {
    #[command(flatten)]
    subject: Subject,
    /// The submissions, as for `grade class`
    #[arg(help_heading = None)]
    class: PathBuf,
    /// Write the inputs here, as suggested-N.in
    #[arg(long, value_name = "DIR", help_heading = None)]
    out: Option<PathBuf>,
    /// How many inputs are tried
    #[arg(long, value_name = "N", default_value_t = 100, value_parser = clap::value_parser!(u16).range(1..=5000), help_heading = None)]
    tries: u16,
    /// Go on where the kernel lacks a protection
    #[arg(long, help_heading = None)]
    unconfined: bool,
}

fn block(title: &str, text: &str) -> String {
    let lines = visible::cut(&visible::text(text.trim_matches('\n')), 600);
    let line = |(at, line): (usize, &str)| {
        format!("  {:<9} | {line}", if at == 0 { title } else { "" }).trim_end().to_owned() + "\n"
    };
    lines.lines().enumerate().map(line).collect()
}

fn shown(name: &str, Suggestion { case, failing }: &Suggestion) -> String {
    let names: Vec<String> = failing.iter().map(|(name, _)| visible::line(name, 100)).collect();
    let (input, answer) = (block("input", &case.input), block("solution", case.answer.text()));
    format!(
        "\n{name}: {} would fail: {}\n{input}{answer}{}",
        failing.len(),
        names.join(", "),
        block("such as", &format!("{}: {}", names[0], failing[0].1))
    )
}

impl Suggest {
    pub(super) fn run(self) -> Result<Exit> {
        let ((assignment, settings), workspace) = (self.subject.open()?, workspace()?);
        if workspace.protections.len() < Protection::ALL.len() && !self.unconfined {
            bail!(
                "this machine lacks some protections (see `grade doctor`), so a submission could harm it. Use --unconfined to go on"
            );
        }
        let class = Class::find(&self.class, None)?.submissions;
        let grader = Grader::new(&assignment, &settings, &workspace, std::slice::from_ref(&self.class))?;
        let (bar, jobs) =
            (ProgressBar::new(class.len() as u64), std::thread::available_parallelism().map_or(1, NonZero::get));
        let suggestions = grader.suggest(&class, self.tries.into(), jobs, &|_| bar.inc(1));
        bar.finish_and_clear();
        let Suggestions { found, passing, tried } = suggestions?;
        let is_free = |name: &String| self.out.as_ref().is_none_or(|out| !out.join(format!("{name}.in")).exists());
        let named: Vec<(String, &Suggestion)> =
            (1..).map(|number| format!("suggested-{number}")).filter(is_free).zip(&found).collect();
        let exposed: std::collections::BTreeSet<&String> =
            found.iter().flat_map(|own| &own.failing).map(|(name, _)| name).collect();
        let end = if found.is_empty() {
            "None of them parts from the solution.".to_owned()
        } else {
            format!("{} of those would fail {}.", found.len(), exposed.len())
        };
        let head = format!(
            "{passing} of {} pass every case, and were tried on {}. {end}\n",
            plural(class.len(), "submission"),
            plural(tried, "new input")
        );
        print_text(&named.iter().fold(head, |text, (name, own)| text + &shown(name, own)))?;
        if let Some(out) = self.out.as_ref().filter(|_| !found.is_empty()) {
            write_files(out, named.iter().map(|(name, own)| (format!("{name}.in"), &own.case.input)))?;
            note(&format!(
                "wrote {} to {}; delete any that your handout does not allow",
                plural(found.len(), "input"),
                out.display()
            ));
        }
        Ok(Exit::Done)
    }
}
