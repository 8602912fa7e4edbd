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
    /// The points of a lab's exercise, of a rule, or of a case where there are no rules.
    Rule {
        id: String,
        points: f64,
    },
    /// The points of an item under `[rubric]`.
    Rubric {
        id: String,
        points: f64,
    },
    /// The mark of an earlier attempt, after any late penalty. Its `id` is its number, from 1.
    Attempt {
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
    File(ChosenFile),
    /// The student handed in nothing, and is in the class all the same.
    Absent {
        #[serde(default)]
        id: Option<String>,
        /// The student's logins, and other names under which work may still come.
        #[serde(default, skip_serializing_if = "Vec::is_empty")]
        also_called: Vec<String>,
    },
}

/// The file in which a student's program starts.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct ChosenFile {
    pub path: String,
    /// In a lab, the exercise that it is for.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub exercise: Option<String>,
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

    pub fn attempt_slot(id: &str) -> String {
        format!("attempt:{id}")
    }

    /// The name of what it decides, as `grade mark --remove` takes it. A later choice replaces an earlier one in the
    /// same slot.
    pub fn slot(&self) -> String {
        match self {
            Self::Total { .. } => Self::TOTAL_SLOT.to_owned(),
            Self::Rule { id, .. } => Self::rule_slot(id),
            Self::Rubric { id, .. } => Self::rubric_slot(id),
            Self::Attempt { id, .. } => Self::attempt_slot(id),
            Self::Bonus { .. } => Self::BONUS_SLOT.to_owned(),
            Self::Note { .. } => "note".to_owned(),
            Self::Comment { file, line, .. } => format!("comment:{file}:{line}"),
            Self::DaysLate { .. } => "days-late".to_owned(),
            Self::Extension { .. } => "extension".to_owned(),
            Self::File(ChosenFile { exercise: Some(exercise), .. }) => format!("file:{exercise}"),
            Self::File(_) => "file".to_owned(),
            Self::Absent { .. } => "absent".to_owned(),
        }
    }

    /// The slot in words.
    pub fn label(&self) -> String {
        match self {
            Self::Total { .. } => "the mark".to_owned(),
            Self::Rule { id, .. } | Self::Rubric { id, .. } => id.clone(),
            Self::Comment { line, .. } => format!("the comment on line {line}"),
            Self::Attempt { id, .. } => format!("attempt {id}"),
            Self::File(ChosenFile { exercise: Some(exercise), .. }) => format!("the file for {exercise}"),
            Self::DaysLate { .. } => "the days late".to_owned(),
            Self::Absent { .. } => "the absence".to_owned(),
            _ => format!("the {}", self.slot()),
        }
    }

    /// The file that it chooses as the program.
    pub fn file_to_run(&self) -> Option<&ChosenFile> {
        match self {
            Self::File(file) => Some(file),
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
            | Self::Attempt { points, .. }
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
    #[serde(flatten)]
    pub signature: Signature,
    /// Whether another marker has decided otherwise. There is then no mark until a teacher decides again.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub is_disputed: bool,
}

/// Who made a decision, and when. Earlier releases recorded neither.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Signature {
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub by: Option<String>,
    /// The time, as RFC 3339 writes it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub at: Option<String>,
}

impl Signature {
    pub fn now(marker: Option<&str>) -> Self {
        let time = chrono::Local::now().to_rfc3339_opts(chrono::SecondsFormat::Millis, false);
        Self { by: marker.map(str::to_owned), at: Some(time) }
    }
}

impl Decision {
    /// Whether the two say the same of the same work, whoever made them.
    pub fn says_the_same_as(&self, other: &Self) -> bool {
        self.choice == other.choice && self.hash == other.hash && self.out_of == other.out_of
    }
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
    File(ChosenFile),
}

impl Lesson {
    /// What one student is graded under: the lessons of the class, and any choice of a file.
    pub fn with_files(class_lessons: &[Self], chosen_files: &[ChosenFile]) -> Vec<Self> {
        class_lessons.iter().cloned().chain(chosen_files.iter().cloned().map(Self::File)).collect()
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
            Self::File(file) => &file.path,
        }
    }

    /// Whether the two teach the same. One question may be worded differently for each program that raises it.
    pub fn says_the_same_as(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Question { id, is_yes, .. }, Self::Question { id: other_id, is_yes: other_is_yes, .. }) => {
                id == other_id && is_yes == other_is_yes
            }
            _ => self == other,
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
            Self::File(file) => write!(out, "run {}", file.path),
        }
    }
}
