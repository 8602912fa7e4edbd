//! The parts of a mark that no run decides: `[rubric]`, `[late]` and `attempts`, as results store them.

use serde::{Deserialize, Serialize};

use super::late::LatePolicy;

/// What the assignment adds to the grader's score, and takes from it.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct MarkingPolicy {
    pub rubric: Vec<RubricItem>,
    pub late: Option<LatePolicy>,
    #[serde(skip_serializing_if = "CountedAttempt::is_latest")]
    pub attempts: CountedAttempt,
}

/// Which of a student's attempts gives the mark.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum CountedAttempt {
    #[default]
    Latest,
    /// The one with the highest mark after its late penalty.
    Best,
}

impl CountedAttempt {
    pub fn is_latest(&self) -> bool {
        *self == Self::Latest
    }
}

/// An item that only a person marks. Its points come on top of the grader's.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct RubricItem {
    pub id: String,
    pub points: f64,
    /// What earns the points.
    pub text: String,
}

impl MarkingPolicy {
    pub fn is_empty(&self) -> bool {
        self.rubric.is_empty() && self.late.is_none() && self.attempts.is_latest()
    }

    pub fn rubric_ids(&self) -> Vec<&str> {
        self.rubric.iter().map(|item| item.id.as_str()).collect()
    }
}
