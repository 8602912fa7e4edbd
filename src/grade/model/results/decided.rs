//! Tells, of a stored result, what the grader found and what a teacher has decided.

use super::breakdown::{AppliedDecision, Awaited, GraderResult, Points};
use super::decisions::{Choice, Decision};
use super::graded::Graded;
use super::late::LatePenalty;
use super::verdict::Status;

/// How a diagnosis ends when it calls for a person. Stored results hold these words, so they must not change.
const CALL_FOR_A_TEACHER: &str = ", so a teacher must look at it.";

/// An exercise, a rule or a case. The grader gave it points, and a teacher may give it others.
#[derive(Clone, Copy)]
pub struct ScoredPart<'g> {
    pub id: &'g str,
    pub points: Points,
    /// Whether the grader's points stand even where the whole has no score. Otherwise, what a part lacks may only have
    /// gone unread.
    pub is_settled: bool,
}

impl<'g> ScoredPart<'g> {
    fn new(id: &'g str, score: f64, max_score: f64) -> Self {
        Self { id, points: Points { score, max_score }, is_settled: score >= max_score }
    }

    fn of_exercise(exercise: &'g Graded) -> Self {
        let part = Self::new(&exercise.name, exercise.score.unwrap_or(0.0), exercise.max_score);
        Self { is_settled: part.is_settled || exercise.score.is_some(), ..part }
    }
}

impl Graded {
    /// Its exercises, or else its rules, or else its cases.
    pub fn parts(&self) -> Vec<ScoredPart<'_>> {
        if self.is_lab() {
            self.about.exercises.iter().map(ScoredPart::of_exercise).collect()
        } else if self.about.rules.is_empty() {
            self.cases.iter().map(|case| ScoredPart::new(&case.name, case.score, case.max_score)).collect()
        } else {
            self.about.rules.iter().map(|rule| ScoredPart::new(&rule.rule, rule.score, rule.max_score)).collect()
        }
    }

    pub fn grader_result(&self) -> GraderResult {
        if let Some(breakdown) = &self.about.breakdown {
            return breakdown.grader.clone();
        }
        let (status, score) = match &self.about.teacher {
            Some(teacher) => (teacher.grader_status, teacher.grader_score),
            None => (self.status, self.score),
        };
        GraderResult { status, score, max_score: self.max_score, was_reworded: false }
    }

    /// The decisions that went into its mark.
    pub fn decisions(&self) -> Vec<AppliedDecision> {
        if let Some(breakdown) = &self.about.breakdown {
            return breakdown.decisions.clone();
        }
        // A whole mark with no other decision is stored without a breakdown.
        let Some(teacher) = &self.about.teacher else { return Vec::new() };
        let decision = Decision {
            choice: Choice::Total { points: teacher.score, note: teacher.note.clone() },
            hash: if teacher.stale { String::new() } else { self.about.hash.clone() },
            out_of: Some(self.max_score),
            signature: teacher.signature.clone(),
            is_disputed: false,
        };
        let counts = Some(Points { score: teacher.score, max_score: self.max_score });
        vec![AppliedDecision { decision, stale: teacher.stale, counts }]
    }

    /// The points that the teacher gave in `slot`.
    pub fn teacher_points(&self, slot: &str) -> Option<f64> {
        self.about.breakdown.as_ref()?.teacher_points(slot)
    }

    /// Whether a decision was made on something that has changed since.
    pub fn is_stale(&self) -> bool {
        self.decisions().iter().any(|applied| applied.stale)
    }

    pub fn is_absent(&self) -> bool {
        self.about.breakdown.as_ref().is_some_and(|breakdown| breakdown.is_absent)
    }

    pub fn awaiting(&self) -> Option<Awaited> {
        self.about.breakdown.as_ref()?.awaiting
    }

    pub fn penalty(&self) -> Option<LatePenalty> {
        self.about.breakdown.as_ref()?.late
    }

    pub fn has_full_marks(&self) -> bool {
        self.score.is_some_and(|score| score >= self.max_score)
    }

    /// Turns it back into the grader's own result.
    pub fn forget_decisions(&mut self) {
        let grader = self.grader_result();
        self.status = grader.status;
        self.score = grader.score;
        self.max_score = grader.max_score;
        self.about.teacher = None;
        let had_breakdown = self.about.breakdown.take().is_some();
        if had_breakdown && grader.status == Status::Graded {
            // The grader gives no reason with a score, so this one came from the rubric or from lateness.
            self.about.reason = None;
        }
        if self.is_lab() {
            self.summarise_exercises();
        } else if grader.was_reworded
            && let Some(diagnosis) = &mut self.diagnosis
        {
            diagnosis.message = format!("{}{CALL_FOR_A_TEACHER}", diagnosis.message.trim_end_matches('.'));
        }
    }

    /// Takes the call for a teacher out of its diagnosis, and returns whether there was one.
    pub fn drop_call_for_a_teacher(&mut self) -> bool {
        let Some(diagnosis) = &mut self.diagnosis else { return false };
        let Some(rest) = diagnosis.message.strip_suffix(CALL_FOR_A_TEACHER) else { return false };
        diagnosis.message = format!("{rest}.");
        true
    }
}
