//! The files of a teacher's cases.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow, bail};

use crate::grade::check::calls::Call;
use crate::grade::model::case::{Extras, FileContents, is_hidden};
use crate::grade::model::{decode, visible};

const MOST_NESTED: usize = 32;

/// A case on disk.
#[derive(Debug, Default)]
pub struct Stored {
    pub input: Option<PathBuf>,
    pub answer: Option<PathBuf>,
    pub args: Option<PathBuf>,
    pub files: Option<PathBuf>,
}

#[derive(Debug, Default)]
pub struct Found {
    pub cases: BTreeMap<String, Stored>,
    /// The files of calls, by their names.
    pub calls: BTreeMap<String, PathBuf>,
}

pub fn read_text(path: &Path) -> Result<String> {
    Ok(decode(&fs::read(path).with_context(|| format!("cannot read {}", path.display()))?))
}

fn entries(folder: &Path) -> Result<Vec<(String, PathBuf)>> {
    let all = fs::read_dir(folder).and_then(|entries| entries.collect::<Result<Vec<_>, _>>());
    let all = all.with_context(|| format!("cannot read {}", folder.display()))?;
    let named = all.into_iter().map(|entry| (entry.file_name().to_string_lossy().into_owned(), entry.path()));
    Ok(named.filter(|(name, _)| !name.starts_with('.') && name != "__MACOSX" && name != "__pycache__").collect())
}

/// Every file under `folder`, which need not be there.
pub fn contents(folder: &Path) -> Result<FileContents> {
    let (mut all, mut pending) =
        (FileContents::new(), Vec::from_iter(folder.is_dir().then(|| (String::new(), folder.to_owned()))));
    while let Some((above, folder)) = pending.pop() {
        for (name, path) in entries(&folder)? {
            if !path.is_dir() {
                all.insert(
                    format!("{above}{name}"),
                    fs::read(&path).with_context(|| format!("cannot read {}", path.display()))?,
                );
            } else if above.matches('/').count() < MOST_NESTED {
                pending.push((format!("{above}{name}/"), path));
            }
        }
    }
    Ok(all)
}

impl Found {
    pub fn collect(&mut self, folder: &Path, above: &str) -> Result<()> {
        for (name, path) in entries(folder)? {
            let (stem, ending) = name.rsplit_once('.').unwrap_or((&name, ""));
            let (case, depth) = (format!("{above}{stem}"), above.matches('/').count());
            let slot = match ending {
                "files" if path.is_dir() => &mut self.cases.entry(case).or_default().files,
                _ if path.is_dir() => {
                    if depth < MOST_NESTED && !(depth == 0 && ["submissions", "node_modules"].contains(&name.as_str()))
                    {
                        self.collect(&path, &format!("{above}{name}/"))?;
                    }
                    continue;
                }
                "in" => &mut self.cases.entry(case).or_default().input,
                "args" => &mut self.cases.entry(case).or_default().args,
                "ans" | "out" if name != "a.out" || folder.join("a.in").exists() => {
                    &mut self.cases.entry(case).or_default().answer
                }
                "calls" => {
                    self.calls.insert(case, path);
                    continue;
                }
                _ => continue,
            };
            if let Some(other) =
                slot.replace(path.clone()).filter(|other| read_text(other).ok() != read_text(&path).ok())
            {
                bail!("{} and {} differ; keep one", other.display(), path.display());
            }
        }
        Ok(())
    }

    /// Every call. Each is named for its file and its place among that file's calls.
    pub fn read_calls(&self) -> Result<Vec<Call>> {
        let mut calls = Vec::new();
        for (stem, path) in &self.calls {
            let known = calls.len();
            for (number, line) in (1..).zip(read_text(path)?.lines()) {
                let name = visible::line(&format!("{stem}-{}", calls.len() - known + 1), 200);
                calls.extend(
                    Call::read(name, is_hidden(stem), line)
                        .map_err(|cause| anyhow!("{}: line {number}: {cause}", path.display()))?,
                );
            }
            if calls.len() == known {
                bail!("{} has no calls", path.display());
            }
        }
        Ok(calls)
    }
}

impl Stored {
    /// The file that gives a program something.
    pub fn given(&self) -> Option<&PathBuf> {
        self.input.as_ref().or(self.args.as_ref()).or(self.files.as_ref())
    }

    pub fn extras(&self) -> Result<Extras> {
        let split = |path: &PathBuf| {
            shlex::split(&read_text(path)?).with_context(|| format!("{}: a quote is not closed", path.display()))
        };
        let args = self.args.as_ref().map(split).transpose()?.unwrap_or_default();
        Ok(Extras {
            args,
            files: self.files.as_deref().map(contents).transpose()?.unwrap_or_default(),
            flags: Vec::new(),
        })
    }
}
