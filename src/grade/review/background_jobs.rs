//! The slow work that follows a step: regrading, and writing the reports. No page waits for it.

use std::sync::Mutex;
use std::time::{Duration, Instant};

use anyhow::{Context, Result};
use serde::Serialize;

use super::open_class::OpenClass;
use super::regrader::Regrader;
use super::threads::{is_closing, lock};
use crate::grade::marks::Step;
use crate::grade::marks::store::Store;

const POLL_INTERVAL: Duration = Duration::from_millis(25);
/// Reports are written once no step has come for this long, so that a burst of steps is written once.
const QUIET_PERIOD: Duration = Duration::from_millis(150);
/// But steps that keep coming put it off for no longer than this.
const LONGEST_DELAY: Duration = Duration::from_secs(2);
/// After a failure, such as a full disk or a folder in use, the reports are tried again this much later.
const RETRY_DELAY: Duration = Duration::from_secs(3);

/// How the latest regrade stands.
#[derive(Clone, Default, Serialize)]
#[serde(tag = "state", rename_all = "kebab-case")]
enum RegradeState {
    #[default]
    None,
    Running {
        done: usize,
        total: usize,
    },
    Done {
        changes: Vec<String>,
    },
    Failed {
        cause: String,
    },
}

/// What the page is told of the work behind it.
#[derive(Clone, Default, Serialize)]
pub struct Status {
    regrade: RegradeState,
    /// Counts the regrades that have ended, so that a page tells of each once.
    regrades: u64,
    /// Why the reports in the folder lag behind the decisions.
    trouble: Option<String>,
}

/// When the reports are to be written.
#[derive(Clone, Copy)]
struct ReportsDue {
    /// Each new step puts this off.
    wanted: Instant,
    /// Nothing puts this off.
    deadline: Instant,
}

#[derive(Default)]
struct Schedule {
    wants_regrade: bool,
    reports: Option<ReportsDue>,
    status: Status,
}

impl Schedule {
    fn write_reports_in(&mut self, delay: Duration) {
        let now = Instant::now();
        let deadline = self.reports.map_or(now + LONGEST_DELAY.max(delay), |due| due.deadline);
        self.reports = Some(ReportsDue { wanted: now + delay, deadline });
    }

    fn take_due_job(&mut self) -> Option<Job> {
        if std::mem::take(&mut self.wants_regrade) {
            return Some(Job::Regrade);
        }
        self.reports.take_if(|due| due.wanted.min(due.deadline) <= Instant::now()).map(|_| Job::WriteReports)
    }
}

enum Job {
    Regrade,
    WriteReports,
}

pub struct BackgroundJobs<'r> {
    class: &'r Mutex<OpenClass>,
    regrader: &'r Regrader<'r>,
    schedule: Mutex<Schedule>,
}

impl<'r> BackgroundJobs<'r> {
    /// An earlier review may have been killed before it had caught up, so this one starts by making sure.
    pub fn new(class: &'r Mutex<OpenClass>, regrader: &'r Regrader<'r>) -> Self {
        let mut schedule = Schedule::default();
        let steps = &lock(class).journal.steps;
        if !steps.is_empty() {
            schedule.write_reports_in(Duration::ZERO);
            schedule.wants_regrade = steps.iter().any(Step::needs_regrade);
        }
        Self { class, regrader, schedule: Mutex::new(schedule) }
    }

    pub fn schedule_after(&self, step: &Step) {
        let mut schedule = lock(&self.schedule);
        schedule.write_reports_in(QUIET_PERIOD);
        if step.needs_regrade() {
            schedule.wants_regrade = true;
            schedule.status.regrade = RegradeState::Running { done: 0, total: 0 };
        }
    }

    pub fn status(&self) -> Status {
        lock(&self.schedule).status.clone()
    }

    /// Does the jobs as they fall due, until the review closes.
    pub fn run_until_closed(&self) {
        while !is_closing() {
            let job = lock(&self.schedule).take_due_job();
            match job {
                Some(Job::Regrade) => self.regrade(),
                Some(Job::WriteReports) => self.write_reports_or_retry(),
                None => std::thread::sleep(POLL_INTERVAL),
            }
        }
    }

    /// Writes the reports now if they are waiting to be written.
    pub fn write_pending_reports(&self) -> Result<()> {
        let is_pending = lock(&self.schedule).reports.is_some();
        if is_pending { self.write_reports() } else { Ok(()) }
    }

    fn write_reports_or_retry(&self) {
        let written = self.write_reports();
        let mut schedule = lock(&self.schedule);
        if written.is_err() {
            schedule.write_reports_in(RETRY_DELAY);
        }
        schedule.status.trouble = written.err().map(|error| format!("{error:#}"));
    }

    fn write_reports(&self) -> Result<()> {
        let store = Store::open(&self.regrader.folder).context("the reports are not up to date yet")?;
        lock(self.class).begin_writing()?;
        let written = Store::read_results(store.folder()).and_then(|mut results| store.save(&mut results));
        lock(self.class).end_writing();
        written.context("your decisions are saved, but the reports are not up to date")
    }

    fn regrade(&self) {
        let regraded = Store::open_in_turn(&self.regrader.folder, || ()).and_then(|store| {
            self.regrader.regrade(&store, &|done, total| {
                lock(&self.schedule).status.regrade = RegradeState::Running { done, total };
            })
        });
        let mut schedule = lock(&self.schedule);
        let was_asked_for = !matches!(schedule.status.regrade, RegradeState::None);
        schedule.status.regrade = match regraded {
            Ok(all) if all.is_empty() && !was_asked_for => return,
            // Another lesson has come in the meantime.
            Ok(_) if schedule.wants_regrade => RegradeState::Running { done: 0, total: 0 },
            Ok(all) => RegradeState::Done { changes: all.iter().map(ToString::to_string).collect() },
            Err(error) => RegradeState::Failed { cause: format!("{error:#}") },
        };
        schedule.status.regrades += 1;
    }
}
