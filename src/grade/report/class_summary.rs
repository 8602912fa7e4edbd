//! The sentences and counts about a whole class that several formats share.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use super::formatting::{number, safe_line};
use super::lab_summary;
use crate::grade::model::results::{Graded, Results, Status, Verdict};
use crate::grade::model::visible;
use crate::text::plural;

/// In a smaller class, a shared fault says nothing about the settings.
const MIN_CLASS_TO_DOUBT_SETTINGS: usize = 3;
const MAX_HARDEST_CASES: usize = 8;
const MAX_NAME_LIST_LENGTH: usize = 200;

/// The students who have one thing in common, such as a mistake.
pub struct StudentGroup<'r> {
    pub key: &'r str,
    pub names: Vec<&'r str>,
}

/// Whether `results` are to be shown as a class.
pub fn is_class(results: &Results) -> bool {
    results.run.class || results.submissions.len() != 1
}

/// What a reader must know before trusting any of the marks.
pub fn warnings(results: &Results) -> Vec<String> {
    let run = &results.run;
    let mut warnings = Vec::new();
    if !run.unconfined.is_empty() {
        let lacking: Vec<&str> = run.unconfined.iter().map(|protection| protection.name()).collect();
        warnings.push(format!("graded without these protections: {}", lacking.join(", ")));
    }
    if !run.policy.rubric.is_empty() && results.submissions.iter().any(|graded| graded.about.breakdown.is_none()) {
        warnings.push(format!("this mark leaves out what the teacher marks: {}", run.policy.rubric_ids().join(", ")));
    }
    if let Some(shard) = &run.shard
        && shard.count > 1
    {
        warnings.push(format!("this is shard {}/{} of the class", shard.index, shard.count));
    }
    warnings.iter().chain(&run.warnings).map(|warning| safe_line(warning)).collect()
}

/// The warnings as plain text, each on a line of its own.
pub fn warning_lines(results: &Results) -> String {
    warnings(results).iter().map(|warning| format!("Warning: {warning}.\n")).collect()
}

/// If most of a class fails in one way that a setting would explain, the fault may well be the setting's.
pub fn settings_doubt(results: &Results) -> Option<String> {
    let commonest = group_by(results, |graded| graded.about.setting.as_deref()).into_iter().next()?;
    let failing = commonest.names.len();
    let class_size = results.submissions.len();
    if class_size < MIN_CLASS_TO_DOUBT_SETTINGS || 2 * failing <= class_size {
        return None;
    }
    Some(safe_line(&format!(
        "The settings may not fit your handout: {failing} of {class_size} fail in the same way. \
         Check `{}` under [settings] in assignment.toml.",
        commonest.key
    )))
}

/// The totals, after any doubt about the settings.
pub fn overview(results: &Results) -> Vec<String> {
    settings_doubt(results).into_iter().chain(totals(results)).collect()
}

/// The class in a few sentences.
pub fn totals(results: &Results) -> Vec<String> {
    let mut scores: Vec<f64> = results.submissions.iter().filter_map(|graded| graded.score).collect();
    scores.sort_by(f64::total_cmp);
    let mut sentences = vec![format!(
        "{}: {} graded, {} to review, {}.",
        plural(results.submissions.len(), "submission"),
        scores.len(),
        count(results, |graded| graded.status == Status::NeedsReview),
        plural(count(results, |graded| graded.status == Status::GraderError), "grader error")
    )];
    if !scores.is_empty() {
        let mean = scores.iter().sum::<f64>() / scores.len() as f64;
        let median = (scores[scores.len() / 2] + scores[(scores.len() - 1) / 2]) / 2.0;
        let full = count(results, Graded::has_full_marks);
        sentences.push(format!("Mean {}, median {}; {full} with full marks.", number(mean), number(median)));
    }
    sentences.extend(lab_summary::class_totals(results));
    let by_rules = count(results, |graded| graded.about.rules_judge_accepts);
    if by_rules > 0 {
        sentences.push(format!(
            "The exact judge fails {by_rules} whose outputs the rules judge accepts; consider --judge rules."
        ));
    }
    let by_values = count(results, |graded| graded.about.values_judge_accepts);
    if by_values > 0 {
        sentences
            .push(format!("The exact judge fails {by_values} that the values judge accepts; consider --judge values."));
    }
    for StudentGroup { key: question, names } in group_by(results, open_question) {
        let list = visible::line(&names.join(", "), MAX_NAME_LIST_LENGTH);
        sentences.push(safe_line(&format!(
            "No reply was found to \"{question}\", which {} asked: {list}. You can give one with `grade review`.",
            names.len()
        )));
    }
    sentences
}

/// Each mistake and who made it, the commonest first.
pub fn by_mistake(results: &Results) -> Vec<StudentGroup<'_>> {
    group_by(results, Graded::mistake)
}

/// The cases that most programs ran and failed, each with how many did. Named cases come before generated ones,
/// since their names say what they test.
pub fn hardest_cases(results: &Results) -> Vec<(&str, usize)> {
    let mut counts: BTreeMap<&str, usize> = BTreeMap::new();
    for case in results.submissions.iter().flat_map(Graded::failures) {
        if !matches!(case.verdict, Verdict::BuildError | Verdict::Skipped | Verdict::GraderError | Verdict::Unreadable)
        {
            *counts.entry(&case.name).or_default() += 1;
        }
    }
    let mut counts: Vec<_> = counts.into_iter().collect();
    counts.sort_by_key(|&(name, count)| (name.starts_with("generated"), Reverse(count)));
    counts.truncate(MAX_HARDEST_CASES);
    counts
}

/// The program's question that the grader could not answer, if that still keeps it from a mark.
fn open_question(graded: &Graded) -> Option<&str> {
    if graded.status != Status::NeedsReview || graded.awaiting().is_some() {
        return None;
    }
    graded.about.question.as_deref()
}

fn count(results: &Results, test: impl Fn(&Graded) -> bool) -> usize {
    results.submissions.iter().filter(|graded| test(graded)).count()
}

/// The students who share each key, the largest group first.
fn group_by<'r>(results: &'r Results, key_of: impl Fn(&'r Graded) -> Option<&'r str>) -> Vec<StudentGroup<'r>> {
    let mut names_by_key: BTreeMap<&str, Vec<&str>> = BTreeMap::new();
    for graded in &results.submissions {
        if let Some(key) = key_of(graded) {
            names_by_key.entry(key).or_default().push(&graded.name);
        }
    }
    let mut groups: Vec<_> = names_by_key.into_iter().map(|(key, names)| StudentGroup { key, names }).collect();
    groups.sort_by_key(|group| Reverse(group.names.len()));
    groups
}
