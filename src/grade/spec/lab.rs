//! Reads a lab: a folder whose subfolders are assignments.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};
use toml::Spanned;

use super::case_files::CaseListing;
use super::config::{self, Config, FILE, Table};
use super::exercise::Exercise;
use super::{kattis, saved_answers};
use crate::grade::build::language;
use crate::grade::model::name_forms::key;
use crate::grade::regex;

/// The keys that a lab's own file may have.
const LAB_KEYS: [&str; 9] = ["version", "name", "points", "hide", "hints", "attempts", "weights", "rubric", "late"];
/// Any of these keys makes a folder one exercise, whatever its subfolders hold.
const EXERCISE_KEYS: [&str; 9] =
    ["base", "reference", "generator", "checker", "player", "interactor", "suite", "run", "case_folder"];
/// Subfolders that are never exercises.
const OTHER_FOLDERS: [&str; 4] = ["submissions", "support", "node_modules", "__MACOSX"];
/// The names of a solution that say nothing of its task.
const PLAIN_SOLUTION_NAMES: [&str; 6] = ["solution", "sol", "main", "reference", "answer", "program"];

fn is_plainly_an_assignment(folder: &Path) -> bool {
    folder.join(FILE).is_file() || folder.join(kattis::FILE).is_file() || folder.join("cases").is_dir()
}

fn holds_cases(folder: &Path) -> bool {
    let mut listing = CaseListing::default();
    listing.add_folder(folder, "").is_err() || !listing.cases.is_empty() || !listing.calls.is_empty()
}

/// A name with its numbers padded, so that `ex2` sorts before `ex10`.
fn sorting_key(path: &Path) -> String {
    let name = path.file_name().unwrap_or_default().to_string_lossy().to_lowercase();
    regex("[0-9]+").replace_all(&name, |number: &regex::Captures<'_>| format!("{:0>20}", &number[0])).into_owned()
}

/// The folders of the exercises, in order. There are none unless `folder` is laid out as a lab.
fn exercise_folders(folder: &Path) -> Result<Vec<PathBuf>> {
    let mut folders = Vec::new();
    let mut has_cases_of_its_own = folder.join("cases").is_dir() || folder.join(kattis::FILE).is_file();
    for entry in std::fs::read_dir(folder).with_context(|| format!("cannot read {}", folder.display()))? {
        let path = entry?.path();
        let name = path.file_name().unwrap_or_default().to_string_lossy().into_owned();
        if !path.is_dir() {
            has_cases_of_its_own |= [".in", ".args", ".calls"].iter().any(|ending| name.ends_with(ending));
        } else if !name.starts_with('.') && !OTHER_FOLDERS.contains(&name.as_str()) {
            folders.push(path);
        }
    }
    // Subfolders that hold only cases are the groups of one exercise.
    if has_cases_of_its_own || !folders.iter().any(|folder| is_plainly_an_assignment(folder)) {
        return Ok(Vec::new());
    }
    folders.retain(|folder| is_plainly_an_assignment(folder) || holds_cases(folder));
    folders.sort_by_cached_key(|folder| sorting_key(folder));
    Ok(folders)
}

/// The lab's own settings and its exercises, if `folder` is a lab.
pub(super) fn read(folder: &Path) -> Result<Option<(Config, Vec<Exercise>)>> {
    let folders = exercise_folders(folder)?;
    if folders.is_empty() {
        return Ok(None);
    }
    let config = Config::read(folder)?;
    let keys: Table<toml::Value> = config.parse()?;
    if keys.keys().any(|key| EXERCISE_KEYS.contains(&key.get_ref().as_str())) {
        return Ok(None);
    }
    if let Some(key) = keys.keys().find(|key| !LAB_KEYS.contains(&key.get_ref().as_str())) {
        let cause = format!("{} belongs in the {FILE} of each exercise, and not in the lab's", key.get_ref());
        return Err(config.error(key.span(), cause));
    }
    let lab_answers = saved_answers::read(folder)?;
    let mut exercises = Vec::new();
    for folder in folders {
        if !exercise_folders(&folder)?.is_empty() {
            bail!("{} is a lab inside a lab; move it elsewhere", folder.display());
        }
        let mut exercise = Exercise::in_folder(&folder)?;
        check_leaves_marking_to_the_lab(&exercise.config)?;
        exercise.config.add_saved_answers(lab_answers.clone());
        exercises.push(exercise);
    }
    check_names(&exercises)?;
    check_weights(&config, &exercises)?;
    Ok(Some((config, exercises)))
}

fn check_leaves_marking_to_the_lab(config: &Config) -> Result<()> {
    let rubric = config.rubric.keys().next().map(Spanned::span);
    let late = config.late.as_ref().map(Spanned::span);
    match rubric.or(late).or(config.attempts.as_ref().map(Spanned::span)) {
        Some(span) => {
            let cause = format!(
                "a lab has one [rubric], [late] and attempts for all its exercises; move this to the lab's own {FILE}"
            );
            Err(config.error(span, cause))
        }
        None => Ok(()),
    }
}

fn check_names(exercises: &[Exercise]) -> Result<()> {
    let mut names = BTreeSet::new();
    for exercise in exercises {
        if !names.insert(&exercise.name) {
            bail!("two exercises of the lab are called {}; give one another name in its {FILE}", exercise.name);
        }
    }
    Ok(())
}

fn check_weights(config: &Config, exercises: &[Exercise]) -> Result<()> {
    let names: Vec<&str> = exercises.iter().map(|exercise| exercise.name.as_str()).collect();
    for pattern in config.weights.keys() {
        if !names.iter().any(|name| config::matches(pattern.get_ref(), name)) {
            let cause =
                format!("no exercise is called {:?}; the exercises are {}", pattern.get_ref(), names.join(", "));
            return Err(config.error(pattern.span(), cause));
        }
    }
    config.check_weights(&names)
}

impl Exercise {
    /// The name of its folder.
    pub fn folder_name(&self) -> String {
        let name = self.folder.as_deref().and_then(Path::file_name);
        name.map_or_else(|| self.name.clone(), |name| name.to_string_lossy().into_owned())
    }

    /// Where its cases go in `folder`, if that is laid out as its own folder is.
    pub fn cases_folder_in(&self, folder: &Path) -> PathBuf {
        let has_cases_folder = self.folder.as_ref().is_some_and(|own| own.join("cases").is_dir());
        if has_cases_folder { folder.join("cases") } else { folder.to_owned() }
    }

    /// The name of the solution's file without its ending, if students are likely to give theirs that name too.
    pub(super) fn solution_name(&self) -> Option<String> {
        let path = self.config.reference.as_ref()?.get_ref().to_string_lossy().replace('\\', "/");
        let name = language::stem(&path);
        (!PLAIN_SOLUTION_NAMES.contains(&key(name).as_str())).then(|| name.to_owned())
    }

    /// The names that show a student's file or folder to be for this exercise, and not for another of its lab.
    pub fn names_in_a_lab(&self) -> Vec<String> {
        let mut names: Vec<String> = self.stems().into_iter().map(str::to_owned).collect();
        names.extend(self.config.file_names.iter().map(|name| language::stem(name).to_owned()));
        names.extend(self.solution_name());
        names.push(self.folder_name());
        if self.config.student_tests {
            names = names
                .iter()
                .flat_map(|name| [format!("test_{name}"), format!("{name}_test")])
                .chain([self.folder_name()])
                .collect();
        }
        // A teacher numbers the folders to put them in order, as in `2-bank`.
        names.push(self.folder_name().trim_start_matches(|c: char| !c.is_alphabetic()).to_owned());
        names
    }
}
