//! The sentences and tallies that several formats share.

use std::collections::BTreeMap;

use super::decided;
use crate::grade::model::results::{Choice, Graded, Results, Status, Verdict};
use crate::grade::model::visible;
use crate::text::plural;

/// A score without needless zeros.
pub fn number(value: f64) -> String {
    ((value * 100.0).round() / 100.0 + 0.0).to_string()
}

/// Stored text as one harmless line of a log. GitHub takes `##[` for a command wherever it stands.
pub fn line(text: &str) -> String {
    visible::line(text, 2000).replace("##[", "## [")
}

/// `40 / 100`, or that there is no mark.
pub fn mark(graded: &Graded) -> String {
    graded.score.map_or(format!("no mark ({})", graded.status), |score| {
        format!("{} / {}", number(score), number(graded.max_score))
    })
}

pub fn passed(graded: &Graded) -> String {
    format!("{} of {} accepted", graded.cases.len() - graded.failures().count(), plural(graded.cases.len(), "case"))
}

/// All that the teacher has decided, and any late penalty.
pub fn teacher(graded: &Graded) -> Option<String> {
    Some(decided::sentences(graded, |_| true).join(" ")).filter(|all| !all.is_empty())
}

/// Why it has no mark.
pub fn reason(graded: &Graded) -> Option<&str> {
    let awaited = graded.about.breakdown.as_ref().and_then(|breakdown| breakdown.reason.as_deref());
    awaited.or(graded.about.reason.as_deref()).filter(|_| graded.status != Status::Graded)
}

/// What a reader should know of a submission before its cases, most important first.
pub fn remarks(graded: &Graded) -> Vec<String> {
    remarks_with(graded, |_| true)
}

/// The same, with only those decisions that `is_wanted` accepts.
pub fn remarks_with(graded: &Graded, is_wanted: impl Fn(&Choice) -> bool) -> Vec<String> {
    let reason = reason(graded).unwrap_or("no reason is stored");
    let status = match graded.status {
        Status::Graded => None,
        Status::NeedsReview => Some(format!("This is not a mark. A teacher must look at it: {reason}")),
        Status::GraderError => Some(format!("This is not a mark. The fault is the grader's: {reason}")),
    };
    let rules = graded.about.rules_judge_accepts.then(|| "The exact judge fails it, but its outputs obey the assignment: the rules judge (--judge rules) accepts them.".to_owned());
    let values = graded.about.values_judge_accepts.then(|| {
        "The exact judge fails it, but it prints the right values: the values judge (--judge values) accepts it."
            .to_owned()
    });
    let notes = graded.about.notes.iter().map(|note| format!("Note: {note}."));
    let others = rules.into_iter().chain(values).chain(notes).map(|remark| line(&remark));
    let decided = decided::sentences(graded, |own| is_wanted(&own.decision.choice));
    status.map(|remark| line(&remark)).into_iter().chain(decided).chain(others).collect()
}

/// The few words that stand for a submission in a class's table.
pub fn gist(graded: &Graded) -> String {
    let fault = graded.mistake().map(str::to_owned).or_else(|| {
        graded.failures().next().map(|case| match case.verdict {
            Verdict::BuildError => case.verdict.to_string(),
            verdict => format!("{verdict} on {}", case.name),
        })
    });
    let rules = graded.about.rules_judge_accepts.then(|| "the rules judge accepts it".to_owned());
    let rules = rules.or(graded.about.values_judge_accepts.then(|| "the values judge accepts it".to_owned()));
    let found = reason(graded).map(str::to_owned).unwrap_or_else(|| {
        // A whole mark speaks for itself.
        fault.into_iter().chain(rules).filter(|_| graded.about.teacher.is_none()).collect::<Vec<_>>().join("; ")
    });
    let decided = decided::sentences(graded, decided::is_weighty).join(" ");
    line(&[found, decided].into_iter().filter(|part| !part.is_empty()).collect::<Vec<_>>().join(". "))
}

/// What a reader must know before trusting any of the marks.
pub fn warnings(results: &Results) -> Vec<String> {
    let lacking: Vec<&str> = results.run.unconfined.iter().map(|protection| protection.name()).collect();
    let unconfined = (!lacking.is_empty()).then(|| format!("graded without these protections: {}", lacking.join(", ")));
    let shard = results
        .run
        .shard
        .as_ref()
        .filter(|shard| shard.count > 1)
        .map(|shard| format!("this is shard {}/{} of the class", shard.index, shard.count));
    let items: Vec<&str> = results.run.policy.rubric.iter().map(|item| item.id.as_str()).collect();
    let is_left_out = !items.is_empty() && results.submissions.iter().any(|graded| graded.about.breakdown.is_none());
    let rubric = is_left_out.then(|| format!("this mark leaves out what the teacher marks: {}", items.join(", ")));
    unconfined
        .into_iter()
        .chain(rubric)
        .chain(shard)
        .chain(results.run.warnings.iter().cloned())
        .map(|warning| line(&warning))
        .collect()
}

/// Whether the grader could not mark it, and nobody has since.
fn is_unsettled(graded: &Graded) -> bool {
    graded.status == Status::NeedsReview && graded.awaiting().is_none()
}

/// The class in a sentence or two.
pub fn totals(results: &Results) -> Vec<String> {
    let count = |test: &dyn Fn(&Graded) -> bool| results.submissions.iter().filter(|graded| test(graded)).count();
    let mut scores: Vec<f64> = results.submissions.iter().filter_map(|graded| graded.score).collect();
    scores.sort_by(f64::total_cmp);
    let (review, errors) =
        (count(&|graded| graded.status == Status::NeedsReview), count(&|graded| graded.status == Status::GraderError));
    let mut lines = vec![format!(
        "{}: {} graded, {review} to review, {}.",
        plural(results.submissions.len(), "submission"),
        scores.len(),
        plural(errors, "grader error")
    )];
    if !scores.is_empty() {
        let (mean, median) = (
            scores.iter().sum::<f64>() / scores.len() as f64,
            (scores[scores.len() / 2] + scores[(scores.len() - 1) / 2]) / 2.0,
        );
        lines.push(format!(
            "Mean {}, median {}; {} with full marks.",
            number(mean),
            number(median),
            count(&Graded::has_full_marks)
        ));
    }
    let obeying = count(&|graded| graded.about.rules_judge_accepts);
    lines.extend((obeying > 0).then(|| {
        format!("The exact judge fails {obeying} whose outputs the rules judge accepts; consider --judge rules.")
    }));
    let worded = count(&|graded| graded.about.values_judge_accepts);
    lines
        .extend((worded > 0).then(|| {
            format!("The exact judge fails {worded} that the values judge accepts; consider --judge values.")
        }));
    for (question, students) in
        grouped(results, |graded| graded.about.question.as_deref().filter(|_| is_unsettled(graded)))
    {
        let names =
            visible::line(&students.iter().map(|graded| graded.name.as_str()).collect::<Vec<_>>().join(", "), 200);
        lines.push(line(&format!("No reply was found to \"{question}\", which {} asked: {names}.", students.len())));
    }
    misfit(results).into_iter().chain(lines).collect()
}

/// If most of a class fails in one way that a setting would explain, the fault may well be the setting's.
pub fn misfit(results: &Results) -> Option<String> {
    const SMALLEST_CLASS: usize = 3;
    let (setting, students) = grouped(results, |graded| graded.about.setting.as_deref()).into_iter().next()?;
    let (count, all) = (students.len(), results.submissions.len());
    (all >= SMALLEST_CLASS && 2 * count > all).then(|| {
        line(&format!("The settings may not fit your handout: {count} of {all} fail in the same way. Check `{setting}` under [settings] in assignment.toml."))
    })
}

/// The submissions that share each `key`, the commonest first.
fn grouped<'r>(results: &'r Results, key: impl Fn(&'r Graded) -> Option<&'r str>) -> Vec<(&'r str, Vec<&'r Graded>)> {
    let mut groups: BTreeMap<&str, Vec<&Graded>> = BTreeMap::new();
    for graded in &results.submissions {
        key(graded).into_iter().for_each(|key| groups.entry(key).or_default().push(graded));
    }
    let mut groups: Vec<_> = groups.into_iter().collect();
    groups.sort_by_key(|(_, students)| std::cmp::Reverse(students.len()));
    groups
}

/// Each mistake and who made it, the commonest first.
pub fn by_mistake(results: &Results) -> Vec<(&str, Vec<&Graded>)> {
    grouped(results, Graded::mistake)
}

/// The cases that most programs ran and failed, with how many did. Named ones come first, since their names say why.
pub fn hardest(results: &Results) -> Vec<(&str, usize)> {
    let mut counts: BTreeMap<&str, usize> = BTreeMap::new();
    let was_run = |verdict: Verdict| {
        !matches!(verdict, Verdict::BuildError | Verdict::Skipped | Verdict::GraderError | Verdict::Unreadable)
    };
    for case in results.submissions.iter().flat_map(Graded::failures).filter(|case| was_run(case.verdict)) {
        *counts.entry(&case.name).or_default() += 1;
    }
    let mut counts: Vec<_> = counts.into_iter().collect();
    counts.sort_by_key(|&(name, count)| (name.starts_with("generated"), std::cmp::Reverse(count)));
    counts.truncate(8);
    counts
}
