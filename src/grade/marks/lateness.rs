//! What being late costs.

use crate::grade::model::results::{
    Arrival, Choice, Counted, LatePolicy, Lateness, MINUTES_A_DAY, Penalty, hundredths,
};

/// What is taken from `mark`, if the work was late. The error says why only a person can tell.
pub fn penalty(
    policy: &LatePolicy,
    arrival: Option<&Arrival>,
    decisions: &[Counted],
    mark: f64,
    full: f64,
) -> Result<Option<Penalty>, String> {
    let mut lateness = arrival.map_or(Lateness::OnTime, |arrival| arrival.lateness.clone());
    let mut extension = arrival.map_or(0, |arrival| arrival.extension_minutes);
    for own in decisions {
        match own.decision.choice {
            Choice::DaysLate { days } => {
                lateness = Lateness::Dated { date: String::new(), minutes: i64::from(days) * MINUTES_A_DAY };
            }
            Choice::Extension { days } => extension = i64::from(days) * MINUTES_A_DAY,
            _ => {}
        }
    }
    let days = match lateness {
        Lateness::OnTime => return Ok(None),
        Lateness::Dated { minutes, .. } if minutes <= extension => return Ok(None),
        Lateness::Dated { minutes, .. } => Some(((minutes - extension - 1) / MINUTES_A_DAY + 1) as u32),
        // There is nothing to take.
        _ if mark == 0.0 => return Ok(None),
        Lateness::Flagged if policy.per_day == 0.0 && extension == 0 => None,
        Lateness::Flagged => return Err("Canvas marks it late, but does not say by how many days".to_owned()),
        Lateness::Unknown { cause } => return Err(format!("whether it is late is not known: {cause}")),
    };
    let percent = (policy.penalty + policy.per_day * f64::from(days.unwrap_or(0))).min(policy.most);
    Ok(Some(Penalty { days, before: mark, points: hundredths(percent / 100.0 * full).min(mark) }))
}
