//! A problem package in the Kattis format, legacy or 2023-07. What would change a verdict and is not understood is
//! an error.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use anyhow::{Result, anyhow, bail};
use yaml_rust2::{Yaml, YamlLoader};

use super::folder::read_text;
use crate::grade::check::exact::Group;
use crate::grade::judge::exact::kattis::Validator;

pub const FILE: &str = "problem.yaml";
const GROUP_FILES: [&str; 2] = ["testdata.yaml", "test_group.yaml"];
/// The keys that change no verdict.
const ABOUT: &str = "problem_format_version name uuid version author credits source source_url license rights_owner \
    embargo_until keywords allow_file_writing";
const OTHER_LIMITS: &str = "output code compilation_time compilation_memory validation_time validation_memory \
    validation_output time_multiplier time_safety_margin time_multipliers time_resolution validation_passes";
const OF_A_GROUP: &str = "range input_validator_flags input_validator_args input_visualizer_args output_visualizer_args \
    full_feedback hint description";

#[derive(Debug, Default)]
pub struct Package {
    folder: PathBuf,
    pub validator: Option<PathBuf>,
    pub is_interactive: bool,
    is_scored: bool,
    flags: Vec<String>,
    /// The groups' settings, by their folders.
    groups: BTreeMap<String, Settings>,
}

/// One YAML file.
#[derive(Debug)]
struct Settings {
    path: PathBuf,
    top: Yaml,
}

fn words(value: &Yaml) -> Vec<String> {
    match value {
        Yaml::Array(items) => items.iter().flat_map(words).collect(),
        Yaml::String(text) | Yaml::Real(text) => text.split_whitespace().map(str::to_owned).collect(),
        Yaml::Integer(number) => vec![number.to_string()],
        _ => Vec::new(),
    }
}

fn number(value: &Yaml) -> Option<f64> {
    words(value).first()?.parse().ok()
}

impl Settings {
    fn read(path: PathBuf) -> Result<Self> {
        let documents =
            YamlLoader::load_from_str(&read_text(&path)?).map_err(|error| anyhow!("{}: {error}", path.display()))?;
        Ok(Self { top: documents.into_iter().next().unwrap_or(Yaml::Null), path })
    }

    fn refuse<T>(&self, what: impl std::fmt::Display) -> Result<T> {
        bail!("{}: {what} would change the verdicts, and is not supported", self.path.display())
    }

    fn allow_only(&self, table: &Yaml, known: &[&str]) -> Result<()> {
        let is_known = |key: &str| known.iter().flat_map(|list| list.split_whitespace()).any(|own| own == key);
        let mut keys = table.as_hash().into_iter().flat_map(|table| table.keys()).map(|key| words(key).join(" "));
        keys.find(|key| !is_known(key)).map_or(Ok(()), |key| self.refuse(format!("the key {key}")))
    }

    fn allow_words(&self, key: &str, value: &Yaml, known: &str) -> Result<()> {
        let unknown = words(value).into_iter().find(|word| !known.split(' ').any(|own| own == word));
        unknown.map_or(Ok(()), |word| self.refuse(format!("{key}: {word}")))
    }

    fn check_group(&self) -> Result<()> {
        let own = "on_reject grading grader_flags accept_score reject_score output_validator_flags output_validator_args \
            scoring max_score score_aggregation";
        self.allow_only(&self.top, &[OF_A_GROUP, own])?;
        self.allow_only(&self.top["scoring"], &["score aggregation"])?;
        let flags = "sum avg min worst_error no_errors first_error ignore_sample accept_if_any_accepted";
        let values = [
            ("grading", "default"),
            ("on_reject", "break continue"),
            ("reject_score", "0 0.0"),
            ("grader_flags", flags),
        ];
        values.into_iter().try_for_each(|(key, known)| self.allow_words(key, &self.top[key], known))?;
        self.allow_words("aggregation", &self.top["scoring"]["aggregation"], "sum min pass-fail")?;
        self.allow_words("score_aggregation", &self.top["score_aggregation"], "sum min pass-fail")
    }
}

/// The CPU seconds and the MiB that the package in `folder` states.
pub fn limits(folder: &Path) -> Result<(Option<f64>, Option<u64>)> {
    let limits = &Settings::read(folder.join(FILE))?.top["limits"];
    let beside = || read_text(&folder.join(".timelimit")).ok()?.trim().parse().ok();
    const USUAL_MEMORY: f64 = 1024.0;
    Ok((number(&limits["time_limit"]).or_else(beside), Some(number(&limits["memory"]).unwrap_or(USUAL_MEMORY) as u64)))
}

/// The one program in the package's folder of output validators.
fn validator(folder: &Path) -> Result<Option<PathBuf>> {
    let inside = |name: &str| {
        let paths = std::fs::read_dir(folder.join(name)).into_iter().flatten().flatten().map(|entry| entry.path());
        paths
            .filter(|path| !path.file_name().unwrap_or_default().to_string_lossy().starts_with('.'))
            .collect::<Vec<_>>()
    };
    match (&inside("output_validators")[..], inside("output_validator").is_empty()) {
        ([], is_empty) => Ok((!is_empty).then(|| folder.join("output_validator"))),
        ([only], true) => Ok(Some(only.clone())),
        _ => bail!("{} has several output validators, and one is supported", folder.display()),
    }
}

impl Package {
    /// Reads the package in `folder`, which has these `cases`.
    pub fn read<'c>(folder: &Path, cases: impl Iterator<Item = &'c String> + Clone) -> Result<Self> {
        let own = Settings::read(folder.join(FILE))?;
        let top = &own.top;
        own.allow_only(top, &[ABOUT, "type limits validation validator_flags grading scoring languages"])?;
        own.allow_only(&top["limits"], &[OTHER_LIMITS, "memory time_limit"])?;
        for key in ["grading", "scoring"] {
            own.allow_only(&top[key], &["objective show_test_data_groups"])?;
            own.allow_words("objective", &top[key]["objective"], "max")?;
        }
        let values = [
            ("type", "pass-fail scoring interactive"),
            ("validation", "default custom interactive"),
            ("languages", "all"),
        ];
        values.into_iter().try_for_each(|(key, known)| own.allow_words(key, &top[key], known))?;
        if let Some(name) =
            ["include", "graders", "static_validator"].into_iter().find(|name| folder.join(name).is_dir())
        {
            return own.refuse(format!("the folder {name}"));
        }
        let says =
            |word: &str| ["type", "validation"].into_iter().any(|key| words(&top[key]).iter().any(|own| own == word));
        let is_legacy =
            words(&top["problem_format_version"]).first().is_none_or(|version| version.starts_with("legacy"));
        let mut package = Self {
            folder: folder.to_owned(),
            validator: validator(folder)?.filter(|_| says("custom") || !is_legacy),
            is_interactive: says("interactive"),
            is_scored: says("scoring"),
            flags: words(&top["validator_flags"]),
            groups: BTreeMap::new(),
        };
        if package.validator.is_none() && (says("custom") || package.is_interactive) {
            bail!("{}: it asks for an output validator, and the package has none", own.path.display());
        }
        for group in cases.clone().flat_map(|name| name.match_indices('/').map(|(at, _)| &name[..at])) {
            let path = GROUP_FILES.into_iter().map(|name| folder.join(group).join(name)).find(|path| path.is_file());
            if let Some(settings) =
                path.filter(|_| !package.groups.contains_key(group)).map(Settings::read).transpose()?
            {
                settings.check_group()?;
                package.groups.insert(group.to_owned(), settings);
            }
        }
        for name in cases {
            let path = package.folder.join(format!("{name}.yaml"));
            if let Some(settings) = path.is_file().then(|| Settings::read(path)).transpose()? {
                settings.allow_only(&settings.top, &[OF_A_GROUP])?;
            }
            if package.validator.is_none() {
                Validator::new(&package.flags(name))
                    .map_err(|cause| anyhow!("{}: {name}: {cause}", own.path.display()))?;
            }
        }
        Ok(package)
    }

    /// All its settings that could change a mark.
    pub fn hashed(&self) -> String {
        format!("{} {:?}", self.is_scored, self.groups.iter().map(|(group, own)| (group, &own.top)).collect::<Vec<_>>())
    }

    /// The nearest setting above the case or in the group at `path`.
    fn inherited(&self, path: &str, key: &str) -> Option<&Yaml> {
        let groups = [path].into_iter().chain(path.rmatch_indices('/').map(|(at, _)| &path[..at]));
        groups
            .filter_map(|group| self.groups.get(group))
            .map(|settings| &settings.top[key])
            .find(|value| !value.is_badvalue())
    }

    /// What the validator gets for a case.
    pub fn flags(&self, case: &str) -> Vec<String> {
        let own =
            ["output_validator_flags", "output_validator_args"].into_iter().filter_map(|key| self.inherited(case, key));
        self.flags.iter().cloned().chain(own.flat_map(words)).collect()
    }

    /// Weighs the cases of `group` among `names`, and notes which of them stand or fall together.
    fn weigh(&self, group: &str, names: &[&str], weights: &mut [f64], joined: &mut Vec<Group>) {
        let members: Vec<usize> = (0..names.len()).filter(|&at| names[at].starts_with(&format!("{group}/"))).collect();
        let child = |at: &usize| {
            names[*at][group.len() + 1..]
                .split_once('/')
                .map_or(names[*at].to_owned(), |(inner, _)| format!("{group}/{inner}"))
        };
        let children: Vec<&[usize]> = members.chunk_by(|one, other| child(one) == child(other)).collect();
        for own in &children {
            match child(&own[0]) {
                inner if inner != names[own[0]] => self.weigh(&inner, names, weights, joined),
                _ if group.starts_with("data/sample") => weights[own[0]] = 0.0,
                _ => weights[own[0]] = self.inherited(group, "accept_score").and_then(number).unwrap_or(1.0),
            }
        }
        let top = self.groups.get(group).map_or(&Yaml::BadValue, |settings| &settings.top);
        let stated = number(&top["max_score"]).or(number(&top["scoring"]["score"]));
        let mut ways = [
            self.inherited(group, "grader_flags").unwrap_or(&Yaml::Null),
            &top["score_aggregation"],
            &top["scoring"]["aggregation"],
        ]
        .map(words)
        .concat();
        // In the newer format, a group within `secret` is all or nothing unless it says otherwise.
        ways.extend((ways.is_empty() && stated.is_some() && group != "data/secret").then(|| "min".to_owned()));
        let is = |way: &str| ways.iter().any(|own| own == way);
        let totals: Vec<f64> = children.iter().map(|own| own.iter().map(|&at| weights[at]).sum()).collect();
        let (sum, is_joined) = (totals.iter().sum::<f64>(), is("min") || is("pass-fail"));
        let worth = stated.unwrap_or(if is_joined {
            totals.iter().copied().fold(sum, f64::min)
        } else if is("avg") {
            sum / totals.len() as f64
        } else {
            sum
        });
        members.iter().for_each(|&at| {
            weights[at] =
                if is_joined { worth / members.len() as f64 } else { weights[at] * worth / sum.max(f64::MIN_POSITIVE) }
        });
        let breaks = self
            .inherited(group, "on_reject")
            .map_or(stated.is_none() && self.groups.values().all(|own| own.path.ends_with(GROUP_FILES[0])), |value| {
                words(value) == ["break"]
            });
        if is_joined {
            joined.push(Group::AllOrNothing(members));
        } else if breaks && children.len() == members.len() && worth > 0.0 {
            joined.push(Group::UntilFailure(members));
        }
    }

    /// The weights and the groups of a problem that is scored. In any other, each case counts by itself.
    pub fn scoring(&self, names: &[&str]) -> Option<(Vec<f64>, Vec<Group>)> {
        let (mut weights, mut groups) = (vec![0.0; names.len()], Vec::new());
        self.weigh("data", names, &mut weights, &mut groups);
        (self.is_scored && weights.iter().sum::<f64>() > 0.0).then_some((weights, groups))
    }
}
