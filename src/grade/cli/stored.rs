//! `grade report` and `grade mark`, which work on stored results.

mod mark;

use std::path::{Path, PathBuf};

use anyhow::Result;

pub use self::mark::Mark;
use super::{Exit, keep, note, print_report};
use crate::grade::marks::Marks;
use crate::grade::marks::store::{InputPaths, Store};
use crate::grade::model::results;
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
    /// Show nothing of generated cases but their verdicts
    #[arg(long)]
    hide: bool,
    /// Let shards be missing
    #[arg(long)]
    partial: bool,
    /// Store the merged results and their reports here
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// Drop from --out everyone who is not in these results
    #[arg(long, requires = "out")]
    prune: bool,
    #[command(flatten)]
    report: Options,
}

fn open_in_turn(folder: &Path) -> Result<Store> {
    Store::open_in_turn(folder, || note(&format!("waiting for another grade that is using {}", folder.display())))
}

impl Report {
    pub(super) fn run(self) -> Result<Exit> {
        let parts = self
            .results
            .iter()
            .map(|path| {
                Ok(results::NamedResults { name: path.display().to_string(), results: Store::read_current(path)? })
            })
            .collect::<Result<Vec<_>>>()?;
        let results::Merged { mut results, has_missing_shards } = results::merge(parts)?;
        // Single runs that are merged become a class, to which the rubric and the penalty apply.
        if !results.run.policy.is_empty() {
            let mut marks = Marks::default();
            marks.adopt(&results);
            marks.apply(&mut results);
        }
        results.run.settings.hide |= self.hide;
        let is_incomplete = has_missing_shards && !self.partial;
        if is_incomplete {
            results.run.warnings.iter().for_each(|warning| note(warning));
        }
        if let Some(name) = &self.student {
            let at = results.position(name)?;
            results.submissions = vec![results.submissions.swap_remove(at)];
            results.run.class = false;
        }
        if results.submissions.len() == 1 {
            self.report.check()?
        } else {
            self.report.check_for_class()?
        }
        if let Some(out) = &self.out {
            let store = open_in_turn(out)?;
            store.check_is_for(&results.assignment)?;
            for folder in self.results.iter().filter_map(|path| Store::folder_at(path)) {
                store.take_sources(folder, &results)?;
                store.take_lessons(folder)?;
                InputPaths::read(folder).map_or(Ok(()), |origin| store.record_input_paths(origin))?;
            }
            keep(&store, &mut results, self.prune)?;
        }
        print_report(results, &self.report).map(|()| if is_incomplete { Exit::Fault } else { Exit::Done })
    }
}
