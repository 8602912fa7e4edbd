//! Finds the tests that a teacher forgot: inputs on which the solution parts from submissions that pass every case.

mod variations;

use std::cmp::Reverse;
use std::collections::BTreeSet;
use std::sync::atomic::Ordering;

use anyhow::{Context, Result, bail};
use rayon::prelude::*;

use crate::dice::Dice;
use crate::grade::check::values::ValuesCheck;
use crate::grade::check::{Check, Stop, SubmissionInput};
use crate::grade::evaluate::{PreparedExercise, evaluate};
use crate::grade::grader::Progress;
use crate::grade::intake::Files;
use crate::grade::model::case::{Answer, Case, Secrecy};
use crate::grade::model::interruption::INTERRUPTED;
use crate::grade::model::outcome::Outcome;
use crate::grade::model::results::Verdict;
use crate::grade::model::settings::Judge;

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
    let mut chosen = Vec::new();
    let mut exposed = BTreeSet::new();
    while chosen.len() < MOST_SUGGESTED {
        let Some(index) = most_useful(&all, &exposed, passing) else { break };
        exposed.extend(all[index].failing.iter().map(|(name, _)| name.clone()));
        chosen.push(all.remove(index));
    }
    chosen
}

/// The suggestion that fails the most who are not yet `exposed`. One that looks fair comes before any that does not,
/// and of equals the first is taken.
fn most_useful(suggestions: &[Suggestion], exposed: &BTreeSet<String>, passing: usize) -> Option<usize> {
    let mut ranks = Vec::new();
    for (index, Suggestion { failing, .. }) in suggestions.iter().enumerate() {
        let newly_exposed = failing.iter().filter(|(name, _)| !exposed.contains(name)).count();
        let looks_fair = failing.len() as f64 <= MOST_FAILING * passing as f64;
        if newly_exposed > 0 {
            ranks.push((looks_fair, newly_exposed, Reverse(index)));
        }
    }
    let (_, _, Reverse(index)) = ranks.into_iter().max()?;
    Some(index)
}

/// Why one submission fails each case, where it does.
type Faults = Vec<Option<String>>;

impl PreparedExercise<'_> {
    /// `cases`, and after them up to `tries` new ones that the solution can answer.
    fn with_new_cases(&self, mut cases: Vec<Case>, tries: usize) -> Result<Vec<Case>> {
        let PreparedExercise { exercise, settings, builder, .. } = self;
        let custom = exercise.custom().context("suggest is for an assignment of your own")?;
        let mut solution = custom
            .solution(settings, builder.workspace)?
            .context("suggest needs a reference, to answer the inputs that it makes up")?;
        solution.limits = settings.limits(0);
        // New cases have the arguments and files of the first, so only the cases like it are varied.
        let first = cases.first().cloned().unwrap_or_else(|| Case::unanswered("", ""));
        let alike = cases.iter().filter(|case| case.args == first.args && case.files == first.files);
        let inputs: Vec<&str> =
            alike.map(|case| case.input.as_str()).filter(|input| !input.trim().is_empty()).collect();
        if inputs.is_empty() {
            bail!("suggest varies what the cases type in, and {} has no such input", exercise.name);
        }
        for input in variations::variations(&inputs, tries, &mut Dice::new(settings.seed)) {
            let name = format!("new-{}", cases.len());
            let case = Case { name, input, weight: 1.0, secrecy: Secrecy::Public, ..first.clone() };
            // What the solution cannot take is no input of the task.
            if let Ok(answer) = custom.answer_of(&solution, &case, settings) {
                cases.push(Case { answer: Answer::Text(answer), ..case });
            }
        }
        Ok(cases)
    }

    /// The check of `cases`, in which each case stands by itself.
    fn check_of(&self, cases: Vec<Case>) -> Result<Box<dyn Check + '_>> {
        let PreparedExercise { exercise, settings, builder, .. } = self;
        Ok(match settings.judge {
            Judge::Values => Box::new(ValuesCheck::new(exercise.values_judge(cases, settings)?)),
            _ => Box::new(exercise.exact_check(cases, settings, builder.workspace)?),
        })
    }

    /// Why the program in `files` fails each case of `wider`, if it passes every case of `usual`.
    fn faults(&self, files: &Files, usual: &dyn Check, wider: &dyn Check) -> Option<Faults> {
        let mut context = self.context(SubmissionInput::Files(files));
        if !evaluate(&[usual], &mut context, Stop::AtFirstFailure).ok()?.passes() {
            return None;
        }
        let findings = evaluate(&[wider], &mut context, Stop::AfterAll).ok()?.into_findings().ok()?;
        let faults = findings.into_iter().map(|finding| match finding.outcome {
            Outcome::Wrong(fault) if fault.verdict != Verdict::Skipped => Some(fault.message),
            _ => None,
        });
        Some(faults.collect())
    }

    /// The inputs that expose programs in `class`, which has the name and the files of each student.
    pub fn suggest(
        &self,
        class: &[(String, Files)],
        tries: usize,
        jobs: usize,
        progress: Progress<'_>,
    ) -> Result<Suggestions> {
        let PreparedExercise { exercise, settings, builder, .. } = self;
        if !exercise.custom().is_some_and(|custom| custom.has_fixed_inputs()) {
            bail!("suggest is for an assignment of your own whose cases have an input; {} has none", exercise.name);
        }
        let usual_cases = exercise.cases(settings, builder.workspace)?;
        let usual_count = usual_cases.len();
        let all_cases = self.with_new_cases(usual_cases.clone(), tries)?;
        let usual = self.check_of(usual_cases)?;
        let wider = self.check_of(all_cases.clone())?;
        let threads = rayon::ThreadPoolBuilder::new().num_threads(jobs).build()?;
        let mut passing: Vec<(String, Faults)> = threads.install(|| {
            let pending = class.iter().take_while(|_| !INTERRUPTED.load(Ordering::Relaxed));
            let tried = pending.par_bridge().filter_map(|(name, files)| {
                let faults = self.faults(files, usual.as_ref(), wider.as_ref());
                progress(name);
                Some((name.clone(), faults?))
            });
            tried.collect()
        });
        if INTERRUPTED.load(Ordering::Relaxed) {
            bail!("interrupted");
        }
        passing.sort();
        let mut all = Vec::new();
        for (at, case) in all_cases.into_iter().enumerate().skip(usual_count) {
            let failing = passing.iter().filter_map(|(name, faults)| Some((name.clone(), faults[at].clone()?)));
            all.push(Suggestion { case, failing: failing.collect() });
        }
        Ok(Suggestions { tried: all.len(), found: fewest(all, passing.len()), passing: passing.len() })
    }
}
