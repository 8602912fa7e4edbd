//! How a mark came about, where more went into it than the grader's score or one mark of the teacher's.

use serde::{Deserialize, Serialize};

use super::decisions::{Choice, Decision};
use super::late::LatePenalty;
use super::{Graded, Status};

/// How a diagnosis ends when it calls for a person. Stored results hold these words, so they must not change.
const CALL_FOR_A_TEACHER: &str = ", so a teacher must look at it.";

/// Everything that went into a mark.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct MarkBreakdown {
    pub grader: GraderResult,
    pub decisions: Vec<AppliedDecision>,
    /// What a person must still do before there is a mark.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub awaiting: Option<Awaited>,
    /// `awaiting`, in words.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub reason: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub late: Option<LatePenalty>,
    /// Whether nothing was handed in, so that only the teacher's decisions put the student in the class.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub is_absent: bool,
}

/// What the grader alone found, before any decision, rubric or penalty.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct GraderResult {
    pub status: Status,
    pub score: Option<f64>,
    pub max_score: f64,
    /// Whether the diagnosis called for a teacher, and that call was removed when a teacher gave a mark.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub was_reworded: bool,
}

/// A decision as it bears on the current result.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct AppliedDecision {
    #[serde(flatten)]
    pub decision: Decision,
    /// Whether the submission, or what the points are out of, has changed since the decision was made.
    pub stale: bool,
    /// Its points on the current scale. There are none if their rule or rubric item is gone.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub counts: Option<Points>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Points {
    pub score: f64,
    pub max_score: f64,
}

/// What only a person can supply, for a submission that the grader could score.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Awaited {
    Rubric,
    Lateness,
}

/// A rule or a case. The grader gave it points, and a teacher may give it others.
#[derive(Clone, Copy)]
pub struct ScoredPart<'g> {
    pub id: &'g str,
    pub points: Points,
}

impl<'g> ScoredPart<'g> {
    fn new(id: &'g str, score: f64, max_score: f64) -> Self {
        Self { id, points: Points { score, max_score } }
    }
}

impl AppliedDecision {
    pub fn choice(&self) -> &Choice {
        &self.decision.choice
    }
}

impl MarkBreakdown {
    /// The points that the teacher gave in `slot`.
    pub fn teacher_points(&self, slot: &str) -> Option<f64> {
        let applied = self.decisions.iter().find(|applied| applied.choice().slot() == slot)?;
        Some(applied.counts?.score)
    }
}

impl Graded {
    /// Its rules, or its cases if it has no rules.
    pub fn parts(&self) -> Vec<ScoredPart<'_>> {
        if self.about.rules.is_empty() {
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
        if grader.was_reworded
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
