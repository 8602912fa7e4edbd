//! What can be graded: the built-in assignments, variants of them, and teachers' own.

pub mod bundle;
mod checks;
mod config;
pub mod custom;
mod handout;
mod keys;
pub mod late;
mod lessons;
mod rubric;

use std::path::{Path, PathBuf};

use anyhow::{Result, bail};
use toml::Spanned;

pub use self::config::Config;
use self::custom::CustomExercise;
use crate::dice::Dice;
use crate::grade::games;
pub use crate::grade::games::{Game, names};
use crate::grade::model::case::generated_name;
pub use crate::grade::model::case::{Answer, Case};
use crate::grade::model::rules::{RANDOM, Rule, Trial};
use crate::grade::model::settings::{Judge, Settings, TIME};
use crate::grade::sandbox::Workspace;

/// Where an assignment's cases and answers come from.
#[allow(clippy::large_enum_variant, reason = "there is one to a run, and its variants are released")]
pub enum Source {
    /// From the library.
    BuiltIn(Box<dyn Game>),
    /// From a teacher's folder.
    Custom(CustomExercise),
}

/// An assignment, ready to be graded.
pub struct Assignment {
    /// Its name in results.
    pub name: String,
    /// Its cases and answers.
    pub source: Source,
    /// Its `assignment.toml`, or the defaults.
    pub config: Config,
    /// Its folder, unless it is built in as it stands.
    pub folder: Option<PathBuf>,
}

fn built_in(name: &str, config: &Config) -> Option<Result<Box<dyn Game>>> {
    games::maker(name).map(|make| config.game(make))
}

impl Assignment {
    /// The built-in assignment called `name`.
    pub fn built_in(name: &str) -> Option<Self> {
        let config = Config::default();
        let source = Source::BuiltIn(built_in(name, &config)?.ok()?);
        Some(Self { name: name.to_owned(), source, config, folder: None })
    }

    /// The built-in assignment called `name`, or else the one in that folder.
    pub fn open(name: &str) -> Result<Self> {
        if let Some(assignment) = Self::built_in(name) {
            if Path::new(name).join(config::FILE).is_file() {
                bail!(
                    "{name} is both built in and a folder here; write ./{name} for the folder, or run from elsewhere for the built-in one"
                );
            }
            return Ok(assignment);
        }
        let path = Path::new(name);
        match path.parent().filter(|_| path.ends_with(config::FILE) && path.is_file()) {
            Some(folder) => Self::in_folder(&Path::new(".").join(folder)),
            None if path.is_dir() => Self::in_folder(path),
            None => bail!("no assignment or folder is called {name:?}; the built-in ones are {}", names().join(", ")),
        }
    }

    /// The assignment in `folder`.
    pub fn in_folder(folder: &Path) -> Result<Self> {
        let mut config = Config::read(folder)?;
        let folder = folder.canonicalize()?;
        let source = match &config.base {
            Some(base) => {
                let unknown = || {
                    config.error(
                        base.span(),
                        format!(
                            "no built-in assignment is called {:?}; they are {}",
                            base.get_ref(),
                            names().join(", ")
                        ),
                    )
                };
                Source::BuiltIn(built_in(base.get_ref(), &config).ok_or_else(unknown)??)
            }
            None => Source::Custom(CustomExercise::read(&folder, &config)?),
        };
        if folder.join(custom::kattis::FILE).is_file() {
            let (time, memory) = custom::kattis::limits(&folder)?;
            let time = time.map(|time| TIME.check(time)).transpose().map_err(anyhow::Error::msg)?;
            let limits = &mut config.limits;
            limits.time = limits.time.take().or(time.map(|time| Spanned::new(0..0, time)));
            limits.memory = limits.memory.take().or(memory.map(|memory| Spanned::new(0..0, memory.clamp(8, 1 << 20))));
        }
        if matches!(&source, Source::BuiltIn(game) if game.needs_rules().is_some()) {
            config.judge.get_or_insert(Judge::Rules);
        }
        let name = config
            .name
            .clone()
            .unwrap_or_else(|| folder.file_name().unwrap_or_default().to_string_lossy().into_owned());
        Ok(Self { name: crate::grade::model::visible::line(&name, 100), source, config, folder: Some(folder) })
    }

    /// The built-in assignment that it is or starts from.
    pub fn game(&self) -> Option<&dyn Game> {
        match &self.source {
            Source::BuiltIn(game) => Some(game.as_ref()),
            Source::Custom(_) => None,
        }
    }

    /// An `assignment.toml` for a variant of this assignment, with each setting at its default.
    pub fn variant_template(&self) -> String {
        let settings = self.game().map_or("", Game::default_settings);
        format!(
            "version = 1\nbase = \"{}\"\n\n# judge = \"rules\"\n# points = 100\n\n[settings]\n{settings}",
            self.name
        )
    }

    /// The names that its program's file is likely to have.
    pub fn stems(&self) -> Vec<&str> {
        [self.name.as_str()].into_iter().chain(self.game().map_or(&[][..], Game::stems).iter().copied()).collect()
    }

    /// The files that no submission may read.
    pub fn secrets(&self) -> Vec<PathBuf> {
        let own = if let Source::Custom(own) = &self.source { own.secrets() } else { Vec::new() };
        let inside = self
            .folder
            .iter()
            .flat_map(|folder| [folder.clone(), folder.join("submissions"), folder.join(config::FILE)]);
        own.into_iter().chain(inside).collect()
    }

    /// The cases of the exact judge: the named ones, then the generated ones.
    pub fn cases(&self, settings: &Settings, workspace: &Workspace) -> Result<Vec<Case>> {
        let mut dice = Dice::new(settings.seed);
        let game = match &self.source {
            Source::BuiltIn(game) => game,
            Source::Custom(own) => return own.cases(settings, workspace).map(|cases| cases.all),
        };
        if settings.judge == Judge::Values {
            bail!(
                "--judge values is for an assignment of your own; for {}, --judge rules takes any wording",
                self.name
            );
        } else if let Some(setting) = game.needs_rules() {
            bail!("with this value of {setting}, {} has no fixed answers; only --judge rules can mark it", self.name);
        }
        let named = game.named().into_iter().map(|(name, input)| (name.to_owned(), input, false));
        let generated = (1..=settings.cases).map(|number| (generated_name(number), game.generate(&mut dice), true));
        named
            .chain(generated)
            .map(|(name, input, generated)| Ok(Case { answer: game.answer(&input)?, name, input, generated }))
            .collect()
    }

    /// The rubric and the trials of the rules judge. A rule with a share of 0 is in neither.
    pub fn trials(&self, settings: &Settings) -> Result<(Vec<Rule>, Vec<Trial>)> {
        let Some(rules) = self.game().map(Game::rules) else {
            bail!(
                "--judge rules is for the built-in assignments and their variants; give {} --judge values or a checker instead",
                self.name
            );
        };
        let mut rubric = rules.rubric();
        self.config.apply_shares(&mut rubric)?;
        rubric.retain(|rule| rule.share > 0.0);
        let mut trials = rules.trials(&mut Dice::new(settings.seed), settings.cases);
        let is_on = |id: &str| rubric.iter().any(|rule| rule.id == id);
        for trial in &mut trials {
            trial.rules.retain(|id| is_on(id));
            trial.sampled &= is_on(RANDOM);
        }
        trials.retain(|trial| trial.sampled || !trial.rules.is_empty());
        Ok((rubric, trials))
    }
}
