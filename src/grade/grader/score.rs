//! The one place where findings become a mark.

use crate::grade::check::{Finding, Item};
use crate::grade::model::results::{self, About, CaseResult, Graded, RuleResult, Status, Verdict};

/// The line among the rules for what runs forfeit by not ending well.
const BAD_ENDING: &str = "bad-ending";
/// The line for what breaking the rules of `[source]` costs.
const SOURCE: &str = "source";
/// The points of a case or a rule are stored to this many parts in one.
const PRECISION: f64 = 1e4;

/// The first case that leaves the submission without a mark, and the status that it brings.
fn without_mark(cases: &[CaseResult]) -> Option<(Status, &CaseResult)> {
    let first = |verdict: Verdict, status: Status| Some((status, cases.iter().find(|case| case.verdict == verdict)?));
    first(Verdict::GraderError, Status::GraderError).or_else(|| first(Verdict::Unreadable, Status::NeedsReview))
}

/// The result of `findings`, one for each of `items`, which share `points` by their worth.
pub fn score(items: &[Item], findings: Vec<Finding>, points: f64) -> Graded {
    let unit =
        points / items.iter().flat_map(|item| &item.parts).map(|part| part.worth).sum::<f64>().max(f64::MIN_POSITIVE);
    let (mut cases, mut rules) = (Vec::new(), Vec::<RuleResult>::new());
    let mut about = About::default();
    for finding in findings.iter().filter(|finding| finding.verdict != Verdict::Accepted) {
        about.question = about.question.or(finding.question.clone());
        about.setting = about.setting.or(finding.setting.map(str::to_owned));
    }
    let (mut forfeited, penalties) = (0.0, findings.iter().map(|finding| finding.penalty).collect::<Vec<_>>());
    for (item, Finding { verdict, message, earned, evidence, forfeit, .. }) in items.iter().zip(findings) {
        let (name, evidence) = (item.name.clone(), evidence.map(Box::new));
        let mut case =
            CaseResult { name, verdict, message, generated: item.generated, evidence, ..CaseResult::default() };
        for (part, share) in item.parts.iter().zip(earned.into_iter().chain(std::iter::repeat(0.0))) {
            let worth = unit * part.worth;
            (case.score, case.max_score) = (case.score + worth * share, case.max_score + worth);
            let Some(id) = part.rule else { continue };
            if !rules.iter().any(|rule| rule.rule == id) {
                rules.push(RuleResult { rule: id.to_owned(), ..RuleResult::default() });
            }
            for rule in rules.iter_mut().filter(|rule| rule.rule == id) {
                (rule.score, rule.max_score) = (rule.score + worth * share, rule.max_score + worth);
            }
        }
        case.score -= forfeit * case.max_score;
        forfeited += forfeit * case.max_score;
        cases.push(case);
    }
    rules.extend((forfeited > 0.0).then(|| RuleResult {
        rule: BAD_ENDING.to_owned(),
        score: -forfeited,
        max_score: 0.0,
    }));
    let (earned, mut lost) = (cases.iter().map(|case| case.score).sum::<f64>(), 0.0);
    for (case, penalty) in cases.iter_mut().zip(penalties).filter(|(_, penalty)| *penalty > 0.0) {
        case.score = 0.0 - (penalty * points).min(earned - lost);
        lost -= case.score;
    }
    rules.extend((lost > 0.0).then(|| RuleResult { rule: SOURCE.to_owned(), score: -lost, max_score: 0.0 }));
    let mut graded = Graded { max_score: points, about: About { rules, ..about }, ..Graded::default() };
    match without_mark(&cases) {
        Some((status, case)) => {
            (graded.status, graded.about.reason) = (status, Some(format!("{}: {}", case.name, case.message)));
            graded.about.hidden_reason = case.generated.then(|| format!("{}: {}", case.name, case.verdict));
        }
        None => graded.score = Some(results::rounded(cases.iter().map(|case| case.score).sum(), points)),
    }
    let stored = |value: &mut f64| *value = (*value * PRECISION).round() / PRECISION;
    cases.iter_mut().flat_map(|case| [&mut case.score, &mut case.max_score]).for_each(stored);
    graded.about.rules.iter_mut().flat_map(|rule| [&mut rule.score, &mut rule.max_score]).for_each(stored);
    Graded { cases, ..graded }
}
