//! Starts the threads of a review.

use std::sync::Mutex;

use anyhow::Result;

use super::api::Api;
use super::background_jobs::BackgroundJobs;
use super::http::Server;
use super::open_class::OpenClass;
use super::page_files;
use super::regrader::Regrader;
use super::tryout::Tryouts;

/// Serves the page until the process is interrupted, and then brings the stored reports up to date.
pub fn serve(server: &Server, class: OpenClass, regrader: Regrader<'_>) -> Result<()> {
    let class = Mutex::new(class);
    let jobs = BackgroundJobs::new(&class, &regrader);
    let tryouts = Tryouts::default();
    let api = Api { class: &class, regrader: &regrader, jobs: &jobs, tryouts: &tryouts };
    std::thread::scope(|scope| {
        scope.spawn(|| jobs.run_until_closed());
        scope.spawn(|| tryouts.run_until_closed(&regrader));
        server.run(|call| match call.path.strip_prefix("api/") {
            Some(name) if call.is_post => api.answer(name, &call.body),
            _ => page_files::get(call.path),
        });
    });
    jobs.write_pending_reports()
}

/// Answers each call's name and body with no server, and starts no background work. It is the fuzzer's way in.
pub fn answer_calls(class: OpenClass, regrader: &Regrader<'_>, calls: &[(&str, &[u8])]) {
    let class = Mutex::new(class);
    let jobs = BackgroundJobs::new(&class, regrader);
    let api = Api { class: &class, regrader, jobs: &jobs, tryouts: &Tryouts::default() };
    for (name, body) in calls {
        api.answer(name, body);
    }
}
