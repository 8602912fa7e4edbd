//! What each of a student's attempts is worth, and which of them is the best.

use super::lateness;
use crate::grade::model::results::{Choice, Graded, MarkBreakdown, MarkingPolicy, Points, hundredths};

/// The mark of one attempt, after its late penalty.
#[derive(Clone, Copy)]
pub enum AttemptMark {
    Known(f64),
    /// A person must look at it, and it cannot earn more than this.
    AtMost(f64),
}

impl AttemptMark {
    fn highest(self) -> f64 {
        let (Self::Known(points) | Self::AtMost(points)) = self;
        points
    }
}

/// The mark of each earlier attempt of `graded`. The teacher's points for the rubric, a bonus and an extension belong to
/// the student, and so count in every attempt.
pub fn earlier_marks(graded: &Graded, policy: &MarkingPolicy, breakdown: &MarkBreakdown) -> Vec<AttemptMark> {
    let rubric = policy.rubric.iter().filter_map(|item| breakdown.teacher_points(&Choice::rubric_slot(&item.id)));
    let extra: f64 = rubric.chain(breakdown.teacher_points(Choice::BONUS_SLOT)).sum();
    let rubric_maximum: f64 = policy.rubric.iter().map(|item| item.points).sum();
    let mut extensions = breakdown.decisions.clone();
    extensions.retain(|applied| matches!(applied.choice(), Choice::Extension { .. }));

    let mut marks = Vec::new();
    for (number, attempt) in (1..).zip(&graded.about.earlier_attempts) {
        let score = hundredths(attempt.score.unwrap_or(attempt.max_score) + extra);
        let earned = Points { score, max_score: attempt.max_score + rubric_maximum };
        let arrival = attempt.about.arrival.as_ref();
        let penalty =
            policy.late.as_ref().map_or(Ok(None), |late| lateness::penalty(late, arrival, &extensions, earned));
        let left = hundredths(score - penalty.clone().ok().flatten().map_or(0.0, |penalty| penalty.points));
        marks.push(match breakdown.teacher_points(&Choice::attempt_slot(&number.to_string())) {
            Some(given) => AttemptMark::Known(given),
            None if attempt.score.is_some() && penalty.is_ok() => AttemptMark::Known(left),
            None => AttemptMark::AtMost(left),
        });
    }
    marks
}

/// The position of the attempt that could have the highest of `marks`. Of equals, a known mark comes first, and then the
/// later attempt.
pub fn best(marks: &[AttemptMark]) -> Option<usize> {
    let rank = |mark: AttemptMark| (mark.highest(), matches!(mark, AttemptMark::Known(_)));
    (0..marks.len()).reduce(|best, next| if rank(marks[next]) >= rank(marks[best]) { next } else { best })
}
