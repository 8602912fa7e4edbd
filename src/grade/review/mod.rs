//! The teacher's desk: what needs a person, the decisions on it, and the page that serves both.
//!
//! [`OpenClass`] and [`Regrader`] hold all the logic. `grade mark` calls them directly, and the page through `api`.

mod api;
pub mod background_jobs;
mod finish;
pub(super) mod highlight;
mod http;
pub mod open_class;
pub(super) mod queue;
pub mod regrader;
mod screen;
mod steps;
mod tryout;

use std::sync::atomic::Ordering;
use std::sync::{Mutex, MutexGuard, PoisonError};

use anyhow::Result;

pub(super) use self::http::Server;
pub(super) use self::open_class::OpenClass;
pub(super) use self::regrader::Regrader;
pub(super) use self::steps::{Order, Target, Teaching};
use crate::grade::sandbox::INTERRUPTED;

/// All that the threads of a review share.
struct Office<'w> {
    desk: Mutex<OpenClass>,
    course: Regrader<'w>,
    keeper: background_jobs::BackgroundJobs,
    tryouts: tryout::Tryouts,
}

/// A thread that panicked has left nothing half done: the desk changes only by replaying the journal.
fn held<T>(lock: &Mutex<T>) -> MutexGuard<'_, T> {
    lock.lock().unwrap_or_else(PoisonError::into_inner)
}

fn is_closing() -> bool {
    INTERRUPTED.load(Ordering::Relaxed)
}

/// Serves the page until the process is interrupted, and then brings the stored reports up to date.
pub(super) fn serve(server: &Server, desk: OpenClass, course: Regrader<'_>) -> Result<()> {
    let keeper = background_jobs::BackgroundJobs::for_desk(&desk);
    let office = &Office { desk: Mutex::new(desk), course, keeper, tryouts: tryout::Tryouts::default() };
    std::thread::scope(|scope| {
        scope.spawn(|| office.keep_folder());
        scope.spawn(|| office.tryouts.attend(&office.course));
        server.run(|call| api::answer(office, call));
    });
    office.close()
}
