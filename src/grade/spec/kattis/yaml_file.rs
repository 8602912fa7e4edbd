//! One YAML file of a package.

use std::fmt::Display;
use std::path::PathBuf;

use anyhow::{Result, anyhow, bail};
use yaml_rust2::{Yaml, YamlLoader};

use crate::grade::spec::case_files::read_text;

#[derive(Debug)]
pub struct YamlFile {
    pub path: PathBuf,
    pub root: Yaml,
}

/// The words of a value, which the format lets be a list or a string with spaces.
pub fn words(value: &Yaml) -> Vec<String> {
    match value {
        Yaml::Array(items) => items.iter().flat_map(words).collect(),
        Yaml::String(text) | Yaml::Real(text) => text.split_whitespace().map(str::to_owned).collect(),
        Yaml::Integer(number) => vec![number.to_string()],
        _ => Vec::new(),
    }
}

pub fn number(value: &Yaml) -> Option<f64> {
    words(value).first()?.parse().ok()
}

fn is_listed(word: &str, list: &str) -> bool {
    list.split_whitespace().any(|listed| listed == word)
}

impl YamlFile {
    pub fn read(path: PathBuf) -> Result<Self> {
        let documents =
            YamlLoader::load_from_str(&read_text(&path)?).map_err(|error| anyhow!("{}: {error}", path.display()))?;
        Ok(Self { root: documents.into_iter().next().unwrap_or(Yaml::Null), path })
    }

    pub fn refuse(&self, what: impl Display) -> Result<()> {
        bail!("{}: {what} would change the verdicts, and is not supported", self.path.display())
    }

    /// Refuses any key of `table` that is in none of the `lists`, each of which has spaces between its keys.
    pub fn allow_keys(&self, table: &Yaml, lists: &[&str]) -> Result<()> {
        for key in table.as_hash().into_iter().flat_map(|table| table.keys()) {
            let key = words(key).join(" ");
            if !lists.iter().any(|list| is_listed(&key, list)) {
                self.refuse(format!("the key {key}"))?;
            }
        }
        Ok(())
    }

    /// Refuses any word under `key` in `table` that is not in `list`.
    pub fn allow_words(&self, table: &Yaml, key: &str, list: &str) -> Result<()> {
        match words(&table[key]).into_iter().find(|word| !is_listed(word, list)) {
            Some(word) => self.refuse(format!("{key}: {word}")),
            None => Ok(()),
        }
    }
}
