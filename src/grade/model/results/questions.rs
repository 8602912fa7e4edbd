//! Questions that a teacher answers once for the whole class.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

/// A yes-or-no question on which a mark depends. Programs that raise the same question have the same `id`.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct OpenQuestion {
    pub id: String,
    /// The question, worded for the teacher.
    pub text: String,
    /// The answer that English suggests, if it suggests one. It decides nothing.
    pub likely: Option<bool>,
    /// The first case that raised it.
    pub case: String,
}

/// A teacher's answers, by the ids of the questions. True is yes.
pub type TeacherAnswers = BTreeMap<String, bool>;
