//! Results, version 1: what `--format json` prints and `--out` stores. Every report is made from these alone.
//!
//! Fields may be added, each with a default, and none is ever renamed or removed.

// Their types are `pub` only because the fields that hold them must be. No outside program can name them.
#[allow(missing_docs)]
mod breakdown;
#[allow(missing_docs)]
mod decisions;
mod evidence;
#[allow(missing_docs)]
mod late;
mod merge;
#[allow(missing_docs)]
mod policy;
mod questions;
mod upgrade;

use std::collections::BTreeMap;
use std::path::Path;

use anyhow::{Context, Result, bail};
use serde::{Deserialize, Serialize};

pub use self::breakdown::{AppliedDecision, Awaited, GraderResult, MarkBreakdown, Points};
pub use self::decisions::{Choice, Decision, Lesson};
pub use self::evidence::Evidence;
pub use self::late::{Arrival, LatePenalty, LatePolicy, Lateness, MAX_LATE_DAYS, MINUTES_A_DAY};
pub use self::merge::{MAX_SHARDS, Merged, NamedResults, merge};
pub use self::policy::{MarkingPolicy, RubricItem};
pub use self::questions::{OpenQuestion, TeacherAnswers};
use super::confinement::Protections;
use super::settings::Settings;

/// The version of the format.
pub const VERSION: u64 = 1;
/// The name of the stored file.
pub const FILE: &str = "results.json";

/// Stands for the reason when a run asks for a library: a program could spell a hidden input with the name.
pub const LACKS_A_LIBRARY: &str = "it needs a library that is not installed here";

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
    /// The rules judge could not find the answer.
    Unreadable,
    /// It was not run, and earns nothing.
    Skipped,
    /// The fault is the grader's.
    GraderError,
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

/// One run of `grade`, or several shards merged.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Results {
    /// [`VERSION`].
    pub version: u64,
    /// The assignment's name.
    pub assignment: String,
    /// How the marks were made.
    #[serde(flatten)]
    pub run: Run,
    /// The submissions, sorted by name.
    pub submissions: Vec<Graded>,
}

/// All that a regrade needs, besides the submissions.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Run {
    /// The version of answerkey.
    pub tool: String,
    /// The settings.
    pub settings: Settings,
    /// A hash of the cases, their answers and their weights.
    pub cases_hash: String,
    /// The protections that were in force.
    pub confinement: Protections,
    /// The ones that were not.
    pub unconfined: Protections,
    /// The version of each toolchain that was used.
    pub toolchains: BTreeMap<String, String>,
    /// Whether this is a class, and not one submission.
    pub class: bool,
    /// Which part of the class this is.
    pub shard: Option<Shard>,
    /// What a reader must know before trusting the whole.
    pub warnings: Vec<String>,
    /// The assignment's rubric and late penalty.
    #[serde(rename = "terms", skip_serializing_if = "MarkingPolicy::is_empty")]
    pub policy: MarkingPolicy,
}

/// One part of a class.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Shard {
    /// Its number, from 1.
    pub index: u64,
    /// The number of parts.
    pub count: u64,
    /// A hash of the names in the whole class.
    pub class_hash: String,
}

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
    /// What stands for the reason under `--hide`, where the reason could tell what a generated case holds.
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
    /// Whether `--hide` hides it.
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
    /// Whether the input comes from a generated case.
    pub generated: bool,
}

/// `score` to two places. Only a full mark is shown as full, and only nothing as 0.
pub fn rounded(score: f64, max_score: f64) -> f64 {
    let near = (score * 100.0).round() / 100.0;
    match (max_score - score < 1e-9 * max_score, score < 1e-12) {
        (true, _) => max_score,
        (_, true) => 0.0,
        _ => near.min(((max_score - 0.01) * 100.0).round() / 100.0).max(0.01_f64.min(max_score / 2.0)),
    }
}

/// `value` to two places.
pub fn hundredths(value: f64) -> f64 {
    (value * 100.0).round() / 100.0 + 0.0
}

impl Run {
    /// Whether marks from the two runs can be set side by side.
    pub fn is_like(&self, other: &Self) -> bool {
        (&self.tool, &self.settings, &self.cases_hash) == (&other.tool, &other.settings, &other.cases_hash)
    }
}

impl Graded {
    /// The cases that were not accepted.
    pub fn failures(&self) -> impl Iterator<Item = &CaseResult> {
        self.cases.iter().filter(|case| case.verdict != Verdict::Accepted)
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

    /// Takes out all that would tell a student what a generated case holds.
    pub fn hide_generated(&mut self) {
        const HIDDEN: &str = "this case is hidden";
        // A program chooses the words of its question, and could spell a hidden input with them.
        self.about
            .question
            .take_if(|_| self.cases.iter().any(|case| case.generated && case.verdict == Verdict::Unreadable));
        let is_hidden = |name: &str| self.cases.iter().any(|case| case.generated && case.name == name);
        self.about.open_questions.retain(|question| !is_hidden(&question.case));
        self.about.reason = self.about.hidden_reason.take().or(self.about.reason.take());
        for case in self.cases.iter_mut().filter(|case| case.generated && case.verdict != Verdict::Accepted) {
            (case.message, case.evidence) = (HIDDEN.to_owned(), None);
        }
        if let Some(diagnosis) = self.diagnosis.as_mut().filter(|diagnosis| diagnosis.generated) {
            let message = "It fails on a hidden case. Try more inputs of your own, larger ones too.".to_owned();
            *diagnosis =
                Diagnosis { message, mistake: diagnosis.mistake.take(), generated: true, ..Diagnosis::default() };
        }
    }
}

impl Results {
    /// Reads a stored file, or the one in a folder.
    pub fn read(path: &Path) -> Result<Self> {
        #[derive(Deserialize)]
        struct Head {
            version: u64,
        }
        let path = if path.is_dir() { path.join(FILE) } else { path.to_owned() };
        let text = crate::grade::model::decode(
            &std::fs::read(&path).with_context(|| format!("cannot read {}", path.display()))?,
        );
        let not_results = || format!("{} is not a results file", path.display());
        let version = serde_json::from_str::<Head>(&text).with_context(not_results)?.version;
        if version != VERSION {
            bail!(
                "{} is version {version} of the results format, and this release reads version {VERSION}; install a newer answerkey",
                path.display()
            );
        }
        let mut results: Self = serde_json::from_str(&text).with_context(not_results)?;
        results.submissions.iter_mut().for_each(upgrade::add_hidden_reason);
        Ok(results)
    }

    /// The place of the student called `name`, or an error that offers the nearest names.
    pub fn position(&self, name: &str) -> Result<usize> {
        let shown = crate::grade::model::visible::line(name, 300);
        let names = || self.submissions.iter().map(|graded| graded.name.as_str());
        if let Some(at) = names().position(|own| own == name || own == shown) {
            return Ok(at);
        }
        let alike: Vec<&str> =
            names().filter(|own| own.to_lowercase().contains(&name.to_lowercase())).take(5).collect();
        let (lead, shown) =
            if alike.is_empty() { ("the names start", names().take(5).collect()) } else { ("did you mean", alike) };
        bail!("no submission is called {name:?}; {lead}: {}", shown.join(", "))
    }

    /// Takes out the seed, and all that would tell a student what a generated case holds.
    pub fn hide_generated(&mut self) {
        (self.run.settings.seed, self.run.settings.hide) = (0, true);
        self.submissions.iter_mut().for_each(Graded::hide_generated);
    }
}
