//! One exercise: a task for one program, with its cases and its settings.

use std::path::{Path, PathBuf};

use anyhow::{Result, bail};
use toml::Spanned;

use super::config::{Config, FILE};
use super::custom::CustomExercise;
use super::kattis;
use crate::dice::Dice;
use crate::grade::build::BuildOptions;
use crate::grade::games::{self, Game};
use crate::grade::model::case::{Case, Secrecy, generated_name};
use crate::grade::model::rules::{RANDOM, Rule, Trial};
use crate::grade::model::settings::{Judge, Settings, TIME};
use crate::grade::sandbox::Workspace;
use crate::grade::syntax::Files;

pub(super) const WRONG_ANSWERS: &str = "submissions/wrong_answer";

/// Where an exercise's cases and answers come from.
pub enum Source {
    /// From one of the games.
    BuiltIn(Box<dyn Game>),
    /// From a teacher's folder.
    Custom(Box<CustomExercise>),
}

pub struct Exercise {
    pub name: String,
    pub source: Source,
    /// Its `assignment.toml`, or the defaults.
    pub config: Config,
    /// Its folder, unless it is built in as it stands.
    pub folder: Option<PathBuf>,
}

/// The game that `config` names as its base, with the settings in `config`.
fn variant_of(base: &Spanned<String>, config: &Config) -> Result<Box<dyn Game>> {
    let Some(make) = games::maker(base.get_ref()) else {
        let names = games::names().join(", ");
        let cause = format!("no built-in assignment is called {:?}; they are {names}", base.get_ref());
        return Err(config.error(base.span(), cause));
    };
    config.game(make)
}

/// Takes the limits of the Kattis package in `folder`, where `assignment.toml` states none.
fn take_package_limits(config: &mut Config, folder: &Path) -> Result<()> {
    let (seconds, mebibytes) = kattis::limits(folder)?;
    if let Some(seconds) = seconds {
        TIME.check(seconds).map_err(anyhow::Error::msg)?;
        config.limits.time.get_or_insert(Spanned::new(0..0, seconds));
    }
    config.limits.memory.get_or_insert(Spanned::new(0..0, mebibytes.clamp(8, 1 << 20)));
    Ok(())
}

impl Exercise {
    pub(super) fn built_in(name: &str) -> Option<Self> {
        let config = Config::default();
        let game = config.game(games::maker(name)?).ok()?;
        Some(Self { name: name.to_owned(), source: Source::BuiltIn(game), config, folder: None })
    }

    pub(super) fn in_folder(folder: &Path) -> Result<Self> {
        let mut config = Config::read(folder)?;
        let folder = dunce::canonicalize(folder)?;
        let source = match &config.base {
            Some(base) => Source::BuiltIn(variant_of(base, &config)?),
            None => Source::Custom(Box::new(CustomExercise::read(&folder, &config)?)),
        };
        if folder.join(kattis::FILE).is_file() {
            take_package_limits(&mut config, &folder)?;
        }
        if matches!(&source, Source::BuiltIn(game) if game.needs_rules().is_some()) {
            config.judge.get_or_insert(Judge::Rules);
        }
        let name = config.name_in(&folder);
        Ok(Self { name, source, config, folder: Some(folder) })
    }

    /// The game that it is, or is a variant of.
    pub fn game(&self) -> Option<&dyn Game> {
        match &self.source {
            Source::BuiltIn(game) => Some(game.as_ref()),
            Source::Custom(_) => None,
        }
    }

    /// The teacher's cases and programs, unless it is a game.
    pub fn custom(&self) -> Option<&CustomExercise> {
        match &self.source {
            Source::BuiltIn(_) => None,
            Source::Custom(custom) => Some(custom),
        }
    }

    /// An `assignment.toml` for a variant of this game, with each setting at its default.
    pub fn variant_template(&self) -> String {
        let settings = self.game().map_or("", Game::default_settings);
        format!(
            "version = 1\nbase = \"{}\"\n\n# judge = \"rules\"\n# points = 100\n\n[settings]\n{settings}",
            self.name
        )
    }

    /// The solution's files, if it has a reference.
    pub fn solution_files(&self) -> Result<Option<Files>> {
        self.custom().map_or(Ok(None), CustomExercise::solution_files)
    }

    /// The teacher's examples of wrong programs, in the order of their names.
    pub fn wrong_answer_paths(&self) -> Vec<PathBuf> {
        let entries =
            self.folder.iter().flat_map(|folder| std::fs::read_dir(folder.join(WRONG_ANSWERS))).flatten().flatten();
        let is_an_example = |entry: &std::fs::DirEntry| !entry.file_name().to_string_lossy().starts_with(['.', '_']);
        let mut paths: Vec<PathBuf> = entries.filter(is_an_example).map(|entry| entry.path()).collect();
        paths.sort();
        paths
    }

    /// The names that a student's file is likely to have, without their endings.
    pub fn stems(&self) -> Vec<&str> {
        let mut stems = vec![self.name.as_str()];
        if let Some(game) = self.game() {
            stems.extend(game.stems());
        }
        stems
    }

    /// The files that no submission may read.
    pub fn secrets(&self) -> Vec<PathBuf> {
        let mut secrets = self.custom().map(CustomExercise::secrets).unwrap_or_default();
        if let Some(folder) = &self.folder {
            secrets.extend([folder.clone(), folder.join("submissions"), folder.join(FILE)]);
        }
        secrets
    }

    pub fn build_options(&self) -> Result<BuildOptions> {
        match (self.custom(), &self.folder) {
            (Some(custom), _) => Ok(custom.build_options.clone()),
            (None, Some(folder)) => self.config.build_options(folder),
            (None, None) => Ok(BuildOptions::default()),
        }
    }

    /// Whether any case runs a submission as a whole program, and does not only call its functions.
    pub fn runs_a_program(&self) -> bool {
        self.custom().is_none_or(CustomExercise::runs_a_program)
    }

    /// Whether its calls or its tests use `name`.
    pub fn uses_name(&self, name: &str) -> bool {
        let Some(custom) = self.custom() else { return false };
        custom.calls.iter().any(|call| call.uses(name)) || custom.suite.iter().any(|suite| suite.tests.uses(name))
    }

    /// Whether it has cases whose outputs are compared with answers, and not shown to a program of the teacher's.
    pub fn has_plain_cases(&self) -> bool {
        self.custom().is_some_and(|custom| custom.has_fixed_inputs() && custom.checker.is_none())
    }

    /// The cases that run a whole program, the named ones first. Each has a weight of 1.
    pub fn cases(&self, settings: &Settings, workspace: &Workspace) -> Result<Vec<Case>> {
        match &self.source {
            Source::BuiltIn(game) => self.cases_of_game(game.as_ref(), settings),
            Source::Custom(custom) => custom.cases(settings, workspace),
        }
    }

    fn cases_of_game(&self, game: &dyn Game, settings: &Settings) -> Result<Vec<Case>> {
        let name = &self.name;
        if settings.judge == Judge::Values {
            bail!("--judge values is for an assignment of your own; for {name}, --judge rules takes any wording");
        }
        if let Some(setting) = game.needs_rules() {
            bail!("with this value of {setting}, {name} has no fixed answers; only --judge rules can mark it");
        }
        let mut cases = Vec::new();
        for (name, input) in game.named() {
            cases.push(Case::new(name, &input, game.answer(&input)?));
        }
        let mut dice = Dice::new(settings.seed);
        for number in 1..=settings.cases {
            let input = game.generate(&mut dice);
            let case = Case::new(generated_name(number), &input, game.answer(&input)?);
            cases.push(Case { secrecy: Secrecy::Generated, ..case });
        }
        Ok(cases)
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
        let rules_on: Vec<&str> = rubric.iter().map(|rule| rule.id).collect();
        let mut trials = rules.trials(&mut Dice::new(settings.seed), settings.cases);
        for trial in &mut trials {
            trial.rules.retain(|rule| rules_on.contains(rule));
            trial.sampled &= rules_on.contains(&RANDOM);
        }
        trials.retain(|trial| trial.sampled || !trial.rules.is_empty());
        Ok((rubric, trials))
    }
}
