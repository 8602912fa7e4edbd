//! Where a wrong program should be looked at, as a search has proved by running it with a small edit.

use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Hint {
    pub file: String,
    pub lines: Vec<usize>,
    /// What the student is told. It says where to look, and never what to write.
    pub text: String,
    /// What makes the program pass. Students never see it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub fix: Option<Fix>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Fix {
    /// The change, as a unified diff.
    pub diff: String,
    /// The change on one line.
    pub summary: String,
    /// It is the same for the same change, whatever the variables are called.
    pub id: String,
}
