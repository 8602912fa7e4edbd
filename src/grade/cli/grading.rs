//! What `grade run` and `grade class` both do before and after grading.

use std::collections::BTreeMap;
use std::num::NonZero;
use std::path::{Path, PathBuf};

use anyhow::Result;

use super::machine::lacking_protections;
use super::output::{note, print_report};
use super::storing::save_results;
use crate::grade::intake::Submission;
use crate::grade::marks::layout::SOURCES;
use crate::grade::marks::store::{InputPaths, Store};
use crate::grade::marks::{Marks, lateness};
use crate::grade::model::results::{Arrival, Lesson, MarkingPolicy, Results};
use crate::grade::report::Options;
use crate::grade::sandbox::Workspace;
use crate::grade::spec::Assignment;

/// The flags that `run` and `class` share.
#[derive(clap::Args, Debug)]
#[command(next_help_heading = "Running")]
pub struct GradingArgs {
    /// Store the results and the reports here
    #[arg(long, value_name = "DIR")]
    pub out: Option<PathBuf>,
    /// Drop from --out everyone who is not graded now
    #[arg(long, requires = "out")]
    prune: bool,
    /// How many submissions are graded at once [default: all cores]
    #[arg(long, value_name = "N")]
    pub jobs: Option<NonZero<usize>>,
    /// Go on, without a warning, where the kernel lacks a protection
    #[arg(long)]
    unconfined: bool,
    #[command(flatten)]
    pub report: Options,
}

impl GradingArgs {
    /// Says which protections are lacking, unless none is or the user has said to go on without them.
    pub fn confinement_warning(&self, workspace: &Workspace) -> Option<String> {
        let lacking = lacking_protections(workspace);
        if lacking.is_empty() || self.unconfined {
            return None;
        }
        Some(format!("this machine lacks these protections: {} (see `grade doctor`)", lacking.join(", ")))
    }

    /// The `--out` folder, if there is one.
    pub fn open_store(&self, assignment_name: &str) -> Result<Option<Store>> {
        let Some(out) = &self.out else { return Ok(None) };
        let store = Store::open(out)?;
        store.check_is_for(assignment_name)?;
        Ok(Some(store))
    }

    pub fn save_and_print(&self, mut results: Results, mut teacher: TeacherInput, store: Option<Store>) -> Result<()> {
        results.run.policy = teacher.policy;
        for graded in &mut results.submissions {
            graded.about.arrival = teacher.arrivals.remove(&graded.name);
        }
        match &store {
            Some(store) => save_results(store, &mut results, self.prune)?,
            None => Marks::default().apply(&mut results),
        }
        print_report(results, &self.report)
    }
}

/// What the teacher adds to the grader's work: a rubric, a late penalty, and lessons.
pub struct TeacherInput {
    policy: MarkingPolicy,
    arrivals: BTreeMap<String, Arrival>,
    pub lessons: Vec<Lesson>,
}

impl TeacherInput {
    /// Reads it, and hands the lessons that `store` holds to `assignment` and to `class`, which was at `path`.
    pub fn gather(
        assignment: &mut Assignment,
        class: &mut [Submission],
        path: Option<&Path>,
        store: Option<&Store>,
    ) -> Result<Self> {
        let config = &assignment.exercise().config;
        let mut policy = MarkingPolicy { rubric: config.rubric_items()?, late: None };
        let mut arrivals = BTreeMap::new();
        if let Some(rules) = config.late_rules()? {
            arrivals = lateness::arrivals(&rules, class);
            if class.len() > 1 {
                for warning in lateness::warnings(&rules, class) {
                    note(&format!("warning: {warning}"));
                }
            }
            policy.late = Some(rules.policy);
        }

        let Some(store) = store else { return Ok(Self { policy, arrivals, lessons: Vec::new() }) };
        if store.has_foreign_sources() {
            let sources = store.folder().join(SOURCES);
            note(&format!("warning: {} is not the grader's, so no source is put there", sources.display()));
        }
        let submissions = Vec::from_iter(path.and_then(|path| path.canonicalize().ok()));
        store.record_input_paths(InputPaths { assignment: assignment.folder.clone(), submissions })?;
        let marks = Marks::read(store.folder())?;
        store.choose_files(&marks, class);
        assignment.learn(&marks.lessons);
        Ok(Self { policy, arrivals, lessons: marks.lessons })
    }
}
