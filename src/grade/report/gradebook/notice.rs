//! What filling in a gradebook did, for the terminal and for the review's page.

use serde::Serialize;

/// A cell that already holds another mark or comment than ours.
#[derive(Clone, Serialize)]
pub struct OccupiedCell {
    /// Its row and column.
    pub place: (usize, usize),
    pub whose: String,
    pub heading: String,
    pub old: String,
    pub new: String,
}

#[derive(Serialize)]
#[serde(tag = "kind", rename_all = "kebab-case")]
pub enum Notice {
    /// A cell got another text.
    Changed {
        whose: String,
        heading: String,
        old: String,
        new: String,
    },
    /// No submission belongs to this student of the gradebook.
    Missing {
        name: String,
        id: Option<String>,
        /// The other ways in which a file might be named for the student.
        also_called: Vec<String>,
        /// What the student's cell holds.
        cell: String,
        locked_because: Option<String>,
    },
    /// A cell holds another mark or comment, and stays as it is.
    Kept(OccupiedCell),
    /// What the teacher decided for a student.
    Decided {
        text: String,
    },
    Other {
        text: String,
    },
}

impl std::fmt::Display for Notice {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Self::Changed { whose, heading, old, new } => {
                write!(out, "changed: {whose}, {heading:?}: {old:?} -> {new:?}")
            }
            Self::Missing { name, locked_because, .. } => {
                write!(out, "left as it was: {name} ({})", locked_because.as_deref().unwrap_or("no submission"))
            }
            Self::Kept(OccupiedCell { whose, heading, old, new, .. }) => {
                write!(out, "kept: {whose}, {heading:?}: {old:?}; --replace writes {new:?}")
            }
            Self::Decided { text } | Self::Other { text } => out.write_str(text),
        }
    }
}
