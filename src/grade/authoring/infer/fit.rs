//! Plays a solution under one set of settings, and measures how well they fit it.

use std::collections::BTreeMap;

use crate::dice::Dice;
use crate::grade::check::ProgramRunner;
use crate::grade::check::rules::Session;
use crate::grade::dialogue::IoOptions;
use crate::grade::judge::rules::Rules;
use crate::grade::model::problem::Problem;
use crate::grade::model::results::Verdict;
use crate::grade::model::rules::{Observations, Trial};
use crate::grade::model::settings::{Judge, Settings};
use crate::grade::model::visible;
use crate::grade::reading::transcript::Transcript;

/// A small sample has about as many runs as a program's wording is learnt from.
const SMALL_SAMPLE: usize = 24;
/// The merit of a rule that is always kept. It is far more than a broken rule costs, so that settings which prove more
/// come first. Of those that prove as much, the ones that ask for nothing else come first.
const KEPT: f64 = 10_000.0;
/// The merit of a rule that is always broken.
const BROKEN: f64 = -100.0;
/// The most characters of a fault that are kept.
const LONGEST_FAULT: usize = 300;

/// How many runs to make.
#[derive(Clone, Copy, PartialEq)]
pub enum Sample {
    /// Enough to compare settings by.
    Small,
    /// As many as a student's program would get.
    Whole,
}

/// How well some settings fit a solution.
#[derive(Default)]
pub struct FitScore {
    /// Higher is better.
    pub merit: i64,
    /// The first thing that was wrong, or could not be read.
    pub fault: Option<String>,
    /// Whether any run gave an answer that could be judged.
    pub was_read: bool,
    /// Whether a run failed in a way that suggests that it takes its values on the command line.
    pub wants_arguments: bool,
    pub transcripts: Vec<Transcript>,
}

impl FitScore {
    /// The score of settings that do not go together.
    pub fn impossible() -> Self {
        Self { merit: i64::MIN, fault: Some("the settings do not go together".to_owned()), ..Self::default() }
    }
}

/// How many runs kept a rule, and how many did not.
#[derive(Default)]
struct Tally {
    kept: u32,
    broken: u32,
}

impl Tally {
    /// Counts one run. A run that could not be judged breaks the rule, and one that never came to it counts for nothing.
    fn add(&mut self, rule: &'static str, observations: Option<&Observations>) {
        match observations {
            Some(observed) if observed.holds(rule) => self.kept += u32::from(!observed.unseen.contains(&rule)),
            _ => self.broken += 1,
        }
    }

    fn merit(&self) -> f64 {
        match (self.kept, self.broken) {
            (0, 0) => 0.0,
            (_, 0) => KEPT,
            (kept, broken) => BROKEN * f64::from(broken) / f64::from(kept + broken),
        }
    }
}

fn trials_of(rules: &dyn Rules, settings: &Settings, sample: Sample) -> Vec<Trial> {
    let mut trials = rules.trials(&mut Dice::new(settings.seed), settings.cases);
    if sample == Sample::Small {
        let most_runs = SMALL_SAMPLE.div_ceil(trials.len().max(1));
        for trial in &mut trials {
            trial.runs = trial.runs.min(most_runs);
        }
    }
    trials
}

/// Runs the solution, and scores it by `rules`.
pub fn measure(
    runner: &mut ProgramRunner<'_>,
    rules: &dyn Rules,
    io_options: &IoOptions,
    sample: Sample,
) -> Result<FitScore, Problem> {
    let settings = Settings { judge: Judge::Rules, ..Settings::default() };
    let trials = trials_of(rules, &settings, sample);
    let mut session = Session::new(rules, io_options, settings.seed, settings.limits(0));
    if sample == Sample::Small {
        session.most_tries = Some(SMALL_SAMPLE);
    }
    session.learn_program(runner, &trials)?;

    let mut score = FitScore::default();
    let mut tallies = BTreeMap::<&str, Tally>::new();
    for (trial, number) in trials.iter().flat_map(|trial| (0..trial.runs).map(move |number| (trial, number))) {
        let (conversation, judged) = session.play_and_judge(runner, trial, number)?;
        let observations = judged.completed().filter(|observed| !observed.is_void);
        score.was_read |= observations.is_some();
        for rule in &trial.rules {
            tallies.entry(rule).or_default().add(rule, observations);
        }
        let outcome = judged.outcome();
        if score.fault.is_none() && !outcome.is_right() {
            score.fault = Some(visible::line(outcome.message(), LONGEST_FAULT));
        }
        score.wants_arguments |= !judged.completion.is_right() && conversation.wants_arguments();
        score.transcripts.push(conversation.transcript);
        // Each further run would take the whole time limit.
        if judged.completion.verdict() == Verdict::TimeLimit {
            break;
        }
    }
    let merit: f64 =
        rules.rubric().iter().map(|rule| rule.share * tallies.get(rule.id).map_or(0.0, Tally::merit)).sum();
    score.merit = merit.round() as i64;
    Ok(score)
}
