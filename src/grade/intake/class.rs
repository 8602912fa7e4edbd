//! Splits a folder or a download into submissions. Nobody is dropped or merged in silence.

use std::fs::File;
use std::path::Path;

use anyhow::{Context, Result, anyhow, bail};

use super::archive::{self, CLASS_ROOM, Entry, list_archive, list_folder};
use super::grouping::group_by_student;
use super::lab_names::ExerciseNames;
use super::loading::{self, Wanted};
use super::submission::Submission;
use super::{blackboard, d2l, download_names, teams, unknown_layout};
use crate::grade::build::language;

/// How many folders or archives may be wrapped around a class.
const MOST_WRAPPERS: usize = 4;

/// Every submission in a folder or zip, sorted by name.
#[derive(Debug, Default)]
pub struct Class {
    /// The submissions.
    pub submissions: Vec<Submission>,
    /// Files at the top that are plainly nobody's work.
    pub passed_over: Vec<String>,
}

/// What helps to read a class.
#[derive(Default)]
pub struct ClassOptions<'a> {
    /// A folder whose contents are left out.
    pub skip: Option<&'a Path>,
    /// The assignment's name.
    pub assignment: &'a str,
    /// The assignment's title in Microsoft Teams, if the teacher has named it.
    pub title: Option<&'a str>,
    /// The names of a lab's exercises.
    pub exercises: ExerciseNames,
    /// Whether every name is taken for a student's, however unlike one it is.
    pub keeps_names: bool,
}

impl Class {
    /// Finds the submissions in `path`.
    pub fn find(path: &Path, options: &ClassOptions<'_>) -> Result<Self> {
        let entries = list(path, options.skip)?;
        let file_name = path.file_name().unwrap_or_default().to_string_lossy();
        let class = Self::of_entries(entries, download_names::stem(&file_name), options)
            .with_context(|| format!("cannot grade {}", path.display()))?;
        if class.submissions.is_empty() {
            bail!("{} holds no submissions", path.display());
        }
        Ok(class)
    }

    fn of_entries(mut entries: Vec<Entry>, class_name: &str, options: &ClassOptions<'_>) -> Result<Self> {
        let mut passed_over = Vec::new();
        for _ in 0..MOST_WRAPPERS {
            let housekeeping = entries.extract_if(.., |entry| is_housekeeping(entry));
            passed_over.extend(housekeeping.map(|entry| entry.name().to_owned()));
            if !options.keeps_names
                && let Some(submissions) = teams::submissions(&entries, options.title, options.assignment)?
            {
                return Ok(Self { submissions, passed_over });
            }
            let Some(inner) = unwrapped(&entries, class_name, &options.exercises) else { break };
            entries = inner;
        }
        if options.title.is_some() {
            bail!("--title chooses among the assignments in a folder from Microsoft Teams, and this is not one");
        }
        let submissions = group_by_student(entries)?;
        if !options.keeps_names {
            unknown_layout::check(&submissions, &options.exercises)?;
        }
        Ok(Self { submissions, passed_over })
    }
}

impl Submission {
    /// What one student handed in at `path`. That may also be one attempt out of Blackboard's or D2L's download.
    pub fn of_one_student(path: &Path, skip: Option<&Path>) -> Result<Self> {
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        if !is_an_attempt(&name) {
            return Self::at(path, skip);
        }
        let receipt = blackboard::receipt_name(&name);
        let mut entries = list(&Path::new(".").join(path).with_file_name(""), skip)?;
        entries.retain(|entry| entry.path[0] == name || Some(&entry.path[0]) == receipt.as_ref());
        group_by_student(entries)?.pop().with_context(|| format!("cannot read {}", path.display()))
    }
}

fn list(path: &Path, skip: Option<&Path>) -> Result<Vec<Entry>> {
    let shown = path.display();
    if path.is_dir() {
        return list_folder(path, skip).with_context(|| format!("cannot read {shown}"));
    }
    let file = File::open(path).with_context(|| format!("cannot read {shown}"))?;
    let mut room = CLASS_ROOM;
    list_archive(file, &mut room)
        .map_err(|cause| anyhow!("{shown} {cause}; a class is a folder or a zip, and `grade run` grades one file"))
}

/// Whether `entry` is a file of the teacher's or of the course site's that lies beside the submissions.
fn is_housekeeping(entry: &Entry) -> bool {
    if entry.path.len() != 1 || entry.is_folder() || is_an_attempt(entry.name()) {
        return false;
    }
    let name = entry.name().to_lowercase();
    let is_notice = ["readme", "license"].contains(&download_names::stem(&name)) && !language::is_wanted(&name);
    let is_class_list = name.ends_with(".csv") && ["grade", "roster", "mark"].iter().any(|word| name.contains(word));
    is_notice || is_class_list || name == "index.html"
}

/// The entries one level down, if all lie in one folder or zip that wraps a class and is not one student's.
fn unwrapped(entries: &[Entry], class_name: &str, exercises: &ExerciseNames) -> Option<Vec<Entry>> {
    let top = &entries.first()?.path[0];
    if entries.iter().any(|entry| entry.path[0] != *top) || is_an_attempt(top) {
        return None;
    }
    let inner = one_level_down(entries).filter(|inner| !inner.is_empty())?;
    if inner.iter().any(|entry| is_an_attempt(&entry.path[0])) {
        return Some(inner);
    }
    if download_names::from_site(top, false).is_some() {
        return None;
    }
    let is_named_like_a_class = download_names::stem(top) == class_name || top.to_lowercase().contains("submissions");
    let is_from_a_site =
        inner.iter().any(|entry| download_names::from_site(&entry.path[0], entry.path.len() > 1).is_some());
    let is_a_class = is_named_like_a_class
        || is_from_a_site
        || !could_be_one_students_lab(&inner, exercises) && holds_several_programs(&inner);
    is_a_class.then_some(inner)
}

/// Whether Blackboard or D2L gave this `name` to a student's work.
fn is_an_attempt(name: &str) -> bool {
    blackboard::is_in_download(name) || d2l::is_in_download(name)
}

/// In a lab, one student has several programs. They lie side by side, or in folders that are named for exercises.
fn could_be_one_students_lab(entries: &[Entry], exercises: &ExerciseNames) -> bool {
    let is_a_loose_program = |entry: &Entry| entry.path.len() == 1 && language::of(entry.name()).is_some();
    !exercises.is_empty()
        && entries.iter().any(|entry| is_a_loose_program(entry) || exercises.found_in(&entry.path[0]).is_some())
}

/// What the one folder or archive at the top of `entries` holds.
fn one_level_down(entries: &[Entry]) -> Option<Vec<Entry>> {
    if let [only] = entries
        && only.path.len() == 1
        && archive::stem(only.name()).is_some()
    {
        let mut room = CLASS_ROOM;
        return only.open(&mut room).ok();
    }
    Some(entries.iter().filter_map(|entry| entry.below(1)).collect())
}

/// One student's files hold one program. Files that are too many to load are taken for a class too.
fn holds_several_programs(entries: &[Entry]) -> bool {
    match loading::load(entries, Wanted::default()) {
        Ok(files) => language::count_programs(&files) > 1,
        Err(_) => entries.len() > 2,
    }
}
