//! Grades stored results again, from the source that the `--out` folder keeps.

use anyhow::Result;

use super::submission::Grader;
use crate::grade::intake::Submission;
use crate::grade::marks::Marks;
use crate::grade::marks::store::{Store, stored_submission};
use crate::grade::marks::student_names::stored_name;
use crate::grade::model::results::{Graded, Results};

/// The result among the `fresh` ones that takes the place of `before`, whose stored source is `submission`.
pub fn replacement_for(before: &Graded, submission: &Submission, fresh: &[Graded]) -> Option<Graded> {
    // A namesake may be stored under another name than the one that was handed in.
    let name = stored_name(&submission.name);
    let mut after = fresh.iter().find(|graded| graded.name == name && graded.about.id == before.about.id)?.clone();
    after.name = before.name.clone();
    Some(after)
}

impl Grader<'_> {
    /// Replaces each outdated one of `results` whose source `store` keeps, and says how many those were. The
    /// assignment must have learnt the lessons in `marks`.
    pub fn regrade_outdated(&self, results: &mut Results, store: &Store, marks: &Marks, jobs: usize) -> Result<usize> {
        let mut outdated = Vec::new();
        let mut submissions = Vec::new();
        for graded in results.submissions.iter_mut().filter(|graded| graded.about.is_outdated) {
            if let Some(mut submission) = stored_submission(store.folder(), graded) {
                submission.chosen_files = marks.chosen_files(&graded.name);
                submissions.push(submission);
                outdated.push(graded);
            }
        }
        if submissions.is_empty() {
            return Ok(0);
        }
        let fresh = self.results(self.grade_class(&submissions, jobs, Some(store), &marks.lessons, &|_| ())?.graded);
        for (graded, submission) in outdated.into_iter().zip(&submissions) {
            if let Some(replacement) = replacement_for(graded, submission, &fresh.submissions) {
                *graded = replacement;
            }
        }
        results.run.toolchains.extend(fresh.run.toolchains);
        Ok(fresh.submissions.len())
    }
}
