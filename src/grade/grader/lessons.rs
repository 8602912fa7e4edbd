//! Tells whom a lesson can affect, so that only they are graded again.

use crate::grade::intake::Files;
use crate::grade::model::results::{Graded, Lesson};
use crate::grade::reading::english::plain;

/// Whether a program may print `phrase`: it was seen to, or its source holds the phrase's longest word.
fn may_print(phrase: &str, graded: &Graded, files: &Files) -> bool {
    let phrase = plain(phrase);
    let longest_word = phrase.split(|c: char| !c.is_alphabetic()).max_by_key(|word| word.len()).unwrap_or_default();
    if files.source.values().any(|text| plain(text).contains(longest_word)) {
        return true;
    }
    let of_cases = graded.cases.iter().filter_map(|case| case.evidence.as_deref());
    let of_diagnosis = graded.diagnosis.iter().map(|diagnosis| &diagnosis.evidence);
    let outputs = of_cases.chain(of_diagnosis).map(|evidence| &evidence.actual);
    outputs.chain(&graded.about.question).any(|text| plain(text).contains(&phrase))
}

/// Whether two lists of lessons have a program run in the same way, though they may read its runs differently.
pub fn run_alike(some: &[Lesson], others: &[Lesson]) -> bool {
    some.iter().filter(|lesson| lesson.changes_runs()).eq(others.iter().filter(|lesson| lesson.changes_runs()))
}

impl Graded {
    /// Whether this result of `files` could be another under `lessons`.
    ///
    /// A result records the lessons that it was made under. If one of those has been taken back, the result is not
    /// trusted, since it does not show which lessons it needed.
    pub fn is_behind(&self, files: &Files, lessons: &[Lesson]) -> bool {
        let applied = &self.about.lessons;
        if applied.iter().any(|lesson| !lessons.contains(lesson)) {
            return true;
        }
        let mut new = lessons.iter().filter(|lesson| !applied.contains(lesson));
        new.any(|lesson| match lesson {
            Lesson::File(_) => true,
            Lesson::Question { id, .. } => self.raises(id),
            Lesson::Answer { .. } | Lesson::Word { .. } => may_print(lesson.subject(), self, files),
        })
    }
}
