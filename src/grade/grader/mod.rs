//! Grades one submission, or a class of them.

mod class;
mod diagnosis;
mod exact;
mod series;
mod trials;

use std::ffi::OsString;
use std::path::PathBuf;

use anyhow::Result;
pub use class::{ClassRun, Progress, in_shard};
pub use exact::Marker;

use super::assignment::{Assignment, Case, Source};
use super::judge::rules::{Rule, Trial};
use super::results::{self, About, CaseResult, Diagnosis, Evidence, Graded, Results, Run, Status, Verdict};
use super::sandbox::{Protection, Sandbox, Workspace};
use super::settings::{Judge, Settings};
use super::submission::{Builder, Files, Problem, Program, Submission};
use super::{fingerprint, visible};

/// What every submission is put through.
enum Plan<'a> {
    Exact { cases: Vec<Case>, weights: Vec<f64>, marker: Box<Marker<'a>> },
    Rules { rubric: Vec<Rule>, trials: Vec<Trial>, weights: Vec<f64> },
}

/// What running the cases shows. Scores are not rounded yet.
#[derive(Default)]
struct Marked {
    cases: Vec<CaseResult>,
    diagnosis: Option<Diagnosis>,
    about: About,
}

/// An assignment with its cases made, ready for any number of submissions.
pub struct Grader<'a> {
    assignment: &'a Assignment,
    settings: &'a Settings,
    builder: Builder<'a>,
    plan: Plan<'a>,
    cases_hash: String,
}

impl<'a> Grader<'a> {
    /// Makes the cases. No submission can read `secrets`, nor the assignment's own files.
    pub fn new(
        assignment: &'a Assignment,
        settings: &'a Settings,
        workspace: &'a Workspace,
        secrets: &[PathBuf],
    ) -> Result<Self> {
        // The file holds the weights, the tolerance and a variant's settings.
        let mut parts = vec![assignment.config.text().to_owned()];
        let plan = if settings.judge == Judge::Rules {
            let (rubric, trials) = assignment.trials(settings)?;
            parts.extend(trials.iter().flat_map(|trial| [trial.name.clone(), trial.input.clone()]));
            // Weights may be written for the other judge's cases.
            let weights =
                assignment.config.weights(&trials.iter().map(|trial| trial.name.as_str()).collect::<Vec<_>>());
            let weights = if assignment.config.judge == Some(Judge::Rules) {
                weights?
            } else {
                weights.unwrap_or_else(|_| vec![1.0; trials.len()])
            };
            Plan::Rules { rubric, trials, weights }
        } else {
            let cases = assignment.cases(settings, workspace)?;
            parts
                .extend(cases.iter().flat_map(|case| [&case.name, &case.input, case.answer.text()].map(str::to_owned)));
            let weights =
                assignment.config.weights(&cases.iter().map(|case| case.name.as_str()).collect::<Vec<_>>())?;
            Plan::Exact { cases, weights, marker: Box::new(Marker::new(assignment, settings, workspace)?) }
        };
        if let Source::Own(own) = &assignment.source
            && let Some(checker) = &own.checker
        {
            parts.push(Submission::at(checker, None)?.files()?.hash());
        }
        let builder = Builder::new(workspace, &[secrets, &assignment.secrets()].concat());
        Ok(Self { assignment, settings, builder, plan, cases_hash: fingerprint(parts) })
    }

    /// How many cases each submission has.
    pub fn case_count(&self) -> usize {
        self.unrun(Verdict::Skipped, "").len()
    }

    /// Grades what a student handed in.
    pub fn grade(&self, submission: &Submission) -> Graded {
        self.grade_files(submission, &submission.files())
    }

    fn grade_files(&self, submission: &Submission, files: &Result<Files, Problem>) -> Graded {
        let (stems, limits) = (self.assignment.stems(), self.settings.limits(0));
        let chosen = files
            .as_ref()
            .map_err(Problem::clone)
            .and_then(|files| Ok((files, super::submission::language::choose(files, &stems)?)));
        let marked = chosen.clone().and_then(|(files, (language, entry))| {
            let marked =
                self.builder.build_entry(files, language, entry, limits.memory).and_then(|program| self.mark(&program));
            // Nothing has shown yet that the toolchain works, so it must prove itself before anyone is blamed.
            if !marked.as_ref().is_ok_and(|marked| marked.cases.iter().any(|case| case.verdict == Verdict::Accepted)) {
                self.builder.self_test(language, &limits)?;
            }
            marked
        });
        let mut graded = self.conclude(&submission.name, marked);
        let about = &mut graded.about;
        about.id = submission.id.clone();
        about.hash = files.as_ref().map_or_else(|problem| fingerprint([problem.to_string()]), Files::hash);
        (about.language, about.file) =
            chosen.ok().map(|(_, (language, entry))| (language.name.to_owned(), visible::line(entry, 200))).unzip();
        about.notes.splice(0..0, submission.notes.iter().map(|note| visible::line(note, 300)));
        graded
    }

    /// Grades a program that is already built.
    pub fn grade_command(&self, words: &[OsString]) -> Graded {
        let name = words.iter().map(|word| word.to_string_lossy()).collect::<Vec<_>>().join(" ");
        let mut graded = self.conclude(&name, self.builder.command(words).and_then(|program| self.mark(&program)));
        let contents = words.iter().map(|word| {
            std::fs::metadata(word)
                .is_ok_and(|file| file.is_file())
                .then(|| std::fs::read(word).ok())
                .flatten()
                .unwrap_or_default()
        });
        graded.about.hash = fingerprint([name.into_bytes()].into_iter().chain(contents));
        graded
    }

    fn mark(&self, program: &Program) -> Result<Marked, Problem> {
        let sandbox = Sandbox::new(self.builder.workspace, &program.access)?;
        let mark = || match &self.plan {
            Plan::Exact { cases, weights, marker } => {
                exact::mark(self, &exact::Bench { program, sandbox: &sandbox, marker }, cases, weights)
            }
            Plan::Rules { rubric, trials, weights } => trials::mark(self, program, &sandbox, (rubric, trials, weights)),
        };
        // A bug of ours on one odd output must not cost the rest of the class their marks.
        std::panic::catch_unwind(std::panic::AssertUnwindSafe(mark))
            .unwrap_or_else(|_| Err(Problem::Grader("answerkey has a bug; please report it".to_owned())))
    }

    /// The cases, none of them run.
    fn unrun(&self, verdict: Verdict, message: &str) -> Vec<CaseResult> {
        let cases = match &self.plan {
            Plan::Exact { cases, weights, .. } => exact::blank_results(cases, weights, self.settings),
            Plan::Rules { rubric, trials, weights } => trials::blank_results((rubric, trials, weights), self.settings),
        };
        cases.into_iter().map(|case| CaseResult { verdict, message: message.to_owned(), ..case }).collect()
    }

    fn conclude(&self, name: &str, marked: Result<Marked, Problem>) -> Graded {
        let without_mark = |status: Status, reason: &str, cases| {
            (
                status,
                Marked {
                    cases,
                    diagnosis: None,
                    about: About { reason: Some(visible::line(reason, 1000)), ..About::default() },
                },
            )
        };
        let (mut status, Marked { mut cases, diagnosis, mut about }) = match marked {
            Ok(marked) => (Status::Graded, marked),
            Err(Problem::Review(reason)) => without_mark(Status::NeedsReview, &reason, Vec::new()),
            Err(Problem::Grader(reason)) => {
                without_mark(Status::GraderError, &reason, self.unrun(Verdict::GraderError, "not graded"))
            }
            Err(Problem::Build(log)) => {
                let first = log
                    .lines()
                    .find(|line| line.to_lowercase().contains("error"))
                    .or(log.lines().find(|line| !line.trim().is_empty()));
                let detail = visible::line(first.unwrap_or("the build failed").trim(), 200);
                let diagnosis = Diagnosis {
                    evidence: Evidence::new("", None, b"", &log, None, 4000),
                    message: "It does not build.".to_owned(),
                    detail: detail.clone(),
                    ..Diagnosis::default()
                };
                (
                    Status::Graded,
                    Marked {
                        cases: self.unrun(Verdict::BuildError, &detail),
                        diagnosis: Some(diagnosis),
                        about: About::default(),
                    },
                )
            }
        };
        for (verdict, worse) in
            [(Verdict::Unreadable, Status::NeedsReview), (Verdict::GraderError, Status::GraderError)]
        {
            if let Some(case) =
                cases.iter().find(|case| case.verdict == verdict).filter(|_| status != Status::GraderError)
            {
                (status, about.reason) = (worse, Some(format!("{}: {}", case.name, case.message)));
            }
        }
        let points = self.settings.points;
        let score =
            (status == Status::Graded).then(|| results::rounded(cases.iter().map(|case| case.score).sum(), points));
        let four_places = |value: &mut f64| *value = (*value * 1e4).round() / 1e4;
        cases.iter_mut().flat_map(|case| [&mut case.score, &mut case.max_score]).for_each(four_places);
        about.rules.iter_mut().flat_map(|rule| [&mut rule.score, &mut rule.max_score]).for_each(four_places);
        Graded { name: visible::line(name, 300), status, score, max_score: points, cases, diagnosis, about }
    }

    /// The results that hold `submissions`, with a record of how they were graded.
    pub fn results(&self, mut submissions: Vec<Graded>) -> Results {
        submissions.sort_by(|a, b| a.name.cmp(&b.name));
        let confinement = self.builder.workspace.protections.clone();
        let languages = submissions
            .iter()
            .filter_map(|graded| super::submission::language::named(graded.about.language.as_deref()?));
        let run = Run {
            tool: env!("CARGO_PKG_VERSION").to_owned(),
            settings: self.settings.clone(),
            cases_hash: self.cases_hash.clone(),
            unconfined: Protection::ALL.into_iter().filter(|protection| !confinement.contains(protection)).collect(),
            confinement,
            toolchains: languages
                .filter_map(|language| {
                    Some((language.name.to_owned(), self.builder.toolchain(language).ok()?.version.clone()))
                })
                .collect(),
            ..Run::default()
        };
        Results { version: results::VERSION, assignment: self.assignment.name.clone(), run, submissions }
    }
}

/// Decides when to stop running a program that keeps running out of time.
#[derive(Default)]
struct Patience {
    in_a_row: usize,
    has_passed: bool,
}

impl Patience {
    fn record(&mut self, verdict: Verdict) {
        self.in_a_row = if verdict == Verdict::TimeLimit { self.in_a_row + 1 } else { 0 };
        self.has_passed |= verdict == Verdict::Accepted;
    }

    /// Why the next case is skipped, if it is: three time-outs in a row, or six once any case has passed.
    fn excuse(&self) -> Option<String> {
        (self.in_a_row >= if self.has_passed { 6 } else { 3 })
            .then(|| format!("not run, after {} time-outs in a row", self.in_a_row))
    }
}
