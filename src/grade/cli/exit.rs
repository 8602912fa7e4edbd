//! The exit codes of `grade`.

use crate::grade::model::results::{Graded, Status};

/// How a command ended, if it ran to its end.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Exit {
    Done = 0,
    /// The submission failed, or it needs review.
    Failed = 1,
    /// The call was wrong, or the grader was at fault.
    Fault = 2,
}

impl Exit {
    pub fn of(graded: &Graded) -> Self {
        if graded.status == Status::GraderError {
            Self::Fault
        } else if graded.is_perfect() {
            Self::Done
        } else {
            Self::Failed
        }
    }
}
