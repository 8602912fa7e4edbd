//! Finds the tests that a teacher forgot: inputs on which the solution parts from submissions that pass every case.

mod variations;

use std::collections::BTreeSet;
use std::sync::Mutex;
use std::sync::atomic::Ordering;

use anyhow::{Context, Result, bail};

use crate::dice::Dice;
use crate::grade::check::{Cases, Check, CheckContext, SubmissionInput};
use crate::grade::grader::{Grader, Progress};
use crate::grade::intake::Submission;
use crate::grade::model::case::{Answer, Case};
use crate::grade::model::results::Verdict;
use crate::grade::model::settings::Judge;
use crate::grade::sandbox::INTERRUPTED;

const MOST_SUGGESTED: usize = 10;
/// An input on which more than this share of the programs fail is more likely unfair than forgotten.
const MOST_FAILING: f64 = 0.8;

pub struct Suggestion {
    pub case: Case,
    /// Who would fail, and why.
    pub failing: Vec<(String, String)>,
}

pub struct Suggestions {
    pub found: Vec<Suggestion>,
    /// How many submissions pass every case now, and how many new inputs they were tried on.
    pub passing: usize,
    pub tried: usize,
}

/// The fewest of `all`, which come shortest first, that between them expose everyone whom any does.
fn fewest(mut all: Vec<Suggestion>, passing: usize) -> Vec<Suggestion> {
    let (mut chosen, mut exposed) = (Vec::new(), BTreeSet::new());
    while chosen.len() < MOST_SUGGESTED {
        let merit = |(at, own): (usize, &Suggestion)| {
            let new = own.failing.iter().filter(|(name, _)| !exposed.contains(name)).count();
            (new > 0).then_some((own.failing.len() as f64 <= MOST_FAILING * passing as f64, new, std::cmp::Reverse(at)))
        };
        let Some((.., std::cmp::Reverse(at))) = all.iter().enumerate().filter_map(merit).max() else { break };
        exposed.extend(all[at].failing.iter().map(|(name, _)| name.clone()));
        chosen.push(all.remove(at));
    }
    chosen
}

impl Grader<'_> {
    /// The assignment's cases, and after them up to `tries` new ones that the solution can answer.
    fn widened(&self, mut cases: Cases, tries: usize) -> Result<Cases> {
        let own = self.assignment.own().context("suggest is for an assignment of your own")?;
        let mut solution = own
            .solution(self.settings, self.builder.workspace)?
            .context("suggest needs a reference, to answer the inputs that it makes up")?;
        solution.limits = self.settings.limits(0);
        let first = cases.all.first().map(|case| cases.extras(case)).unwrap_or_default();
        let is_alike = |case: &&Case| {
            (&cases.extras(case).args, &cases.extras(case).files) == (&first.args, &first.files)
                && !case.input.trim().is_empty()
        };
        let inputs: Vec<&str> = cases.all.iter().filter(is_alike).map(|case| case.input.as_str()).collect();
        if inputs.is_empty() {
            bail!("suggest varies what the cases type in, and {} has no such input", self.assignment.name);
        }
        for input in variations::variations(&inputs, tries, &mut Dice::new(self.settings.seed)) {
            let case = Case {
                name: format!("\u{1}{}", cases.all.len()),
                input,
                answer: Answer::Text(String::new()),
                generated: false,
            };
            // What the solution cannot take is no input of the task.
            if let Ok(answer) = own.answer_of(&solution, &case, &first, self.settings) {
                cases.extras.insert(case.name.clone(), first.clone());
                cases.all.push(Case { answer: Answer::Text(answer), ..case });
            }
        }
        Ok(Cases { weights: vec![1.0; cases.all.len()], ..cases })
    }

    fn check_of(&self, cases: Cases) -> Result<Box<dyn Check + '_>> {
        Ok(match self.settings.judge {
            Judge::Values => Box::new(self.assignment.by_values(cases, self.settings)?),
            _ => Box::new(self.assignment.exact(cases, Vec::new(), self.settings, self.builder.workspace)?),
        })
    }

    /// Why `submission` fails each case of `wide`, if it passes every case of `usual`.
    fn partings(&self, submission: &Submission, [usual, wide]: [&dyn Check; 2]) -> Option<Vec<Option<String>>> {
        let (files, stems) = (self.files_of(submission).ok()?, self.assignment.stems());
        let mut context =
            CheckContext::new(&self.builder, SubmissionInput::Files(&files), &stems, self.settings.limits(0).memory);
        usual
            .run(&mut context)
            .ok()
            .filter(|findings| findings.iter().all(|finding| finding.verdict == Verdict::Accepted))?;
        let is_a_fault = |verdict: Verdict| {
            !matches!(verdict, Verdict::Accepted | Verdict::Skipped | Verdict::Unreadable | Verdict::GraderError)
        };
        Some(
            wide.run(&mut context)
                .ok()?
                .into_iter()
                .map(|finding| is_a_fault(finding.verdict).then_some(finding.message))
                .collect(),
        )
    }

    pub fn suggest(
        &self,
        class: &[Submission],
        tries: usize,
        jobs: usize,
        progress: Progress<'_>,
    ) -> Result<Suggestions> {
        if self
            .assignment
            .own()
            .is_none_or(|own| !own.runs_a_program() || own.player.is_some() || own.interactor.is_some())
        {
            bail!(
                "suggest is for an assignment of your own whose cases have an input; {} has none",
                self.assignment.name
            );
        }
        let cases = self.assignment.all_cases(self.settings, self.builder.workspace)?;
        let (known, wide) = (cases.all.len(), self.widened(cases.clone(), tries)?);
        let (checks, pending) = ([self.check_of(cases)?, self.check_of(wide.clone())?], Mutex::new(class.iter()));
        let context = || {
            let next = || pending.lock().ok()?.next().filter(|_| !INTERRUPTED.load(Ordering::Relaxed));
            let one = |submission: &Submission| {
                let partings = self.partings(submission, [checks[0].as_ref(), checks[1].as_ref()]);
                progress(&submission.name);
                Some((submission.name.clone(), partings?))
            };
            std::iter::from_fn(next).filter_map(one).collect::<Vec<_>>()
        };
        let mut passing: Vec<(String, Vec<Option<String>>)> = std::thread::scope(|scope| {
            let workers: Vec<_> = (0..jobs).map(|_| scope.spawn(context)).collect();
            workers
                .into_iter()
                .flat_map(|worker| worker.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)))
                .collect()
        });
        if INTERRUPTED.load(Ordering::Relaxed) {
            bail!("interrupted");
        }
        passing.sort();
        let suggestion = |(at, case): (usize, Case)| {
            let failing = passing.iter().filter_map(|(name, partings)| Some((name.clone(), partings[at].clone()?)));
            Suggestion { case, failing: failing.collect() }
        };
        let all: Vec<Suggestion> = wide.all.into_iter().enumerate().skip(known).map(suggestion).collect();
        Ok(Suggestions { tried: all.len(), found: fewest(all, passing.len()), passing: passing.len() })
    }
}
