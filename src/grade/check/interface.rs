//! What every kind of check provides.

use super::context::CheckContext;
use crate::grade::judge::finding::{Finding, Item};
use crate::grade::judge::recorded::RecordedRun;
use crate::grade::model::case::Case;
use crate::grade::model::problem::Problem;
use crate::grade::syntax::Files;

/// Some tests, and the way to put a program through them.
pub trait Check: Send + Sync {
    /// What can earn points.
    fn items(&self) -> Vec<Item>;

    /// One finding for each item, in their order.
    fn run(&self, context: &mut CheckContext<'_>) -> Result<Vec<Finding>, Problem>;

    /// Tries an edited program quickly, given the findings from `before` the edit. Items may be skipped once one has
    /// failed. A program that passes must still be [run](Self::run) to be sure of it.
    fn screen(&self, context: &mut CheckContext<'_>, _before: &[Finding]) -> Result<Vec<Finding>, Problem> {
        self.run(context)
    }

    /// Tries many `versions` of the program in `context` in one run, where that is much quicker than to
    /// [screen](Self::screen) each. It gives the findings of as many as it got through, which are none if it cannot.
    fn screen_together(&self, _context: &CheckContext<'_>, _versions: &[Files]) -> Vec<Vec<Finding>> {
        Vec::new()
    }

    /// The findings from the stored run of each item, with no program run. It is `None` if those runs are not
    /// enough to tell.
    fn rejudge(&self, _runs: &[RecordedRun]) -> Option<Vec<Finding>> {
        None
    }

    /// The case of each item, if the exact judge marks them. A diagnosis can then compare each output with its answer.
    fn exact_cases(&self) -> Option<&[Case]> {
        None
    }
}
