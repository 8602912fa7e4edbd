//! Tells whether a program that the exact judge fails would pass under a judge that takes any wording.

use super::judged_case::JudgedCase;
use crate::dice::Dice;
use crate::grade::check::repeat::RepeatCheck;
use crate::grade::check::rules::Session;
use crate::grade::check::{CheckContext, ProgramRunner, Stop};
use crate::grade::evaluate::{PreparedExercise, evaluate, evaluate_one};
use crate::grade::judge::crash;
use crate::grade::judge::rules::{Rules, saved_output};
use crate::grade::model::case::Secrecy;
use crate::grade::model::confinement::Limits;
use crate::grade::model::outcome::Outcome;
use crate::grade::model::problem::Problem;
use crate::grade::model::results::Verdict;
use crate::grade::model::run::{Ending, RunInput};
use crate::grade::model::settings::{Judge, Settings};
use crate::grade::reading::transcript::END_OF_INPUT;

/// An edge case such as 1 x 1 may show too little to be read in a free layout, so this many may come first.
const SPARE_UNREAD: usize = 2;
/// Fewer games than this would say too little of a random program.
const LEAST_SAMPLE: usize = 8;
/// What a sample takes, near enough, out of the runs that a diagnosis may make.
pub const SAMPLE_RUNS: usize = LEAST_SAMPLE + 3;

#[derive(Clone, Copy, Default)]
pub struct SecondOpinions {
    pub rules_judge_accepts: bool,
    pub values_judge_accepts: bool,
}

/// What the rules judge makes of an output that the exact judge has failed. There is nothing to say of a run that
/// did not come to its end.
pub fn by_rules(rules: &dyn Rules, judged: &JudgedCase, limits: &Limits) -> Option<Outcome> {
    if judged.verdict() != Verdict::WrongAnswer && !crash::met_end_of_input(judged.output()) {
        return None;
    }
    let (run, _) = saved_output::judge(rules, &rules.unseeded(&judged.case.input), judged.output(), limits);
    if matches!(run.completion, Outcome::Wrong(_)) {
        return None;
    }
    match run.completed().and_then(|observations| observations.suspect.as_ref()) {
        Some(suspect) if run.outcome().is_right() => Some(Outcome::wrong_answer(&suspect.message)),
        _ => Some(run.outcome()),
    }
}

/// Whether the outputs that failed obey the rules all the same. It gives up at the first that does not.
pub fn outputs_obey(rules: &dyn Rules, all: &[JudgedCase], limits: &Limits) -> bool {
    let is_random = !rules.series().is_empty();
    let trials = rules.trials(&mut Dice::new(0), 0);
    let mut obeying = 0;
    let mut unread = 0;
    for judged in all {
        // Where the two judges share their inputs, those that the rules judge leaves out are left out here.
        let is_a_trial = trials.iter().any(|trial| trial.input == judged.case.input);
        let is_telling = is_random || is_a_trial || judged.case.secrecy == Secrecy::Generated;
        if judged.outcome.is_right() || !is_telling {
            continue;
        }
        match by_rules(rules, judged, limits) {
            Some(Outcome::Right) => obeying += 1,
            Some(Outcome::Ask(_)) if unread < obeying + SPARE_UNREAD => unread += 1,
            _ => return false,
        }
    }
    obeying > unread
}

/// Whether the program passes a sample of the rules judge's own conversations.
pub fn passes_sample(
    prepared: &PreparedExercise<'_>,
    runner: &mut ProgramRunner<'_>,
    rules: &dyn Rules,
) -> Result<bool, Problem> {
    let limits = Settings { judge: Judge::Rules, ..prepared.settings.clone() }.limits(0);
    let io_options = prepared.exercise.config.io_options();
    let mut session = Session::new(rules, &io_options, prepared.settings.seed, limits);
    let mut trials = rules.trials(&mut Dice::new(0), 0);
    let runs_each = LEAST_SAMPLE.div_ceil(trials.len().max(1));
    for trial in &mut trials {
        trial.runs = trial.runs.min(runs_each);
    }
    if !session.is_understood(runner, &trials)? {
        return Ok(false);
    }
    session.learn_program(runner, &trials)?;
    for trial in &trials {
        for run in 0..trial.runs {
            let (_, judged) = session.play_and_judge(runner, trial, run)?;
            if !judged.outcome().is_right() {
                return Ok(false);
            }
        }
    }
    Ok(true)
}

/// Whether the program runs to a proper end when `input` is typed a line at a time.
pub fn ends_well_if_typed(prepared: &PreparedExercise<'_>, context: &mut CheckContext<'_>, input: &str) -> bool {
    let lines: Vec<&str> = input.lines().chain([END_OF_INPUT]).collect();
    let given = RunInput { input: lines.join("\n"), is_typed: true, ..RunInput::default() };
    let check = RepeatCheck { given: &given, limits: prepared.settings.limits(0) };
    evaluate_one(&check, context).is_ok_and(|finding| finding.is_right())
}

/// Whether the values judge accepts every case of a teacher's own exercise.
pub fn has_the_values(prepared: &PreparedExercise<'_>, context: &mut CheckContext<'_>, all: &[JudgedCase]) -> bool {
    let has_always_ended = all.iter().all(|judged| matches!(judged.output().ending, Ending::Exit(_)));
    if !prepared.exercise.has_plain_cases() || !has_always_ended {
        return false;
    }
    let Some(values) = prepared.values_check().filter(|values| values.judge.cases.len() == all.len()) else {
        return false;
    };
    let prints_the_numbers = all
        .iter()
        .enumerate()
        .all(|(at, judged)| values.judge.expected.may_be_in(at, &String::from_utf8_lossy(&judged.output().stdout)));
    // A program that wants its input in another form shows nothing when it is piped in, on any case.
    let has_always_failed = all.iter().all(|judged| !judged.outcome.is_right());
    (prints_the_numbers || has_always_failed)
        && evaluate(&[values], context, Stop::AtFirstFailure).is_ok_and(|evaluation| evaluation.passes())
}
