//! Tells whom a lesson can affect, so that only they are graded again.

use crate::grade::dialogue::plain;
use crate::grade::intake::Files;
use crate::grade::model::results::{Evidence, Graded, Lesson};

/// Whether a program may print `phrase`: it was seen to, or its source holds the phrase's longest word.
fn may_print(phrase: &str, graded: &Graded, files: &Files) -> bool {
    let phrase = plain(phrase);
    let longest = phrase.split(|c: char| !c.is_alphabetic()).max_by_key(|word| word.len()).unwrap_or_default();
    let diagnosed = graded.diagnosis.iter().map(|diagnosis| &diagnosis.evidence);
    let runs = graded.cases.iter().filter_map(|case| case.evidence.as_deref()).chain(diagnosed);
    let mut seen = runs.map(|Evidence { actual, .. }| actual).chain(&graded.about.question);
    files.source.values().any(|text| plain(text).contains(longest)) || seen.any(|text| plain(text).contains(&phrase))
}

impl Graded {
    /// Whether this result of `files` could be another under `lessons`. It records the lessons that it was made
    /// under. If one is gone it is not trusted, since a run that went well leaves no trace of what it needed.
    pub fn is_behind(&self, files: &Files, lessons: &[Lesson]) -> bool {
        let known = &self.about.lessons;
        let bears = |lesson: &Lesson| matches!(lesson, Lesson::File { .. }) || may_print(lesson.subject(), self, files);
        known.iter().any(|lesson| !lessons.contains(lesson))
            || lessons.iter().any(|lesson| !known.contains(lesson) && bears(lesson))
    }
}
