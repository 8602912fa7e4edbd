//! What a teacher decides about filling in a gradebook.

use std::collections::BTreeSet;

use serde::Deserialize;

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Choices {
    /// The column to fill in, if it is not the one that is named for the assignment.
    pub column: Option<String>,
    /// The heading of a column to add and fill in.
    pub new_column: Option<String>,
    /// What the column is out of, where the gradebook does not say.
    pub maximum: Option<f64>,
    /// Whether every cell that holds another mark or comment is replaced.
    pub replaces_all: bool,
    /// The row and column of each such cell that is replaced.
    pub replaces: BTreeSet<(usize, usize)>,
}

/// The error for a choice that the teacher has yet to make. The review page asks for it.
#[derive(Debug)]
pub enum MissingChoice {
    Column { message: String },
    Maximum { heading: String },
}

impl std::fmt::Display for MissingChoice {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Self::Column { message } => out.write_str(message),
            Self::Maximum { heading } => write!(
                out,
                "it states no maximum for the column {heading:?}; look that up on the site, and give it with --maximum"
            ),
        }
    }
}

impl std::error::Error for MissingChoice {}
