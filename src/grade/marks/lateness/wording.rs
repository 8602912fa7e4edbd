//! Lateness in words, for the reports and the review page.

use super::penalty::suggested_days;
use crate::grade::model::results::{Arrival, Choice, Graded, Lateness, hundredths};
use crate::text::plural;

/// Whether the site has stated when it came, so that no file's date was needed.
fn is_stated(arrival: &Arrival) -> bool {
    arrival.file.as_ref().is_some_and(|file| file.path.is_empty())
}

/// What the download says of when a submission came.
pub fn describe_arrival(arrival: &Arrival) -> String {
    let mut text = match &arrival.lateness {
        Lateness::OnTime => "It came on time.".to_owned(),
        Lateness::Flagged => "Canvas marks it late.".to_owned(),
        Lateness::Dated { date, .. } | Lateness::Suggested { date, .. } if is_stated(arrival) => {
            format!("It was handed in at {date}.")
        }
        Lateness::Dated { date, .. } => format!("Its newest file is dated {date}."),
        Lateness::Suggested { date, .. } => {
            let path = arrival.file.as_ref().map_or("Its newest file", |file| &file.path);
            let days =
                suggested_days(Some(arrival), &[]).map(|days| format!(", which suggests {}", plural(days, "day")));
            format!("{path} is dated {date}{}.", days.unwrap_or_default())
        }
        Lateness::Unknown { cause } => format!("Not known: {cause}."),
    };
    if arrival.extension_minutes > 0 {
        text += " The assignment grants an extension.";
    }
    text
}

/// What lateness cost, beside the mark that was earned.
pub fn describe_penalty(graded: &Graded) -> Option<String> {
    let penalty = graded.penalty()?;
    let mut text = "Late".to_owned();
    if let Some(days) = penalty.days {
        text += &format!(" by {}", plural(days, "day"));
    }
    let teacher_set_days = graded.decisions().iter().any(|applied| matches!(applied.choice(), Choice::DaysLate { .. }));
    if !teacher_set_days
        && let Some(arrival @ Arrival { lateness: Lateness::Dated { date, .. }, .. }) = &graded.about.arrival
    {
        let evidence = if is_stated(arrival) { "it was handed in at" } else { "its newest file is dated" };
        text += &format!(" ({evidence} {date})");
    }
    Some(format!("{text}: {} is taken from the mark of {}.", hundredths(penalty.points), hundredths(penalty.before)))
}
