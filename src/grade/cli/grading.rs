//! `grade run` and `grade class`.

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::num::NonZero;
use std::path::{Path, PathBuf};
use std::sync::atomic::Ordering;

use anyhow::{Result, bail};
use indicatif::{ProgressBar, ProgressStyle};

use super::{Exit, Subject, keep, note, print_report, workspace};
use crate::grade::grader::{Grader, in_shard};
use crate::grade::intake::Submission;
use crate::grade::marks::layout::SOURCES;
use crate::grade::marks::store::{InputPaths, Store};
use crate::grade::marks::{Marks, lateness};
use crate::grade::model::results::{Arrival, Lesson, MAX_SHARDS, MarkingPolicy, Results, Shard, Status};
use crate::grade::report::Options;
use crate::grade::sandbox::{INTERRUPTED, Protection, Workspace};
use crate::grade::spec::Assignment;
use crate::grade::{fingerprint, intake};

/// The flags that `run` and `class` share.
#[derive(clap::Args, Debug)]
#[command(next_help_heading = "Running")]
struct Running {
    /// Store the results and the reports here
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// Drop from --out everyone who is not graded now
    #[arg(long, requires = "out")]
    prune: bool,
    /// How many submissions are graded at once [default: all cores]
    #[arg(long, value_name = "N")]
    jobs: Option<NonZero<usize>>,
    /// Go on, without a warning, where the kernel lacks a protection
    #[arg(long)]
    unconfined: bool,
    #[command(flatten)]
    report: Options,
}

/// Grade one submission
#[derive(clap::Args, Debug)]
#[command(
    override_usage = "grade run [OPTIONS] <ASSIGNMENT> <PATH>\n       grade run [OPTIONS] <ASSIGNMENT> -- <COMMAND>..."
)]
#[command(after_help = "Examples:\n  grade run sweep minesweeper.py\n  grade run sweep -- python3 minesweeper.py")]
pub struct Run {
    #[command(flatten)]
    subject: Subject,
    /// A source file, a folder or a zip
    #[arg(required_unless_present = "command", conflicts_with = "command", help_heading = None)]
    path: Option<PathBuf>,
    /// A program that is already built; it starts in the current folder, and may read it
    #[arg(last = true, help_heading = None)]
    command: Vec<OsString>,
    #[command(flatten)]
    running: Running,
}

/// Grade every submission in a folder or zip
#[derive(clap::Args, Debug)]
#[command(after_help = "Example:\n  grade class sweep submissions.zip --out marks/")]
pub struct Class {
    #[command(flatten)]
    subject: Subject,
    /// A folder or zip with a file or folder for each student, or a Canvas or Moodle download
    #[arg(help_heading = None)]
    path: PathBuf,
    #[command(flatten)]
    running: Running,
    /// Grade only part I of N, from 1; `grade report` merges the parts
    #[arg(long, value_name = "I/N", value_parser = shard, help_heading = "Running")]
    shard: Option<(u64, u64)>,
}

fn shard(text: &str) -> Result<(u64, u64), &'static str> {
    let parts = text.split_once('/').and_then(|(index, count)| Some((index.parse().ok()?, count.parse().ok()?)));
    parts
        .filter(|&(index, count)| (1..=count).contains(&index) && count <= MAX_SHARDS)
        .ok_or("expected I/N with I from 1 to N, such as 2/4")
}

/// What a teacher adds to the grader's work.
struct Additions {
    policy: MarkingPolicy,
    arrivals: BTreeMap<String, Arrival>,
    lessons: Vec<Lesson>,
}

impl Additions {
    /// Reads them, and hands the lessons that `store` holds to `assignment` and to `class`, which was at `path`.
    fn gather(
        assignment: &mut Assignment,
        class: &mut [Submission],
        path: Option<&Path>,
        store: Option<&Store>,
    ) -> Result<Self> {
        let mut policy = MarkingPolicy { rubric: assignment.exercise().config.rubric_items()?, late: None };
        let mut arrivals = BTreeMap::new();
        if let Some(rules) = assignment.exercise().config.late_rules()? {
            arrivals = lateness::arrivals(&rules, class);
            if class.len() > 1 {
                lateness::warnings(&rules, class).iter().for_each(|warning| note(&format!("warning: {warning}")));
            }
            policy.late = Some(rules.policy);
        }
        let Some(store) = store else { return Ok(Self { policy, arrivals, lessons: Vec::new() }) };
        if store.has_foreign_sources() {
            note(&format!(
                "warning: {} is not the grader's, so no source is put there",
                store.folder().join(SOURCES).display()
            ));
        }
        let submissions = path.and_then(|path| path.canonicalize().ok()).into_iter().collect();
        store.record_input_paths(InputPaths { assignment: assignment.folder.clone(), submissions })?;
        let marks = Marks::read(store.folder())?;
        store.choose_files(&marks, class);
        assignment.learn(&marks.lessons);
        Ok(Self { policy, arrivals, lessons: marks.lessons })
    }
}

impl Running {
    /// The protections that are lacking, unless the user has said to go on without them.
    fn lacking(&self, workspace: &Workspace) -> Option<String> {
        let lacking: Vec<&str> = Protection::ALL
            .into_iter()
            .filter(|own| !workspace.protections.contains(own))
            .map(Protection::name)
            .collect();
        (!lacking.is_empty() && !self.unconfined)
            .then(|| format!("this machine lacks these protections: {} (see `grade doctor`)", lacking.join(", ")))
    }

    fn store(&self, assignment: &str) -> Result<Option<Store>> {
        let store = self.out.as_deref().map(Store::open).transpose()?;
        store.iter().try_for_each(|store| store.check_is_for(assignment)).map(|()| store)
    }

    /// Stores and prints the results.
    fn deliver(&self, mut results: Results, mut additions: Additions, store: Option<Store>) -> Result<()> {
        results.run.policy = additions.policy;
        results
            .submissions
            .iter_mut()
            .for_each(|graded| graded.about.arrival = additions.arrivals.remove(&graded.name));
        match &store {
            Some(store) => keep(store, &mut results, self.prune)?,
            None => Marks::default().apply(&mut results),
        }
        print_report(results, &self.report)
    }
}

impl Run {
    pub(super) fn run(self) -> Result<Exit> {
        let (mut assignment, settings) = self.subject.open()?;
        self.running.report.check()?;
        let store = self.running.store(&assignment.name)?;
        let mut submission =
            self.path.as_deref().map(|path| Submission::at(path, store.as_ref().map(Store::folder))).transpose()?;
        let additions =
            Additions::gather(&mut assignment, submission.as_mut_slice(), self.path.as_deref(), store.as_ref())?;
        let workspace = workspace()?;
        self.running.lacking(&workspace).into_iter().for_each(|lacking| note(&format!("warning: {lacking}")));
        let grader =
            Grader::new(&assignment, &settings, &workspace, &store.as_ref().map_or(Vec::new(), Store::secrets))?;
        // A copy that lay in the submission itself would be taken for part of it the next time.
        let real = self.path.as_ref().and_then(|path| path.canonicalize().ok());
        let keeper = store.as_ref().filter(|store| Some(store.folder()) != real.as_deref());
        let graded = match &submission {
            Some(own) => grader.grade_afresh(own, keeper, &additions.lessons)?,
            None => grader.grade_command(&self.command),
        };
        if INTERRUPTED.load(Ordering::Relaxed) {
            bail!("interrupted");
        }
        let exit = Exit::of(&graded);
        graded
            .about
            .reason
            .iter()
            .filter(|_| exit == Exit::Fault && self.running.report.format != Default::default())
            .for_each(|reason| note(reason));
        self.running.deliver(grader.results(vec![graded]), additions, store).map(|()| exit)
    }
}

impl Class {
    pub(super) fn run(self) -> Result<Exit> {
        let ((mut assignment, settings), running) = (self.subject.open()?, &self.running);
        running.report.check_for_class()?;
        let workspace = workspace()?;
        if let Some(lacking) = running.lacking(&workspace) {
            bail!("{lacking}; a submission could harm it, or cheat. Use --unconfined to grade anyway");
        }
        let real = |path: &PathBuf| path.canonicalize().ok();
        if running.out.as_ref().and_then(real).is_some_and(|out| Some(out) == real(&self.path)) {
            bail!("--out must not be the folder of submissions itself");
        }
        let mut class = intake::Class::find(&self.path, running.out.as_ref().and_then(real).as_deref())?;
        class.passed_over.iter().for_each(|name| note(&format!("{name} is not taken for a submission")));
        let class_hash = fingerprint(class.submissions.iter().map(|submission| &submission.name));
        let store = running.store(&assignment.name)?;
        let additions = Additions::gather(&mut assignment, &mut class.submissions, Some(&self.path), store.as_ref())?;
        class
            .submissions
            .retain(|submission| self.shard.is_none_or(|(index, count)| in_shard(&submission.name, index, count)));
        let secrets = [store.as_ref().map_or(Vec::new(), Store::secrets), vec![self.path.clone()]].concat();
        let grader = Grader::new(&assignment, &settings, &workspace, &secrets)?;

        let total = class.submissions.len();
        let bar = ProgressBar::new(total as u64)
            .with_style(ProgressStyle::with_template("{bar:30} {pos}/{len}, about {eta} left {wide_msg}")?);
        bar.tick();
        let progress = |name: &str| {
            bar.set_message(name.to_owned());
            bar.inc(1);
        };
        let jobs = running.jobs.or(std::thread::available_parallelism().ok()).map_or(1, NonZero::get);
        let run = grader.grade_class(&class.submissions, jobs, store.as_ref(), &additions.lessons, &progress);
        bar.finish_and_clear();
        let advice = if store.is_some() {
            "what is finished is stored, and the same command carries on"
        } else {
            "with --out, a run can be carried on"
        };
        let run = run.map_err(|error| anyhow::anyhow!("{error:#}; {advice}"))?;
        if run.graded.len() < total {
            bail!("interrupted after {} of {total}; {advice}", run.graded.len());
        }

        let mut results = grader.results(run.graded);
        results.run.class = true;
        results.run.shard = self.shard.map(|(index, count)| Shard { index, count, class_hash });
        let has_fault = results.submissions.iter().any(|graded| graded.status == Status::GraderError);
        running.deliver(results, additions, store)?;
        if let Some(out) = &running.out {
            note(&format!(
                "{} graded now, {} unchanged; the report is {}",
                total - run.reused,
                run.reused,
                out.join("report.html").display()
            ));
        }
        Ok(if has_fault { Exit::Fault } else { Exit::Done })
    }
}
