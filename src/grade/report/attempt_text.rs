//! A student's earlier attempts, in words.

use super::formatting::{fraction, number};
use crate::grade::marks::attempts::{AttemptMark, earlier_marks};
use crate::grade::model::results::{Graded, MarkingPolicy};

/// `Attempt 1 (2026-10-05 10:00)`.
fn title(number: usize, attempt: &Graded) -> String {
    let time = attempt.about.upload.as_ref().and_then(|upload| upload.time.as_deref()?.rsplit_once(':'));
    time.map_or(format!("Attempt {number}"), |(minute, _seconds)| format!("Attempt {number} ({minute})"))
}

/// A sentence for each earlier attempt, with the mark that it has after any late penalty.
pub fn sentences(graded: &Graded, policy: &MarkingPolicy) -> Vec<String> {
    let breakdown = graded.about.breakdown.as_deref().cloned().unwrap_or_default();
    let attempts = graded.about.earlier_attempts.iter().zip(earlier_marks(graded, policy, &breakdown));
    let mut sentences = Vec::new();
    for (position, (attempt, mark)) in (1..).zip(attempts) {
        let worth = match (mark, attempt.score) {
            (AttemptMark::Known(points), Some(score)) if points < score => {
                format!("{}, from a score of {}", fraction(points, graded.max_score), number(score))
            }
            (AttemptMark::Known(points), _) => fraction(points, graded.max_score),
            (AttemptMark::AtMost(points), Some(_)) => {
                format!("{} before any late penalty", fraction(points, graded.max_score))
            }
            (AttemptMark::AtMost(_), None) => "no mark".to_owned(),
        };
        sentences.push(format!("{}: {worth}.", title(position, attempt)));
    }
    sentences
}

/// Says so if the mark is that of an earlier attempt.
pub fn counted(graded: &Graded) -> Option<String> {
    let number = graded.about.breakdown.as_ref()?.counted_attempt?;
    let attempt = graded.counted_earlier_attempt()?;
    let fault =
        attempt.diagnosis.as_ref().map_or(String::new(), |found| format!(" What to fix in it: {}", found.message));
    Some(format!(
        "{} is the best, so its mark counts.{fault} The other feedback is on the latest attempt.",
        title(number, attempt)
    ))
}
