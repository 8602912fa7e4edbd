//! What being late costs.

use anyhow::{Result, ensure};

use crate::grade::model::results::{
    AppliedDecision, Arrival, Choice, LatePenalty, LatePolicy, Lateness, MAX_LATE_DAYS, MINUTES_A_DAY, Points,
    hundredths,
};

/// What is taken from the mark that was `earned`, if the work was late. The error says why only a person can tell.
pub fn penalty(
    policy: &LatePolicy,
    arrival: Option<&Arrival>,
    decisions: &[AppliedDecision],
    earned: Points,
) -> Result<Option<LatePenalty>, String> {
    let Arrival { lateness, extension_minutes } = corrected_by_teacher(arrival, decisions);
    let days = match lateness {
        Lateness::OnTime => return Ok(None),
        Lateness::Dated { minutes, .. } if minutes <= extension_minutes => return Ok(None),
        Lateness::Dated { minutes, .. } => Some(days_begun(minutes - extension_minutes)),
        // Nothing can be taken from a mark of 0, so nobody is asked how late it was.
        _ if earned.score == 0.0 => return Ok(None),
        Lateness::Flagged if policy.per_day == 0.0 && extension_minutes == 0 => None,
        Lateness::Flagged => return Err("Canvas marks it late, but does not say by how many days".to_owned()),
        Lateness::Unknown { cause } => return Err(format!("whether it is late is not known: {cause}")),
    };
    let percent = (policy.penalty + policy.per_day * f64::from(days.unwrap_or(0))).min(policy.most);
    let points = hundredths(percent / 100.0 * earned.max_score).min(earned.score);
    Ok(Some(LatePenalty { days, before: earned.score, points }))
}

/// Refuses a teacher's number of days, late or of extension, that is out of range or could have no effect.
pub fn check_days(days: u32, policy: Option<&LatePolicy>) -> Result<()> {
    ensure!(policy.is_some(), "the assignment has no [late], so lateness costs nothing");
    ensure!(days <= MAX_LATE_DAYS, "the days must be from 0 to {MAX_LATE_DAYS}, not {days}");
    Ok(())
}

fn corrected_by_teacher(arrival: Option<&Arrival>, decisions: &[AppliedDecision]) -> Arrival {
    let mut arrival = arrival.cloned().unwrap_or(Arrival { lateness: Lateness::OnTime, extension_minutes: 0 });
    for applied in decisions {
        match *applied.choice() {
            Choice::DaysLate { days } => {
                arrival.lateness = Lateness::Dated { date: String::new(), minutes: i64::from(days) * MINUTES_A_DAY };
            }
            Choice::Extension { days } => arrival.extension_minutes = i64::from(days) * MINUTES_A_DAY,
            _ => {}
        }
    }
    arrival
}

fn days_begun(minutes: i64) -> u32 {
    ((minutes - 1) / MINUTES_A_DAY + 1) as u32
}
