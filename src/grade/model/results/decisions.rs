//! What a teacher decides about one submission, and what a teacher tells the grader.

use serde::{Deserialize, Serialize};

/// One thing that a teacher has decided.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "kind", rename_all = "kebab-case")]
pub enum Choice {
    /// The whole mark, in place of the grader's and the rubric's.
    Total {
        points: f64,
        #[serde(default)]
        note: String,
    },
    /// The points of a rule, or of a case where there are no rules.
    Rule {
        id: String,
        points: f64,
    },
    /// The points of an item under `[rubric]`.
    Rubric {
        id: String,
        points: f64,
    },
    /// Points on top of the mark, which may take it past the full mark.
    Bonus {
        points: f64,
    },
    Note {
        text: String,
    },
    Comment {
        file: String,
        line: usize,
        text: String,
        /// The line as it stood, so that a report needs no source.
        #[serde(default)]
        code: String,
        /// Whether the teacher has kept it for later work that no longer has that line.
        #[serde(default, skip_serializing_if = "std::ops::Not::not")]
        is_on_earlier_version: bool,
    },
    /// How late it came, whatever the site or its files say.
    DaysLate {
        days: u32,
    },
    Extension {
        days: u32,
    },
    /// The file that is the program.
    File {
        path: String,
    },
    /// The student handed in nothing, and is in the class all the same.
    Absent {
        #[serde(default)]
        id: Option<String>,
        /// The student's logins, and other names under which work may still come.
        #[serde(default, skip_serializing_if = "Vec::is_empty")]
        also_called: Vec<String>,
    },
}

impl Choice {
    pub const TOTAL_SLOT: &str = "total";
    pub const BONUS_SLOT: &str = "bonus";

    pub fn rule_slot(id: &str) -> String {
        format!("rule:{id}")
    }

    pub fn rubric_slot(id: &str) -> String {
        format!("rubric:{id}")
    }

    /// The name of what it decides, as `grade mark --remove` takes it. A later choice replaces an earlier one in the
    /// same slot.
    pub fn slot(&self) -> String {
        match self {
            Self::Total { .. } => Self::TOTAL_SLOT.to_owned(),
            Self::Rule { id, .. } => Self::rule_slot(id),
            Self::Rubric { id, .. } => Self::rubric_slot(id),
            Self::Bonus { .. } => Self::BONUS_SLOT.to_owned(),
            Self::Note { .. } => "note".to_owned(),
            Self::Comment { file, line, .. } => format!("comment:{file}:{line}"),
            Self::DaysLate { .. } => "days-late".to_owned(),
            Self::Extension { .. } => "extension".to_owned(),
            Self::File { .. } => "file".to_owned(),
            Self::Absent { .. } => "absent".to_owned(),
        }
    }

    /// The slot in words.
    pub fn label(&self) -> String {
        match self {
            Self::Total { .. } => "the mark".to_owned(),
            Self::Rule { id, .. } | Self::Rubric { id, .. } => id.clone(),
            Self::Comment { line, .. } => format!("the comment on line {line}"),
            Self::DaysLate { .. } => "the days late".to_owned(),
            Self::Absent { .. } => "the absence".to_owned(),
            _ => format!("the {}", self.slot()),
        }
    }

    /// The file that it chooses as the program.
    pub fn file_to_run(&self) -> Option<&str> {
        match self {
            Self::File { path } => Some(path),
            _ => None,
        }
    }

    pub fn points(&self) -> Option<f64> {
        self.clone().points_mut().copied()
    }

    pub fn points_mut(&mut self) -> Option<&mut f64> {
        match self {
            Self::Total { points, .. }
            | Self::Rule { points, .. }
            | Self::Rubric { points, .. }
            | Self::Bonus { points } => Some(points),
            _ => None,
        }
    }
}

/// A choice, and what it was made on.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Decision {
    #[serde(flatten)]
    pub choice: Choice,
    /// The submission's hash at the time.
    pub hash: String,
    /// What its points were out of, if it has any.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub out_of: Option<f64>,
}

/// Something that changes how a program is run or read, and so calls for a regrade.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(tag = "kind", rename_all = "kebab-case")]
pub enum Lesson {
    /// As a line under `[answers]`.
    Answer { prompt: String, reply: String },
    /// `other` stands for the judge's `word`, as under `[words]`.
    Word { word: String, other: String },
    /// The answer to the open question with this `id`, which reads `text`.
    Question { id: String, text: String, is_yes: bool },
    /// One student's program starts in this file.
    File { path: String },
}

impl Lesson {
    /// What one student is graded under: the lessons of the class, and any choice of a file.
    pub fn with_file(class_lessons: &[Self], chosen_file: Option<&str>) -> Vec<Self> {
        let mut lessons = class_lessons.to_vec();
        if let Some(path) = chosen_file {
            lessons.push(Self::File { path: path.to_owned() });
        }
        lessons
    }

    /// Whether it changes which program is run or what is typed to it, and not only how its runs are read.
    pub fn changes_runs(&self) -> bool {
        !matches!(self, Self::Word { .. } | Self::Question { .. })
    }

    /// The text that it reacts to, or the file that it names. One lesson is kept for each.
    pub fn subject(&self) -> &str {
        match self {
            Self::Answer { prompt, .. } => prompt,
            Self::Word { other, .. } => other,
            Self::Question { id, .. } => id,
            Self::File { path } => path,
        }
    }

    /// Whether `text` is its subject, in upper or lower case.
    pub fn is_about(&self, text: &str) -> bool {
        self.subject().to_lowercase() == text.to_lowercase()
    }
}

impl std::fmt::Display for Lesson {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Self::Answer { prompt, reply } => write!(out, "type \"{reply}\" when asked \"{prompt}\""),
            Self::Word { word, other } => write!(out, "read \"{other}\" as \"{word}\""),
            Self::Question { id, text, is_yes } => {
                write!(out, "take {} as the answer to question {id} ({text})", if *is_yes { "yes" } else { "no" })
            }
            Self::File { path } => write!(out, "run {path}"),
        }
    }
}
