//! What `grade run` and `grade class` both do before and after grading.

use std::path::{Path, PathBuf};
use std::sync::atomic::Ordering;

use anyhow::{Result, ensure};
use indicatif::{ProgressBar, ProgressStyle};

use super::arguments::{JobsArgs, is_set};
use super::output::{note, print_report};
use super::remembered_flags;
use super::storing::{announce_outdated, save_results};
use crate::grade::grader::{Grader, PlannedSearches};
use crate::grade::intake::Submission;
use crate::grade::marks::layout::SOURCES;
use crate::grade::marks::store::{InputPaths, KnownHints, Store};
use crate::grade::marks::{Marks, lateness};
use crate::grade::model::interruption::INTERRUPTED;
use crate::grade::model::results::{Graded, Lesson, MarkingPolicy, Results};
use crate::grade::model::settings::Flags;
use crate::grade::report::Options;
use crate::grade::spec::Assignment;
use crate::grade::spec::late::LateRules;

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
    /// Do without the marking flags that --out was graded with before
    #[arg(long, requires = "out")]
    forget_flags: bool,
    /// Add to --out, though its results seem to be another assignment's
    #[arg(long, requires = "out")]
    same_assignment: bool,
    #[command(flatten)]
    jobs: JobsArgs,
    /// Search each wrong program for the line to look at [default: as `hints` in assignment.toml]
    #[arg(long)]
    hints: bool,
    /// Do not search for hints. To set ANSWERKEY_NO_HINTS does the same
    #[arg(long, conflicts_with = "hints")]
    no_hints: bool,
    /// Go on, without a warning, where the kernel lacks a protection
    #[arg(long)]
    pub unconfined: bool,
    #[command(flatten)]
    pub report: Options,
}

impl GradingArgs {
    pub fn jobs(&self) -> usize {
        self.jobs.count()
    }

    /// The `--out` folder, if there is one.
    pub fn open_store(&self, assignment: &Assignment) -> Result<Option<Store>> {
        let Some(out) = &self.out else { return Ok(None) };
        let store = Store::open(out)?;
        store.check_can_be_added_to()?;
        if !self.same_assignment {
            store.check_is_for(&assignment.name, Some(&InputPaths::of(assignment)))?;
        }
        store.check_may_write_reports()?;
        Ok(Some(store))
    }

    /// The flags in force: the `given` ones, and those that `store` was graded with before.
    pub fn flags_in_force(&self, given: &Flags, assignment: &Assignment, store: Option<&Store>) -> Flags {
        let Some(earlier) = store.filter(|_| !self.forget_flags).and_then(Store::earlier_run) else {
            return given.clone();
        };
        let flags = remembered_flags::with_earlier(given, &earlier, assignment.config());
        let kept = &remembered_flags::names_of(&flags) - &remembered_flags::names_of(given);
        if !kept.is_empty() {
            let kept = remembered_flags::describe(&kept, &earlier.settings);
            note(&format!("as before in this --out: {kept}; add --forget-flags to grade without them"));
        }
        flags
    }

    /// Whether the user has asked for hints, or for none.
    fn wants_hints(&self) -> Option<bool> {
        let wants_none = self.no_hints || is_set("ANSWERKEY_NO_HINTS");
        (self.hints || wants_none).then_some(self.hints)
    }

    /// Adds to the `known` hints what the planned searches find. The marks stand even if a search cannot be made.
    fn search_for_hints(&self, grader: &Grader<'_>, plans: &[PlannedSearches], known: &mut KnownHints) -> Result<()> {
        let style = ProgressStyle::with_template("{bar:30} looking for hints, {pos}/{len}, about {eta} left")?;
        let bar = ProgressBar::new(plans.iter().map(PlannedSearches::count).sum::<usize>() as u64).with_style(style);
        bar.tick();
        for plan in plans {
            match grader.search_for_hints(plan, self.jobs(), &|| bar.inc(1)) {
                Ok(found) => known.extend(found),
                Err(error) => bar.suspend(|| note(&format!("warning: there are no hints, because {error:#}"))),
            }
        }
        bar.finish_and_clear();
        Ok(())
    }

    /// Stores the `results` that `grader` has made of `class` under `flags`, adds any hints, and prints them.
    pub fn save_and_print(
        &self,
        mut results: Results,
        grader: &Grader<'_>,
        class: &[Submission],
        flags: &Flags,
        teacher: TeacherInput,
        store: Option<Store>,
    ) -> Result<()> {
        results.run.flags = Some(remembered_flags::names_of(flags));
        results.run.policy = teacher.policy;
        let arrival_now =
            |graded: &Graded| teacher.late_rules.as_ref().map(|rules| lateness::arrival_under(rules, graded));
        // An earlier attempt may have been stored under another deadline.
        let update_earlier_attempts = |graded: &mut Graded| {
            for attempt in &mut graded.about.earlier_attempts {
                attempt.about.arrival = arrival_now(attempt);
            }
        };
        results.submissions.iter_mut().for_each(update_earlier_attempts);
        let mut hints = store.as_ref().map(Store::known_hints).unwrap_or_default();
        let searches = grader.plan_searches(&results.submissions, class, self.wants_hints(), &hints);
        results.submissions.iter_mut().for_each(|graded| grader.add_hints(graded, &hints));
        let mut stored = None;
        match &store {
            Some(store) => announce_outdated(stored.insert(save_results(store, &mut results, self.prune, |all| {
                for graded in all.submissions.iter_mut().filter(|graded| graded.about.is_outdated) {
                    graded.about.arrival = arrival_now(graded);
                    update_earlier_attempts(graded);
                }
                grader.regrade_outdated(all, store, &Marks::read(store.folder())?, self.jobs())
            })?)),
            None => Marks::default().apply(&mut results),
        }
        if !searches.is_empty() {
            self.search_for_hints(grader, &searches, &mut hints)?;
            let all =
                results.submissions.iter_mut().chain(stored.iter_mut().flat_map(|stored| &mut stored.submissions));
            all.for_each(|graded| grader.add_hints(graded, &hints));
            if let (Some(store), Some(stored)) = (&store, &mut stored) {
                store.keep_hints(&hints)?;
                store.save(stored)?;
                ensure!(
                    !INTERRUPTED.load(Ordering::Relaxed),
                    "interrupted; the marks are stored, and the same command finds the other hints"
                );
            }
        }
        print_report(results, &self.report)
    }
}

/// What the teacher adds to the grader's work: a rubric, a late penalty, and lessons.
pub struct TeacherInput {
    policy: MarkingPolicy,
    late_rules: Option<LateRules>,
    pub lessons: Vec<Lesson>,
}

impl TeacherInput {
    /// Reads it, and hands the lessons and the attempts that `store` holds to `assignment` and to `class`, which was at `path`.
    pub fn gather(
        assignment: &mut Assignment,
        class: &mut [Submission],
        path: Option<&Path>,
        store: Option<&Store>,
    ) -> Result<Self> {
        let policy = assignment.marking_policy()?;
        let late_rules = assignment.config().late_rules()?;
        if let Some(rules) = &late_rules {
            lateness::set_arrivals(rules, class);
            if class.len() > 1 {
                for warning in lateness::warnings(rules, class) {
                    note(&format!("warning: {warning}"));
                }
            }
        }

        let Some(store) = store else { return Ok(Self { policy, late_rules, lessons: Vec::new() }) };
        if store.has_foreign_sources() {
            let sources = store.folder().join(SOURCES);
            note(&format!("warning: {} is not the grader's, so no source is put there", sources.display()));
        }
        let submissions = Vec::from_iter(path.and_then(|path| dunce::canonicalize(path).ok()));
        store.record_input_paths(InputPaths { submissions, ..InputPaths::of(assignment) })?;
        let marks = Marks::read(store.folder())?;
        store.recall_students(class, &marks, assignment.wanted_files());
        assignment.learn(&marks.lessons);
        Ok(Self { policy, late_rules, lessons: marks.lessons })
    }
}
