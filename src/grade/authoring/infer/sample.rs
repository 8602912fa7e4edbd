//! Plays a solution under one set of settings, and weighs how well they fit it.

use std::collections::BTreeMap;

use crate::dice::Dice;
use crate::grade::check::ProgramRunner;
use crate::grade::check::rules::{IoOptions, Session};
use crate::grade::judge::rules::Rules;
use crate::grade::model::problem::Problem;
use crate::grade::model::results::Verdict;
use crate::grade::model::settings::{Judge, Settings};
use crate::grade::model::visible;
use crate::grade::reading::transcript::Transcript;

/// A small sample has about as many runs as a program's wording is learnt from.
const SMALL_SAMPLE: usize = 24;
/// The merit of a share that is always kept, and of one that is always broken. Settings that test more come first, and of those
/// that prove as much, the ones that ask for nothing else.
const KEPT: f64 = 10_000.0;
const BROKEN: f64 = -100.0;

#[derive(Clone, Copy, PartialEq)]
pub enum Size {
    Small,
    Whole,
}

#[derive(Default)]
pub struct FitScore {
    pub merit: i64,
    /// The first thing that was wrong, or could not be read.
    pub fault: Option<String>,
    /// Whether any run gave an answer that could be judged.
    pub was_read: bool,
    pub wants_arguments: bool,
    pub seen: Vec<Transcript>,
}

impl FitScore {
    /// How a solution fares under settings that do not go together.
    pub fn unfit() -> Self {
        Self { merit: i64::MIN, fault: Some("the settings do not go together".to_owned()), ..Self::default() }
    }
}

pub fn take(
    runner: &mut ProgramRunner<'_>,
    rules: &dyn Rules,
    io_options: &IoOptions,
    size: Size,
) -> Result<FitScore, Problem> {
    let settings = Settings { judge: Judge::Rules, ..Settings::default() };
    let mut trials = rules.trials(&mut Dice::new(settings.seed), settings.cases);
    let most = if size == Size::Small { SMALL_SAMPLE.div_ceil(trials.len().max(1)) } else { usize::MAX };
    trials.iter_mut().for_each(|trial| trial.runs = trial.runs.min(most));
    let mut session = Session::new(rules, io_options, settings.seed, settings.limits(0));
    session.most_tries = (size == Size::Small).then_some(SMALL_SAMPLE);
    session.study(runner, &trials)?;
    // For each rule, the runs that kept it and those that did not.
    let (mut fared, mut counts) = (FitScore::default(), BTreeMap::<&str, (f64, f64)>::new());
    for (trial, run) in trials.iter().flat_map(|trial| (0..trial.runs).map(move |run| (trial, run))) {
        let sitting = session.sit(runner, trial, run)?;
        let finding = sitting.finding.as_ref().filter(|finding| sitting.fault.is_none() && !finding.is_void);
        fared.was_read |= finding.is_some();
        for rule in &trial.rules {
            let (kept, broken) = counts.entry(rule).or_default();
            match finding.filter(|finding| finding.holds(rule)) {
                Some(finding) => *kept += f64::from(!finding.unseen.contains(rule)),
                None => *broken += 1.0,
            }
        }
        let breaches = sitting.finding.iter().flat_map(|finding| &finding.breaches).map(|broken| &broken.message);
        let fault = sitting.fault.iter().map(|(_, message)| message).chain(breaches).next();
        fared.fault = fared.fault.or(fault.map(|message| visible::line(message, 300)));
        fared.wants_arguments |= sitting.fault.is_some() && sitting.played.wants_arguments();
        fared.seen.push(sitting.played.transcript);
        // Each further run would take the whole time limit.
        if matches!(sitting.fault, Some((Verdict::TimeLimit, _))) {
            break;
        }
    }
    let merit = |(kept, broken): (f64, f64)| {
        if broken > 0.0 { BROKEN * broken / (kept + broken) } else { KEPT * kept.min(1.0) }
    };
    let merits = rules.rubric().into_iter().map(|rule| rule.share * merit(counts.remove(rule.id).unwrap_or_default()));
    Ok(FitScore { merit: merits.sum::<f64>().round() as i64, ..fared })
}
