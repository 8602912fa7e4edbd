//! Results, version 1: what `--format json` prints and `--out` stores. Every report is made from these alone.
//!
//! Fields may be added, each with a default, and none is ever renamed or removed.

mod breakdown;
mod decided;
mod decisions;
mod evidence;
mod file;
mod graded;
mod hiding;
mod late;
mod merge;
mod policy;
mod questions;
mod rounding;
mod upgrade;
mod verdict;

pub use self::breakdown::{AppliedDecision, Awaited, GraderResult, MarkBreakdown, Points};
pub use self::decisions::{Choice, Decision, Lesson};
pub use self::evidence::Evidence;
pub use self::file::{FILE, Results, Run, Shard, VERSION};
pub use self::graded::{About, CaseResult, Diagnosis, Graded, LACKS_A_LIBRARY, Override, RuleResult};
pub use self::late::{Arrival, DatedFile, LatePenalty, LatePolicy, Lateness, MAX_LATE_DAYS, MINUTES_A_DAY};
pub use self::merge::{MAX_SHARDS, Merged, NamedResults, merge};
pub use self::policy::{MarkingPolicy, RubricItem};
pub use self::questions::{OpenQuestion, TeacherAnswers};
pub use self::rounding::{hundredths, rounded};
pub use self::verdict::{Status, Verdict};
