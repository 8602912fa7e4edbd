//! Screens many versions in one run, where a check can do that.

use std::sync::Arc;
use std::time::Duration;

use super::{Flow, Trials, not_run};
use crate::grade::build::Trial;
use crate::grade::check::{CheckContext, SubmissionInput};
use crate::grade::judge::finding::Finding;
use crate::grade::model::results::Verdict;
use crate::grade::syntax::{Edit, Files, apply};

/// What a version counts for when many share one run: if it makes its calls in time, and if it does not.
const COST_OF_A_QUICK_VERSION: Duration = Duration::from_millis(5);
const COST_OF_A_SLOW_VERSION: Duration = Duration::from_millis(25);
/// How many versions share the first such run, and any.
const FIRST_TOGETHER: usize = 16;
const MOST_TOGETHER: usize = 64;

impl Trials<'_> {
    /// Gives `take` the number and the findings of each of `versions` that builds, as from [`Self::screen`], until it says
    /// to stop or `bound` is spent. Where the first check that fails can try many versions in one run, only that check is
    /// made.
    pub fn screen_each(
        &self,
        versions: &[Vec<Edit>],
        bound: Duration,
        mut take: impl FnMut(usize, &[Finding]) -> Flow,
    ) {
        let mut done = 0;
        let mut may_go_together = self.fares_alike_together();
        while may_go_together && done < versions.len() {
            let size = done.clamp(FIRST_TOGETHER, MOST_TOGETHER).min(versions.len() - done);
            let screened = self.screen_together(&versions[done..done + size]);
            may_go_together = !screened.is_empty();
            for findings in screened {
                let is_too_slow = findings.iter().any(|finding| finding.verdict() == Verdict::TimeLimit);
                self.limits.spend(if is_too_slow { COST_OF_A_SLOW_VERSION } else { COST_OF_A_QUICK_VERSION });
                if take(done, &findings) == Flow::Stop || !self.may_go_on(bound) {
                    return;
                }
                done += 1;
            }
        }
        self.try_each(&versions[done..], bound, |place, context| Ok(take(done + place, &self.screen(context)?)));
    }

    /// Whether the unedited program gets its usual verdicts in a shared run, up to the first time limit. One that needs
    /// much time does not.
    fn fares_alike_together(&self) -> bool {
        let Some(findings) = self.screen_together(&[Vec::new()]).pop() else { return false };
        let pairs = self.findings_before().map(Finding::verdict).zip(findings.iter().map(Finding::verdict));
        for (before, now) in pairs.filter(|(_, now)| *now != Verdict::Skipped) {
            if before != now || now == Verdict::TimeLimit {
                return before == now;
            }
        }
        true
    }

    /// The findings of the first of `versions`, as many as the first failing check gets through in one run.
    fn screen_together(&self, versions: &[Vec<Edit>]) -> Vec<Vec<Finding>> {
        let Some(failing) = self.before.iter().position(|findings| !findings.iter().all(Finding::is_right)) else {
            return Vec::new();
        };
        let edited: Vec<Files> = versions.iter().map(|edits| apply(&self.files, edits)).collect();
        let builder = self.builder.for_trial(Trial { limits: Arc::clone(&self.limits), version: None });
        let context = CheckContext::new(&builder, SubmissionInput::Files(&self.files), self.stems, self.memory);
        let skipped = |checks: &[Vec<Finding>]| vec![not_run(); checks.iter().map(Vec::len).sum()];
        let with_other_checks =
            |findings| [skipped(&self.before[..failing]), findings, skipped(&self.before[failing + 1..])].concat();
        self.checks[failing].screen_together(&context, &edited).into_iter().map(with_other_checks).collect()
    }
}
