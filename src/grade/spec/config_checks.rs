//! Reads `assignment.toml`, and refuses values and keys that make no sense alone or together.

use std::path::{Component, Path};

use anyhow::{Context, Result};
use serde::Deserialize;
use toml::Spanned;

use super::config::{Config, FILE, SourceRules};
use super::saved_answers;
use crate::grade::check::source::Demand;
use crate::grade::fingerprint;
use crate::grade::model::decode;
use crate::grade::model::results::TeacherAnswers;
use crate::grade::model::settings::{self, Judge};

const VERSION: i64 = 1;
const MOST_RUNS: u64 = 10_000;

#[derive(Deserialize)]
struct VersionKey {
    version: Option<Spanned<i64>>,
}

fn is_in_working_folder(name: &str) -> bool {
    !name.is_empty() && Path::new(name).components().all(|part| matches!(part, Component::Normal(_)))
}

fn is_a_command(line: &str) -> bool {
    shlex::split(line).is_some_and(|words| !words.is_empty())
}

impl Config {
    /// The file in `folder`, or the defaults if there is none.
    pub fn read(folder: &Path) -> Result<Self> {
        let path = folder.join(FILE);
        if !path.exists() {
            return Ok(Self::default());
        }
        let text = decode(&std::fs::read(&path).with_context(|| format!("cannot read {}", path.display()))?);
        let unread = Self::unread(path, text);
        // The version comes first: a later one may have keys that this one would call unknown.
        unread.check_version()?;
        let mut config = unread.with_keys()?;
        config.add_saved_answers(saved_answers::read(folder)?);
        config.check_numbers()?;
        config.check_answers_and_words()?;
        config.check_judging_programs()?;
        config.check_outputs_and_commands()?;
        config.check_source_rules()?;
        config.rubric_items()?;
        config.late_rules()?;
        config.check_base()?;
        Ok(config)
    }

    /// Takes in the `answers` from a `questions.toml`, in place of any others to the same questions.
    pub(super) fn add_saved_answers(&mut self, answers: TeacherAnswers) {
        self.teacher_answers.extend(answers);
        self.saved_answers_hash = fingerprint([saved_answers::without_questions(&self.teacher_answers)]);
    }

    /// Fails with `cause`, at the line of `key`, if there is such a key.
    fn refuse<T>(&self, key: Option<&Spanned<T>>, cause: &str) -> Result<()> {
        match key {
            Some(key) => Err(self.error(key.span(), cause)),
            None => Ok(()),
        }
    }

    fn check_version(&self) -> Result<()> {
        match self.parse::<VersionKey>()?.version {
            None => Err(self.error(0..0, "the first line must be: version = 1")),
            Some(version) if *version.get_ref() == VERSION => Ok(()),
            Some(version) => Err(self.error(
                version.span(),
                format!(
                    "this is version {} of the format, and this release reads version {VERSION}; install a newer answerkey",
                    version.get_ref()
                ),
            )),
        }
    }

    fn check_number<T>(&self, key: &Spanned<T>, value: f64, range: &settings::Range) -> Result<()> {
        range.check(value).map(drop).map_err(|cause| self.error(key.span(), cause))
    }

    fn check_numbers(&self) -> Result<()> {
        let decimals = [
            (&self.points, settings::POINTS),
            (&self.tolerance, settings::TOLERANCE),
            (&self.limits.time, settings::TIME),
        ];
        for (key, range) in decimals {
            if let Some(key) = key {
                self.check_number(key, *key.get_ref(), &range)?;
            }
        }
        for (key, range) in [(&self.limits.memory, settings::MEMORY), (&self.cases, settings::CASES)] {
            if let Some(key) = key {
                self.check_number(key, *key.get_ref() as f64, &range)?;
            }
        }
        for (key, &weight) in self.weights.iter().chain(&self.shares) {
            self.check_number(key, weight, &settings::WEIGHT)?;
        }
        Ok(())
    }

    fn check_answers_and_words(&self) -> Result<()> {
        for (prompt, reply) in &self.answers {
            let is_one_line = reply.as_str().map_or(reply.is_integer(), |text| !text.contains(char::is_control));
            if prompt.get_ref().trim().is_empty() || !is_one_line {
                let cause = "an answer is a part of a prompt and one line to type, as in \"colour\" = \"blue\"";
                return Err(self.error(prompt.span(), cause));
            }
        }
        for (word, others) in &self.words {
            if others.is_empty() || others.iter().any(|other| other.trim().is_empty()) {
                let cause = "list the words that stand for this one, as in won = [\"gewonnen\"]";
                return Err(self.error(word.span(), cause));
            }
        }
        Ok(())
    }

    fn check_judging_programs(&self) -> Result<()> {
        let judges: Vec<_> = [&self.checker, &self.player, &self.interactor].into_iter().flatten().collect();
        self.refuse(judges.get(1).copied(), "choose one of checker, player and interactor")?;
        if self.judge == Some(Judge::Values) {
            self.refuse(judges.first().copied(), "this program is the judge, so leave out judge = \"values\"")?;
        }
        if self.base.is_some() {
            let cause = "a variant has its base's cases, and so no player, interactor, suite or outputs";
            self.refuse(self.player.as_ref().or(self.interactor.as_ref()).or(self.suite.as_ref()), cause)?;
            self.refuse(self.outputs.first(), cause)?;
        }
        if self.player.is_none() {
            self.refuse(self.runs.as_ref(), "runs says how often a player plays; name one with player")?;
        }
        let out_of_range = self.runs.as_ref().filter(|runs| !(1..=MOST_RUNS).contains(runs.get_ref()));
        self.refuse(out_of_range, &format!("runs must be from 1 to {MOST_RUNS}"))
    }

    fn check_outputs_and_commands(&self) -> Result<()> {
        let outside = self.outputs.iter().find(|name| !is_in_working_folder(name.get_ref()));
        self.refuse(outside, "an output is a file in the working folder, such as \"report.txt\"")?;
        if self.player.is_some() || self.interactor.is_some() {
            self.refuse(self.outputs.first(), "a game has no outputs")?;
        }
        if self.run.is_none() {
            self.refuse(self.build.as_ref(), "say how to run what this builds, as in run = \"./stats\"")?;
        }
        let unreadable = self.build.iter().chain(&self.run).find(|line| !is_a_command(line.get_ref()));
        self.refuse(unreadable, "this command is empty, or a quote in it is not closed")
    }

    fn check_source_rules(&self) -> Result<()> {
        let SourceRules { forbid, require, share } = &self.source;
        let out_of_range = share.as_ref().filter(|share| !(0.0..=100.0).contains(share.get_ref()));
        self.refuse(out_of_range, "share must be from 0 to 100")?;
        self.refuse(
            forbid.iter().chain(require).find(|name| !Demand::is_a_name_or_construct(name.get_ref())),
            "a source rule is a name such as \"Integer.toBinaryString\", or one of recursion, loop, for, while and global",
        )?;
        self.refuse(require.iter().find(|name| forbid.contains(name)), "this is both required and forbidden")
    }

    fn check_base(&self) -> Result<()> {
        if self.base.is_some() {
            let program = self.reference.as_ref().or(self.generator.as_ref()).or(self.checker.as_ref());
            self.refuse(program, "a variant takes its answers from base, and so has no reference, generator or checker")
        } else {
            let key = self.settings.keys().chain(self.shares.keys()).next();
            self.refuse(key, "[settings] and [shares] change a built-in assignment; name one with base")
        }
    }
}
