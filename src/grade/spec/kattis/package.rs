//! What a package's `problem.yaml` says, and its output validator.

use std::path::{Path, PathBuf};

use anyhow::{Result, anyhow, bail};
use yaml_rust2::Yaml;

use super::groups::{Groups, HARMLESS_KEYS, Scoring};
use super::yaml_file::{YamlFile, number, words};
use crate::grade::judge::exact::kattis::Validator;
use crate::grade::spec::case_files::read_text;

pub const FILE: &str = "problem.yaml";
/// The keys that change no verdict.
const DESCRIPTIVE_KEYS: &str = "problem_format_version name uuid version author credits source source_url license \
    rights_owner embargo_until keywords allow_file_writing";
/// The limits that are allowed, and not applied.
const OTHER_LIMITS: &str = "code compilation_time compilation_memory validation_time validation_memory \
    validation_output time_multiplier time_safety_margin time_multipliers time_resolution validation_passes";
const UNSUPPORTED_FOLDERS: [&str; 3] = ["include", "graders", "static_validator"];
const DEFAULT_MEBIBYTES: f64 = 1024.0;
const DEFAULT_OUTPUT_MEBIBYTES: f64 = 8.0;

#[derive(Debug)]
pub struct Package {
    pub validator: Option<PathBuf>,
    pub is_interactive: bool,
    /// The most that a run may print.
    pub output_bytes: usize,
    is_scored: bool,
    /// Whether a group stops at its first rejected part unless it says otherwise, as in the legacy format.
    stops_by_default: bool,
    /// The validator's flags for every case.
    flags: Vec<String>,
    groups: Groups,
}

/// The CPU seconds that the package in `folder` states, and its MiB of memory.
pub fn limits(folder: &Path) -> Result<(Option<f64>, u64)> {
    let limits = &YamlFile::read(folder.join(FILE))?.root["limits"];
    let seconds =
        number(&limits["time_limit"]).or_else(|| read_text(&folder.join(".timelimit")).ok()?.trim().parse().ok());
    Ok((seconds, number(&limits["memory"]).unwrap_or(DEFAULT_MEBIBYTES) as u64))
}

/// What is directly in `folder`, which need not exist, but for hidden files.
fn visible_entries(folder: &Path) -> Vec<PathBuf> {
    let entries = std::fs::read_dir(folder).into_iter().flatten().flatten();
    entries.filter(|entry| !entry.file_name().to_string_lossy().starts_with('.')).map(|entry| entry.path()).collect()
}

/// The package's one output validator. The legacy format has a folder of them, and the newer one a single folder.
fn find_validator(folder: &Path) -> Result<Option<PathBuf>> {
    let mut validators = visible_entries(&folder.join("output_validators"));
    if !visible_entries(&folder.join("output_validator")).is_empty() {
        validators.push(folder.join("output_validator"));
    }
    if validators.len() > 1 {
        bail!("{} has several output validators, and one is supported", folder.display());
    }
    Ok(validators.pop())
}

fn check_problem(problem: &YamlFile, folder: &Path) -> Result<()> {
    let root = &problem.root;
    problem
        .allow_keys(root, &[DESCRIPTIVE_KEYS, "type limits validation validator_flags grading scoring languages"])?;
    problem.allow_keys(&root["limits"], &[OTHER_LIMITS, "memory output time_limit"])?;
    for key in ["grading", "scoring"] {
        problem.allow_keys(&root[key], &["objective on_reject show_test_data_groups"])?;
        problem.allow_words(&root[key], "objective", "max")?;
    }
    problem.allow_words(root, "type", "pass-fail scoring interactive")?;
    problem.allow_words(root, "validation", "default custom interactive")?;
    problem.allow_words(root, "languages", "all")?;
    match UNSUPPORTED_FOLDERS.into_iter().find(|name| folder.join(name).is_dir()) {
        Some(name) => problem.refuse(format!("the folder {name}")),
        None => Ok(()),
    }
}

/// A validator's flags, which stand alone or in a map beside its `name`.
fn flags_in(value: &Yaml) -> Vec<String> {
    words(if value.is_hash() { &value["flags"] } else { value })
}

/// Whether the problem's type or its way of validation holds `word`.
fn is_of_kind(problem: &YamlFile, word: &str) -> bool {
    ["type", "validation"].into_iter().flat_map(|key| words(&problem.root[key])).any(|kind| kind == word)
}

impl Package {
    /// Reads the package in `folder`, which has these `cases`.
    pub fn read(folder: &Path, cases: &[&str]) -> Result<Self> {
        let problem = YamlFile::read(folder.join(FILE))?;
        check_problem(&problem, folder)?;
        let version = words(&problem.root["problem_format_version"]);
        let is_legacy = version.first().is_none_or(|version| version.starts_with("legacy"));
        let is_custom = is_of_kind(&problem, "custom");
        let is_interactive = is_of_kind(&problem, "interactive");
        let mut validator = find_validator(folder)?;
        // A legacy package uses its validator only if it says so.
        if is_legacy && !is_custom {
            validator = None;
        }
        if validator.is_none() && (is_custom || is_interactive) {
            bail!("{}: it asks for an output validator, and the package has none", problem.path.display());
        }
        let package = Self {
            validator,
            is_interactive,
            output_bytes: (number(&problem.root["limits"]["output"])
                .unwrap_or(DEFAULT_OUTPUT_MEBIBYTES)
                .clamp(1.0, 1024.0) as usize)
                << 20,
            stops_by_default: is_legacy && words(&problem.root["grading"]["on_reject"]) != ["grade"],
            is_scored: is_of_kind(&problem, "scoring"),
            flags: flags_in(&problem.root["validator_flags"]),
            groups: Groups::read(folder, cases)?,
        };
        for name in cases {
            let path = folder.join(format!("{name}.yaml"));
            if path.is_file() {
                let file = YamlFile::read(path)?;
                file.allow_keys(&file.root, &[HARMLESS_KEYS])?;
            }
            if package.validator.is_none() {
                Validator::new(&package.validator_flags(name))
                    .map_err(|cause| anyhow!("{}: {name}: {cause}", problem.path.display()))?;
            }
        }
        Ok(package)
    }

    /// All its settings that could change a mark, for the hash of the cases.
    pub fn hashed(&self) -> String {
        format!(
            "{} {} {} {:?} {}",
            self.is_scored,
            self.stops_by_default,
            self.output_bytes,
            self.flags,
            self.groups.describe()
        )
    }

    pub fn validator_flags(&self, case: &str) -> Vec<String> {
        let mut flags = self.flags.clone();
        for key in ["output_validator_flags", "output_validator_args"] {
            flags.extend(self.groups.inherited(case, key).map(flags_in).unwrap_or_default());
        }
        flags
    }

    /// The weights and the groups of a problem that is scored. In any other, each case counts by itself.
    pub fn scoring(&self, names: &[&str]) -> Option<Scoring> {
        let scoring = self.groups.scoring(names, self.stops_by_default);
        (self.is_scored && scoring.weights.iter().sum::<f64>() > 0.0).then_some(scoring)
    }
}
