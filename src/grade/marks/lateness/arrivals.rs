//! Tells who is late. Copying, editing or downloading a file can set its date. So unless the course site vouches for a
//! date, it is only a suggestion, and nobody loses a point until a person has decided.

use std::collections::BTreeMap;

use chrono::DateTime;

use super::file_dates::date_of;
use crate::grade::intake::Submission;
use crate::grade::model::results::{Arrival, CourseSite, DatedFile, Graded, Lateness};
use crate::grade::spec::late::LateRules;

/// No class hands in within so few seconds, but a site makes its download within them.
const LONGEST_DOWNLOAD: i64 = 10 * 60;

/// Tells each attempt in `class` when it came.
pub fn set_arrivals(rules: &LateRules, class: &mut [Submission]) {
    let mut files: Vec<Option<DatedFile>> = class.iter().map(|submission| date_of(submission, rules)).collect();
    let is_doubted = may_be_dates_of_the_download(rules, &files);
    for (submission, file) in class.iter_mut().zip(&mut files) {
        if is_doubted
            && submission.is_from(CourseSite::Moodle)
            && let Some(file) = file
        {
            file.is_from_the_site = false;
        }
        submission.arrival = Some(arrival_of(submission, file.take(), rules));
        for attempt in &mut submission.earlier {
            attempt.arrival = Some(arrival_of(attempt, date_of(attempt, rules), rules));
        }
    }
}

fn arrival_of(submission: &Submission, file: Option<DatedFile>, rules: &LateRules) -> Arrival {
    let lateness = match &file {
        _ if submission.is_late => Lateness::Flagged,
        Some(file) => lateness_by_date(rules, file),
        None if submission.is_from(CourseSite::Canvas) || rules.due.is_none() => Lateness::OnTime,
        None => Lateness::Unknown { cause: "it has no date that can be read".to_owned() },
    };
    Arrival { lateness, extension_minutes: longest_extension(rules, &submission.name, submission.id.as_deref()), file }
}

/// When a stored submission came, under `rules` that may have changed since it was graded.
pub fn arrival_under(rules: &LateRules, graded: &Graded) -> Arrival {
    let unknown = |cause: String| Lateness::Unknown { cause };
    let lateness = match &graded.about.arrival {
        Some(Arrival { lateness: Lateness::Flagged, .. }) => Lateness::Flagged,
        Some(Arrival { file: Some(file), .. }) => lateness_by_date(rules, file),
        Some(Arrival { lateness: Lateness::Dated { date, .. }, .. }) => {
            unknown(format!("it is dated {date}, and the assignment has changed since"))
        }
        Some(arrival) => arrival.lateness.clone(),
        None => unknown("it was graded before the assignment had [late]".to_owned()),
    };
    let file = graded.about.arrival.as_ref().and_then(|arrival| arrival.file.clone());
    Arrival { lateness, extension_minutes: longest_extension(rules, &graded.name, graded.about.id.as_deref()), file }
}

/// A date that already counts in the `earlier` results is not asked about when the same work is graded again.
pub fn keep_settled_dates(earlier: &[Graded], new: &mut [Graded]) {
    let earlier: BTreeMap<&str, &Graded> = earlier.iter().map(|graded| (graded.name.as_str(), graded)).collect();
    for graded in new {
        if let Some(before) = earlier.get(graded.name.as_str()).filter(|before| before.about.hash == graded.about.hash)
            && let Some(Arrival { lateness: Lateness::Dated { minutes: settled, .. }, .. }) = &before.about.arrival
            && let Some(arrival) = &mut graded.about.arrival
            && let Lateness::Suggested { date, minutes } = arrival.lateness.clone()
            && minutes == *settled
        {
            arrival.lateness = Lateness::Dated { date, minutes };
        }
    }
}

/// What in `[late]` can have no effect on `class`.
pub fn warnings(rules: &LateRules, class: &[Submission]) -> Vec<String> {
    let mut warnings = Vec::new();
    for name in rules.extensions.keys() {
        if !class.iter().any(|submission| is_called(name, &submission.name, submission.id.as_deref())) {
            warnings.push(format!("[late] has an extension for {name:?}, and no submission here has that name or id"));
        }
    }
    if rules.due.is_none() && !class.iter().any(|submission| submission.is_from(CourseSite::Canvas)) {
        warnings.push("[late] has no due, and only Canvas flags late work, so nobody is found late".to_owned());
    }
    warnings
}

fn lateness_by_date(rules: &LateRules, file: &DatedFile) -> Lateness {
    let (Some(due), Some(time)) = (rules.due, DateTime::from_timestamp(file.time, 0)) else { return Lateness::OnTime };
    let date = rules.zone.clock_at(time).format("%Y-%m-%d %H:%M").to_string();
    match rules.zone.clock_minutes(due, time) {
        0 => Lateness::OnTime,
        minutes if file.is_from_the_site => Lateness::Dated { date, minutes },
        minutes => Lateness::Suggested { date, minutes },
    }
}

/// Some versions of Moodle give every file the date of the download. All dates are then close, or most are late.
fn may_be_dates_of_the_download(rules: &LateRules, files: &[Option<DatedFile>]) -> bool {
    let times = files.iter().flatten().map(|file| file.time);
    let span = times.clone().max().zip(times.min()).map_or(0, |(last, first)| last - first);
    let late = files.iter().flatten().filter(|file| lateness_by_date(rules, file) != Lateness::OnTime).count();
    span <= LONGEST_DOWNLOAD || 2 * late > files.len()
}

fn longest_extension(rules: &LateRules, name: &str, id: Option<&str>) -> i64 {
    let granted = rules.extensions.iter().filter(|(key, _)| is_called(key, name, id));
    granted.map(|(_, minutes)| *minutes).max().unwrap_or(0)
}

/// Whether a `key` under `extensions` stands for the student of this `name` and `id`.
pub fn is_called(key: &str, name: &str, id: Option<&str>) -> bool {
    name.to_lowercase() == key.to_lowercase() || id == Some(key)
}
