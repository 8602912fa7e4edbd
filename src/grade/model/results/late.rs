//! What results store about late work. The logic is in `marks::lateness`.

use serde::{Deserialize, Serialize};

pub const MINUTES_A_DAY: i64 = 24 * 60;
/// The longest extension, and the longest delay that a teacher can record.
pub const MAX_LATE_DAYS: u32 = 1000;

/// What late work loses, in percent of the full mark.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct LatePolicy {
    /// The loss for being late at all.
    pub penalty: f64,
    /// The loss for each day that was begun.
    pub per_day: f64,
    /// The largest total loss.
    pub most: f64,
}

/// How late a submission came, as far as the download tells.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "kind", rename_all = "kebab-case")]
pub enum Lateness {
    OnTime,
    /// The course site says that it is late, but not by how much.
    Flagged,
    /// Its newest file has this date, which is so many minutes after the deadline.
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

/// What being late cost one submission.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct LatePenalty {
    /// The days that were begun after any extension, if that is known.
    pub days: Option<u32>,
    /// The mark without the penalty.
    pub before: f64,
    /// The points that were taken off.
    pub points: f64,
}
