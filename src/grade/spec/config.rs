//! The keys of `assignment.toml`, and what they come to. Every mistake in the file is reported with its line.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::fmt::Display;
use std::ops::Range;
use std::path::{Path, PathBuf};

use anyhow::{Error, Result, anyhow};
use regex::Regex;
use serde::Deserialize;
use serde::de::DeserializeOwned;
use toml::Spanned;
use wildmatch::WildMatchPattern;

use crate::grade::dialogue::IoOptions;
use crate::grade::games::{self, Game, Make};
use crate::grade::judge::exact::Prompts;
use crate::grade::judge::values::ValueSettings;
use crate::grade::line_at;
use crate::grade::model::results::{CountedAttempt, TeacherAnswers};
use crate::grade::model::rules::Rule;
use crate::grade::model::settings::{Compare, Flags, Judge, Settings};
use crate::grade::model::visible;

pub const FILE: &str = "assignment.toml";

pub type Table<T> = BTreeMap<Spanned<String>, T>;

/// What an `assignment.toml` says. A flag on the command line overrides it.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Config {
    /// The version of the format, which is checked before the rest is read.
    #[serde(rename = "version")]
    _version: i64,
    /// The name in results.
    pub name: Option<String>,
    /// Further names by which a student's file shows that it is for this exercise of a lab.
    pub(super) file_names: Vec<String>,
    /// The folder of the cases, if it is not `cases`.
    pub(super) case_folder: Option<Spanned<PathBuf>>,
    /// The built-in assignment that this one is a variant of.
    pub base: Option<Spanned<String>>,
    /// The program that supplies answers.
    pub reference: Option<Spanned<PathBuf>>,
    /// The program that makes an input from a seed.
    pub generator: Option<Spanned<PathBuf>>,
    /// The program that judges an output.
    pub checker: Option<Spanned<PathBuf>>,
    /// The program that plays against a submission at its terminal.
    pub player: Option<Spanned<PathBuf>>,
    /// How many games the player plays for each case.
    pub runs: Option<Spanned<u64>>,
    /// The program that talks with a submission through pipes.
    pub interactor: Option<Spanned<PathBuf>>,
    /// The file of unit tests.
    pub suite: Option<Spanned<PathBuf>>,
    /// Whether a submission is a file of tests, which must catch faulty versions of the reference.
    pub student_tests: bool,
    /// Whether the line to look at is searched for in each wrong program.
    pub hints: bool,
    /// The full mark.
    pub points: Option<Spanned<f64>>,
    pub judge: Option<Judge>,
    /// What a comparison forgives.
    pub compare: Option<Compare>,
    /// Whether the exact judge compares prompts too.
    pub prompts: Prompts,
    /// What the values judge looks for.
    pub(super) values: Option<Spanned<ValueSettings>>,
    /// How far a decimal may be off.
    pub tolerance: Option<Spanned<f64>>,
    /// How many cases are generated.
    pub cases: Option<Spanned<u64>>,
    /// What picks the generated cases.
    seed: Option<u64>,
    /// Which of a student's attempts gives the mark.
    pub(super) attempts: Option<Spanned<CountedAttempt>>,
    /// Whether the generated cases are kept from students.
    hide: bool,
    pub limits: Limits,
    input: Delivery,
    /// What every run gets on its command line.
    arguments: Vec<String>,
    /// The files that a program must write.
    pub outputs: Vec<Spanned<String>>,
    /// The teacher's command that builds a submission.
    pub build: Option<Spanned<String>>,
    /// The teacher's command that runs a submission.
    pub run: Option<Spanned<String>>,
    pub libraries: Vec<Spanned<String>>,
    pub(super) source: SourceRules,
    /// The reply to type at each prompt that holds these words.
    pub(super) answers: Table<toml::Value>,
    /// The other words that stand for each of the judge's words.
    pub(super) words: Table<Vec<String>>,
    /// The settings of the game that is the base. The game reads them.
    pub(super) settings: Table<toml::Value>,
    pub(super) weights: Table<f64>,
    pub(super) shares: Table<f64>,
    pub(super) rubric: Table<toml::Value>,
    pub(super) late: Option<Spanned<LateKeys>>,
    /// The teacher's answers to open questions, from `questions.toml` and from the review.
    #[serde(skip)]
    pub teacher_answers: TeacherAnswers,
    /// A hash of the answers in `questions.toml`.
    #[serde(skip)]
    pub saved_answers_hash: String,
    #[serde(skip)]
    text: String,
    /// The file's path as the user wrote it.
    #[serde(skip)]
    path: PathBuf,
}

/// The limits of one case.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Limits {
    /// CPU seconds.
    pub time: Option<Spanned<f64>>,
    /// MiB of memory.
    pub memory: Option<Spanned<u64>>,
}

/// How a case's values reach a program.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
enum Delivery {
    #[default]
    Stdin,
    Arguments,
}

/// What a submission's source must and may not use.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct SourceRules {
    pub forbid: Vec<Spanned<String>>,
    pub require: Vec<Spanned<String>>,
    /// What breaking a rule costs, in percent of the full mark.
    pub share: Option<Spanned<f64>>,
}

/// The keys under `[late]`.
#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields, expecting = "struct Late")]
pub struct LateKeys {
    pub penalty: Option<Spanned<f64>>,
    pub per_day: Option<Spanned<f64>>,
    pub most: Option<Spanned<f64>>,
    pub due: Option<Spanned<toml::Value>>,
    pub timezone: Option<Spanned<String>>,
    #[serde(default)]
    pub extensions: Table<toml::Value>,
}

/// The value of a key, without its place in the file.
pub fn value_of<T: Copy>(key: &Option<Spanned<T>>) -> Option<T> {
    key.as_ref().map(|value| *value.get_ref())
}

/// Whether `name` is `pattern`, in which `*` stands for anything.
pub(super) fn matches(pattern: &str, name: &str) -> bool {
    // A question mark stands for itself.
    WildMatchPattern::<'*', '\0'>::new(pattern).matches(name)
}

/// Finds any of `phrases` as whole words, in any letter case. The longest is tried first.
fn any_of(phrases: &[String]) -> Regex {
    let mut escaped: Vec<String> = phrases.iter().map(|phrase| regex::escape(phrase.trim())).collect();
    escaped.sort_by_key(|phrase| Reverse(phrase.len()));
    crate::grade::regex(&format!(r"(?i)\b{{start-half}}(?:{})\b{{end-half}}", escaped.join("|")))
}

impl Config {
    /// The file at `path`, before any key has been read from its `text`.
    pub(super) fn unread(path: PathBuf, text: String) -> Self {
        Self { text, path, ..Self::default() }
    }

    /// The same file with its keys read.
    pub(super) fn with_keys(self) -> Result<Self> {
        let keys: Self = self.parse()?;
        Ok(Self { text: self.text, path: self.path, ..keys })
    }

    /// The keys in `text`, unchecked.
    pub fn of_text(text: &str) -> Result<Self> {
        Self::unread(FILE.into(), text.to_owned()).with_keys()
    }

    /// The name in results of the assignment in `folder`, whose file this is.
    pub(super) fn name_in(&self, folder: &Path) -> String {
        let folder_name = folder.file_name().unwrap_or_default().to_string_lossy();
        visible::line(self.name.as_deref().unwrap_or(&folder_name), 100)
    }

    /// The table `[values]`, with the tolerance.
    pub fn value_settings(&self) -> ValueSettings {
        let table = self.values.as_ref().map(|values| values.get_ref().clone()).unwrap_or_default();
        ValueSettings { tolerance: self.tolerance(), ..table }
    }

    /// The file's text.
    pub fn text(&self) -> &str {
        &self.text
    }

    pub fn parse<T: DeserializeOwned>(&self) -> Result<T> {
        toml::from_str(&self.text).map_err(|error| self.toml_error(&error))
    }

    fn toml_error(&self, error: &toml::de::Error) -> Error {
        self.error(error.span().unwrap_or(0..0), error.message().trim().replace("unknown field", "unknown key"))
    }

    /// An error about the part of the file at `span`.
    pub fn error(&self, span: Range<usize>, cause: impl Display) -> Error {
        let line = line_at(&self.text, span.start);
        anyhow!("{}: line {line}: {cause}", self.path.display())
    }

    pub fn tolerance(&self) -> Option<f64> {
        value_of(&self.tolerance)
    }

    /// How programs are to be spoken to and read.
    pub fn io_options(&self) -> IoOptions {
        let mut options = IoOptions {
            arguments: self.arguments.clone(),
            passes_values: self.input == Delivery::Arguments,
            ..IoOptions::default()
        };
        for (prompt, reply) in &self.answers {
            let reply = reply.as_str().map_or(reply.to_string(), str::to_owned);
            options.answers.insert(prompt.get_ref().clone(), reply);
        }
        let mut words: Vec<_> = self.words.iter().collect();
        // "nicht gewonnen" must be found before "gewonnen".
        words.sort_by_key(|(_, others)| Reverse(others.iter().map(String::len).max()));
        for (word, others) in words {
            options.words.push((word.get_ref().clone(), any_of(others)));
        }
        options
    }

    /// The game that `make` makes, with this file's `[settings]`.
    pub(super) fn game(&self, make: Make) -> Result<Box<dyn Game>> {
        let mut game = make(&self.text).map_err(|error| self.toml_error(&error))?;
        let without_share = self.shares.iter().filter(|(_, share)| **share == 0.0);
        game.switch_off(without_share.map(|(rule, _)| rule.get_ref().clone()).collect());
        if let Err((setting, cause)) = game.check_settings() {
            let key = self.settings.keys().find(|key| key.get_ref() == setting).or(self.settings.keys().next());
            return Err(self.error(key.map_or(0..0, Spanned::span), cause));
        }
        Ok(game)
    }

    /// The weight of the case called `name`. The longest pattern that fits it decides, and the default is 1.
    pub fn weight_of(&self, name: &str) -> f64 {
        let fitting = self.weights.iter().filter(|(pattern, _)| matches(pattern.get_ref(), name));
        let longest = fitting.max_by_key(|(pattern, _)| pattern.get_ref().replace('*', "").len());
        longest.map_or(1.0, |(_, &weight)| weight)
    }

    /// Checks that `[weights]` fits the cases called `names`.
    pub fn check_weights(&self, names: &[&str]) -> Result<()> {
        for key in self.weights.keys() {
            let pattern = key.get_ref();
            // There may be no generated cases, and secret ones may be missing from a copy that was made for students.
            let may_be_absent = pattern.starts_with("generated") || pattern.starts_with("secret/");
            if !may_be_absent && !names.iter().any(|name| matches(pattern, name)) {
                let cause = format!("no case is called {pattern:?}; the cases are {}", names.join(", "));
                return Err(self.error(key.span(), cause));
            }
        }
        self.check_not_all_zero(&self.weights, names.iter().map(|name| self.weight_of(name)).sum())
    }

    /// The rules of the base game with its default settings.
    fn default_rubric(&self) -> Vec<Rule> {
        let make = self.base.as_ref().and_then(|base| games::maker(base.get_ref()));
        let game = make.and_then(|make| make("").ok());
        game.map(|game| game.rules().rubric()).unwrap_or_default()
    }

    /// Gives the rules the shares that this file names.
    pub(super) fn apply_shares(&self, rubric: &mut [Rule]) -> Result<()> {
        for (key, &share) in &self.shares {
            let id = key.get_ref();
            if let Some(rule) = rubric.iter_mut().find(|rule| rule.id == id) {
                rule.share = share;
                continue;
            }
            let cause = if self.default_rubric().iter().all(|rule| rule.id != id) {
                format!("no rule is called {id:?}")
            } else if share == 0.0 {
                // The settings have already turned it off.
                continue;
            } else {
                format!("these settings leave no rule {id:?} to give a share to")
            };
            let ids: Vec<&str> = rubric.iter().map(|rule| rule.id).collect();
            return Err(self.error(key.span(), format!("{cause}; the rules are {}", ids.join(", "))));
        }
        self.check_not_all_zero(&self.shares, rubric.iter().map(|rule| rule.share).sum())
    }

    fn check_not_all_zero(&self, table: &Table<f64>, sum: f64) -> Result<()> {
        match table.keys().next() {
            Some(key) if sum == 0.0 => Err(self.error(key.span(), "these are all 0, so nothing could earn a point")),
            _ => Ok(()),
        }
    }
}

impl Settings {
    /// The flags, and the assignment's own choices where no flag is given.
    pub fn new(flags: &Flags, config: &Config) -> Self {
        let usual = Self::default();
        Self {
            judge: flags.judge.or(config.judge).unwrap_or_default(),
            compare: flags.compare.or(config.compare).unwrap_or_default(),
            seed: flags.seed.or(config.seed).unwrap_or(usual.seed),
            cases: flags.cases.or(value_of(&config.cases)).map_or(usual.cases, |cases| cases as usize),
            points: flags.points.or(value_of(&config.points)).unwrap_or(usual.points),
            time_limit: flags.time_limit.or(value_of(&config.limits.time)).unwrap_or(usual.time_limit),
            memory_limit: flags.memory_limit.or(value_of(&config.limits.memory)).unwrap_or(usual.memory_limit),
            hide: flags.hide || (config.hide && !flags.reveal),
            reveal: flags.reveal,
        }
    }
}
