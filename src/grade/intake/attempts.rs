//! Makes one submission of a student's several attempts.

use std::collections::BTreeMap;

use super::submission::Submission;

/// The last of one student's `attempts`, which then holds the others. They are put in the order of their times if all
/// have one, and are otherwise taken as they come.
pub fn latest_with_earlier(mut attempts: Vec<Submission>) -> Option<Submission> {
    if attempts.iter().all(|attempt| attempt.time().is_some()) {
        attempts.sort_by(|a, b| a.time().cmp(&b.time()));
    }
    let mut latest = attempts.pop()?;
    for attempt in &mut attempts {
        attempt.name.clone_from(&latest.name);
    }
    latest.earlier = attempts;
    Some(latest)
}

/// One submission for each student, from `attempts` that have their students' ids and their times.
pub(super) fn by_student(attempts: impl IntoIterator<Item = Submission>) -> Vec<Submission> {
    let mut by_id = BTreeMap::<Option<String>, Vec<Submission>>::new();
    for attempt in attempts {
        by_id.entry(attempt.id.clone()).or_default().push(attempt);
    }
    let mut submissions = Vec::new();
    for mut attempts in by_id.into_values() {
        if attempts.len() > 1 && attempts.iter().any(|attempt| attempt.time().is_none()) {
            let doubt = "it has several attempts whose dates cannot be read; remove all but the one that counts";
            attempts.truncate(1);
            attempts[0].doubt = Some(doubt.to_owned());
        }
        submissions.extend(latest_with_earlier(attempts));
    }
    submissions
}
