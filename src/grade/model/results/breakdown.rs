//! How a mark came about, where more went into it than the grader's score or one mark of the teacher's.

use serde::{Deserialize, Serialize};

use super::decisions::{Choice, Decision};
use super::late::LatePenalty;
use super::verdict::Status;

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
    /// The number of the earlier attempt whose mark counts, from 1.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub counted_attempt: Option<usize>,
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
    /// The submission itself, since its score comes from other cases or settings.
    Regrade,
    /// The mark of an earlier attempt, which could be the best.
    Attempt,
    /// A decision where two markers disagree.
    Agreement,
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
