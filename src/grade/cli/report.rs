//! `grade report`.

use std::path::{Path, PathBuf};

use anyhow::Result;

use super::arguments::MarkerArgs;
use super::exit::Exit;
use super::machine::open_workspace;
use super::output::{note, print_report};
use super::storing::{announce_outdated, open_in_turn, save_results};
use crate::grade::marks::copies::{MarkedCopy, combined_decisions};
use crate::grade::marks::store::{InputPaths, Store};
use crate::grade::marks::{Journal, Marks};
use crate::grade::model::results::{self, Awaited, Merged, NamedResults, Results, Signature};
use crate::grade::report::Options;
use crate::grade::review::{OpenClass, Regrader};

/// Merge stored results, and print them in any format
#[derive(clap::Args, Debug)]
#[command(
    after_help = "Examples:\n  grade report marks/ --student ada\n  grade report marks/ --format canvas --gradebook export.csv > import.csv\n  grade report shard-*/ --out marks/\n  grade report marks-ada/ marks-bo/ --out marks/"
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
    marker: MarkerArgs,
    #[command(flatten)]
    report: Options,
}

impl Report {
    pub fn run(self) -> Result<Exit> {
        let (Merged { mut results, has_missing_shards }, copies) = self.read_and_merge()?;
        if self.hide || self.reveal {
            for settings in results.run.all_settings_mut() {
                settings.hide = self.hide;
                settings.reveal = self.reveal;
            }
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
            self.save_in(out, &mut results, copies)?;
        }
        let disputed = results.submissions.iter().filter(|graded| graded.awaiting() == Some(Awaited::Agreement));
        let names: Vec<&str> = disputed.map(|graded| graded.name.as_str()).collect();
        if !names.is_empty() && self.results.len() + usize::from(self.out.is_some()) > 1 {
            note(&format!("the markers disagree on {}; both decisions are kept, for `grade review`", names.join(", ")));
        }
        print_report(results, &Options { is_for_teacher: true, ..self.report })?;
        Ok(if is_incomplete { Exit::Fault } else { Exit::Done })
    }

    /// The merged results with all their decisions, and the decisions that each part has.
    fn read_and_merge(&self) -> Result<(Merged, Vec<MarkedCopy>)> {
        let mut parts = Vec::new();
        let mut copies = Vec::new();
        for path in &self.results {
            let results = Store::read_current(path)?;
            let mut copy = MarkedCopy::of_results(&results);
            if let Some(folder) = Store::folder_at(path) {
                let mut journal = Journal::in_folder(folder);
                journal.read_new_steps()?;
                copy = copy.with_history(&journal).without_unsigned_history();
            }
            copies.push(copy);
            parts.push(NamedResults { name: path.display().to_string(), results });
        }
        let mut merged = results::merge(parts)?;
        // Single runs that are merged become a class, to which the rubric and the penalty apply.
        if copies.len() > 1 || !merged.results.run.policy.is_empty() {
            let mut marks = Marks::default();
            for graded in &merged.results.submissions {
                marks.set_decisions(&graded.name, combined_decisions(&copies, &graded.name));
            }
            marks.join_absences_to_work(&merged.results);
            marks.apply(&mut merged.results);
        }
        Ok((merged, copies))
    }

    /// Stores the merged `results`, with all that a review needs from the folders that they came from.
    fn save_in(&self, out: &Path, results: &mut Results, copies: Vec<MarkedCopy>) -> Result<()> {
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
        store.take_decisions(results, copies, Signature::now(self.marker.name().as_deref()))?;
        save_results(&store, results, self.prune, |_| Ok(0))?;
        apply_merged_lessons(&store, results)?;
        announce_outdated(&Store::read_results(store.folder())?);
        Ok(())
    }
}

/// Grades again whoever was graded without a lesson that another copy has, or with one that is now in dispute.
fn apply_merged_lessons(store: &Store, results: &mut Results) -> Result<()> {
    let class = OpenClass::open(store.folder())?;
    for dispute in class.marks.lesson_disputes() {
        note(&dispute);
    }
    if !class.needs_regrade() {
        return Ok(());
    }
    let workspace = open_workspace()?;
    let regrader = Regrader { folder: class.folder.clone(), assignment: None, workspace: &workspace };
    if let Err(error) = regrader.regrade(store, &|_, _| ()) {
        note(&format!("the merge is stored, but some students must be graded again under its lessons: {error:#}"));
        return Ok(());
    }
    let stored = Store::read_results(store.folder())?;
    for graded in &mut results.submissions {
        *graded = stored.submissions[stored.position(&graded.name)?].clone();
    }
    Ok(())
}
