//! `assignment.toml`. Every mistake in it is reported with its line.

use std::collections::BTreeMap;
use std::ops::Range;
use std::path::{Path, PathBuf};

use anyhow::{Context, Error, Result, anyhow};
use serde::Deserialize;
use serde::de::{DeserializeOwned, IgnoredAny};
use toml::Spanned;
use wildmatch::WildMatchPattern;

use super::keys::Keys;
use crate::grade::check::rules::IoOptions;
use crate::grade::games::{Game, Make};
use crate::grade::model::decode;
use crate::grade::model::rules::Rule;
use crate::grade::model::settings::{self, Compare, Flags, Judge, Settings};

pub const FILE: &str = "assignment.toml";
const VERSION: i64 = 1;

type Table<T> = BTreeMap<Spanned<String>, T>;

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

/// What an `assignment.toml` says. A flag on the command line overrides it.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Config {
    #[serde(rename = "version")]
    _version: i64,
    /// The name in results.
    pub name: Option<String>,
    /// The built-in assignment that this one is a variant of.
    pub base: Option<Spanned<String>>,
    /// The program that supplies answers.
    pub reference: Option<Spanned<PathBuf>>,
    /// The program that makes an input from a seed.
    pub generator: Option<Spanned<PathBuf>>,
    /// The program that judges an output.
    pub checker: Option<Spanned<PathBuf>>,
    /// The full mark.
    pub points: Option<Spanned<f64>>,
    /// The judge.
    pub judge: Option<Judge>,
    /// What a comparison forgives.
    pub compare: Option<Compare>,
    /// How far a decimal may be off.
    pub tolerance: Option<Spanned<f64>>,
    /// How many cases are generated.
    pub cases: Option<Spanned<u64>>,
    /// The limits of one case.
    #[serde(default)]
    pub limits: Limits,
    #[serde(default)]
    input: Delivery,
    #[serde(default)]
    arguments: Vec<String>,
    #[serde(default)]
    pub(super) answers: Table<toml::Value>,
    #[serde(default)]
    pub(super) words: Table<Vec<String>>,
    #[serde(default)]
    settings: Table<toml::Value>,
    #[serde(default)]
    weights: Table<f64>,
    #[serde(default)]
    shares: Table<f64>,
    /// These two are the teacher's to apply, and are read from the text by `desk`.
    #[serde(default, rename = "rubric")]
    _rubric: toml::Table,
    #[serde(default, rename = "late")]
    _late: toml::Table,
    /// The keys that are read into `own`. `toml` keeps no places for a struct that is flattened into another.
    #[serde(default, rename = "player")]
    _player: IgnoredAny,
    #[serde(default, rename = "interactor")]
    _interactor: IgnoredAny,
    #[serde(default, rename = "runs")]
    _runs: IgnoredAny,
    #[serde(default, rename = "suite")]
    _suite: IgnoredAny,
    #[serde(default, rename = "outputs")]
    _outputs: IgnoredAny,
    #[serde(default, rename = "build")]
    _build: IgnoredAny,
    #[serde(default, rename = "run")]
    _run: IgnoredAny,
    #[serde(default, rename = "libraries")]
    _libraries: IgnoredAny,
    #[serde(default, rename = "source")]
    _source: IgnoredAny,
    #[serde(skip)]
    pub own: Keys,
    /// The file's text, and its path as the user wrote it.
    #[serde(skip)]
    file: (String, PathBuf),
}

/// Whether `name` is `pattern`, in which `*` stands for anything.
fn matches(pattern: &str, name: &str) -> bool {
    // A question mark stands for itself.
    WildMatchPattern::<'*', '\0'>::new(pattern).matches(name)
}

impl Config {
    /// The file in `folder`, or the defaults if there is none.
    pub fn read(folder: &Path) -> Result<Self> {
        #[derive(Deserialize)]
        struct Head {
            version: Option<Spanned<i64>>,
        }
        let path = folder.join(FILE);
        if !path.exists() {
            return Ok(Self::default());
        }
        let text = decode(&std::fs::read(&path).with_context(|| format!("cannot read {}", path.display()))?);
        let bare = Self { file: (text, path), ..Self::default() };
        // The version comes first: a later one may have keys that this one would call unknown.
        let version =
            bare.parse::<Head>()?.version.ok_or_else(|| bare.error(0..0, "the first line must be: version = 1"))?;
        if *version.get_ref() != VERSION {
            let cause = format!(
                "this is version {} of the format, and this release reads version {VERSION}; install a newer answerkey",
                version.get_ref()
            );
            return Err(bare.error(version.span(), cause));
        }
        let config = Self { file: bare.file.clone(), own: bare.parse()?, ..bare.parse()? };
        config.check().map(|()| config)
    }

    /// The file's text.
    pub fn text(&self) -> &str {
        &self.file.0
    }

    pub fn parse<T: DeserializeOwned>(&self) -> Result<T> {
        toml::from_str(self.text()).map_err(|error| self.explain(&error))
    }

    fn explain(&self, error: &toml::de::Error) -> Error {
        self.error(error.span().unwrap_or(0..0), error.message().trim().replace("unknown field", "unknown key"))
    }

    /// An error about the part of the file at `span`.
    pub fn error(&self, span: Range<usize>, cause: impl std::fmt::Display) -> Error {
        let line = self.text().bytes().take(span.start).filter(|&byte| byte == b'\n').count() + 1;
        anyhow!("{}: line {line}: {cause}", self.file.1.display())
    }

    fn check(&self) -> Result<()> {
        let checked = |value: Option<(Range<usize>, f64)>, range: &settings::Range| match value {
            Some((span, value)) => range.check(value).map(drop).map_err(|cause| self.error(span, cause)),
            None => Ok(()),
        };
        let real = |value: &Option<Spanned<f64>>| value.as_ref().map(|value| (value.span(), *value.get_ref()));
        let whole = |value: &Option<Spanned<u64>>| value.as_ref().map(|value| (value.span(), *value.get_ref() as f64));
        checked(real(&self.points), &settings::POINTS)?;
        checked(real(&self.tolerance), &settings::TOLERANCE)?;
        checked(real(&self.limits.time), &settings::TIME)?;
        checked(whole(&self.limits.memory), &settings::MEMORY)?;
        checked(whole(&self.cases), &settings::CASES)?;
        self.weights
            .iter()
            .chain(&self.shares)
            .try_for_each(|(key, &weight)| checked(Some((key.span(), weight)), &settings::WEIGHT))?;
        self.check_replies()?;
        self.check_keys()?;
        self.rubric_items()?;
        self.late_rules()?;
        let program = [&self.reference, &self.generator, &self.checker].into_iter().flatten().next();
        match (&self.base, program, self.settings.keys().chain(self.shares.keys()).next()) {
            (Some(_), Some(program), _) => Err(self.error(
                program.span(),
                "a variant takes its answers from base, and so has no reference, generator or checker",
            )),
            (None, _, Some(key)) => {
                Err(self.error(key.span(), "[settings] and [shares] change a built-in assignment; name one with base"))
            }
            _ => Ok(()),
        }
    }

    fn check_replies(&self) -> Result<()> {
        for (part, reply) in &self.answers {
            let is_one_line = reply.as_str().map_or(reply.is_integer(), |text| !text.contains(char::is_control));
            if part.get_ref().trim().is_empty() || !is_one_line {
                return Err(self.error(
                    part.span(),
                    "an answer is a part of a prompt and one line to type, as in \"colour\" = \"blue\"",
                ));
            }
        }
        match self
            .words
            .iter()
            .find(|(_, others)| others.is_empty() || others.iter().any(|word| word.trim().is_empty()))
        {
            Some((word, _)) => {
                Err(self.error(word.span(), "list the words that stand for this one, as in won = [\"gewonnen\"]"))
            }
            None => Ok(()),
        }
    }

    /// How programs are to be spoken to and read.
    pub fn io_options(&self) -> IoOptions {
        let reply = |value: &toml::Value| value.as_str().map_or(value.to_string(), str::to_owned);
        let pattern = |others: &Vec<String>| {
            let mut others: Vec<String> = others.iter().map(|word| regex::escape(word.trim())).collect();
            others.sort_by_key(|word| std::cmp::Reverse(word.len()));
            crate::grade::regex(&format!(r"(?i)\b{{start-half}}(?:{})\b{{end-half}}", others.join("|")))
        };
        let mut words: Vec<_> = self.words.iter().collect();
        // "nicht gewonnen" must be found before "gewonnen".
        words.sort_by_key(|(_, others)| std::cmp::Reverse(others.iter().map(String::len).max()));
        IoOptions {
            answers: self.answers.iter().map(|(part, value)| (part.get_ref().clone(), reply(value))).collect(),
            words: words.into_iter().map(|(word, others)| (word.get_ref().clone(), pattern(others))).collect(),
            arguments: self.arguments.clone(),
            passes_values: self.input == Delivery::Arguments,
        }
    }

    /// The built-in assignment that `make` makes, with this file's `[settings]`.
    pub(super) fn game(&self, make: Make) -> Result<Box<dyn Game>> {
        let mut game = make(self.text()).map_err(|error| self.explain(&error))?;
        game.switch_off(
            self.shares.iter().filter(|(_, share)| **share == 0.0).map(|(id, _)| id.get_ref().clone()).collect(),
        );
        game.check_settings().map_err(|(key, cause)| {
            let place = self.settings.keys().find(|own| own.get_ref() == key).or(self.settings.keys().next());
            self.error(place.map_or(0..0, Spanned::span), cause)
        })?;
        Ok(game)
    }

    /// The weight of each of `names`. The longest pattern that fits a name decides, and the default is 1.
    pub fn weights(&self, names: &[&str]) -> Result<Vec<f64>> {
        let is_used = |pattern: &str| {
            pattern.starts_with("generated")
                || pattern.starts_with("secret/")
                || names.iter().any(|name| matches(pattern, name))
        };
        if let Some(unused) = self.weights.keys().find(|pattern| !is_used(pattern.get_ref())) {
            return Err(self.error(
                unused.span(),
                format!("no case is called {:?}; the cases are {}", unused.get_ref(), names.join(", ")),
            ));
        }
        let weight = |name: &&str| {
            let fitting = self.weights.iter().filter(|(pattern, _)| matches(pattern.get_ref(), name));
            fitting
                .max_by_key(|(pattern, _)| pattern.get_ref().replace('*', "").len())
                .map_or(1.0, |(_, &weight)| weight)
        };
        let weights: Vec<f64> = names.iter().map(weight).collect();
        self.not_all_zero(&self.weights, weights.iter().sum()).map(|()| weights)
    }

    /// Gives the rules the shares that this file names.
    pub(super) fn apply_shares(&self, rubric: &mut [Rule]) -> Result<()> {
        let ids = rubric.iter().map(|rule| rule.id).collect::<Vec<_>>().join(", ");
        let usual = self.base.as_ref().and_then(|base| crate::grade::games::maker(base.get_ref())?("").ok());
        let usual = usual.map(|game| game.rules().rubric()).unwrap_or_default();
        for (key, &share) in &self.shares {
            let id = key.get_ref();
            let cause = match rubric.iter_mut().find(|rule| rule.id == id) {
                Some(rule) => {
                    rule.share = share;
                    continue;
                }
                None if usual.iter().all(|rule| rule.id != id) => format!("no rule is called {id:?}"),
                // The settings have already turned it off.
                None if share == 0.0 => continue,
                None => format!("these settings leave no rule {id:?} to give a share to"),
            };
            return Err(self.error(key.span(), format!("{cause}; the rules are {ids}")));
        }
        self.not_all_zero(&self.shares, rubric.iter().map(|rule| rule.share).sum())
    }

    fn not_all_zero(&self, table: &Table<f64>, sum: f64) -> Result<()> {
        table
            .keys()
            .next()
            .filter(|_| sum == 0.0)
            .map_or(Ok(()), |key| Err(self.error(key.span(), "these are all 0, so nothing could earn a point")))
    }
}

impl Settings {
    /// The flags, and the assignment's own choices where no flag is given.
    pub fn new(flags: &Flags, config: &Config) -> Self {
        fn own<T: Copy>(value: &Option<toml::Spanned<T>>) -> Option<T> {
            value.as_ref().map(|value| *value.get_ref())
        }
        let usual = Self::default();
        Self {
            judge: flags.judge.or(config.judge).unwrap_or_default(),
            compare: flags.compare.or(config.compare).unwrap_or_default(),
            seed: flags.seed,
            cases: flags.cases.or(own(&config.cases)).map_or(usual.cases, |cases| cases as usize),
            points: flags.points.or(own(&config.points)).unwrap_or(usual.points),
            time_limit: flags.time_limit.or(own(&config.limits.time)).unwrap_or(usual.time_limit),
            memory_limit: flags.memory_limit.or(own(&config.limits.memory)).unwrap_or(usual.memory_limit),
            hide: flags.hide,
        }
    }
}
