//! Tells each submission what the folder already knows of its student: the files that were chosen, and earlier attempts.

use std::collections::BTreeMap;

use super::folder::Store;
use super::sources::stored_attempt;
use crate::grade::fingerprint;
use crate::grade::intake::{Submission, Wanted, latest_with_earlier};
use crate::grade::marks::student_names::{TakenNames, stored_name};
use crate::grade::marks::teacher_marks::Marks;
use crate::grade::model::results::{CourseSite, Graded, Run};

/// Whether `stored` is the result of `attempt`, whose files have this `hash`.
fn is_result_of(stored: &Graded, attempt: &Submission, hash: &str) -> bool {
    match (&stored.about.upload, &attempt.upload) {
        (Some(old), Some(new)) if old.site == new.site && new.site.keeps_attempts() => old.name == new.name,
        // The same work may have come again, and late.
        (Some(old), Some(new)) if old.site == new.site && new.site == CourseSite::Canvas => {
            stored.about.hash == hash && old.name == new.name
        }
        _ => stored.about.hash == hash,
    }
}

fn hash_of(attempt: &Submission, wanted: Wanted) -> String {
    attempt.files_with(wanted).map_or_else(|problem| fingerprint([problem.to_string()]), |files| files.hash())
}

impl Store {
    /// `submission` with the attempts of its student's `stored` result that it does not have itself.
    fn with_stored_attempts(&self, mut submission: Submission, stored: &Graded, wanted: Wanted) -> Submission {
        let mut new_attempts = std::mem::take(&mut submission.earlier);
        new_attempts.push(submission.clone());
        let hashes: Vec<String> = new_attempts.iter().map(|attempt| hash_of(attempt, wanted)).collect();
        let mut attempts = Vec::new();
        for old in stored.attempts() {
            if !new_attempts.iter().zip(&hashes).any(|(attempt, hash)| is_result_of(old, attempt, hash)) {
                attempts.push(stored_attempt(self.folder(), old));
            }
        }
        attempts.extend(new_attempts);
        latest_with_earlier(attempts).unwrap_or(submission)
    }

    /// Gives each of `submissions` its student's earlier attempts, and the files that `marks` choose as its programs.
    /// `wanted` is what is read of a submission.
    pub fn recall_students(&self, submissions: &mut [Submission], marks: &Marks, wanted: Wanted) {
        let earlier = self.earlier_results(&Run::default()).unwrap_or_default();
        let taken_names = TakenNames::of(&earlier.submissions);
        // A folder with one submission is a student's own, in which each run is only a try.
        let handed_in = earlier.submissions.iter().filter(|graded| earlier.run.class && !graded.is_absent());
        let by_name: BTreeMap<&str, &Graded> = handed_in.map(|graded| (graded.name.as_str(), graded)).collect();
        for submission in submissions {
            let name = taken_names.name_for(&stored_name(&submission.name), submission.id.as_deref());
            if let Some(stored) = by_name.get(name.as_str()) {
                *submission = self.with_stored_attempts(std::mem::take(submission), stored, wanted);
            }
            submission.chosen_files = marks.chosen_files(&name);
        }
    }
}
