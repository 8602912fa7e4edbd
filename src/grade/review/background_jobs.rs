//! The slow work that follows a step: regrading, and writing the reports. No page waits for it.

use std::sync::Mutex;
use std::time::{Duration, Instant};

use anyhow::{Context, Result};
use serde::Serialize;

use super::{Office, OpenClass, held, is_closing};
use crate::grade::marks::Step;
use crate::grade::marks::store::Store;

const LOOK: Duration = Duration::from_millis(25);
/// Reports are written once no step has come for this long, so that a burst of steps is written once.
const QUIET: Duration = Duration::from_millis(150);
/// But steps that keep coming put it off for no longer than this.
const LONGEST_DELAY: Duration = Duration::from_secs(2);
/// After a failure, such as a full disk or a folder in use, the reports are tried again this much later.
const RETRY: Duration = Duration::from_secs(3);

/// How the latest regrade stands.
#[derive(Clone, Default, Serialize)]
#[serde(tag = "state", rename_all = "kebab-case")]
pub(super) enum Regrade {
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
pub(super) struct Status {
    regrade: Regrade,
    /// Counts the regrades that have ended, so that a page tells of each once.
    regrades: u64,
    /// Why the reports in the folder lag behind the decisions.
    trouble: Option<String>,
}

/// When the reports are to be written.
#[derive(Clone, Copy)]
struct Due {
    soonest: Instant,
    latest: Instant,
}

#[derive(Default)]
struct Chores {
    wants_regrade: bool,
    reports: Option<Due>,
    status: Status,
}

pub(super) struct BackgroundJobs(Mutex<Chores>);

impl BackgroundJobs {
    /// An earlier review may have been killed before it had caught up, so this one starts by making sure.
    pub fn for_desk(desk: &OpenClass) -> Self {
        let keeper = Self(Mutex::default());
        if !desk.journal.steps.is_empty() {
            keeper.write_in(Duration::ZERO);
            held(&keeper.0).wants_regrade = desk.journal.steps.iter().any(Step::needs_regrade);
        }
        keeper
    }

    fn write_in(&self, delay: Duration) {
        let (reports, now) = (&mut held(&self.0).reports, Instant::now());
        *reports = Some(Due {
            soonest: now + delay,
            latest: reports.map_or(now + LONGEST_DELAY.max(delay), |due| due.latest),
        });
    }

    pub fn follow(&self, step: &Step) {
        self.write_in(QUIET);
        if step.needs_regrade() {
            let mut chores = held(&self.0);
            (chores.wants_regrade, chores.status.regrade) = (true, Regrade::Running { done: 0, total: 0 });
        }
    }

    pub fn status(&self) -> Status {
        held(&self.0).status.clone()
    }
}

impl Office<'_> {
    fn write_reports(&self) -> Result<()> {
        let store = Store::open(&self.course.folder).context("the reports are not up to date yet")?;
        {
            let mut desk = held(&self.desk);
            desk.refresh()?;
            desk.set_being_written(true);
        }
        let written = Store::read_results(store.folder()).and_then(|mut results| store.save(&mut results));
        held(&self.desk).set_being_written(false);
        written.context("your decisions are saved, but the reports are not up to date")
    }

    fn regrade(&self) {
        let counter = |done, total| held(&self.keeper.0).status.regrade = Regrade::Running { done, total };
        let store = Store::open_in_turn(&self.course.folder, || ());
        let regraded = store.and_then(|store| self.course.regrade(&store, &counter));
        let mut chores = held(&self.keeper.0);
        let was_asked_for = !matches!(chores.status.regrade, Regrade::None);
        chores.status.regrade = match regraded {
            Ok(all) if all.is_empty() && !was_asked_for => return,
            // Another lesson has come in the meantime.
            Ok(_) if chores.wants_regrade => Regrade::Running { done: 0, total: 0 },
            Ok(all) => Regrade::Done { changes: all.iter().map(ToString::to_string).collect() },
            Err(error) => Regrade::Failed { cause: format!("{error:#}") },
        };
        chores.status.regrades += 1;
    }

    /// Does the chores as they fall due, until the review closes.
    pub(super) fn keep_folder(&self) {
        while !is_closing() {
            let mut chores = held(&self.keeper.0);
            if std::mem::take(&mut chores.wants_regrade) {
                drop(chores);
                self.regrade();
            } else if chores.reports.take_if(|due| due.soonest.min(due.latest) <= Instant::now()).is_some() {
                drop(chores);
                let trouble = self.write_reports().err().map(|error| format!("{error:#}"));
                trouble.iter().for_each(|_| self.keeper.write_in(RETRY));
                held(&self.keeper.0).status.trouble = trouble;
            } else {
                drop(chores);
                std::thread::sleep(LOOK);
            }
        }
    }

    pub(super) fn close(&self) -> Result<()> {
        let is_due = held(&self.keeper.0).reports.is_some();
        if is_due { self.write_reports() } else { Ok(()) }
    }
}
