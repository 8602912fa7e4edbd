//! The one place where a grader's result, the terms and a teacher's decisions become a mark.
//!
//! The mark is the teacher's total, or else the grader's score with the teacher's points for rules, plus the rubric.
//! A bonus is added to that, and a late penalty is taken last. While any part is unknown there is no mark.

use super::lateness;
use crate::grade::model::results::{
    About, Account, Awaited, Choice, Counted, Decision, Graded, Override, Part, Points, Run, Standing, Status, Terms,
    hundredths, rounded,
};

/// Parts are stored to four places, so their sum may be this far from the mark that they made.
const SLACK: f64 = 0.005;

impl Graded {
    /// The result of handing in nothing.
    pub fn absent(name: &str, id: Option<String>, run: &Run) -> Self {
        let grader = Standing { status: Status::NeedsReview, max_score: run.settings.points, ..Standing::default() };
        let (status, max_score) = (grader.status, grader.max_score);
        let account = Some(Box::new(Account { grader, is_absent: true, ..Account::default() }));
        let about = About { id, account, reason: Some("nothing was handed in".to_owned()), ..About::default() };
        Self { name: name.to_owned(), status, max_score, about, ..Self::default() }
    }
}

fn full_mark(graded: &Graded, terms: &Terms) -> f64 {
    let own = graded.standing().max_score;
    if terms.rubric.is_empty() {
        own
    } else {
        hundredths(own + terms.rubric.iter().map(|item| item.points).sum::<f64>())
    }
}

/// What the points of `choice` are out of today, if it has points and there is still something to give them for.
pub fn out_of(choice: &Choice, graded: &Graded, terms: &Terms) -> Option<f64> {
    match choice {
        Choice::Total { .. } | Choice::Bonus { .. } => Some(full_mark(graded, terms)),
        Choice::Rule { id, .. } => graded.parts().iter().find(|part| part.id == id).map(|part| part.points.max_score),
        Choice::Rubric { id, .. } => terms.rubric.iter().find(|item| item.id == *id).map(|item| item.points),
        _ => None,
    }
}

pub fn count(decision: Decision, graded: &Graded, terms: &Terms) -> Counted {
    let today = out_of(&decision.choice, graded, terms);
    let counts = decision.choice.clone().points_mut().zip(today).map(|(&mut points, max_score)| {
        let then = decision.out_of.filter(|&then| then != max_score && then > 0.0);
        Points { score: then.map_or(points, |then| rounded(points / then * max_score, max_score)), max_score }
    });
    Counted { stale: decision.hash != graded.about.hash || decision.out_of != today, decision, counts }
}

fn given(decisions: &[Counted], slot: &str) -> Option<f64> {
    Some(decisions.iter().find(|own| own.decision.choice.slot() == slot)?.counts?.score)
}

/// The grader's score with the teacher's points for rules. Where the grader had none, what a rule lacks may only
/// have gone unread, so each such rule needs the teacher's points.
fn by_the_parts(graded: &Graded, decisions: &[Counted]) -> Option<f64> {
    let (parts, most) = (graded.parts(), graded.max_score);
    let own = |part: &Part<'_>| given(decisions, &format!("rule:{}", part.id));
    if decisions.is_empty() || parts.iter().all(|part| own(part).is_none()) {
        return graded.score;
    }
    let is_known = |part: &Part<'_>| own(part).is_some() || part.points.score >= part.points.max_score;
    let are_all =
        (parts.iter().map(|part| part.points.max_score).sum::<f64>() - most).abs() < SLACK * parts.len() as f64;
    let sum = if are_all && (graded.score.is_some() || parts.iter().all(is_known)) {
        most - parts.iter().map(|part| part.points.max_score - own(part).unwrap_or(part.points.score)).sum::<f64>()
    } else {
        graded.score? + parts.iter().filter_map(|part| Some(own(part)? - part.points.score)).sum::<f64>()
    };
    Some(hundredths(sum).clamp(0.0, most))
}

/// Why a result that the grader could score has no mark.
struct Wait(Awaited, String);

/// The mark before any penalty; nothing if the grader had no score and the teacher has not made up for it.
fn earned(graded: &Graded, terms: &Terms, decisions: &[Counted]) -> Result<Option<f64>, Wait> {
    let with = |mark: f64, more: f64| if more == 0.0 { mark } else { hundredths(mark + more) };
    let bonus = given(decisions, "bonus").unwrap_or(0.0);
    if let Some(total) = given(decisions, "total") {
        return Ok(Some(with(total, bonus)));
    }
    let Some(score) = by_the_parts(graded, decisions) else { return Ok(None) };
    let points = |id: &str| given(decisions, &format!("rubric:{id}"));
    let ids = terms.rubric.iter().map(|item| item.id.as_str());
    let open: Vec<&str> = ids.clone().filter(|id| points(id).is_none()).collect();
    if !open.is_empty() {
        let reason = format!("not marked yet: {}; the rest earns {score} / {}", open.join(", "), graded.max_score);
        return Err(Wait(Awaited::Rubric, reason));
    }
    Ok(Some(with(score, ids.filter_map(points).sum::<f64>() + bonus)))
}

/// Gives `graded` the mark that these terms and decisions make of it, whatever it had before.
pub fn settle(graded: &mut Graded, terms: &Terms, decisions: Vec<Decision>) {
    let is_absent = graded.is_absent();
    graded.forget_decisions();
    let decisions: Vec<Counted> = decisions.into_iter().map(|decision| count(decision, graded, terms)).collect();
    let mut account = Account { grader: graded.standing(), decisions, is_absent, ..Account::default() };
    let full = full_mark(graded, terms);
    let mark = earned(graded, terms, &account.decisions).and_then(|earned| {
        let Some((mark, policy)) = earned.zip(terms.late.as_ref()) else { return Ok(earned) };
        let late = lateness::penalty(policy, graded.about.arrival.as_ref(), &account.decisions, mark, full);
        account.late = late.map_err(|doubt| Wait(Awaited::Lateness, format!("{doubt}; it earns {mark} / {full}")))?;
        Ok(Some(account.late.map_or(mark, |late| hundredths(mark - late.points))))
    });
    graded.about.teacher = account.decisions.iter().find_map(|own| {
        let Choice::Total { note, .. } = &own.decision.choice else { return None };
        let (grader_status, grader_score) = (graded.status, graded.score);
        Some(Override { score: own.counts?.score, note: note.clone(), stale: own.stale, grader_status, grader_score })
    });
    account.grader.was_reworded = !matches!(mark, Ok(None)) && graded.drop_call_for_a_teacher();
    graded.max_score = full;
    match mark {
        Ok(None) => {}
        Ok(score) => (graded.status, graded.score) = (Status::Graded, score),
        Err(Wait(awaited, reason)) => {
            (graded.status, graded.score, account.awaiting) = (Status::NeedsReview, None, Some(awaited));
            graded.about.reason.get_or_insert_with(|| reason.clone());
            account.reason = Some(reason);
        }
    }
    // A whole mark and nothing else is told by `teacher` alone, as in the first release.
    let is_plain = account.decisions.len() == usize::from(graded.about.teacher.is_some())
        && !account.grader.was_reworded
        && (account.awaiting, account.late, account.grader.max_score) == (None, None, full);
    graded.about.account = (is_absent || !is_plain).then(|| Box::new(account));
}
