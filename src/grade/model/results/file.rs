//! The results file as a whole: how the marks were made, and every submission's result.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use anyhow::{Context, Result, bail};
use serde::{Deserialize, Serialize};

use super::graded::Graded;
use super::policy::MarkingPolicy;
use super::upgrade;
use crate::grade::model::confinement::Protections;
use crate::grade::model::encoding::decode;
use crate::grade::model::settings::Settings;
use crate::grade::model::visible;

/// The version of the format.
pub const VERSION: u64 = 1;
/// The name of the stored file.
pub const FILE: &str = "results.json";
/// How many names an error offers in place of one that is not there.
const MOST_OFFERED_NAMES: usize = 5;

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
    /// The flags that the settings came from, such as `--seed`. An `--out` folder uses them again.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub flags: Option<BTreeSet<String>>,
    /// A hash of the cases, their answers and their weights.
    pub cases_hash: String,
    /// Whether any case is secret.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub has_secret_cases: bool,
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
    /// In a lab, what each exercise was graded with.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub exercises: Vec<ExerciseSettings>,
}

/// The settings of one exercise of a lab. Its `points` are its share of the lab's.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct ExerciseSettings {
    pub name: String,
    pub settings: Settings,
    pub has_secret_cases: bool,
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

/// The one field that every version of the format has.
#[derive(Deserialize)]
struct Versioned {
    version: u64,
}

impl Run {
    /// The settings of the whole, and those of each exercise of a lab.
    pub fn all_settings_mut(&mut self) -> impl Iterator<Item = &mut Settings> {
        self.exercises.iter_mut().map(|exercise| &mut exercise.settings).chain([&mut self.settings])
    }

    /// Whether marks from the two runs can be set side by side.
    pub fn is_like(&self, other: &Self) -> bool {
        self.tool == other.tool && self.asks_the_same_as(other)
    }

    /// Whether the two runs had the same cases, and the same settings that bear on a mark.
    pub fn asks_the_same_as(&self, other: &Self) -> bool {
        self.settings.marks_like(&other.settings) && self.cases_hash == other.cases_hash
    }
}

impl Results {
    /// Reads a stored file, or the one in a folder.
    pub fn read(path: &Path) -> Result<Self> {
        let path = if path.is_dir() { path.join(FILE) } else { path.to_owned() };
        let bytes = std::fs::read(&path).with_context(|| format!("cannot read {}", path.display()))?;
        let text = decode(&bytes);
        let not_results = format!("{} is not a results file", path.display());
        let Versioned { version } = serde_json::from_str(&text).context(not_results.clone())?;
        if version != VERSION {
            bail!(
                "{} is version {version} of the results format, and this release reads version {VERSION}; install a \
                 newer answerkey",
                path.display()
            );
        }
        let mut results: Self = serde_json::from_str(&text).context(not_results)?;
        results.submissions.iter_mut().for_each(upgrade::add_hidden_reason);
        results.run.has_secret_cases |= results.submissions.iter().any(Graded::has_secret_cases);
        Ok(results)
    }

    /// Every attempt of every student.
    pub fn all_attempts(&self) -> impl Iterator<Item = &Graded> {
        self.submissions.iter().flat_map(Graded::attempts)
    }

    fn names(&self) -> impl Iterator<Item = &str> {
        self.submissions.iter().map(|graded| graded.name.as_str())
    }

    /// The place of the student with this `name` or id, or an error that offers the nearest names.
    pub fn position(&self, name: &str) -> Result<usize> {
        let visible_name = visible::line(name, 300);
        if let Some(index) = self.names().position(|stored| stored == name || stored == visible_name) {
            return Ok(index);
        }
        if let Some(index) = self.submissions.iter().position(|graded| graded.about.id.as_deref() == Some(name)) {
            return Ok(index);
        }
        let lowercase = name.to_lowercase();
        let alike: Vec<&str> =
            self.names().filter(|stored| stored.to_lowercase().contains(&lowercase)).take(MOST_OFFERED_NAMES).collect();
        if !alike.is_empty() {
            bail!("no submission is called {name:?}; did you mean: {}", alike.join(", "));
        }
        let first: Vec<&str> = self.names().take(MOST_OFFERED_NAMES).collect();
        bail!("no submission is called {name:?}; the names start: {}", first.join(", "))
    }
}
