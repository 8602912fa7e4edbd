//! Grades one submission, a class of them, or one saved output.

mod class;
mod hints;
mod lab;
mod lessons;
mod marking;
pub mod one_output;
mod program;
mod regrade;
mod score;
mod solution_check;
mod submission;

pub use self::class::{ClassRun, Progress, in_shard};
pub use self::hints::PlannedSearches;
pub use self::regrade::replacement_for;
pub use self::score::{BAD_ENDING, score};
pub use self::submission::Grader;
