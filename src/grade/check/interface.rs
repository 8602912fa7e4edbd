//! What every kind of check provides.

use super::context::CheckContext;
use crate::grade::judge::finding::{Finding, Item};
use crate::grade::judge::recorded::RecordedRun;
use crate::grade::model::case::Case;
use crate::grade::model::problem::Problem;

/// Some tests, and the way to put a program through them.
pub trait Check: Send + Sync {
    /// What can earn points.
    fn items(&self) -> Vec<Item>;

    /// One finding for each item, in their order.
    fn run(&self, context: &mut CheckContext<'_>) -> Result<Vec<Finding>, Problem>;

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
