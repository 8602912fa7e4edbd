//! The quick test of an edited program, which most fail on their first run.

use crate::grade::judge::finding::Finding;
use crate::grade::model::outcome::{Outcome, QuestionKind};
use crate::grade::model::problem::Problem;
use crate::grade::model::results::Verdict;

/// Whether `finding` is a failure, whatever the other cases may show of the program's wording.
fn is_a_sure_failure(finding: &Finding) -> bool {
    match &finding.outcome {
        Outcome::Right => false,
        Outcome::Ask(question) => question.kind != QuestionKind::UnclearOutput,
        Outcome::Wrong(_) => true,
    }
}

/// Tries the items that the unedited program failed `before`, and then the others. It skips the rest once the first of
/// them fails again, a run passes a limit, or the edited program can no longer do better.
pub fn try_failed_first(
    before: &[Finding],
    mut try_item: impl FnMut(usize) -> Result<Finding, Problem>,
) -> Result<Vec<Finding>, Problem> {
    let mut order: Vec<usize> = (0..before.len()).collect();
    order.sort_by_key(|&item| before[item].is_right());
    let failures_before = before.iter().filter(|finding| !finding.is_right()).count();
    let mut findings = vec![Finding::wrong(Verdict::Skipped, "not run"); before.len()];
    let mut failures = 0;
    for (turn, item) in order.into_iter().enumerate() {
        findings[item] = try_item(item)?;
        if is_a_sure_failure(&findings[item]) {
            failures += 1;
            if turn == 0 || failures >= failures_before || findings[item].verdict() == Verdict::TimeLimit {
                break;
            }
        }
    }
    Ok(findings)
}
