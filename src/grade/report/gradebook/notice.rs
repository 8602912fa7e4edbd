//! What filling in a gradebook did, for the terminal and for the review's page.

use serde::Serialize;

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
    },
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
            Self::Missing { name, .. } => write!(out, "left as it was: {name} (no submission)"),
            Self::Decided { text } | Self::Other { text } => out.write_str(text),
        }
    }
}
