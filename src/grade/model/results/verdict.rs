//! How a case went, and whether a submission has a mark.

use serde::{Deserialize, Serialize};

/// How one case went.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Verdict {
    /// Right.
    #[default]
    Accepted,
    /// It ran, and its output is wrong.
    WrongAnswer,
    /// It crashed, or its exit code is not 0.
    RuntimeError,
    /// It took too long.
    TimeLimit,
    /// It used too much memory.
    MemoryLimit,
    /// It printed or wrote too much.
    OutputLimit,
    /// It does not compile.
    BuildError,
    /// The grader cannot tell whether it is right.
    Unreadable,
    /// It was not run, and earns nothing.
    Skipped,
    /// The fault is the grader's.
    GraderError,
}

impl Verdict {
    /// What a report for a person calls it.
    pub fn in_words(self) -> &'static str {
        match self {
            Self::Accepted => "passed",
            Self::WrongAnswer => "wrong answer",
            Self::RuntimeError => "crash",
            Self::TimeLimit => "too slow",
            Self::MemoryLimit => "too much memory",
            Self::OutputLimit => "too much output",
            Self::BuildError => "does not build",
            Self::Unreadable => "not decided",
            Self::Skipped => "not run",
            Self::GraderError => "grader's fault",
        }
    }
}

/// Whether a submission has a mark.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Status {
    /// It has a score.
    #[default]
    Graded,
    /// A person must look at it.
    NeedsReview,
    /// It could not be graded, through no fault of the student's.
    GraderError,
}

/// Displays an enum by its name in JSON.
macro_rules! display_as_in_json {
    ($($kind:ty),*) => {$(
        impl std::fmt::Display for $kind {
            fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                out.pad(serde_json::to_value(self).unwrap_or_default().as_str().unwrap_or_default())
            }
        }
    )*};
}
display_as_in_json!(Verdict, Status);
