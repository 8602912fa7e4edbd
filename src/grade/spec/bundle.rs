//! An assignment as files for another machine. The answers go along, and the solution stays at home.

use std::path::Path;

use anyhow::{Result, ensure};

use super::assignment::{Assignment, AssignmentSettings};
use super::build_options::SUPPORT;
use super::case_files::contents;
use super::config::{self, Config};
use super::custom::CustomExercise;
use super::exercise::{Exercise, WRONG_ANSWERS};
use super::{kattis, saved_answers};
use crate::grade::build::BuildOptions;
use crate::grade::intake::Submission;
use crate::grade::model::case::{Case, FileContents, Secrecy};
use crate::grade::model::settings::{Judge, Settings};
use crate::grade::model::visible::shell_word;
use crate::grade::sandbox::Workspace;

/// The file that tells a copy without the hidden cases from the assignment itself.
const PARTIAL_COPY_FILE: &str = "partial-copy.txt";

/// The files that hold what `case` gives a program.
pub fn files_given_in(case: &Case) -> FileContents {
    let name = &case.name;
    let mut files = FileContents::from([(format!("{name}.in"), case.input.clone().into())]);
    if !case.args.is_empty() {
        let words: Vec<String> = case.args.iter().map(|word| shell_word(word)).collect();
        files.insert(format!("{name}.args"), format!("{}\n", words.join(" ")).into());
    }
    files.extend(under(&format!("{name}.files"), case.files.clone()));
    files
}

/// The files of `cases`.
pub fn case_files(cases: &[Case]) -> FileContents {
    let mut files = FileContents::new();
    for case in cases {
        files.extend(files_given_in(case));
        files.insert(format!("{}.ans", case.name), case.answer.text().into());
    }
    files
}

pub(super) fn under(folder: &str, files: FileContents) -> impl Iterator<Item = (String, Vec<u8>)> {
    files.into_iter().map(move |(path, bytes)| (format!("{folder}/{path}"), bytes))
}

/// The files of the Kattis package in `folder` that grading needs.
fn package_files(folder: &Path) -> Result<FileContents> {
    let mut files = contents(folder)?;
    files.retain(|path, _| ["data/", "output_validator", kattis::FILE].iter().any(|start| path.starts_with(start)));
    if let Ok(time_limit) = std::fs::read(folder.join(".timelimit")) {
        files.insert(".timelimit".to_owned(), time_limit);
    }
    Ok(files)
}

/// A copy of an exercise, or of a lab's own file, that is being put together.
pub(super) struct Bundle {
    pub files: FileContents,
    /// The keys of its `assignment.toml`.
    pub keys: toml::Table,
}

impl Bundle {
    /// A copy of `config` alone, for the assignment called `name`.
    pub fn of_config(name: &str, config: &Config, is_for_students: bool) -> Result<Self> {
        let mut bundle = Self { files: FileContents::new(), keys: config.text().parse()? };
        bundle.keys.insert("version".to_owned(), 1.into());
        bundle.keys.insert("name".to_owned(), name.into());
        if is_for_students {
            bundle.remove_extensions();
        }
        Ok(bundle)
    }

    /// Its files, with `heading` as the first lines of its `assignment.toml`.
    pub fn into_files(mut self, heading: &str) -> FileContents {
        self.files.insert(config::FILE.to_owned(), format!("{heading}{}", self.keys).into());
        self.files
    }

    pub fn mark_as_partial(&mut self) {
        self.files.insert(PARTIAL_COPY_FILE.to_owned(), "The hidden cases are left out of this copy.\n".into());
    }

    fn add_jars(&mut self, exercise: &Exercise, build_options: &BuildOptions) -> Result<()> {
        for name in &exercise.config.libraries {
            let jar = format!("{}.jar", name.get_ref().trim_end_matches(".jar"));
            if let Some(path) = build_options.libraries.jars.iter().find(|path| path.ends_with(&jar)) {
                self.files.insert(jar, std::fs::read(path)?);
            }
        }
        Ok(())
    }

    /// Adds each of the teacher's judging programs in a folder that is named for its key.
    fn add_judging_programs(&mut self, custom: &CustomExercise) -> Result<()> {
        for (key, path) in custom.judging_programs() {
            self.keys.insert(key.to_owned(), key.into());
            for (path, text) in Submission::at(path, None)?.files()?.source {
                self.files.insert(format!("{key}/{path}"), text.into());
            }
        }
        Ok(())
    }

    /// Adds the solution and its faulty versions, on which students' tests are run.
    fn add_versions(&mut self, exercise: &Exercise) -> Result<()> {
        let mut versions = vec![("solution".to_owned(), exercise.solution_files()?.unwrap_or_default())];
        for (number, path) in exercise.wrong_answer_paths().iter().enumerate() {
            versions.push((format!("{WRONG_ANSWERS}/{number:04}"), Submission::at(path, None)?.files()?));
        }
        for (folder, files) in versions {
            self.files.extend(files.source.into_iter().map(|(path, text)| (format!("{folder}/{path}"), text.into())));
        }
        self.keys.insert("reference".to_owned(), "solution".into());
        Ok(())
    }

    /// Who has an extension is no business of the other students.
    fn remove_extensions(&mut self) {
        if let Some(toml::Value::Table(late)) = self.keys.get_mut("late") {
            late.remove("extensions");
        }
    }

    /// Removes the files of the cases that students may not see, and the weights that name only such cases.
    fn remove_hidden_cases(&mut self, exercise: &Exercise, settings: &Settings, workspace: &Workspace) -> Result<()> {
        let mut items: Vec<_> =
            exercise.plan(settings, workspace)?.checks.iter().flat_map(|check| check.items()).collect();
        if items.extract_if(.., |item| !settings.shows(item.secrecy())).count() == 0 {
            return Ok(());
        }
        self.mark_as_partial();
        self.files.retain(|path, _| {
            let case_file = path.strip_prefix("cases/").or(path.strip_prefix("data/"));
            case_file.is_none_or(|path| settings.shows(secrecy_of_file(path)))
        });
        let has_cases = self.files.keys().any(|path| path.ends_with(".in") || path.ends_with(".calls"));
        ensure!(
            has_cases || self.keys.contains_key("suite"),
            "every case of {} is hidden, so a copy that students can read would test nothing; add a case that they may see, or give --reveal",
            exercise.name
        );
        if let Some(toml::Value::Table(weights)) = self.keys.get_mut("weights") {
            weights.retain(|pattern, _| items.iter().any(|item| config::matches(pattern, &item.name)));
            // Examples that count for nothing beside the hidden cases are all that this copy can give points for.
            if items.iter().all(|item| exercise.config.weight_of(&item.name) == 0.0) {
                weights.clear();
            }
        }
        Ok(())
    }

    fn add_suite(&mut self, custom: &CustomExercise, with_secrets: bool) {
        let Some(suite) = &custom.suite else { return };
        let is_secret = suite.secrecy == Secrecy::Secret;
        if is_secret && !with_secrets {
            self.keys.remove("suite");
            return;
        }
        let folder = if is_secret { "cases/secret/" } else { "" };
        let path = format!("{folder}{}", suite.tests.name);
        self.keys.insert("suite".to_owned(), path.as_str().into());
        self.files.insert(path, suite.tests.text.clone().into());
    }
}

impl Exercise {
    /// The `.calls` files, with each answer stated.
    pub fn call_files(&self, settings: &Settings, workspace: &Workspace) -> Result<FileContents> {
        let mut files = FileContents::new();
        let Some(check) = self.calls_check(settings, workspace)? else { return Ok(files) };
        for call in &check.calls {
            let stem = call.name.rsplit_once('-').map_or("", |(stem, _number)| stem);
            files.entry(format!("{stem}.calls")).or_default().extend(format!("{}\n", call.line()).bytes());
        }
        Ok(files)
    }

    /// Why students can have no copy of an exercise in which they write tests.
    pub(super) fn needs_the_solution(&self) -> String {
        format!(
            "{} runs students' tests on your solution, so it cannot be checked in a copy that they can read",
            self.name
        )
    }

    /// A copy of it. One that `is_for_students` has no hidden cases.
    pub(super) fn bundle(&self, settings: &Settings, workspace: &Workspace, is_for_students: bool) -> Result<Bundle> {
        let mut bundle = Bundle::of_config(&self.name, &self.config, is_for_students)?;
        let Some(folder) = &self.folder else {
            bundle.keys.insert("base".to_owned(), self.name.as_str().into());
            return Ok(bundle);
        };
        if let Some(name) = self.solution_name().filter(|name| *name != self.name) {
            let names = [&self.config.file_names[..], &[name]].concat();
            bundle.keys.insert("file_names".to_owned(), names.into());
        }
        if is_for_students && settings.hide {
            bundle.keys.remove("seed");
        }
        bundle.keys.remove("case_folder");
        bundle.keys.remove("reference");
        bundle.keys.remove("generator");
        if settings.judge == Judge::Values && self.value_settings()?.pi == Some(true) {
            let values = bundle.keys.entry("values").or_insert(toml::Table::new().into());
            values.as_table_mut().map(|values| values.insert("pi".to_owned(), true.into()));
        }
        if !self.config.teacher_answers.is_empty() {
            let answers = saved_answers::without_questions(&self.config.teacher_answers);
            bundle.files.insert(saved_answers::FILE.to_owned(), answers.into());
        }
        let build_options = self.build_options()?;
        bundle.add_jars(self, &build_options)?;
        bundle.files.extend(under(SUPPORT, build_options.support));
        match self.custom() {
            Some(custom) if custom.package.is_some() => bundle.files.extend(package_files(folder)?),
            Some(custom) => {
                bundle.files.extend(under("cases", case_files(&custom.cases(settings, workspace)?)));
                bundle.files.extend(under("cases", self.call_files(settings, workspace)?));
                bundle.add_judging_programs(custom)?;
                bundle.add_suite(custom, !is_for_students || settings.reveal);
            }
            None => {}
        }
        if self.config.student_tests {
            ensure!(!is_for_students, "{}", self.needs_the_solution());
            bundle.add_versions(self)?;
        }
        if is_for_students && self.custom().is_some() {
            bundle.remove_hidden_cases(self, settings, workspace)?;
        }
        Ok(bundle)
    }
}

impl Assignment {
    /// The files of a copy of it, given a copy of each exercise that has one. A lab has each of those in a folder.
    pub(super) fn files_of_copy(
        &self,
        exercises: Vec<(&Exercise, Bundle)>,
        whole: Bundle,
        heading: &str,
    ) -> FileContents {
        let mut copies = exercises.into_iter().map(|(exercise, bundle)| (exercise, bundle.into_files(heading)));
        if !self.is_lab() {
            return copies.next().map(|(_, files)| files).unwrap_or_default();
        }
        let mut files = whole.into_files(heading);
        for (exercise, copy) in copies {
            files.extend(under(&exercise.folder_name(), copy));
        }
        files
    }

    /// Its files; none if it is built in as it stands. A copy that `is_for_students` has no hidden cases.
    pub fn bundle(
        &self,
        settings: &AssignmentSettings,
        workspace: &Workspace,
        is_for_students: bool,
    ) -> Result<FileContents> {
        if self.folder.is_none() {
            return Ok(FileContents::new());
        }
        let mut exercises = Vec::new();
        for (exercise, settings) in self.exercises.iter().zip(&settings.exercises) {
            exercises.push((exercise, exercise.bundle(settings, workspace, is_for_students)?));
        }
        Ok(self.files_of_copy(exercises, Bundle::of_config(&self.name, self.config(), is_for_students)?, ""))
    }

    /// Whether it is a copy that lacks the hidden cases.
    pub fn is_partial_copy(&self) -> bool {
        let mut folders = self.exercises.iter().filter_map(|exercise| exercise.folder.as_ref());
        folders.any(|folder| folder.join(PARTIAL_COPY_FILE).exists())
    }
}

/// The secrecy of the case that the file at `path` belongs to. The path starts in the folder of cases.
pub fn secrecy_of_file(path: &str) -> Secrecy {
    // A public case may give the program a folder of any name.
    Secrecy::of_path(path.split_once(".files/").map_or(path, |(case, _)| case))
}
