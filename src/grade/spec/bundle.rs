//! An exercise as files for another machine. The answers go along, and the solution stays at home.

use std::path::Path;

use anyhow::Result;

use super::build_options::SUPPORT;
use super::case_files::contents;
use super::custom::CustomExercise;
use super::exercise::Exercise;
use super::{config, kattis, saved_answers};
use crate::grade::build::BuildOptions;
use crate::grade::intake::Submission;
use crate::grade::model::case::{Case, FileContents, Secrecy};
use crate::grade::model::settings::{Judge, Settings};
use crate::grade::model::visible::shell_word;
use crate::grade::sandbox::Workspace;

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

/// The files of `cases`. Those of hidden cases are left out unless `with_hidden`.
pub fn case_files(cases: &[Case], with_hidden: bool) -> FileContents {
    let mut files = FileContents::new();
    for case in cases.iter().filter(|case| with_hidden || !case.secrecy.is_hidden()) {
        files.extend(files_given_in(case));
        files.insert(format!("{}.ans", case.name), case.answer.text().into());
    }
    files
}

fn under(folder: &str, files: FileContents) -> impl Iterator<Item = (String, Vec<u8>)> {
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

/// A copy of an exercise that is being put together.
struct Bundle {
    files: FileContents,
    /// The keys of its `assignment.toml`.
    keys: toml::Table,
}

impl Bundle {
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
    pub fn call_files(&self, settings: &Settings, workspace: &Workspace, with_hidden: bool) -> Result<FileContents> {
        let mut files = FileContents::new();
        let Some(check) = self.calls_check(settings, workspace)? else { return Ok(files) };
        for call in check.calls.iter().filter(|call| with_hidden || !call.is_hidden) {
            let stem = call.name.rsplit_once('-').map_or("", |(stem, _number)| stem);
            files.entry(format!("{stem}.calls")).or_default().extend(format!("{}\n", call.line()).bytes());
        }
        Ok(files)
    }

    /// Its files; none if it is built in as it stands. Secret cases go along only `with_secrets`.
    pub fn bundle(&self, settings: &Settings, workspace: &Workspace, with_secrets: bool) -> Result<FileContents> {
        let Some(folder) = &self.folder else { return Ok(FileContents::new()) };
        let mut bundle = Bundle { files: FileContents::new(), keys: self.config.text().parse()? };
        bundle.keys.insert("version".to_owned(), 1.into());
        bundle.keys.insert("name".to_owned(), self.name.as_str().into());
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
                bundle.files.extend(under("cases", case_files(&custom.cases(settings, workspace)?, true)));
                bundle.files.extend(under("cases", self.call_files(settings, workspace, true)?));
                bundle.add_judging_programs(custom)?;
                bundle.add_suite(custom, with_secrets);
            }
            None => {}
        }
        if !with_secrets {
            bundle.files.retain(|path, _| !is_of_a_secret_case(path));
        }
        bundle.files.insert(config::FILE.to_owned(), bundle.keys.to_string().into());
        Ok(bundle.files)
    }
}

fn is_of_a_secret_case(path: &str) -> bool {
    // A public case may give the program a folder of any name.
    let case = path.split_once(".files/").map_or(path, |(case, _)| case);
    (path.starts_with("cases/") || path.starts_with("data/")) && Secrecy::of_path(case) == Secrecy::Secret
}
