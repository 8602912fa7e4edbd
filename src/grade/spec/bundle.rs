//! An assignment as files for another machine. The answers go along, and the solution stays at home.

use anyhow::Result;

use super::custom::folder::contents;
use super::custom::kattis;
use super::keys::SUPPORT;
use super::{Assignment, config};
use crate::grade::check::Cases;
use crate::grade::intake::Submission;
use crate::grade::model::case::FileContents;
use crate::grade::model::settings::Settings;
use crate::grade::model::visible::shell_word;
use crate::grade::sandbox::Workspace;

/// The files of `cases`, without the hidden ones unless they are wanted.
pub fn case_files(cases: &Cases, has_hidden: bool) -> FileContents {
    let mut files = FileContents::new();
    for case in cases.all.iter().filter(|case| has_hidden || !case.generated) {
        let (extras, name) = (cases.extras(case), &case.name);
        files.extend(
            [("in", case.input.as_str()), ("ans", case.answer.text())]
                .map(|(ending, text)| (format!("{name}.{ending}"), text.into())),
        );
        let args: Vec<String> = extras.args.iter().map(|word| shell_word(word)).collect();
        files.extend(args.first().map(|_| (format!("{name}.args"), format!("{}\n", args.join(" ")).into())));
        files.extend(extras.files.into_iter().map(|(path, bytes)| (format!("{name}.files/{path}"), bytes)));
    }
    files
}

fn under(folder: &str, files: FileContents) -> impl Iterator<Item = (String, Vec<u8>)> {
    files.into_iter().map(move |(path, bytes)| (format!("{folder}/{path}"), bytes))
}

impl Assignment {
    /// The `.calls` files, with each answer stated.
    pub fn call_files(&self, settings: &Settings, workspace: &Workspace, has_hidden: bool) -> Result<FileContents> {
        let mut files = FileContents::new();
        for call in self
            .calls(settings, workspace)?
            .iter()
            .flat_map(|calls| &calls.calls)
            .filter(|call| has_hidden || !call.is_hidden)
        {
            let stem = call.name.rsplit_once('-').map_or("", |(stem, _)| stem);
            files.entry(format!("{stem}.calls")).or_default().extend(format!("{}\n", call.line()).bytes());
        }
        Ok(files)
    }

    /// Its files; none if it is built in as it stands. Secret cases go along only `with_secrets`.
    pub fn bundle(&self, settings: &Settings, workspace: &Workspace, with_secrets: bool) -> Result<FileContents> {
        let (mut files, Some(folder)) = (FileContents::new(), &self.folder) else { return Ok(FileContents::new()) };
        let (mut config, build_options): (toml::Table, _) = (self.config.text().parse()?, self.build_options()?);
        config.extend([("version".to_owned(), 1.into()), ("name".to_owned(), self.name.as_str().into())]);
        config.retain(|key, _| key != "reference" && key != "generator");
        files.extend(under(SUPPORT, build_options.support));
        for name in self.config.own.libraries.iter().map(|name| name.get_ref()) {
            let jar = format!("{}.jar", name.trim_end_matches(".jar"));
            let found = build_options.libraries.jars.iter().find(|path| path.ends_with(&jar));
            files.extend(found.map(|path| std::fs::read(path).map(|bytes| (jar, bytes))).transpose()?);
        }
        match self.own() {
            Some(own) if own.package.is_some() => {
                let is_needed = |path: &String| {
                    ["data/", "output_validator", kattis::FILE].iter().any(|start| path.starts_with(start))
                };
                files.extend(contents(folder)?.into_iter().filter(|(path, _)| is_needed(path)));
                files.extend(
                    std::fs::read(folder.join(".timelimit")).ok().map(|bytes| (".timelimit".to_owned(), bytes)),
                );
            }
            Some(own) => {
                files.extend(under("cases", case_files(&own.cases(settings, workspace)?, true)));
                files.extend(under("cases", self.call_files(settings, workspace, true)?));
                for (key, path) in [("checker", &own.checker), ("player", &own.player), ("interactor", &own.interactor)]
                {
                    let Some(path) = path else { continue };
                    config.insert(key.to_owned(), key.into());
                    files.extend(
                        Submission::at(path, None)?
                            .files()?
                            .source
                            .into_iter()
                            .map(|(path, text)| (format!("{key}/{path}"), text.into())),
                    );
                }
                if let Some((path, suite)) = &own.suite {
                    let is_secret = path.parent().is_some_and(|folder| folder.ends_with("secret"));
                    let name = format!("{}{}", if is_secret { "cases/secret/" } else { "" }, suite.name);
                    config.insert("suite".to_owned(), name.as_str().into());
                    config.retain(|key, _| key != "suite" || with_secrets || !is_secret);
                    files.insert(name, suite.text.clone().into());
                }
            }
            None => {}
        }
        files.retain(|path, _| with_secrets || !path.starts_with("cases/secret/") && !path.starts_with("data/secret/"));
        files.insert(config::FILE.to_owned(), config.to_string().into());
        Ok(files)
    }
}
