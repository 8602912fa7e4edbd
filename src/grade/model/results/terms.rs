//! The parts of a mark that no run decides: `[rubric]` and `[late]`, as results store them.

use serde::{Deserialize, Serialize};

pub const MINUTES_A_DAY: i64 = 24 * 60;

/// What the assignment adds to the grader's mark, and takes from it.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Terms {
    pub rubric: Vec<Criterion>,
    pub late: Option<LatePolicy>,
}

/// An item that only a person marks. Its points come on top of the grader's.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Criterion {
    pub id: String,
    pub points: f64,
    /// What earns them.
    pub text: String,
}

/// What late work loses, in percent of the full mark.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct LatePolicy {
    /// For being late at all.
    pub penalty: f64,
    /// For each day that was begun.
    pub per_day: f64,
    pub most: f64,
}

/// How late a submission came, as far as the download tells.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "kind", rename_all = "kebab-case")]
pub enum Lateness {
    OnTime,
    /// The course site says that it is late, but not by how much.
    Flagged,
    /// Its newest file has this date, so many minutes after it was due.
    Dated {
        date: String,
        minutes: i64,
    },
    /// Its files have no date that can be trusted.
    Unknown {
        cause: String,
    },
}

/// When a submission came, and how much longer its author was allowed.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Arrival {
    #[serde(flatten)]
    pub lateness: Lateness,
    pub extension_minutes: i64,
}

impl Terms {
    pub fn is_empty(&self) -> bool {
        self.rubric.is_empty() && self.late.is_none()
    }
}
