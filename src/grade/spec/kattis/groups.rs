//! A package's groups of test data: their settings, and what each case is worth.

use std::collections::BTreeMap;
use std::path::Path;

use anyhow::Result;
use yaml_rust2::Yaml;

use super::yaml_file::{YamlFile, number, words};
use crate::grade::judge::exact::{Group, Part, Rejection};

const LEGACY_FILE: &str = "testdata.yaml";
const FILE: &str = "test_group.yaml";
/// The keys of a group or a case that change no verdict.
pub const HARMLESS_KEYS: &str = "range input_validator_flags input_validator_args input_visualizer_args \
    output_visualizer_args full_feedback hint description";
const SCORING_KEYS: &str = "on_reject grading grader_flags accept_score reject_score output_validator_flags \
    output_validator_args scoring max_score score_aggregation";
const GRADER_FLAGS: &str =
    "sum avg min worst_error no_errors always_accept first_error ignore_sample accept_if_any_accepted";
const AGGREGATIONS: &str = "sum min pass-fail";

/// The settings of each group that has any, by the group's folder.
#[derive(Debug, Default)]
pub struct Groups(BTreeMap<String, YamlFile>);

/// What the cases of a scored problem are worth.
pub struct Scoring {
    pub weights: Vec<f64>,
    /// The cases that stand or fall together.
    pub groups: Vec<Group>,
}

fn check_group(file: &YamlFile) -> Result<()> {
    let root = &file.root;
    file.allow_keys(root, &[HARMLESS_KEYS, SCORING_KEYS])?;
    file.allow_keys(&root["scoring"], &["score aggregation"])?;
    file.allow_words(root, "grading", "default")?;
    file.allow_words(root, "on_reject", "break continue")?;
    file.allow_words(root, "reject_score", "0 0.0")?;
    file.allow_words(root, "grader_flags", GRADER_FLAGS)?;
    file.allow_words(&root["scoring"], "aggregation", AGGREGATIONS)?;
    file.allow_words(root, "score_aggregation", AGGREGATIONS)
}

/// The folders that hold `path`, the innermost first.
fn folders_above(path: &str) -> impl Iterator<Item = &str> {
    path.rmatch_indices('/').map(|(at, _)| &path[..at])
}

/// The group directly inside `group` that holds the case `name`, or the case itself if no such group does.
fn child_holding<'n>(group: &str, name: &'n str) -> &'n str {
    let start = group.len() + 1;
    name[start..].find('/').map_or(name, |length| &name[..start + length])
}

impl Groups {
    /// Reads the settings of the groups that hold `cases`, in the package in `folder`.
    pub fn read(folder: &Path, cases: &[&str]) -> Result<Self> {
        let mut groups = BTreeMap::new();
        for group in cases.iter().flat_map(|name| folders_above(name)) {
            let paths = [LEGACY_FILE, FILE].map(|name| folder.join(group).join(name));
            if !groups.contains_key(group)
                && let Some(path) = paths.into_iter().find(|path| path.is_file())
            {
                let file = YamlFile::read(path)?;
                check_group(&file)?;
                groups.insert(group.to_owned(), file);
            }
        }
        Ok(Self(groups))
    }

    /// All the settings as one text, which goes into the hash of the cases.
    pub fn describe(&self) -> String {
        format!("{:?}", self.0.iter().map(|(group, file)| (group, &file.root)).collect::<Vec<_>>())
    }

    /// The value of `key` in the group at `path`, or else in the nearest group above it that has one.
    pub fn inherited(&self, path: &str, key: &str) -> Option<&Yaml> {
        let files = std::iter::once(path).chain(folders_above(path)).filter_map(|group| self.0.get(group));
        files.map(|file| &file.root[key]).find(|value| !value.is_badvalue())
    }

    fn settings_of(&self, group: &str) -> &Yaml {
        self.0.get(group).map_or(&Yaml::BadValue, |file| &file.root)
    }

    /// The score that the group states for itself.
    fn stated_score(&self, group: &str) -> Option<f64> {
        let settings = self.settings_of(group);
        number(&settings["max_score"]).or(number(&settings["scoring"]["score"]))
    }

    /// The words that say how the scores inside `group` are put together.
    fn aggregation(&self, group: &str) -> Vec<String> {
        let settings = self.settings_of(group);
        let mut all = self.inherited(group, "grader_flags").map(words).unwrap_or_default();
        all.extend(words(&settings["score_aggregation"]));
        all.extend(words(&settings["scoring"]["aggregation"]));
        // In the newer format, a group within `secret` is all or nothing unless it says otherwise.
        if all.is_empty() && self.stated_score(group).is_some() && group != "data/secret" {
            all.push("min".to_owned());
        }
        all
    }

    /// Whether the parts of `group` after its first rejected one earn nothing.
    fn stops_at_a_failure(&self, group: &str, by_default: bool) -> bool {
        self.inherited(group, "on_reject").map_or(by_default, |value| words(value) == ["break"])
    }

    /// When the group `child` of `parent` counts as rejected.
    fn rejection_of(&self, child: &str, parent: &str) -> Rejection {
        let has_flag = |group: &str, flag: &str| self.aggregation(group).iter().any(|word| word == flag);
        if has_flag(child, "always_accept")
            || has_flag(child, "no_errors")
            || child == "data/sample" && has_flag(parent, "ignore_sample")
        {
            Rejection::Never
        } else if has_flag(child, "accept_if_any_accepted") {
            Rejection::IfAllFail
        } else {
            Rejection::IfAnyFails
        }
    }

    /// Weighs the cases called `names`, which are sorted. `stops_by_default` holds where no group has `on_reject`.
    pub fn scoring(&self, names: &[&str], stops_by_default: bool) -> Scoring {
        let mut scoring = Scoring { weights: vec![0.0; names.len()], groups: Vec::new() };
        self.weigh("data", names, stops_by_default, &mut scoring);
        scoring
    }

    /// Weighs the cases of `group`: first each group or case inside it, and then all of them as it asks.
    fn weigh(&self, group: &str, names: &[&str], stops_by_default: bool, scoring: &mut Scoring) {
        let prefix = format!("{group}/");
        let members: Vec<usize> = (0..names.len()).filter(|&at| names[at].starts_with(&prefix)).collect();
        let mut child_scores = Vec::new();
        let mut parts = Vec::new();
        for cases in members.chunk_by(|&a, &b| child_holding(group, names[a]) == child_holding(group, names[b])) {
            let first = cases[0];
            let child = child_holding(group, names[first]);
            if child != names[first] {
                self.weigh(child, names, stops_by_default, scoring);
            } else if !group.starts_with("data/sample") {
                scoring.weights[first] = self.inherited(group, "accept_score").and_then(number).unwrap_or(1.0);
            }
            let rejection = if child == names[first] { Rejection::IfAnyFails } else { self.rejection_of(child, group) };
            parts.push(Part { cases: cases.to_vec(), rejection });
            child_scores.push(cases.iter().map(|&at| scoring.weights[at]).sum::<f64>());
        }
        let aggregation = self.aggregation(group);
        let is_all_or_nothing = aggregation.iter().any(|word| word == "min" || word == "pass-fail");
        let sum: f64 = child_scores.iter().sum();
        let worth = match self.stated_score(group) {
            Some(stated) => stated,
            None if is_all_or_nothing => child_scores.iter().copied().fold(sum, f64::min),
            None if aggregation.iter().any(|word| word == "avg") => sum / child_scores.len() as f64,
            None => sum,
        };
        for &at in &members {
            scoring.weights[at] = if is_all_or_nothing {
                worth / members.len() as f64
            } else {
                scoring.weights[at] * worth / sum.max(f64::MIN_POSITIVE)
            };
        }
        if is_all_or_nothing {
            scoring.groups.push(Group::AllOrNothing(members));
        } else if self.stops_at_a_failure(group, stops_by_default) && worth > 0.0 {
            scoring.groups.push(Group::UntilRejected(parts));
        }
    }
}
