//! `grade report`.

use std::path::{Path, PathBuf};

use anyhow::Result;

use super::exit::Exit;
use super::output::{note, print_report};
use super::storing::{open_in_turn, save_results};
use crate::grade::marks::Marks;
use crate::grade::marks::store::{InputPaths, Store};
use crate::grade::model::results::{self, Merged, NamedResults, Results};
use crate::grade::report::Options;

/// Merge stored results, and print them in any format
#[derive(clap::Args, Debug)]
#[command(
    after_help = "Examples:\n  grade report marks/ --student ada\n  grade report marks/ --format canvas --gradebook export.csv > import.csv\n  grade report shard-*/ --out marks/"
)]
pub struct Report {
    /// Files of JSON results, or --out folders
    #[arg(required = true)]
    results: Vec<PathBuf>,
    /// Report on this student alone
    #[arg(long, value_name = "NAME", conflicts_with = "out")]
    student: Option<String>,
    /// Keep the generated cases from students, as the secret ones are
    #[arg(long)]
    hide: bool,
    /// Show every case, the secret ones too
    #[arg(long, conflicts_with = "hide")]
    reveal: bool,
    /// Let shards be missing
    #[arg(long)]
    partial: bool,
    /// Store the merged results and their reports here
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// Drop from --out everyone who is not in these results
    #[arg(long, requires = "out")]
    prune: bool,
    /// Add to --out, though its results seem to be another assignment's
    #[arg(long, requires = "out")]
    same_assignment: bool,
    #[command(flatten)]
    report: Options,
}

impl Report {
    pub fn run(self) -> Result<Exit> {
        let Merged { mut results, has_missing_shards } = self.read_and_merge()?;
        if self.hide || self.reveal {
            results.run.settings.hide = self.hide;
            results.run.settings.reveal = self.reveal;
            if let Some(flags) = &mut results.run.flags {
                flags.insert(if self.hide { "--hide" } else { "--reveal" }.to_owned());
            }
        }
        let is_incomplete = has_missing_shards && !self.partial;
        if is_incomplete {
            for warning in &results.run.warnings {
                note(warning);
            }
        }
        if let Some(name) = &self.student {
            let index = results.position(name)?;
            results.submissions = vec![results.submissions.swap_remove(index)];
            results.run.class = false;
        }
        if results.submissions.len() == 1 {
            self.report.check()?;
        } else {
            self.report.check_for_class()?;
        }
        if let Some(out) = &self.out {
            self.save_in(out, &mut results)?;
        }
        print_report(results, &self.report)?;
        Ok(if is_incomplete { Exit::Fault } else { Exit::Done })
    }

    fn read_and_merge(&self) -> Result<Merged> {
        let mut parts = Vec::new();
        for path in &self.results {
            parts.push(NamedResults { name: path.display().to_string(), results: Store::read_current(path)? });
        }
        let mut merged = results::merge(parts)?;
        // Single runs that are merged become a class, to which the rubric and the penalty apply.
        if !merged.results.run.policy.is_empty() {
            let mut marks = Marks::default();
            marks.adopt(&merged.results);
            marks.apply(&mut merged.results);
        }
        Ok(merged)
    }

    /// Stores the merged `results`, with all that a review needs from the folders that they came from.
    fn save_in(&self, out: &Path, results: &mut Results) -> Result<()> {
        let store = open_in_turn(out)?;
        store.check_can_be_added_to()?;
        let folders: Vec<&Path> = self.results.iter().filter_map(|path| Store::folder_at(path)).collect();
        if !self.same_assignment {
            let input_paths = folders.iter().find_map(|folder| InputPaths::read(folder));
            store.check_is_for(&results.assignment, input_paths.as_ref())?;
        }
        store.check_may_write_reports()?;
        for folder in folders {
            store.take_sources(folder, results)?;
            store.take_runs(folder, results)?;
            store.take_lessons(folder)?;
            if let Some(input_paths) = InputPaths::read(folder) {
                store.record_input_paths(input_paths)?;
            }
        }
        save_results(&store, results, self.prune, |_| Ok(0))
    }
}
