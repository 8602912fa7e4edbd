//! One submission's result.

use serde::{Deserialize, Serialize};

use super::breakdown::MarkBreakdown;
use super::decisions::{Lesson, Signature};
use super::evidence::Evidence;
use super::hint::Hint;
use super::late::Arrival;
use super::questions::OpenQuestion;
use super::upload::Upload;
use super::verdict::{Status, Verdict};

/// Stands for the reason when a run asks for a library: a program could spell a hidden input with the name.
pub const LACKS_A_LIBRARY: &str = "it needs a library that is not installed here";

/// One submission's result.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Graded {
    /// The student.
    pub name: String,
    /// Whether there is a mark.
    pub status: Status,
    /// The mark: the teacher's, if there is one. It is `None` unless the status is graded.
    pub score: Option<f64>,
    /// The full mark.
    pub max_score: f64,
    /// The cases, in order.
    #[serde(default)]
    pub cases: Vec<CaseResult>,
    /// What to fix; `None` when all passed, or nothing could be run.
    #[serde(default)]
    pub diagnosis: Option<Diagnosis>,
    /// The rest that is known of it.
    #[serde(flatten)]
    pub about: About,
}

/// What is known of a submission besides its mark.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct About {
    /// Why the grader gave no mark.
    pub reason: Option<String>,
    /// What students see in place of a reason that could tell what a hidden case holds.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub hidden_reason: Option<String>,
    /// The course site's number for the student.
    pub id: Option<String>,
    /// A hash of its source.
    pub hash: String,
    /// Its language.
    pub language: Option<String>,
    /// The file in which it starts.
    pub file: Option<String>,
    /// What was forgiven or noticed.
    pub notes: Vec<String>,
    /// Under the rules judge, the points of each rule.
    pub rules: Vec<RuleResult>,
    /// Whether the exact judge failed it, though its outputs obey the assignment's rules.
    pub rules_judge_accepts: bool,
    /// Whether the exact judge failed it, though it prints the right values.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub values_judge_accepts: bool,
    /// A question of the program's that the grader could not answer.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub question: Option<String>,
    /// The questions whose answers would give it a mark.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub open_questions: Vec<OpenQuestion>,
    /// The assignment's setting that would explain its fault, if that did not fit the handout.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub setting: Option<String>,
    /// The teacher's own mark.
    pub teacher: Option<Override>,
    /// How the mark came about, if a rubric, a penalty or other decisions went into it.
    #[serde(rename = "account", skip_serializing_if = "Option::is_none")]
    pub breakdown: Option<Box<MarkBreakdown>>,
    /// When it came, if lateness costs anything.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub arrival: Option<Arrival>,
    /// What the teacher had taught the grader when it was graded.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub lessons: Vec<Lesson>,
    /// Whether it holds several programs, and none could be chosen.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub has_several_programs: bool,
    /// Whether it was graded with other cases or settings than the rest, and could not be graded again.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub is_outdated: bool,
    /// In a lab, the grader's result for each exercise, under the exercise's name.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub exercises: Vec<Graded>,
    /// Whether this is an exercise of a lab for which nothing was handed in.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub not_handed_in: bool,
    /// What the course site's download calls it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub upload: Option<Upload>,
    /// The grader's result for each attempt that came before this one, the oldest first.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub earlier_attempts: Vec<Graded>,
}

/// The points of one rule.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct RuleResult {
    /// The rule's id.
    pub rule: String,
    /// What it earned.
    pub score: f64,
    /// What it could have.
    pub max_score: f64,
}

/// A teacher's mark, and the grader's that it stands in for.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Override {
    /// The teacher's score.
    pub score: f64,
    /// The teacher's note.
    pub note: String,
    /// Whether the submission, or the full mark, has changed since.
    pub stale: bool,
    /// The grader's status.
    pub grader_status: Status,
    /// The grader's score.
    pub grader_score: Option<f64>,
    #[serde(flatten)]
    pub signature: Signature,
}

/// One case's result.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct CaseResult {
    /// The case.
    pub name: String,
    /// How it went.
    pub verdict: Verdict,
    /// What went wrong; empty if nothing did.
    pub message: String,
    /// What it earned.
    pub score: f64,
    /// What it could have.
    pub max_score: f64,
    /// Whether it is secret or generated.
    pub generated: bool,
    /// The run behind a failure.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub evidence: Option<Box<Evidence>>,
}

/// What to fix.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Diagnosis {
    /// The smallest failing input found, and its run.
    #[serde(flatten)]
    pub evidence: Evidence,
    /// The known mistake that explains the output.
    pub mistake: Option<String>,
    /// The symptom, in a sentence or two.
    pub message: String,
    /// The first thing that is wrong on that input.
    pub detail: String,
    /// A shell command that repeats the run.
    pub command: Option<String>,
    /// Whether the input comes from a secret or a generated case.
    pub generated: bool,
    /// The name of that case.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub hidden_case: Option<String>,
    /// The line to look at, if a search has found one.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub hint: Option<Hint>,
}

impl Diagnosis {
    /// How the last sentence of a message starts if it is a guess at the cause.
    const GUESS: &str = " The cause may be that ";

    pub fn add_guess(&mut self, sentence: &str) {
        self.message += &format!("{}{sentence}", Self::GUESS);
    }

    /// Adds a `hint`, which has been proved and so takes the place of any guess.
    pub fn add_hint(&mut self, hint: Hint) {
        self.message.truncate(self.message.find(Self::GUESS).unwrap_or(self.message.len()));
        self.hint = Some(hint);
    }
}

impl Graded {
    /// The cases that were not accepted.
    pub fn failures(&self) -> impl Iterator<Item = &CaseResult> {
        self.cases.iter().filter(|case| case.verdict != Verdict::Accepted)
    }

    /// Takes from an `earlier` result of the same runs whose it is, what was graded, and what was noticed in them.
    pub fn take_identity_of(&mut self, earlier: &Self) {
        self.name.clone_from(&earlier.name);
        let About { id, hash, language, file, notes, .. } = earlier.about.clone();
        self.about = About { id, hash, language, file, notes, ..std::mem::take(&mut self.about) };
    }

    /// The earlier attempts, and then this one.
    pub fn attempts(&self) -> impl Iterator<Item = &Self> {
        self.about.earlier_attempts.iter().chain([self])
    }

    /// The earlier attempt whose mark counts, if it is not the latest that does.
    pub fn counted_earlier_attempt(&self) -> Option<&Self> {
        self.about.earlier_attempts.get(self.about.breakdown.as_ref()?.counted_attempt?.checked_sub(1)?)
    }

    /// Whether it has a mark and every case was accepted.
    pub fn is_perfect(&self) -> bool {
        self.status == Status::Graded && !self.cases.is_empty() && self.failures().next().is_none()
    }

    /// Whether the question with this `id` is among its open ones.
    pub fn raises(&self, id: &str) -> bool {
        self.about.open_questions.iter().any(|question| question.id == id)
    }

    /// The id of its mistake.
    pub fn mistake(&self) -> Option<&str> {
        self.diagnosis.as_ref()?.mistake.as_deref()
    }

    pub fn hint(&self) -> Option<&Hint> {
        self.diagnosis.as_ref()?.hint.as_ref()
    }
}
