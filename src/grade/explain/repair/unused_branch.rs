//! Finds the student's own attempt at what a repair adds or rewrites: a branch that the repaired program never takes.

use std::collections::BTreeMap;
use std::time::Duration;

use similar::{ChangeTag, TextDiff};

use super::proof::{FurtherTests, has_no_failure};
use crate::grade::edits::branches_in;
use crate::grade::evaluate::{Flow, Trials};
use crate::grade::syntax::Files;

/// What the builds and runs of this search may count for.
const BOUND: Duration = Duration::from_secs(2);

/// For each line of `after` that is unchanged, its number in `before`.
fn earlier_lines(before: &str, after: &str) -> BTreeMap<usize, usize> {
    let changes = TextDiff::from_lines(before, after);
    let unchanged = changes.iter_all_changes().filter(|change| change.tag() == ChangeTag::Equal);
    unchanged.filter_map(|change| Some((change.new_index()? + 1, change.old_index()? + 1))).collect()
}

/// The line of the one branch in the student's file at `path` that no test runs once the program of `trials` is
/// `repaired`. Several such branches more likely show that the tests are few, so they give none.
pub fn unused_branch(trials: &Trials<'_>, repaired: &Files, path: &str, tests: &FurtherTests<'_>) -> Option<usize> {
    let earlier_lines = earlier_lines(&trials.files.source[path], &repaired.source[path]);
    let (students_lines, crashes): (Vec<usize>, Vec<_>) = branches_in(repaired, path)
        .into_iter()
        .filter_map(|branch| Some((*earlier_lines.get(&branch.line)?, vec![branch.crash])))
        .unzip();
    if crashes.is_empty() {
        return None;
    }
    let after_repair = trials.of_version(repaired.clone()).ok()?;
    let mut unused = Vec::new();
    after_repair.screen_each(&crashes, after_repair.spent() + BOUND, |number, findings| {
        if has_no_failure(findings) && tests.is_repaired_by(&after_repair, &crashes[number]) {
            unused.push(students_lines[number]);
        }
        if unused.len() > 1 { Flow::Stop } else { Flow::GoOn }
    });
    if let [only] = unused[..] { Some(only) } else { None }
}
