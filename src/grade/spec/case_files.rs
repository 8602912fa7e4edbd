//! Finds the files of a teacher's cases and calls.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow, bail};
use walkdir::{DirEntry, WalkDir};

use crate::grade::check::calls::Call;
use crate::grade::model::case::{Case, FileContents, Secrecy};
use crate::grade::model::{decode, visible};

/// Folders beside the cases that hold no cases.
const OTHER_FOLDERS: [&str; 2] = ["submissions", "node_modules"];

/// The files of one case.
#[derive(Debug, Default)]
pub struct CaseFiles {
    pub input: Option<PathBuf>,
    pub answer: Option<PathBuf>,
    pub args: Option<PathBuf>,
    /// The folder whose files lie in the working folder.
    pub files: Option<PathBuf>,
}

/// The files of all cases and calls, by their names.
#[derive(Debug, Default)]
pub struct CaseListing {
    pub cases: BTreeMap<String, CaseFiles>,
    pub calls: BTreeMap<String, PathBuf>,
}

fn read_bytes(path: &Path) -> Result<Vec<u8>> {
    fs::read(path).with_context(|| format!("cannot read {}", path.display()))
}

pub fn read_text(path: &Path) -> Result<String> {
    Ok(decode(&read_bytes(path)?))
}

/// Whether an editor, an archiver or a runtime made this file, and not the teacher.
fn is_clutter(entry: &DirEntry) -> bool {
    let name = entry.file_name().to_string_lossy();
    name.starts_with('.') || name == "__MACOSX" || name == "__pycache__"
}

fn walk(folder: &Path) -> WalkDir {
    WalkDir::new(folder).min_depth(1).follow_links(true).sort_by_file_name()
}

/// The path of `entry` within `folder`, with `/` between its parts on every system.
fn path_within(folder: &Path, entry: &DirEntry) -> String {
    let path = entry.path().strip_prefix(folder).unwrap_or(entry.path());
    let parts: Vec<_> = path.iter().map(|part| part.to_string_lossy()).collect();
    parts.join("/")
}

/// Every file under `folder`, which need not exist.
pub fn contents(folder: &Path) -> Result<FileContents> {
    let mut files = FileContents::new();
    if !folder.is_dir() {
        return Ok(files);
    }
    for entry in walk(folder).into_iter().filter_entry(|entry| !is_clutter(entry)) {
        let entry = entry.with_context(|| format!("cannot read {}", folder.display()))?;
        if !entry.file_type().is_dir() {
            files.insert(path_within(folder, &entry), read_bytes(entry.path())?);
        }
    }
    Ok(files)
}

/// Puts `path` in `slot`. A case may have both an `.ans` and an `.out` file, if they are alike.
fn fill(slot: &mut Option<PathBuf>, path: &Path) -> Result<()> {
    if let Some(other) = slot.replace(path.to_owned())
        && read_text(&other).ok() != read_text(path).ok()
    {
        bail!("{} and {} differ; keep one", other.display(), path.display());
    }
    Ok(())
}

impl CaseListing {
    /// Adds what is under `folder`. Each name starts with `prefix`.
    pub fn add_folder(&mut self, folder: &Path, prefix: &str) -> Result<()> {
        let mut entries = walk(folder).into_iter().filter_entry(|entry| !is_clutter(entry));
        while let Some(entry) = entries.next() {
            let entry = entry.with_context(|| format!("cannot read {}", folder.display()))?;
            let path = format!("{prefix}{}", path_within(folder, &entry));
            if !entry.file_type().is_dir() {
                self.add_file(&path, entry.path())?;
            } else if let Some(name) = path.strip_suffix(".files") {
                self.case(name).files = Some(entry.into_path());
                entries.skip_current_dir();
            } else if OTHER_FOLDERS.contains(&path.as_str()) {
                entries.skip_current_dir();
            }
        }
        Ok(())
    }

    /// Drops what was found in any of these `folders`.
    pub fn leave_out_folders(&mut self, folders: &[&str]) {
        let is_kept = |name: &String| name.split_once('/').is_none_or(|(top, _)| !folders.contains(&top));
        self.cases.retain(|name, _| is_kept(name));
        self.calls.retain(|name, _| is_kept(name));
    }

    fn case(&mut self, name: &str) -> &mut CaseFiles {
        self.cases.entry(name.to_owned()).or_default()
    }

    fn add_file(&mut self, name_with_ending: &str, path: &Path) -> Result<()> {
        let is_compiled_program = path.ends_with("a.out") && !path.with_extension("in").exists();
        match name_with_ending.rsplit_once('.') {
            Some((name, "in")) => fill(&mut self.case(name).input, path),
            Some((name, "args")) => fill(&mut self.case(name).args, path),
            Some((name, "ans" | "out")) if !is_compiled_program => fill(&mut self.case(name).answer, path),
            Some((name, "calls")) => {
                self.calls.insert(name.to_owned(), path.to_owned());
                Ok(())
            }
            _ => Ok(()),
        }
    }

    /// Every call. Each is named for its file and its place among that file's calls.
    pub fn read_calls(&self) -> Result<Vec<Call>> {
        let mut all = Vec::new();
        for (stem, path) in &self.calls {
            let is_hidden = Secrecy::of_path(stem).is_hidden();
            let mut calls = Vec::new();
            for (number, line) in (1..).zip(read_text(path)?.lines()) {
                let name = visible::line(&format!("{stem}-{}", calls.len() + 1), 200);
                let call = Call::read(name, is_hidden, line);
                calls.extend(call.map_err(|cause| anyhow!("{}: line {number}: {cause}", path.display()))?);
            }
            if calls.is_empty() {
                bail!("{} has no calls", path.display());
            }
            all.append(&mut calls);
        }
        Ok(all)
    }
}

impl CaseFiles {
    /// A file that gives the program something, if the case has one.
    pub fn any_given(&self) -> Option<&PathBuf> {
        self.input.as_ref().or(self.args.as_ref()).or(self.files.as_ref())
    }

    /// The case called `name`, without its answer.
    pub fn read(&self, name: &str) -> Result<Case> {
        let mut case = Case { secrecy: Secrecy::of_path(name), ..Case::unanswered(visible::line(name, 200), "") };
        if let Some(path) = &self.input {
            case.input = read_text(path)?;
        }
        if let Some(path) = &self.args {
            let words = shlex::split(&read_text(path)?);
            case.args = words.with_context(|| format!("{}: a quote is not closed", path.display()))?;
        }
        if let Some(folder) = &self.files {
            case.files = contents(folder)?;
        }
        Ok(case)
    }

    pub fn read_answer(&self) -> Result<Option<String>> {
        self.answer.as_deref().map(read_text).transpose()
    }
}
