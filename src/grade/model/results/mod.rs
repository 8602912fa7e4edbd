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
mod hint;
mod lab;
mod late;
mod merge;
mod policy;
mod questions;
mod rounding;
mod upgrade;
mod upload;
mod verdict;

pub use self::breakdown::{AppliedDecision, Awaited, GraderResult, MarkBreakdown, Points};
pub use self::decisions::{Choice, ChosenFile, Decision, Lesson, Signature};
pub use self::evidence::Evidence;
pub use self::file::{ExerciseSettings, FILE, Results, Run, Shard, VERSION};
pub use self::graded::{About, CaseResult, Diagnosis, Graded, LACKS_A_LIBRARY, Override, RuleResult};
pub use self::hint::{Fix, Hint};
pub use self::late::{Arrival, DatedFile, LatePenalty, LatePolicy, Lateness, MAX_LATE_DAYS, MINUTES_A_DAY};
pub use self::merge::{MAX_SHARDS, Merged, NamedResults, merge};
pub use self::policy::{CountedAttempt, MarkingPolicy, RubricItem};
pub use self::questions::{OpenQuestion, TeacherAnswers};
pub use self::rounding::{hundredths, rounded};
pub use self::upload::{CourseSite, Upload};
pub use self::verdict::{Status, Verdict};
