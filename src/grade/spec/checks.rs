//! Turns an exercise and its settings into the checks that every submission is put through.

use anyhow::{Context, Result, bail};

use super::config::{SourceRules, value_of};
use super::custom::CustomExercise;
use super::exercise::Exercise;
use crate::grade::build::{BuildOptions, Builder, language};
use crate::grade::check::calls::Calls;
use crate::grade::check::exact::ExactCheck;
use crate::grade::check::interactor::InteractorCheck;
use crate::grade::check::player::PlayerCheck;
use crate::grade::check::rules::RulesCheck;
use crate::grade::check::source::{Demand, Source};
use crate::grade::check::suite::{STAND_IN, Solution, Suite};
use crate::grade::check::values::ValuesCheck;
use crate::grade::check::{Check, CheckContext, SubmissionInput};
use crate::grade::fingerprint;
use crate::grade::intake::{Files, Submission};
use crate::grade::judge::exact::ExactJudge;
use crate::grade::judge::exact::compare::Comparison;
use crate::grade::judge::rules::RulesJudge;
use crate::grade::judge::values::{ValueSettings, ValuesJudge};
use crate::grade::model::case::{Case, FileContents};
use crate::grade::model::confinement::Limits;
use crate::grade::model::settings::{Judge, Settings};
use crate::grade::regex;
use crate::grade::sandbox::Workspace;

/// What every submission is put through.
#[derive(Default)]
pub struct Plan<'a> {
    pub checks: Vec<Box<dyn Check + 'a>>,
    pub build_options: BuildOptions,
    /// Everything in the checks that could change a mark. Stored results hold a hash of it, so the order is fixed,
    /// and what an exercise does not have adds nothing.
    hashed: Vec<String>,
}

impl Plan<'_> {
    /// A hash of the cases, their answers and their weights.
    pub fn hash(&self) -> String {
        fingerprint(&self.hashed)
    }

    fn hash_files(&mut self, files: &FileContents) {
        if !files.is_empty() {
            self.hashed.push(fingerprint(files.iter().flat_map(|(path, bytes)| [path.as_bytes(), bytes])));
        }
    }

    fn hash_case(&mut self, case: &Case) {
        self.hashed.extend([case.name.clone(), case.input.clone(), case.answer.text().to_owned()]);
        self.hashed.extend(case.args.iter().chain(&case.validator_flags).cloned());
        self.hash_files(&case.files);
    }
}

impl Exercise {
    /// Makes the cases, and builds the teacher's programs.
    pub fn plan<'a>(&'a self, settings: &'a Settings, workspace: &'a Workspace) -> Result<Plan<'a>> {
        let build_options = self.build_options()?;
        // The file holds the weights, the tolerance and a variant's settings.
        let mut plan = Plan { hashed: vec![self.config.text().to_owned()], ..Plan::default() };
        if settings.judge == Judge::Rules {
            let check = self.rules_check(settings)?;
            plan.hashed.extend(check.judge.trials.iter().flat_map(|trial| [trial.name.clone(), trial.input.clone()]));
            plan.checks.push(Box::new(check));
        } else {
            self.plan_cases_calls_and_suite(&mut plan, settings, workspace)?;
        }
        if let Some(check) = self.source_check(&build_options) {
            plan.checks.push(Box::new(check));
        }
        for (_, path) in self.custom().into_iter().flat_map(CustomExercise::judging_programs) {
            plan.hashed.push(Submission::at(path, None)?.files()?.hash());
        }
        plan.hash_files(&build_options.support);
        if let Some(package) = self.custom().and_then(|custom| custom.package.as_ref()) {
            plan.hashed.push(package.hashed());
        }
        plan.build_options = BuildOptions { zeroes: settings.judge == Judge::Values, ..build_options };
        Ok(plan)
    }

    fn plan_cases_calls_and_suite<'a>(
        &'a self,
        plan: &mut Plan<'a>,
        settings: &'a Settings,
        workspace: &'a Workspace,
    ) -> Result<()> {
        let mut cases = self.cases(settings, workspace)?;
        for case in &mut cases {
            case.weight = self.config.weight_of(&case.name);
            plan.hash_case(case);
        }
        if !cases.is_empty() {
            plan.checks.push(self.cases_check(cases, settings, workspace)?);
        }
        if let Some(mut calls) = self.calls_check(settings, workspace)? {
            for call in &mut calls.calls {
                call.weight = self.config.weight_of(&call.name);
                plan.hashed.extend([call.name.clone(), call.line()]);
            }
            plan.checks.push(Box::new(calls));
        }
        if let Some(suite) = self.suite_check(settings, workspace)? {
            plan.hashed.push(suite.file.text.clone());
            plan.checks.push(Box::new(suite));
        }
        let items: Vec<_> = plan.checks.iter().flat_map(|check| check.items()).collect();
        self.config.check_weights(&items.iter().map(|item| item.name.as_str()).collect::<Vec<_>>())
    }

    pub fn rules_check<'a>(&'a self, settings: &'a Settings) -> Result<RulesCheck<'a>> {
        let (rubric, trials) = self.trials(settings)?;
        let names: Vec<&str> = trials.iter().map(|trial| trial.name.as_str()).collect();
        let weights = match self.config.check_weights(&names) {
            Ok(()) => names.iter().map(|name| self.config.weight_of(name)).collect(),
            // The weights may be written for the exact judge's cases.
            Err(_) if self.config.judge != Some(Judge::Rules) => vec![1.0; trials.len()],
            Err(error) => return Err(error),
        };
        let rules = self.game().context("this assignment has no rules")?.rules();
        let judge = RulesJudge { rules, rubric, trials, weights };
        Ok(RulesCheck { judge, io_options: self.config.io_options(), settings })
    }

    /// The check that runs a whole program on `cases`, and judges it as the exercise and the settings say.
    pub fn cases_check<'a>(
        &'a self,
        mut cases: Vec<Case>,
        settings: &'a Settings,
        workspace: &'a Workspace,
    ) -> Result<Box<dyn Check + 'a>> {
        let Some(custom) = self.custom() else { return Ok(Box::new(self.exact_check(cases, settings, workspace)?)) };
        let names: Vec<&str> = cases.iter().map(|case| case.name.as_str()).collect();
        let mut groups = Vec::new();
        if let Some(scoring) = custom.package.as_ref().and_then(|package| package.scoring(&names)) {
            for (case, weight) in cases.iter_mut().zip(scoring.weights) {
                case.weight *= weight;
            }
            groups = scoring.groups;
        }
        if let Some(path) = &custom.player {
            let player = custom.build_program(path, settings, workspace)?;
            let runs = value_of(&self.config.runs).unwrap_or(1) as usize;
            return Ok(Box::new(PlayerCheck { cases, player, runs, io_options: self.config.io_options(), settings }));
        }
        if let Some(path) = &custom.interactor {
            let interactor = custom.build_program(path, settings, workspace)?;
            return Ok(Box::new(InteractorCheck { cases, groups, interactor, settings }));
        }
        if settings.judge != Judge::Values {
            return Ok(Box::new(ExactCheck { groups, ..self.exact_check(cases, settings, workspace)? }));
        }
        if custom.checker.is_some() || custom.package.is_some() {
            bail!("{} has a judge of its own, so --judge values does not apply", self.name);
        }
        let judge = self.values_judge(cases, settings)?;
        self.check_value_names(&judge)?;
        Ok(Box::new(ValuesCheck::new(judge)))
    }

    pub fn exact_judge(&self, settings: &Settings) -> ExactJudge {
        let comparison = Comparison { compare: settings.compare, tolerance: self.config.tolerance(), is_board: false };
        let mut judge = ExactJudge { comparison, prompts: self.config.prompts, ..ExactJudge::default() };
        if let Some(game) = self.game() {
            judge.comparison.is_board = game.is_board();
            judge.refusals = game.refusals();
        }
        if let Some(custom) = self.custom() {
            judge.output_files.clone_from(&custom.build_options.outputs);
            judge.is_kattis = custom.package.is_some();
        }
        judge
    }

    /// The exact judge's check of `cases`, with the teacher's checker built if there is one.
    pub fn exact_check<'a>(
        &self,
        cases: Vec<Case>,
        settings: &'a Settings,
        workspace: &'a Workspace,
    ) -> Result<ExactCheck<'a>> {
        let mut checker = None;
        if let Some(custom @ CustomExercise { checker: Some(path), .. }) = self.custom() {
            checker = Some(custom.build_program(path, settings, workspace)?);
        }
        let judge = self.exact_judge(settings);
        let io_options = self.config.io_options();
        let package = self.custom().and_then(|custom| custom.package.as_ref());
        let limits = package.map(|package| Limits { output: package.output_bytes, ..settings.limits(0) });
        Ok(ExactCheck { cases, groups: Vec::new(), judge, checker, io_options, settings, limits })
    }

    /// The table `[values]`, with what the rest of the assignment adds to it.
    pub(super) fn value_settings(&self) -> Result<ValueSettings> {
        let mut settings = self.config.value_settings();
        if settings.pi.is_none()
            && let Some(custom) = self.custom()
        {
            settings.pi = Some(regex(r"(?i)\b(?:m_)?pi\b|π|\b3\.14(?:\b|1|2\b)").is_match(&custom.solution_source()?));
        }
        Ok(settings)
    }

    /// The values judge of `cases`, whose answers are the solution's transcripts.
    pub fn values_judge(&self, cases: Vec<Case>, settings: &Settings) -> Result<ValuesJudge> {
        let outputs = self.custom().map_or(&[][..], |custom| &custom.build_options.outputs);
        let teacher = self.config.teacher_answers.clone();
        let judge =
            ValuesJudge::new(cases, outputs, self.config.io_options(), &self.value_settings()?, teacher, settings);
        if judge.expected.describe().is_empty() {
            let cause = if judge.expected.names().is_empty() {
                "prints nothing after its input"
            } else {
                "has all its values ignored"
            };
            bail!("the solution of {} {cause}, so the values judge has nothing to look for", self.name);
        }
        Ok(judge)
    }

    /// Refuses a name under `[values]` that no value has. A copy without the solution may lack the cases that have it.
    fn check_value_names(&self, judge: &ValuesJudge) -> Result<()> {
        let Some(table) = &self.config.values else { return Ok(()) };
        let names = judge.expected.names();
        let has_solution = self.custom().is_some_and(|custom| custom.reference.is_some());
        match table.get_ref().unknown_name(&names) {
            Some(unknown) if has_solution => {
                let cause = format!("no value is called {unknown:?}; the values are: {}", names.join("; "));
                Err(self.config.error(table.span(), cause))
            }
            _ => Ok(()),
        }
    }

    /// Lets `try_out` work on the reference as on a submission, if there is a reference.
    fn on_the_reference(
        &self,
        custom: &CustomExercise,
        settings: &Settings,
        workspace: &Workspace,
        try_out: impl FnOnce(&mut CheckContext<'_>) -> Result<()>,
    ) -> Result<()> {
        let Some(path) = &custom.reference else { return Ok(()) };
        let files = Submission::at(path, None)?.files()?;
        let builder = Builder::new(workspace, &[]).by(custom.build_options.clone());
        let stems = self.stems();
        try_out(&mut CheckContext::new(&builder, SubmissionInput::Files(&files), &stems, settings.limits(0).memory))
    }

    /// The check of the calls, each with its answer.
    pub fn calls_check<'a>(&self, settings: &'a Settings, workspace: &Workspace) -> Result<Option<Calls<'a>>> {
        let Some(custom) = self.custom().filter(|custom| !custom.calls.is_empty()) else { return Ok(None) };
        let tolerance = self.config.tolerance();
        let mut calls = Calls { calls: custom.calls.clone(), tolerance, language: None, settings };
        self.on_the_reference(custom, settings, workspace, |reference| calls.learn(reference))?;
        Ok(Some(calls))
    }

    /// The check of the suite, with its tests found.
    pub(super) fn suite_check<'a>(
        &'a self,
        settings: &'a Settings,
        workspace: &Workspace,
    ) -> Result<Option<Suite<'a>>> {
        let Some(custom @ CustomExercise { suite: Some(suite_file), .. }) = self.custom() else { return Ok(None) };
        let mut suite = Suite {
            file: &suite_file.tests,
            solution: if custom.reference.is_some() { Solution::Real } else { Solution::StandIn },
            tests: Vec::new(),
            left_out: Vec::new(),
            weights: Vec::new(),
            is_hidden: suite_file.secrecy.is_hidden(),
            settings,
        };
        if custom.reference.is_some() {
            self.on_the_reference(custom, settings, workspace, |reference| suite.discover(reference))?;
        } else {
            let stand_in = Files::single(STAND_IN, "pass\n");
            let builder = Builder::new(workspace, &[]).by(custom.build_options.clone());
            suite.discover(&mut CheckContext::new(
                &builder,
                SubmissionInput::Files(&stand_in),
                &[],
                settings.limits(0).memory,
            ))?;
        }
        suite.weights = suite.tests.iter().map(|test| self.config.weight_of(&test.name)).collect();
        Ok(Some(suite))
    }

    /// The teacher's own code that calls a student's.
    fn calling_code(&self, build_options: &BuildOptions) -> String {
        let mut texts = Vec::new();
        if let Some(custom) = self.custom() {
            texts.extend(custom.calls.iter().map(|call| call.text.clone()));
            texts.extend(custom.suite.iter().map(|suite| suite.tests.text.clone()));
        }
        for (path, bytes) in &build_options.support {
            if language::of(path).is_some() {
                texts.push(String::from_utf8_lossy(bytes).into_owned());
            }
        }
        texts.join("\n")
    }

    /// The check of `[source]`. There is none if breaking a rule costs nothing.
    pub(super) fn source_check(&self, build_options: &BuildOptions) -> Option<Source> {
        let SourceRules { forbid, require, share } = &self.config.source;
        let mut demands = Vec::new();
        for (names, is_required) in [(require, true), (forbid, false)] {
            for name in names {
                demands.push(Demand { what: name.get_ref().trim_end_matches("()").to_owned(), is_required });
            }
        }
        let share = value_of(share).unwrap_or(100.0) / 100.0;
        if demands.is_empty() || share == 0.0 {
            return None;
        }
        let callers = self.calling_code(build_options);
        let runs_main = self.runs_a_program()
            || regex(r"\bmain\b|runpy|subprocess").is_match(&callers.replace("unittest.main", ""));
        Some(Source { demands, share, callers, runs_main })
    }
}
