//! Grades one submission, or a class of them.

mod class;
pub mod one_output;
mod score;

use std::ffi::OsString;
use std::path::PathBuf;
use std::sync::OnceLock;

use anyhow::Result;

pub use self::class::{Progress, in_shard};
use crate::grade::build::language::{self, Language};
use crate::grade::build::{Builder, Program};
use crate::grade::check::values::Values;
use crate::grade::check::{Check, CheckContext, Finding, Item, SubmissionInput};
use crate::grade::explain::{diagnosis, sanitize};
use crate::grade::fingerprint;
use crate::grade::intake::{Files, Submission};
use crate::grade::model::problem::Problem;
use crate::grade::model::results::{self, CaseResult, Graded, LACKS_A_LIBRARY, Results, Run, Status, Verdict};
use crate::grade::model::settings::Settings;
use crate::grade::model::visible;
use crate::grade::sandbox::{Protection, Workspace};
use crate::grade::spec::Assignment;

/// An assignment with its cases made, ready for any number of submissions.
pub struct Grader<'a> {
    pub assignment: &'a Assignment,
    pub settings: &'a Settings,
    pub builder: Builder<'a>,
    checks: Vec<Box<dyn Check + 'a>>,
    /// The items of all the checks.
    items: Vec<Item>,
    cases_hash: String,
    /// The values judge, once it has been wanted for a second opinion.
    pub by_values: OnceLock<Option<Values<'a>>>,
}

impl<'a> Grader<'a> {
    /// Makes the cases. No submission can read `secrets`, nor the assignment's own files.
    pub fn new(
        assignment: &'a Assignment,
        settings: &'a Settings,
        workspace: &'a Workspace,
        secrets: &[PathBuf],
    ) -> Result<Self> {
        let plan = assignment.plan(settings, workspace)?;
        let items = plan.checks.iter().flat_map(|check| check.items()).collect();
        let builder = Builder::new(workspace, &[secrets, &assignment.secrets()].concat()).by(plan.build_options);
        Ok(Self {
            assignment,
            settings,
            builder,
            checks: plan.checks,
            items,
            cases_hash: plan.hash,
            by_values: OnceLock::new(),
        })
    }

    /// How many cases each submission has.
    pub fn case_count(&self) -> usize {
        self.items.len()
    }

    /// The files of `submission`, as this assignment needs them.
    pub fn files_of(&self, submission: &Submission) -> Result<Files, Problem> {
        submission.files_with(self.builder.build_options.commands.is_some())
    }

    /// Builds the program of `submission` as it is built for its cases.
    pub fn build(&self, submission: &Submission) -> Result<Program, Problem> {
        self.builder.build(&self.files_of(submission)?, &self.assignment.stems(), self.settings.limits(0).memory)
    }

    /// Grades what a student handed in.
    pub fn grade(&self, submission: &Submission) -> Graded {
        self.grade_files(submission, &self.files_of(submission))
    }

    /// The language of a student's own program, and its file.
    fn choose(&self, files: &Files) -> Option<(&'static Language, String)> {
        let own = self.builder.build_options.students_files(files);
        language::choose(&own, &self.assignment.stems()).ok().map(|(language, entry)| (language, entry.to_owned()))
    }

    fn grade_files(&self, submission: &Submission, files: &Result<Files, Problem>) -> Graded {
        let chosen = files.as_ref().ok().and_then(|files| self.choose(files));
        let mut notes = submission.notes.clone();
        let marked = files.as_ref().map_err(Problem::clone).and_then(|files| {
            let built_by_us = chosen.as_ref().filter(|_| self.builder.build_options.commands.is_none());
            let choice = built_by_us
                .and_then(|(_, entry)| language::choice(&self.builder.build_options.students_files(files), entry));
            notes.extend(files.notes.iter().cloned().chain(choice));
            let marked = self.mark(SubmissionInput::Files(files));
            // Nothing has shown yet that the toolchain works, so it must prove itself before anyone is blamed.
            let is_proof = |case: &CaseResult| case.verdict == Verdict::Accepted && case.max_score > 0.0;
            if let Some((language, _)) =
                chosen.as_ref().filter(|_| !marked.as_ref().is_ok_and(|marked| marked.cases.iter().any(is_proof)))
            {
                self.builder.self_test(language, &self.settings.limits(0))?;
            }
            marked
        });
        let mut graded = self.conclude(&submission.name, marked);
        let about = &mut graded.about;
        about.id = submission.id.clone();
        about.hash = files.as_ref().map_or_else(|problem| fingerprint([problem.to_string()]), Files::hash);
        (about.language, about.file) =
            chosen.map(|(language, entry)| (language.name.to_owned(), visible::line(&entry, 200))).unzip();
        about.notes = notes.iter().chain(&about.notes).map(|note| visible::line(note, 300)).collect();
        graded
    }

    /// Grades a program that is already built.
    pub fn grade_command(&self, words: &[OsString]) -> Graded {
        let name = words.iter().map(|word| word.to_string_lossy()).collect::<Vec<_>>().join(" ");
        let mut graded = self.conclude(&name, self.mark(SubmissionInput::Command(words)));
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

    /// What the sanitizers find in a program's runs, the failing ones first.
    fn sanitize(&self, context: &mut CheckContext<'_>, findings: &[Finding]) -> Result<Vec<String>, Problem> {
        let mut ran: Vec<&Finding> = findings.iter().filter(|finding| finding.rerun.is_some()).collect();
        let (SubmissionInput::Files(files), false) = (context.handed, ran.is_empty()) else { return Ok(Vec::new()) };
        ran.sort_by_key(|finding| finding.verdict == Verdict::Accepted);
        let (own, reruns) =
            (self.builder.build_options.students_files(files), ran.iter().filter_map(|finding| finding.rerun.as_ref()));
        context.with_runner(|runner| {
            Ok(sanitize::examine(
                &self.builder,
                runner.program,
                &own,
                reruns,
                ran[0].verdict != Verdict::Accepted,
                &self.settings.limits(0),
            ))
        })
    }

    fn run_checks(&self, context: &mut CheckContext<'_>) -> Result<Graded, Problem> {
        let (mut findings, mut advice) = (Vec::new(), None);
        for check in &self.checks {
            let found = match check.run(context) {
                // What does not build for one check may still earn the points of another.
                Err(Problem::Build(log)) if self.checks.len() > 1 => {
                    let diagnosis = diagnosis::of_build(&log);
                    findings.extend(check.items().iter().map(|_| Finding::of(Verdict::BuildError, &diagnosis.detail)));
                    advice.get_or_insert(diagnosis.into());
                    continue;
                }
                found => found?,
            };
            if advice.is_none() {
                advice = diagnosis::diagnose(self, context, check.as_ref(), &found)?;
            }
            findings.extend(found);
        }
        let causes = self.sanitize(context, &findings)?;
        if let Some((advice, cause)) = advice.as_mut().zip(causes.first()) {
            advice.diagnosis.message +=
                &format!(" The cause may be that {cause}{}", if cause.ends_with('?') { "" } else { "." });
        }
        context.note(causes);
        // A student who lacks the teacher's files cannot repeat a run.
        advice
            .iter_mut()
            .filter(|_| !self.builder.build_options.support.is_empty())
            .for_each(|advice| advice.diagnosis.command = None);
        let mut graded = score::score(&self.items, findings, self.settings.points);
        graded.about.values_judge_accepts = advice.as_ref().is_some_and(|advice| advice.values_judge_accepts);
        graded.about.rules_judge_accepts = advice.as_ref().is_some_and(|advice| advice.rules_judge_accepts);
        Ok(Graded { diagnosis: advice.map(|advice| advice.diagnosis), ..graded })
    }

    fn mark(&self, handed: SubmissionInput<'_>) -> Result<Graded, Problem> {
        let stems = self.assignment.stems();
        let mut context = CheckContext::new(&self.builder, handed, &stems, self.settings.limits(0).memory);
        let mut graded = match std::panic::catch_unwind(std::panic::AssertUnwindSafe(|| self.run_checks(&mut context)))
        {
            Ok(Err(problem @ Problem::Review(_))) if context.has_run => {
                let mut graded = self.unrun(problem);
                graded.about.hidden_reason = Some(LACKS_A_LIBRARY.to_owned());
                graded
            }
            Ok(graded) => graded?,
            // A bug of ours on one odd output must not cost the rest of the class their marks.
            Err(_) => return Err(Problem::Grader("answerkey has a bug; please report it".to_owned())),
        };
        graded.about.notes = context.notes;
        Ok(graded)
    }

    /// The result of a submission whose cases could not be run.
    fn unrun(&self, problem: Problem) -> Graded {
        let all = |verdict: Verdict, message: &str| {
            let findings = self.items.iter().map(|_| Finding::of(verdict, message)).collect();
            let Graded { cases, score, max_score, .. } = score::score(&self.items, findings, self.settings.points);
            Graded { cases, score, max_score, ..Graded::default() }
        };
        let (status, reason, mut graded) = match problem {
            Problem::Review(reason) => {
                (Status::NeedsReview, reason, Graded { max_score: self.settings.points, ..Graded::default() })
            }
            Problem::Grader(reason) => (Status::GraderError, reason, all(Verdict::GraderError, "not graded")),
            Problem::Build(log) => {
                let diagnosis = diagnosis::of_build(&log);
                return Graded { diagnosis: Some(diagnosis.clone()), ..all(Verdict::BuildError, &diagnosis.detail) };
            }
        };
        graded.about.reason = Some(visible::line(&reason, 1000));
        Graded { status, ..graded }
    }

    fn conclude(&self, name: &str, graded: Result<Graded, Problem>) -> Graded {
        Graded { name: visible::line(name, 300), ..graded.unwrap_or_else(|problem| self.unrun(problem)) }
    }

    /// The results that hold `submissions`, with a record of how they were graded.
    pub fn results(&self, mut submissions: Vec<Graded>) -> Results {
        submissions.sort_by(|a, b| a.name.cmp(&b.name));
        let confinement = self.builder.workspace.protections.clone();
        let languages = submissions.iter().filter_map(|graded| language::named(graded.about.language.as_deref()?));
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
