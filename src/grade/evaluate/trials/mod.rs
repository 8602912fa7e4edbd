//! Runs many edited versions of one program, each in the sandbox, with short limits and as few builds as it can.

mod together;

use std::collections::BTreeSet;
use std::sync::Arc;
use std::sync::atomic::Ordering;
use std::time::Duration;

use super::evaluation::evaluate;
use crate::grade::build::language::{self, LanguageId};
use crate::grade::build::{Builder, SharedBuilds, Trial, TrialLimits};
use crate::grade::check::{Check, CheckContext, Stop, SubmissionInput};
use crate::grade::edits::{MOST_VERSIONS, Switched, can_be_switched, sure_not_to_build, switch_variable};
use crate::grade::judge::finding::Finding;
use crate::grade::model::interruption::INTERRUPTED;
use crate::grade::model::problem::Problem;
use crate::grade::model::results::Verdict;
use crate::grade::model::settings::Settings;
use crate::grade::syntax::{Edit, Files, apply};

/// What each version adds to the cost of a build that holds many.
const COST_OF_A_VERSION: Duration = Duration::from_millis(8);

/// What the steps of a search count for in one language. The figures are fixed, and near the usual CPU times.
#[derive(Clone, Copy)]
struct Costs {
    run: Duration,
    build: Duration,
    /// A small program that has run for this long is taken to run for ever.
    long_run: Duration,
}

impl Costs {
    fn of(files: &Files, builder: &Builder<'_>) -> Self {
        let language = files.source.keys().find_map(|path| language::of(path));
        let [run, build, long_run] = match language.map(|language| language.id) {
            _ if builder.build_options.commands.is_some() => [20, 500, 200],
            Some(LanguageId::Python) => [18, 0, 100],
            Some(LanguageId::JavaScript) => [50, 0, 250],
            Some(LanguageId::C) => [4, 120, 40],
            Some(LanguageId::Cpp) => [5, 900, 40],
            _ => [130, 1300, 500],
        }
        .map(Duration::from_millis);
        Self { run, build, long_run }
    }
}

/// Whether to go on to the next version.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Flow {
    GoOn,
    Stop,
}

fn not_run() -> Finding {
    Finding::wrong(Verdict::Skipped, "not run")
}

/// One program, ready to have edits tried on it.
#[derive(Clone)]
pub struct Trials<'t> {
    builder: &'t Builder<'t>,
    stems: &'t [&'t str],
    memory: u64,
    checks: Vec<&'t dyn Check>,
    pub files: Files,
    /// The findings of each check on the unedited program.
    before: Vec<Vec<Finding>>,
    costs: Costs,
    limits: Arc<TrialLimits>,
}

impl<'t> Trials<'t> {
    /// Runs the unedited program in `files`, and so learns how much time its versions need. If it `runs_too_long` under
    /// the assignment's own limit, they get the least.
    pub fn start(
        builder: &'t Builder<'t>,
        stems: &'t [&'t str],
        settings: &Settings,
        checks: Vec<&'t dyn Check>,
        files: &Files,
        runs_too_long: bool,
    ) -> Result<Self, Problem> {
        let costs = Costs::of(files, builder);
        let usual = settings.limits(0);
        let limits = Arc::new(TrialLimits::new(costs.long_run, costs.run));
        let mut trials = Self {
            builder,
            stems,
            memory: usual.memory,
            checks,
            files: files.clone(),
            before: Vec::new(),
            costs,
            limits,
        };
        loop {
            trials.before = trials.findings_of(files)?;
            let cpu = trials.limits.cpu;
            // A runtime that is slow to start only delays the first run, and must not change how much is tried.
            if cpu > costs.long_run && trials.median_run_time().is_none_or(|time| time > costs.long_run / 2) {
                trials.costs.run = cpu / 2;
            }
            if runs_too_long
                || cpu >= usual.cpu
                || trials.findings_before().all(|finding| finding.verdict() != Verdict::TimeLimit)
            {
                trials.limits = Arc::new(trials.limits.with_cpu(2 * cpu, trials.costs.run));
                return Ok(trials);
            }
            trials.limits = Arc::new(TrialLimits::new(4 * cpu, trials.costs.run));
        }
    }

    fn median_run_time(&self) -> Option<Duration> {
        let runs = self.findings_before().filter_map(|finding| finding.run.as_ref());
        let mut times: Vec<Duration> = runs.map(|run| run.output.time).collect();
        times.sort_unstable();
        times.get(times.len() / 2).copied()
    }

    /// The trials of a right program, whose versions start in a host if it is still right there. Most planted bugs pass
    /// the first case, and would otherwise start a runtime twice.
    pub fn in_hosts(self) -> Self {
        let hosted = Self { limits: Arc::new(self.limits.starting_in_host()), ..self.clone() };
        if hosted.with_context(&self.files, |context| hosted.passes(context)) { hosted } else { self }
    }

    /// The trials of the edited program in `files`. What they spend counts here too.
    pub fn of_version(&self, files: Files) -> Result<Self, Problem> {
        Ok(Self { before: self.findings_of(&files)?, files, ..self.clone() })
    }

    fn findings_of(&self, files: &Files) -> Result<Vec<Vec<Finding>>, Problem> {
        self.with_context(files, |context| {
            self.checks.iter().map(|&check| evaluate(&[check], context, Stop::AfterAll)?.into_findings()).collect()
        })
    }

    /// The findings on the unedited program.
    pub fn findings_before(&self) -> impl Iterator<Item = &Finding> + Clone {
        self.before.iter().flatten()
    }

    /// How much all builds and runs so far count for.
    pub fn spent(&self) -> Duration {
        self.limits.spent()
    }

    /// The most CPU time that a version gets for one run.
    pub fn cpu_limit(&self) -> Duration {
        self.limits.cpu
    }

    /// What one run counts for.
    pub fn run_cost(&self) -> Duration {
        self.costs.run
    }

    /// Lets `try_out` run the program in `files`, which is built by itself.
    pub fn with_context<T>(&self, files: &Files, try_out: impl FnOnce(&mut CheckContext<'_>) -> T) -> T {
        self.limits.spend(self.costs.build);
        let builder = self.builder.for_trial(Trial { limits: Arc::clone(&self.limits), version: None });
        try_out(&mut CheckContext::new(&builder, SubmissionInput::Files(files), self.stems, self.memory))
    }

    /// The findings of a quick test of the version in `context`, in the order of [`Self::findings_before`]. Those that
    /// were not needed are skipped.
    pub fn screen(&self, context: &mut CheckContext<'_>) -> Result<Vec<Finding>, Problem> {
        context.stop = Stop::AtFirstFailure;
        let mut findings = Vec::new();
        let mut has_got_worse = false;
        for (check, before) in self.checks.iter().zip(&self.before) {
            let found = match has_got_worse {
                true => vec![not_run(); before.len()],
                false => check.screen(context, before)?,
            };
            has_got_worse |= before.iter().zip(&found).any(|(old, new)| old.is_right() && !new.is_right());
            findings.extend(found);
        }
        Ok(findings)
    }

    /// Whether the program in `context` passes every check, when it is run as a submission is.
    pub fn passes(&self, context: &mut CheckContext<'_>) -> bool {
        evaluate(&self.checks, context, Stop::AtFirstFailure).is_ok_and(|evaluation| evaluation.passes())
    }

    fn may_go_on(&self, bound: Duration) -> bool {
        self.spent() < bound && !INTERRUPTED.load(Ordering::Relaxed)
    }

    /// Calls `try_version` on each of `versions` that builds, with its number, until it says to stop or `bound` is spent.
    /// It must pass on the problem of a version that does not build.
    pub fn try_each(
        &self,
        versions: &[Vec<Edit>],
        bound: Duration,
        mut try_version: impl FnMut(usize, &mut CheckContext<'_>) -> Result<Flow, Problem>,
    ) {
        let mut can_share = can_be_switched(&self.files, versions);
        if self.builder.build_options.commands.is_some() {
            can_share.fill(false);
        }
        let mut pending: Vec<usize> = (0..versions.len()).collect();
        let mut checked = BTreeSet::new();
        // A search that is bounded has its likeliest versions first, and few of them are less likely to spoil the build.
        let mut batch_size = if bound == Duration::MAX { MOST_VERSIONS } else { MOST_VERSIONS / 4 };
        while let Some(&first) = pending.first().filter(|_| self.may_go_on(bound)) {
            if !can_share[first] {
                pending.remove(0);
                let files = apply(&self.files, &versions[first]);
                if self.with_context(&files, |context| try_version(first, context)).is_ok_and(|flow| flow == Flow::Stop)
                {
                    return;
                }
                continue;
            }
            let batch: Vec<usize> =
                pending.iter().copied().filter(|&number| can_share[number]).take(batch_size).collect();
            let unchecked = batch.iter().copied().filter(|&number| checked.insert(number));
            let hopeless = sure_not_to_build(&self.files, versions, unchecked);
            if !hopeless.is_empty() {
                pending.retain(|number| !hopeless.contains(number));
                continue;
            }
            let switched =
                Switched::new(&self.files, &batch.iter().map(|&number| &versions[number][..]).collect::<Vec<_>>());
            let tried = self.try_batch(&switched, batch.len(), |place, context| match self.may_go_on(bound) {
                true => try_version(batch[place], context),
                false => Ok(Flow::Stop),
            });
            let done = match tried {
                Ok(Flow::Stop) => return,
                Ok(Flow::GoOn) => batch.clone(),
                Err(log) => switched.blamed_in(&log).into_iter().map(|place| batch[place]).collect(),
            };
            pending.retain(|number| !done.contains(number));
            // The compiler has blamed no version in particular, so fewer are tried together.
            if done.is_empty() {
                batch_size = batch.len().div_ceil(4);
                can_share[first] = batch.len() > 1;
            } else {
                batch_size = MOST_VERSIONS.min(2 * batch_size);
            }
        }
    }

    /// Tries the `count` versions in `switched` on one build. The error is the compiler's log if that fails.
    fn try_batch(
        &self,
        switched: &Switched,
        count: usize,
        mut try_version: impl FnMut(usize, &mut CheckContext<'_>) -> Result<Flow, Problem>,
    ) -> Result<Flow, String> {
        self.limits.spend(self.costs.build + COST_OF_A_VERSION * count as u32);
        let builds = SharedBuilds::new();
        for place in 0..count {
            let version = Some((Arc::clone(&builds), switch_variable(place)));
            let builder = self.builder.for_trial(Trial { limits: Arc::clone(&self.limits), version });
            let mut context =
                CheckContext::new(&builder, SubmissionInput::Files(&switched.files), self.stems, self.memory);
            match try_version(place, &mut context) {
                Ok(Flow::Stop) => return Ok(Flow::Stop),
                Err(Problem::Build(log)) if place == 0 => return Err(log),
                _ => {}
            }
        }
        Ok(Flow::GoOn)
    }
}
