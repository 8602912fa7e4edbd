//! What being late costs.

use anyhow::{Result, ensure};

use crate::grade::model::results::{
    AppliedDecision, Arrival, Choice, LatePenalty, LatePolicy, Lateness, MAX_LATE_DAYS, MINUTES_A_DAY, Points,
    hundredths,
};
use crate::text::plural;

/// What is taken from the mark that was `earned`, if the work was late. The error says why only a person can tell.
pub fn penalty(
    policy: &LatePolicy,
    arrival: Option<&Arrival>,
    decisions: &[AppliedDecision],
    earned: Points,
) -> Result<Option<LatePenalty>, String> {
    let Arrival { lateness, extension_minutes, file } = corrected_by_teacher(arrival, decisions);
    let days = match lateness {
        Lateness::OnTime => return Ok(None),
        Lateness::Dated { minutes, .. } | Lateness::Suggested { minutes, .. } if minutes <= extension_minutes => {
            return Ok(None);
        }
        Lateness::Dated { minutes, .. } => Some(days_begun(minutes - extension_minutes)),
        // Nothing can be taken from a mark of 0, so nobody is asked how late it was.
        _ if earned.score == 0.0 => return Ok(None),
        Lateness::Flagged if policy.per_day == 0.0 && extension_minutes == 0 => None,
        Lateness::Flagged => return Err("Canvas marks it late, but does not say by how many days".to_owned()),
        Lateness::Suggested { date, minutes } => {
            let path = file.map_or("its newest file".to_owned(), |file| file.path);
            let days = plural(days_begun(minutes - extension_minutes), "day");
            if path.is_empty() {
                return Err(format!("it may be {days} late: it was handed in at {date}, and [late] names no timezone"));
            }
            return Err(format!(
                "it may be {days} late: {path} is dated {date}, which may also be when it was copied or downloaded"
            ));
        }
        Lateness::Unknown { cause } => return Err(format!("whether it is late is not known: {cause}")),
    };
    let percent = (policy.penalty + policy.per_day * f64::from(days.unwrap_or(0))).min(policy.most);
    let points = hundredths(percent / 100.0 * earned.max_score).min(earned.score);
    Ok(Some(LatePenalty { days, before: earned.score, points }))
}

/// The days late that a teacher records by confirming the date of a file, if one waits to be confirmed.
pub fn suggested_days(arrival: Option<&Arrival>, decisions: &[AppliedDecision]) -> Option<u32> {
    let Arrival { lateness, extension_minutes, .. } = corrected_by_teacher(arrival, decisions);
    let Lateness::Suggested { minutes, .. } = lateness else { return None };
    // The extension is taken from these days later. It may end at another hour than the deadline does.
    let days_of_extension = (extension_minutes / MINUTES_A_DAY) as u32;
    (minutes > extension_minutes).then(|| days_begun(minutes - extension_minutes) + days_of_extension)
}

/// Refuses a teacher's number of days, late or of extension, that is out of range or could have no effect.
pub fn check_days(days: u32, policy: Option<&LatePolicy>) -> Result<()> {
    ensure!(policy.is_some(), "the assignment has no [late], so lateness costs nothing");
    ensure!(days <= MAX_LATE_DAYS, "the days must be from 0 to {MAX_LATE_DAYS}, not {days}");
    Ok(())
}

fn corrected_by_teacher(arrival: Option<&Arrival>, decisions: &[AppliedDecision]) -> Arrival {
    let mut arrival =
        arrival.cloned().unwrap_or(Arrival { lateness: Lateness::OnTime, extension_minutes: 0, file: None });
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
