//! Tells who is late. A file's date is weak evidence, since copying or downloading can set it. So where it is in
//! doubt, nobody loses a point until a person has decided.

use std::collections::BTreeMap;

use chrono::Local;

use super::file_dates::newest_date;
use crate::grade::intake::Submission;
use crate::grade::marks::student_names::stored_name;
use crate::grade::model::results::{Arrival, Lateness};
use crate::grade::spec::late::LateRules;

/// When each submission of `class` came, by the name that results give it.
pub fn arrivals(rules: &LateRules, class: &[Submission]) -> BTreeMap<String, Arrival> {
    let mut latenesses: Vec<Lateness> = class.iter().map(|submission| lateness(rules, submission)).collect();
    distrust_dates_if_most_are_late(&mut latenesses);

    let mut arrivals = BTreeMap::new();
    for (submission, lateness) in class.iter().zip(latenesses) {
        let arrival = Arrival { lateness, extension_minutes: longest_extension(rules, submission) };
        arrivals.insert(stored_name(&submission.name), arrival);
    }
    arrivals
}

/// What in `[late]` can have no effect on `class`.
pub fn warnings(rules: &LateRules, class: &[Submission]) -> Vec<String> {
    let mut warnings = Vec::new();
    for name in rules.extensions.keys() {
        if !class.iter().any(|submission| has_name_or_id(submission, name)) {
            warnings.push(format!("[late] has an extension for {name:?}, and no submission here has that name or id"));
        }
    }
    if rules.due.is_none() && !class.iter().any(|submission| submission.is_from_canvas) {
        warnings.push("[late] has no due, and only Canvas flags late work, so nobody is found late".to_owned());
    }
    warnings
}

fn lateness(rules: &LateRules, submission: &Submission) -> Lateness {
    // Canvas flags all late work itself, which is better evidence than the dates in its download.
    let due = match rules.due {
        Some(due) if !submission.is_from_canvas => due,
        _ if submission.is_late => return Lateness::Flagged,
        _ => return Lateness::OnTime,
    };
    let Some(date) = newest_date(submission) else {
        return Lateness::Unknown { cause: "its files have no date".to_owned() };
    };
    let minutes = (date - due).num_minutes();
    if minutes <= 0 {
        return Lateness::OnTime;
    }
    Lateness::Dated { date: date.with_timezone(&Local).format("%Y-%m-%d %H:%M").to_string(), minutes }
}

/// If most of a class seems late, the dates more likely tell when the teacher copied the files.
fn distrust_dates_if_most_are_late(latenesses: &mut [Lateness]) {
    let late_by_date = latenesses.iter().filter(|lateness| matches!(lateness, Lateness::Dated { .. })).count();
    if 2 * late_by_date <= latenesses.len() {
        return;
    }
    for lateness in latenesses {
        if let Lateness::Dated { date, .. } = lateness {
            let cause = format!("its newest file is dated {date}, which may be when it was copied or downloaded");
            *lateness = Lateness::Unknown { cause };
        }
    }
}

fn longest_extension(rules: &LateRules, submission: &Submission) -> i64 {
    let granted = rules.extensions.iter().filter(|(name, _)| has_name_or_id(submission, name));
    granted.map(|(_, minutes)| *minutes).max().unwrap_or(0)
}

fn has_name_or_id(submission: &Submission, name: &str) -> bool {
    submission.name.to_lowercase() == name.to_lowercase() || submission.id.as_deref() == Some(name)
}
