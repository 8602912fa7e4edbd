//! Why a submission cannot be run.

/// Why there is no program to run.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Problem {
    /// A person must look at it.
    Review(String),
    /// It does not compile: the compiler's words.
    Build(String),
    /// The fault is the grader's or the machine's.
    Grader(String),
}

impl From<std::io::Error> for Problem {
    fn from(error: std::io::Error) -> Self {
        Self::Grader(error.to_string())
    }
}

impl std::fmt::Display for Problem {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let (Self::Review(text) | Self::Build(text) | Self::Grader(text)) = self;
        out.write_str(text)
    }
}

impl std::error::Error for Problem {}
