//! Turns an assignment and its settings into the checks that every submission is put through.

use anyhow::{Context, Result, bail};

use super::custom::CustomExercise;
use super::{Assignment, Source};
use crate::grade::build::{BuildOptions, Builder, language};
use crate::grade::check::calls::Calls;
use crate::grade::check::exact::{Exact, Group, Marker};
use crate::grade::check::interactor::Interactor;
use crate::grade::check::player::PlayerCheck;
use crate::grade::check::rules::Trials;
use crate::grade::check::suite::Suite;
use crate::grade::check::values::Values;
use crate::grade::check::{Cases, Check, CheckContext, SubmissionInput};
use crate::grade::fingerprint;
use crate::grade::intake::Submission;
use crate::grade::judge::exact::compare::Comparison;
use crate::grade::model::case::{FileContents, is_hidden};
use crate::grade::model::results::Verdict;
use crate::grade::model::settings::{Judge, Settings};
use crate::grade::sandbox::Workspace;

/// What every submission is put through.
pub struct Plan<'a> {
    pub checks: Vec<Box<dyn Check + 'a>>,
    pub build_options: BuildOptions,
    /// A hash of the cases, their answers and their weights.
    pub hash: String,
}

impl<'w> Marker<'w> {
    /// The marker for `assignment`, with its checker built if it has one.
    pub fn new(assignment: &Assignment, settings: &Settings, workspace: &'w Workspace) -> Result<Self> {
        let comparison = Comparison {
            compare: settings.compare,
            tolerance: assignment.tolerance(),
            is_board: assignment.game().is_some_and(|game| game.is_board()),
        };
        let own = assignment.own();
        let checker = own.and_then(|own| Some(own.helper(own.checker.as_deref()?, settings, workspace)));
        Ok(Self {
            comparison,
            refusals: assignment.game().and_then(|game| game.refusals()),
            io_options: assignment.config.io_options(),
            checker: checker.transpose()?,
            extras: Default::default(),
            outputs: own.map_or(Vec::new(), |own| own.build_options.outputs.clone()),
            is_kattis: own.is_some_and(|own| own.package.is_some()),
        })
    }
}

fn hash_of(files: &FileContents) -> Option<String> {
    (!files.is_empty()).then(|| fingerprint(files.iter().flat_map(|(path, bytes)| [path.as_bytes(), bytes])))
}

/// All in `cases` that could change a mark. What a case does not have adds nothing, so that older hashes hold.
fn hashed(cases: &Cases) -> Vec<String> {
    let of_case = |case| {
        let extras = cases.extras(case);
        let texts = [&case.name, &case.input, case.answer.text()].map(str::to_owned);
        texts.into_iter().chain(extras.args).chain(extras.flags).chain(hash_of(&extras.files))
    };
    cases.all.iter().flat_map(of_case).collect()
}

impl Assignment {
    /// The check of the rules judge.
    pub fn by_the_rules<'a>(&'a self, settings: &'a Settings) -> Result<Trials<'a>> {
        let (rubric, trials) = self.trials(settings)?;
        let weights = match self.config.weights(&trials.iter().map(|trial| trial.name.as_str()).collect::<Vec<_>>()) {
            // Weights may be written for the other judge's cases.
            Err(_) if self.config.judge != Some(Judge::Rules) => vec![1.0; trials.len()],
            weights => weights?,
        };
        let game = self.game().context("this assignment has no rules")?;
        Ok(Trials {
            rules: Box::new(|| game.rules()),
            rubric,
            trials,
            weights,
            io_options: self.config.io_options(),
            settings,
        })
    }

    pub fn own(&self) -> Option<&CustomExercise> {
        if let Source::Custom(own) = &self.source { Some(own) } else { None }
    }

    fn tolerance(&self) -> Option<f64> {
        self.config.tolerance.as_ref().map(|tolerance| *tolerance.get_ref())
    }

    pub fn build_options(&self) -> Result<BuildOptions> {
        match (self.own(), &self.folder) {
            (Some(own), _) => Ok(own.build_options.clone()),
            (None, Some(folder)) => self.config.build_options(folder),
            (None, None) => Ok(BuildOptions::default()),
        }
    }

    /// The cases that run a whole program, each with a weight of 1.
    pub fn all_cases(&self, settings: &Settings, workspace: &Workspace) -> Result<Cases> {
        let cases = match self.own() {
            Some(own) => own.cases(settings, workspace)?,
            None => Cases { all: self.cases(settings, workspace)?, ..Cases::default() },
        };
        Ok(Cases { weights: vec![1.0; cases.all.len()], ..cases })
    }

    pub fn exact<'a>(
        &self,
        cases: Cases,
        groups: Vec<Group>,
        settings: &'a Settings,
        workspace: &'a Workspace,
    ) -> Result<Exact<'a>> {
        let marker = Marker { extras: cases.extras.clone(), ..Marker::new(self, settings, workspace)? };
        Ok(Exact { cases, groups, marker, settings })
    }

    /// The values judge, for `cases` whose answers are the solution's transcripts.
    pub fn by_values<'a>(&self, cases: Cases, settings: &'a Settings) -> Result<Values<'a>> {
        let outputs = self.own().map_or(&[][..], |own| &own.build_options.outputs);
        let values = Values::new(cases, outputs, self.config.io_options(), self.tolerance(), settings);
        if values.sheets.describe().is_empty() {
            bail!(
                "the solution of {} prints nothing after its input, so the values judge has nothing to look for",
                self.name
            );
        }
        Ok(values)
    }

    /// Whether outputs are compared with answers, and not shown to a program of the teacher's.
    pub fn has_plain_cases(&self) -> bool {
        self.own().is_some_and(|own| {
            own.runs_a_program() && [&own.checker, &own.player, &own.interactor].iter().all(|judge| judge.is_none())
        })
    }

    /// Lets `try_out` work on the reference as on a submission.
    fn on_the_reference(
        &self,
        own: &CustomExercise,
        settings: &Settings,
        workspace: &Workspace,
        try_out: impl FnOnce(&mut CheckContext<'_>) -> Result<()>,
    ) -> Result<()> {
        let Some(path) = &own.reference else { return Ok(()) };
        let (files, builder) =
            (Submission::at(path, None)?.files()?, Builder::new(workspace, &[]).by(own.build_options.clone()));
        try_out(&mut CheckContext::new(
            &builder,
            SubmissionInput::Files(&files),
            &self.stems(),
            settings.limits(0).memory,
        ))
    }

    /// The calls, each with its answer.
    pub fn calls<'a>(&self, settings: &'a Settings, workspace: &Workspace) -> Result<Option<Calls<'a>>> {
        let Some(own) = self.own().filter(|own| !own.calls.is_empty()) else { return Ok(None) };
        let mut calls = Calls { calls: own.calls.clone(), tolerance: self.tolerance(), language: None, settings };
        self.on_the_reference(own, settings, workspace, |reference| calls.learn(reference)).map(|()| Some(calls))
    }

    /// The suite. A test that the reference fails would be charged to every student, so that is an error.
    fn suite<'a>(&'a self, settings: &'a Settings, workspace: &Workspace) -> Result<Option<Suite<'a>>> {
        let Some((own, (path, file))) = self.own().and_then(|own| Some((own, own.suite.as_ref()?))) else {
            return Ok(None);
        };
        let is_hidden = path
            .parent()
            .and_then(|folder| folder.file_name())
            .is_some_and(|name| is_hidden(&format!("{}/", name.display())));
        let suite = Suite { file, weights: vec![1.0; file.tests.len()], is_hidden, settings };
        self.on_the_reference(own, settings, workspace, |reference| {
            let findings = suite.run(reference).map_err(|problem| {
                anyhow::anyhow!("cannot run {} on the reference: {}", file.name, problem.to_string().trim_end())
            })?;
            let mut failed =
                file.tests.iter().zip(findings).filter(|(_, finding)| finding.verdict != Verdict::Accepted);
            failed.next().map_or(Ok(()), |(test, finding)| {
                bail!("the reference fails the test {}: {}", test.name, finding.message)
            })
        })?;
        Ok(Some(suite))
    }

    fn whole_programs<'a>(
        &'a self,
        mut cases: Cases,
        settings: &'a Settings,
        workspace: &'a Workspace,
    ) -> Result<Box<dyn Check + 'a>> {
        let names: Vec<&str> = cases.all.iter().map(|case| case.name.as_str()).collect();
        let (scores, groups) = self.own().and_then(|own| own.package.as_ref()?.scoring(&names)).unwrap_or_default();
        cases.weights.iter_mut().zip(scores).for_each(|(weight, score)| *weight *= score);
        Ok(match self.own() {
            Some(own) if let Some(path) = &own.player => {
                let runs = self.config.own.runs.as_ref().map_or(1, |runs| *runs.get_ref() as usize);
                Box::new(PlayerCheck {
                    cases,
                    player: own.helper(path, settings, workspace)?,
                    runs,
                    io_options: self.config.io_options(),
                    settings,
                })
            }
            Some(own) if let Some(path) = &own.interactor => {
                Box::new(Interactor { cases, groups, validator: own.helper(path, settings, workspace)?, settings })
            }
            Some(own) if settings.judge == Judge::Values && (own.checker.is_some() || own.package.is_some()) => {
                bail!("{} has a judge of its own, so --judge values does not apply", self.name)
            }
            _ if settings.judge == Judge::Values => Box::new(self.by_values(cases, settings)?),
            _ => Box::new(self.exact(cases, groups, settings, workspace)?),
        })
    }

    /// The teacher's own code that calls a student's.
    pub(super) fn callers(&self, build_options: &BuildOptions) -> String {
        let calls = self.own().into_iter().flat_map(|own| {
            own.calls.iter().map(|call| &call.text).chain(own.suite.iter().map(|(_, file)| &file.text))
        });
        let support = build_options.support.iter().filter(|(path, _)| language::of(path).is_some());
        calls
            .cloned()
            .chain(support.map(|(_, bytes)| String::from_utf8_lossy(bytes).into_owned()))
            .collect::<Vec<_>>()
            .join("\n")
    }

    /// Makes the cases, and builds the teacher's programs.
    pub fn plan<'a>(&'a self, settings: &'a Settings, workspace: &'a Workspace) -> Result<Plan<'a>> {
        // The file holds the weights, the tolerance and a variant's settings.
        let (mut hash, mut checks, build_options) =
            (vec![self.config.text().to_owned()], Vec::<Box<dyn Check>>::new(), self.build_options()?);
        if settings.judge == Judge::Rules {
            let check = self.by_the_rules(settings)?;
            hash.extend(check.trials.iter().flat_map(|trial| [trial.name.clone(), trial.input.clone()]));
            checks.push(Box::new(check));
        } else {
            let (mut cases, mut calls, mut suite) = (
                self.all_cases(settings, workspace)?,
                self.calls(settings, workspace)?,
                self.suite(settings, workspace)?,
            );
            let of_calls = calls.iter().flat_map(|calls| &calls.calls);
            hash.extend(
                hashed(&cases).into_iter().chain(of_calls.clone().flat_map(|call| [call.name.clone(), call.line()])),
            );
            hash.extend(suite.iter().map(|suite| suite.file.text.clone()));
            let tests = suite.iter().flat_map(|suite| &suite.file.tests).map(|test| test.name.as_str());
            let names: Vec<&str> = cases
                .all
                .iter()
                .map(|case| case.name.as_str())
                .chain(of_calls.map(|call| call.name.as_str()))
                .chain(tests)
                .collect();
            let weights = self.config.weights(&names)?;
            let slots = cases
                .weights
                .iter_mut()
                .chain(calls.iter_mut().flat_map(|calls| &mut calls.calls).map(|call| &mut call.weight));
            slots
                .chain(suite.iter_mut().flat_map(|suite| &mut suite.weights))
                .zip(weights)
                .for_each(|(slot, weight)| *slot = weight);
            checks
                .extend((!cases.all.is_empty()).then(|| self.whole_programs(cases, settings, workspace)).transpose()?);
            checks.extend(
                calls.map(|calls| Box::new(calls) as _).into_iter().chain(suite.map(|suite| Box::new(suite) as _)),
            );
        }
        checks.extend(self.config.source_rules(self.callers(&build_options)).map(|rules| Box::new(rules) as _));
        for judge in self.own().into_iter().flat_map(|own| [&own.checker, &own.player, &own.interactor]).flatten() {
            hash.push(Submission::at(judge, None)?.files()?.hash());
        }
        hash.extend(
            hash_of(&build_options.support)
                .into_iter()
                .chain(self.own().and_then(|own| Some(own.package.as_ref()?.hashed()))),
        );
        Ok(Plan {
            checks,
            build_options: BuildOptions { zeroes: settings.judge == Judge::Values, ..build_options },
            hash: fingerprint(hash),
        })
    }
}
