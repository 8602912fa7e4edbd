//! The one place where the grader's result, the rubric, lateness and a teacher's decisions become a mark.
//!
//! The mark is the teacher's total, or else the grader's score with the teacher's points for rules, plus the rubric.
//! A bonus is added to that, and a late penalty is taken last. While any part is unknown there is no mark.
//! With `attempts = "best"`, an earlier attempt that has a higher mark takes its place.

use std::collections::BTreeSet;

use super::attempts::{self, AttemptMark};
use super::{absence, lateness};
use crate::grade::model::results::{
    About, AppliedDecision, Awaited, Choice, CountedAttempt, Decision, Graded, GraderResult, LatePenalty,
    MarkBreakdown, MarkingPolicy, Override, Points, Run, Status, hundredths, rounded,
};

/// The points of rules and cases are stored rounded, so each may move their sum this far from the full mark.
const ROUNDING_PER_PART: f64 = 0.005;

enum FinalMark {
    Known {
        score: f64,
        penalty: Option<LatePenalty>,
    },
    /// An earlier attempt has the best mark. Its `number` counts from 1.
    OfEarlierAttempt {
        score: f64,
        number: usize,
    },
    /// There is a score, but a person must add something before it is a mark.
    Waiting {
        awaited: Awaited,
        reason: String,
    },
    /// The grader had no score, and the teacher has not made up for it.
    Unscored,
}

impl Graded {
    /// The result of handing in nothing.
    pub fn absent(name: &str, id: Option<String>, run: &Run) -> Self {
        let status = Status::NeedsReview;
        let max_score = run.settings.points;
        let grader = GraderResult { status, max_score, ..GraderResult::default() };
        let about = About {
            id,
            breakdown: Some(Box::new(MarkBreakdown { grader, is_absent: true, ..MarkBreakdown::default() })),
            reason: Some("nothing was handed in".to_owned()),
            ..About::default()
        };
        Self { name: name.to_owned(), status, max_score, about, ..Self::default() }
    }
}

/// Gives `graded` the mark that `policy` and `decisions` make of it, whatever mark it had before.
pub fn set_final_mark(graded: &mut Graded, policy: &MarkingPolicy, decisions: Vec<Decision>) {
    let is_absent = graded.is_absent();
    let came_after_absence = absence::came_after_absence(graded, &decisions);
    graded.forget_decisions();
    let mut breakdown = MarkBreakdown {
        grader: graded.grader_result(),
        decisions: decisions.into_iter().map(|decision| apply_decision(decision, graded, policy)).collect(),
        is_absent,
        ..MarkBreakdown::default()
    };
    for applied in &mut breakdown.decisions {
        if came_after_absence && absence::is_for_no_work(&applied.decision) {
            applied.counts = None;
        }
    }
    let mark = final_mark(graded, policy, &breakdown);

    graded.max_score = full_mark(graded, policy);
    graded.about.teacher = teachers_total(&breakdown);
    if !matches!(mark, FinalMark::Unscored) {
        breakdown.grader.was_reworded = graded.drop_call_for_a_teacher();
    }
    match mark {
        FinalMark::Known { score, penalty } => {
            graded.status = Status::Graded;
            graded.score = Some(score);
            breakdown.late = penalty;
        }
        FinalMark::OfEarlierAttempt { score, number } => {
            graded.status = Status::Graded;
            graded.score = Some(score);
            breakdown.counted_attempt = Some(number);
        }
        FinalMark::Waiting { awaited, reason } => {
            graded.status = Status::NeedsReview;
            graded.score = None;
            graded.about.reason.get_or_insert_with(|| reason.clone());
            breakdown.awaiting = Some(awaited);
            breakdown.reason = Some(reason);
        }
        FinalMark::Unscored => {}
    }
    if needs_breakdown(graded, &breakdown) {
        graded.about.breakdown = Some(Box::new(breakdown));
    }
    if graded.is_lab() && graded.score.is_none() {
        // The teacher may have given points for the exercise that the reason names.
        graded.about.reason = graded.reason_of_exercise().or(graded.about.reason.take());
    }
}

/// Works out what `decision` counts for on the current result. Points that were given out of another maximum are
/// scaled to the current one.
pub fn apply_decision(decision: Decision, graded: &Graded, policy: &MarkingPolicy) -> AppliedDecision {
    let current_maximum = out_of(&decision.choice, graded, policy);
    let stale = decision.hash != graded.about.hash || decision.out_of != current_maximum;
    let (Some(given), Some(max_score)) = (decision.choice.points(), current_maximum) else {
        return AppliedDecision { decision, stale, counts: None };
    };
    let score = match decision.out_of {
        Some(old_maximum) if old_maximum != max_score && old_maximum > 0.0 => {
            rounded(given / old_maximum * max_score, max_score)
        }
        _ => given,
    };
    AppliedDecision { decision, stale, counts: Some(Points { score, max_score }) }
}

/// What the points of `choice` are out of, if it has points and there is still something to give them for.
pub fn out_of(choice: &Choice, graded: &Graded, policy: &MarkingPolicy) -> Option<f64> {
    match choice {
        Choice::Total { .. } | Choice::Bonus { .. } => Some(full_mark(graded, policy)),
        Choice::Attempt { id, .. } => {
            let has_attempt = (1..=graded.about.earlier_attempts.len()).any(|number| number.to_string() == *id);
            has_attempt.then(|| full_mark(graded, policy))
        }
        Choice::Rule { id, .. } => graded.parts().iter().find(|part| part.id == id).map(|part| part.points.max_score),
        Choice::Rubric { id, .. } => policy.rubric.iter().find(|item| item.id == *id).map(|item| item.points),
        _ => None,
    }
}

fn full_mark(graded: &Graded, policy: &MarkingPolicy) -> f64 {
    let graders_maximum = graded.grader_result().max_score;
    if policy.rubric.is_empty() {
        return graders_maximum;
    }
    let rubric_maximum: f64 = policy.rubric.iter().map(|item| item.points).sum();
    hundredths(graders_maximum + rubric_maximum)
}

fn final_mark(graded: &Graded, policy: &MarkingPolicy, breakdown: &MarkBreakdown) -> FinalMark {
    if let Some(reason) = dispute(breakdown) {
        return FinalMark::Waiting { awaited: Awaited::Agreement, reason };
    }
    let latest = mark_of_latest_attempt(graded, policy, breakdown);
    let has_total = breakdown.teacher_points(Choice::TOTAL_SLOT).is_some();
    if policy.attempts == CountedAttempt::Latest || has_total || graded.about.earlier_attempts.is_empty() {
        return latest;
    }
    mark_of_best_attempt(latest, graded, policy, breakdown)
}

/// What two markers disagree on, if that keeps the student from a mark.
fn dispute(breakdown: &MarkBreakdown) -> Option<String> {
    let decisions = breakdown.decisions.iter().map(|applied| &applied.decision);
    let has_agreed_total =
        decisions.clone().any(|made| matches!(made.choice, Choice::Total { .. }) && !made.is_disputed);
    let is_set_aside =
        |choice: &Choice| has_agreed_total && matches!(choice, Choice::Rule { .. } | Choice::Rubric { .. });
    let disputed = decisions.filter(|made| made.is_disputed && !is_set_aside(&made.choice));
    let labels: BTreeSet<String> = disputed.map(|made| made.choice.label()).collect();
    (!labels.is_empty()).then(|| format!("two markers disagree on {}", Vec::from_iter(labels).join(" and ")))
}

fn mark_of_best_attempt(
    latest: FinalMark,
    graded: &Graded,
    policy: &MarkingPolicy,
    breakdown: &MarkBreakdown,
) -> FinalMark {
    let mark_of_latest = match (&latest, mark_before_penalty(graded, policy, breakdown)) {
        (&FinalMark::Known { score, .. }, _) => AttemptMark::Known(score),
        (_, FinalMark::Known { score, .. }) => AttemptMark::AtMost(score),
        (FinalMark::Unscored, _) if policy.rubric.is_empty() => {
            AttemptMark::AtMost(graded.max_score + breakdown.teacher_points(Choice::BONUS_SLOT).unwrap_or(0.0))
        }
        _ => return latest,
    };
    let earlier = attempts::earlier_marks(graded, policy, breakdown);
    let best = attempts::best(&[&earlier[..], &[mark_of_latest]].concat()).unwrap_or(earlier.len());
    let number = best + 1;
    match earlier.get(best) {
        Some(&AttemptMark::Known(score)) => FinalMark::OfEarlierAttempt { score, number },
        Some(AttemptMark::AtMost(_)) if matches!(latest, FinalMark::Known { .. }) => {
            let has_score = graded.about.earlier_attempts[best].score.is_some();
            let cause = if has_score { "how late it came is not known" } else { "the grader could not score it" };
            let reason = format!("attempt {number} may be the best, and has no mark: {cause}");
            FinalMark::Waiting { awaited: Awaited::Attempt, reason }
        }
        _ => latest,
    }
}

fn mark_of_latest_attempt(graded: &Graded, policy: &MarkingPolicy, breakdown: &MarkBreakdown) -> FinalMark {
    let earned = mark_before_penalty(graded, policy, breakdown);
    let (&FinalMark::Known { score, .. }, Some(late_policy)) = (&earned, &policy.late) else { return earned };
    let max_score = full_mark(graded, policy);
    let arrival = graded.about.arrival.as_ref();
    match lateness::penalty(late_policy, arrival, &breakdown.decisions, Points { score, max_score }) {
        Ok(None) => earned,
        Ok(Some(penalty)) => FinalMark::Known { score: hundredths(score - penalty.points), penalty: Some(penalty) },
        Err(doubt) => FinalMark::Waiting {
            awaited: Awaited::Lateness,
            reason: format!("{doubt}; it earns {score} / {max_score}"),
        },
    }
}

fn mark_before_penalty(graded: &Graded, policy: &MarkingPolicy, breakdown: &MarkBreakdown) -> FinalMark {
    let bonus = breakdown.teacher_points(Choice::BONUS_SLOT).unwrap_or(0.0);
    if let Some(total) = breakdown.teacher_points(Choice::TOTAL_SLOT) {
        return FinalMark::Known { score: add_points(total, bonus), penalty: None };
    }
    let Some(score) = score_with_teachers_parts(graded, breakdown) else { return FinalMark::Unscored };
    if graded.about.is_outdated {
        let reason = format!(
            "it earned {score} / {} with other cases or settings, and its source is not kept here; grade it again",
            graded.max_score
        );
        return FinalMark::Waiting { awaited: Awaited::Regrade, reason };
    }

    let mut rubric_points = 0.0;
    let mut unmarked = Vec::new();
    for id in policy.rubric_ids() {
        match breakdown.teacher_points(&Choice::rubric_slot(id)) {
            Some(points) => rubric_points += points,
            None => unmarked.push(id),
        }
    }
    if !unmarked.is_empty() {
        let attempt = if graded.about.earlier_attempts.is_empty() { "" } else { " of the latest attempt" };
        let reason =
            format!("not marked yet: {}; the rest{attempt} earns {score} / {}", unmarked.join(", "), graded.max_score);
        return FinalMark::Waiting { awaited: Awaited::Rubric, reason };
    }
    FinalMark::Known { score: add_points(score, rubric_points + bonus), penalty: None }
}

/// A score to which nothing is added is not rounded, so that a full mark of 33.333 stays full.
fn add_points(score: f64, extra: f64) -> f64 {
    if extra == 0.0 { score } else { hundredths(score + extra) }
}

/// The grader's score, with the teacher's points for some rules or cases in place of the grader's.
///
/// Where the grader had no score, the points that a rule lacks may only have gone unread. Each such rule then needs
/// the teacher's points.
fn score_with_teachers_parts(graded: &Graded, breakdown: &MarkBreakdown) -> Option<f64> {
    if breakdown.decisions.is_empty() {
        return graded.score;
    }
    let parts = graded.parts();
    let mut has_teachers_points = false;
    let mut is_every_part_known = true;
    let mut points_lost = 0.0;
    let mut teachers_adjustment = 0.0;
    for part in &parts {
        let Points { score, max_score } = part.points;
        if let Some(given) = breakdown.teacher_points(&Choice::rule_slot(part.id)) {
            has_teachers_points = true;
            points_lost += max_score - given;
            teachers_adjustment += given - score;
        } else {
            is_every_part_known &= part.is_settled;
            points_lost += max_score - score;
        }
    }
    if !has_teachers_points {
        return graded.score;
    }

    let parts_maximum: f64 = parts.iter().map(|part| part.points.max_score).sum();
    let parts_make_up_the_mark = (parts_maximum - graded.max_score).abs() < ROUNDING_PER_PART * parts.len() as f64;
    let score = if parts_make_up_the_mark && (graded.score.is_some() || is_every_part_known) {
        graded.max_score - points_lost
    } else {
        graded.score? + teachers_adjustment
    };
    Some(hundredths(score).clamp(0.0, graded.max_score))
}

/// The teacher's whole mark, if there is one, beside the grader's.
fn teachers_total(breakdown: &MarkBreakdown) -> Option<Override> {
    breakdown.decisions.iter().filter(|applied| !applied.decision.is_disputed).find_map(|applied| {
        let Choice::Total { note, .. } = applied.choice() else { return None };
        Some(Override {
            score: applied.counts?.score,
            note: note.clone(),
            stale: applied.stale,
            grader_status: breakdown.grader.status,
            grader_score: breakdown.grader.score,
            signature: applied.decision.signature.clone(),
        })
    })
}

/// A teacher's whole mark and nothing else is stored in `teacher` alone, which every release can read.
fn needs_breakdown(graded: &Graded, breakdown: &MarkBreakdown) -> bool {
    let whole_marks = usize::from(graded.about.teacher.is_some());
    breakdown.decisions.len() != whole_marks
        || breakdown.is_absent
        || breakdown.awaiting.is_some()
        || breakdown.late.is_some()
        || breakdown.counted_attempt.is_some()
        || breakdown.grader.was_reworded
        || breakdown.grader.max_score != graded.max_score
}
