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
    /// It came at this date, which is so many minutes after the deadline on the course's clocks.
    Dated {
        date: String,
        minutes: i64,
    },
    /// The same, but by a file's date that nobody vouches for. It costs nothing until a teacher confirms it.
    Suggested {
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
    /// The file whose date tells when it came. It is kept so that a new deadline can be applied.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub file: Option<DatedFile>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct DatedFile {
    /// It is empty if the date is the one that the site states for the whole attempt.
    pub path: String,
    /// Its date, in seconds since the start of 1970.
    pub time: i64,
    /// Whether the course site gave it that date.
    pub is_from_the_site: bool,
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
