//! The keys of `assignment.toml` for games, files, builds and source rules.

use std::path::{Component, Path, PathBuf};

use anyhow::Result;
use serde::Deserialize;
use toml::Spanned;

use super::Config;
use super::custom::folder::contents;
use crate::grade::build::{BuildOptions, Commands};
use crate::grade::check::source::{Demand, Source};
use crate::grade::model::settings::Judge;

const MOST_RUNS: u64 = 10_000;
/// The folder whose files are laid beside each submission.
pub const SUPPORT: &str = "support";

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct SourceRules {
    forbid: Vec<Spanned<String>>,
    require: Vec<Spanned<String>>,
    share: Option<Spanned<f64>>,
}

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default)]
pub struct Keys {
    pub player: Option<Spanned<PathBuf>>,
    pub interactor: Option<Spanned<PathBuf>>,
    pub runs: Option<Spanned<u64>>,
    pub suite: Option<Spanned<PathBuf>>,
    pub outputs: Vec<Spanned<String>>,
    pub build: Option<Spanned<String>>,
    pub run: Option<Spanned<String>>,
    pub libraries: Vec<Spanned<String>>,
    source: SourceRules,
}

impl Config {
    pub(super) fn check_keys(&self) -> Result<()> {
        let Keys { player, interactor, runs, suite, outputs, build, run, source, .. } = &self.own;
        let judges: Vec<_> = [&self.checker, player, interactor].into_iter().flatten().map(Spanned::span).collect();
        let is_outside = |name: &&Spanned<String>| {
            name.get_ref().is_empty()
                || Path::new(name.get_ref()).components().any(|part| !matches!(part, Component::Normal(_)))
        };
        let is_unreadable = |line: &&Spanned<String>| shlex::split(line.get_ref()).is_none_or(|words| words.is_empty());
        let of_own = [player, interactor, suite]
            .into_iter()
            .flatten()
            .map(Spanned::span)
            .chain(outputs.iter().map(Spanned::span))
            .next();
        let faults = [
            (judges.get(1).cloned(), "choose one of checker, player and interactor"),
            (
                judges.first().cloned().filter(|_| self.judge == Some(Judge::Values)),
                "this program is the judge, so leave out judge = \"values\"",
            ),
            (
                of_own.filter(|_| self.base.is_some()),
                "a variant has its base's cases, and so no player, interactor, suite or outputs",
            ),
            (
                runs.as_ref().filter(|_| player.is_none()).map(Spanned::span),
                "runs says how often a player plays; name one with player",
            ),
            (
                runs.as_ref().filter(|runs| !(1..=MOST_RUNS).contains(runs.get_ref())).map(Spanned::span),
                "runs must be from 1 to 10000",
            ),
            (
                outputs.iter().find(is_outside).map(Spanned::span),
                "an output is a file in the working folder, such as \"report.txt\"",
            ),
            (
                outputs.first().filter(|_| player.is_some() || interactor.is_some()).map(Spanned::span),
                "a game has no outputs",
            ),
            (
                build.as_ref().filter(|_| run.is_none()).map(Spanned::span),
                "say how to run what this builds, as in run = \"./stats\"",
            ),
            (
                build.iter().chain(run).find(is_unreadable).map(Spanned::span),
                "this command is empty, or a quote in it is not closed",
            ),
            (
                source.share.as_ref().filter(|share| !(0.0..=100.0).contains(share.get_ref())).map(Spanned::span),
                "share must be from 0 to 100",
            ),
            (
                source
                    .forbid
                    .iter()
                    .chain(&source.require)
                    .find(|name| !Demand::is_a_name_or_construct(name.get_ref()))
                    .map(Spanned::span),
                "a source rule is a name such as \"Integer.toBinaryString\", or one of recursion, loop, for, while and global",
            ),
            (
                source.require.iter().find(|name| source.forbid.contains(name)).map(Spanned::span),
                "this is both required and forbidden",
            ),
        ];
        faults.into_iter().find_map(|(span, cause)| Some(self.error(span?, cause))).map_or(Ok(()), Err)
    }

    /// How the submissions of the assignment in `folder` are built.
    pub(super) fn build_options(&self, folder: &Path) -> Result<BuildOptions> {
        let text = |text: &Spanned<String>| text.get_ref().clone();
        let (support, outputs) =
            (contents(&folder.join(SUPPORT))?, self.own.outputs.iter().map(text).collect::<Vec<_>>());
        let commands =
            self.own.run.as_ref().map(|run| Commands { build: self.own.build.as_ref().map(text), run: text(run) });
        if let Some((tool, run)) = commands.as_ref().and_then(Commands::missing_tool).zip(self.own.run.as_ref()) {
            let named = self.own.build.iter().find(|build| build.get_ref().starts_with(&tool)).unwrap_or(run);
            return Err(self.error(
                named.span(),
                format!("{tool} is not installed; a program that the build makes starts with ./"),
            ));
        }
        let mut build_options = BuildOptions {
            uses_files: !support.is_empty() || !outputs.is_empty(),
            support,
            commands,
            outputs,
            ..BuildOptions::default()
        };
        for name in &self.own.libraries {
            build_options.libraries.add(name.get_ref(), folder).map_err(|cause| self.error(name.span(), cause))?;
        }
        Ok(build_options)
    }

    /// The check of `[source]`. A rule that costs nothing is off.
    pub(super) fn source_rules(&self, callers: String) -> Option<Source> {
        let SourceRules { forbid, require, share } = &self.own.source;
        let demand = |is_required: bool| {
            move |name: &Spanned<String>| Demand { what: name.get_ref().trim_end_matches("()").to_owned(), is_required }
        };
        let demands: Vec<Demand> = require.iter().map(demand(true)).chain(forbid.iter().map(demand(false))).collect();
        let share = share.as_ref().map_or(100.0, |share| *share.get_ref()) / 100.0;
        (!demands.is_empty() && share > 0.0).then_some(Source { demands, share, callers })
    }
}
